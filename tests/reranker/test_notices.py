import copy
import json
import pickle
import re
from string import Formatter

import pytest

from legalretrieve_indexer import Filters, read_upload
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice, catalogue

WORDS = {
    "output": "own_report",
    "language": "zh",
    "other": "en",
    "field": "court",
    "value": "{甲}",
    "reason": "none_passes",
}


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize(("code", "words"), [*catalogue()["notice"].items(), *catalogue()["error"].items()])
def test_every_notice_has_the_same_values_in_both_languages(code, words):
    assert fields(words["en"]) == fields(words["zh"])
    notice = Notice(code, **dict.fromkeys(fields(words["en"]), 1200) | WORDS)
    assert notice == notice.in_language("en")
    assert not re.search("[a-z]+ [a-z]+ [a-z]+", notice.in_language("zh"))


def test_a_notice_is_a_string_that_keeps_its_data():
    notice = Notice("other_language", count=1, other="en", language="zh")
    assert json.loads(json.dumps(notice)) == "1 English case left out: the query is in Chinese."
    for same in pickle.loads(pickle.dumps(notice)), copy.deepcopy(notice):
        assert (same, same.code, same.values) == (notice, "other_language", notice.values)
        assert same.in_language("zh") == "1 件英文案例未参与检索：所查案情为中文。"


@pytest.mark.parametrize(
    ("mistake", "chinese"),
    [
        (lambda: Filters(date_to="2021-13"), "“裁判日期至”不是明确的日期"),
        (lambda: read_upload("案情.rtf", b"text"), "案情.rtf：不支持此类文件；请另存为 DOCX"),
        (lambda: read_upload("案.csv", b"id,text\n1,\n"), "案.csv，第 2 行：'text' 列没有内容"),
    ],
)
def test_an_error_can_be_told_in_chinese_down_to_its_cause(mistake, chinese):
    with pytest.raises(Error) as raised:
        mistake()
    assert pickle.loads(pickle.dumps(raised.value)).message.in_language("zh").startswith(chinese)
