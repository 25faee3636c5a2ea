import copy
import json
import pickle
import re
from string import Formatter

import pytest

from legalretrieve_reranker.notices import Notice, catalogue

WORDS = {"language": "zh", "other": "en", "field": "court", "value": "{甲}", "reason": "none_passes"}


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("code", catalogue()["notice"])
def test_every_notice_has_the_same_values_in_both_languages(code):
    words = catalogue()["notice"][code]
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
