import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve_reranker.text import chinese
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.normalise import fold


def split(text):
    return [text[start:end] for start, end in chinese.sentences(fold(text))]


@pytest.mark.parametrize(
    "marked",
    [
        "他拿了钱。|还了吗？|没有！",
        "他说：“明天还。”|次日他走了。",
        "他出具了“欠款五万元。”的字条。",
        "损失共计30 571.8元，由青山 公司承担。",
        "盗窃 手机 自首",
        "判处拘役三个月（已羁押。折抵刑期），并处罚金。",
        "青山县人民法院| 刑事判决书| （2020）青01刑初7号| 公诉机关青山县人民检察院。",
        "证据如下：| 1、借条；| 2、转账记录| 3、证言。",
        "一、盗窃事实| 2019年3月，甲取走手机。",
        "有借条为证，足以认定，|本院认为，借款应还。",
        "对该意见，本院认为不能成立。",
        "依照有关规定，判决如下：|驳回起诉。",
        "第一行|\r\n第二行",
        "他登录a.example/b?id=3后转账。",
    ],
)
def test_breaks(marked):
    assert split(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


def test_only_long_sentences_are_split_at_semicolons():
    clause = "甲在青山县城东的商店内趁人不备取走手机一部并转卖他人；"
    assert split(clause * 2) == [clause * 2]
    assert split(clause * 8) == [clause] * 8


@pytest.mark.parametrize("unit", ["甲取走手机", "甲取走手机，", "1,", "word "])
def test_text_without_stops_comes_in_bounded_pieces(unit):
    pieces = split(unit * 500)
    assert max(map(len, pieces)) <= 300
    assert "".join(pieces).replace(" ", "") == unit.strip() * 500


FRAGMENTS = [
    *"。！；，：（）“” \n\r\0甲1",
    *(
        "本院认为",
        "判决如下：",
        "刑事判决书",
        "被告人甲，男。",
        "一、",
        "【裁判摘要】",
        "\n基本案情\n",
        "书记员",
    ),
    *(
        "犯盗窃罪",
        "维持",
        "撤销",
        "《刑法》第五条",
        "经审理查明，",
        "现已审理终结。",
        "某法院认为",
        "乙" * 140,
    ),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40))
def test_any_text_is_covered_exactly_and_analysed(fragments):
    text = fold("".join(fragments))
    spans = chinese.sentences(text)
    bounds = [bound for span in spans for bound in span]
    assert bounds == sorted(bounds)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    assert "".join("".join(text[start:end].split()) for start, end in spans) == "".join(text.split())
    sections = chinese.sections(text, spans)
    assert len(sections) == len(spans)
    chinese.basis(text, spans, sections)
    assert len(analyse([*fragments, "", "甲乙丙"]).sections) == len(fragments) + 2


def test_words_keep_negations_numbers_and_latin():
    assert analyse("被告人在商店竊取了iPhones，不退还500元。").words == [
        ["被告人", "商店", "窃取", "iphones", "不", "退还", "500", "元"]
    ]


def test_an_unknown_word_is_cut_alike_in_any_context():
    assert analyse("他于6日醉驾").words[0][-2:] == analyse("醉驾").words[0]
