"""Extraction. Every case here is fictional."""

import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legalretrieve_reranker.details import Details, Review, describe, label, reference_keys, term
from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse

TRIAL = """江苏省睢宁县人民法院
刑 事 判 决 书
（2021）苏0324刑初12号
公诉机关睢宁县人民检察院。
被告人甲某，男，1990年1月2日出生。曾因犯抢劫罪被（2015）苏0324刑初7号刑事判决判处有期徒刑三年。
被告人乙某，女，1991年3月4日出生。
睢宁县人民检察院指控二人犯罪一案，本院公开开庭审理。现已审理终结。
经审理查明，甲某于2020年5月6日取走邻居的三只风筝，乙某代为出售。
本院认为，二人的行为均已构成犯罪。依照《中华人民共和国刑法》第二百六十四条之规定，判决如下：
一、被告人甲某犯盗窃罪，判处有期徒刑一年；犯诈骗罪，判处拘役二个月，与前罪抢劫罪并罚，决定执行有期徒刑二年。
二、被告人乙某犯掩饰、隐瞒犯罪所得罪，判处拘役三个月。
三、被告人丙某无罪。
如不服本判决，可以提出上诉。
审 判 长 赵一
二〇二一年十二月二十日
书 记 员 钱二"""
APPEAL = """江苏省徐州市中级人民法院
民事判决书
（2022）苏03民终45号
上诉人（原审被告）：丁某，男，住睢宁县。
被上诉人（原审原告）：戊某，女，住睢宁县。
上诉人丁某因与戊某买卖合同纠纷一案，不服睢宁县人民法院（2021）苏0324民初9号民事判决，提起上诉。本案现已审理终结。
丁某上诉请求：撤销原判。
一审法院认为，风筝已经交付。依照《中华人民共和国合同法》第六十条规定，判决：丁某给付戊某货款900元。案件受理费50元，由丁某负担。
本院认为，风筝能否升空不影响付款，可参照指导案例24号。依照《中华人民共和国民事诉讼法》第一百七十条规定，判决如下：
{}
本判决为终审判决。
审判长 孙三
二○二二年三月一日
书记员 李四"""
GUIDING = """指导案例901号：己某诉庚某买卖合同纠纷案
（最高人民法院审判委员会讨论通过 2020年1月2日发布）
关键词 民事/风筝
裁判要点
风筝不能升空的，买受人可以解除合同。
相关法条
《中华人民共和国民法典》第563条
基本案情
己某向庚某购买风筝，风筝不能升空。
裁判结果
南京市玄武区人民法院于2018年1月5日作出（2017）苏0102民初1号民事判决：驳回己某的诉讼请求。宣判后，己某提起上诉。\
江苏省南京市中级人民法院于2018年6月7日作出（2018）苏01民终2号民事判决：一、撤销一审判决；二、庚某退还价款。
裁判理由
法院生效裁判认为：合同目的不能实现。"""
GAZETTE = """# 辛某诉壬某赠与合同纠纷案
【裁判摘要】
赠与的风筝交付后不得任意索回。
原告：辛某，男，30岁。
被告：壬某，女，31岁。
原告辛某因与被告壬某发生赠与合同纠纷，向上海市黄浦区人民法院提起诉讼。
上海市黄浦区人民法院认为：风筝已经交付。据此，于2014年2月3日判决：驳回辛某的诉讼请求。
辛某不服，向上海市第二中级人民法院提起上诉。
上海市第二中级人民法院认为：原判正确。
据此，该院依照《中华人民共和国民事诉讼法》第一百七十条之规定，于2014年9月8日判决：
驳回上诉，维持原判。
本判决为终审判决。"""
OPINION = """United States Court of Appeals, Ninth Circuit.
No. 31-1234.
999 F.3d 100
Ada KITE, Plaintiff-Appellant, v. STRING CO., Defendant-Appellee.
Argued Jan. 5, 2021.
Decided March 9, 2021.
Before ASH, BIRCH and CEDAR, Circuit Judges.
ASH, Circuit Judge.
Kite bought a reel from the company and it broke on the first windy day.
The district court entered judgment for the company. Kite asks that we vacate the order.
We will affirm if any ground supports the judgment. See Reel v. Spool, 998 F.3d 7 (9th Cir. 2020).
We hold that a reel must withstand an ordinary wind.
{}
"""
DISSENT = "CEDAR, Circuit Judge, dissenting.\nReels break. We hold that view too lightly. I would affirm."
ENGLISH_APPEAL = """Neutral Citation Number: [2031] UKSC 4
On appeal from: [2030] EWCA Civ 12
Kite v String Ltd
Judgment given on 3 May 2031
JUDGMENT
1. The appellant bought a reel from the respondent and it broke on the first windy day.
2. In my judgment the reel was not fit for its purpose.
3. {}
"""


def read(text, title="", **metadata):
    return describe(Case("id", text, title, metadata), analyse(text))


def quote(text, span):
    return text[span[0] : span[1]]


def test_a_judgment_names_itself():
    found = read(TRIAL)
    assert (found.number, found.court, found.date) == (
        "(2021)苏0324刑初12号",
        "江苏省睢宁县人民法院",
        "2021-12-20",
    )
    assert (found.level, found.jurisdiction, found.region) == ("basic", "China", "江苏")
    assert (found.case_type, found.document_type, found.procedure) == (
        "criminal",
        "judgment",
        "first_instance",
    )
    assert (found.disposition, found.reviews) == (None, ())


@pytest.mark.parametrize(
    "caption",
    [
        "甲某盗窃罪一审刑事判决书 四川省遂宁市船山区人民法院 刑事判决书 （2021）川0903刑初12号 ",
        "四 川 省 遂 宁 市 船 山 区 人 民 法 院\n刑 事 判 决 书\n〔2021〕川0903刑初12号\n",
        "审理法院：四川省遂宁市船山区人民法院\n案号：(2021)川0903刑初12号\n",
    ],
)
def test_captions_vary(caption):
    found = read(caption + TRIAL[TRIAL.index("公诉机关") :])
    assert (found.court, found.number) == ("四川省遂宁市船山区人民法院", "(2021)川0903刑初12号")


def test_names_keep_the_sources_characters():
    found = read(TRIAL.replace("江苏省睢宁县", "吉林省乾安县").replace("乙某", "乙乾"))
    assert (found.court, found.defendants[1].name) == ("吉林省乾安县人民法院", "乙乾")


def test_a_report_whose_last_instance_gives_no_formal_order():
    text = GAZETTE.partition("据此，该院")[0] + "该院于2014年9月8日驳回了辛某的请求。"
    found = read(text)
    assert (found.court, found.date, found.ruling) == ("上海市第二中级人民法院", "2014-09-08", None)


def test_an_account_of_a_case_has_no_identity():
    found = read("某县人民法院于2020年1月2日作出（2019）苏0324民初3号民事判决：驳回诉讼请求。甲某想上诉。")
    assert (found.number, found.court, found.date, found.keys) == (None, None, None, ())


def test_each_defendant_has_their_own_charges_and_no_earlier_conviction():
    first, second, third = read(TRIAL).defendants
    assert (first.name, first.charges) == ("甲某", ("盗窃罪", "诈骗罪"))
    assert quote(TRIAL, first.sentence).endswith("决定执行有期徒刑二年")
    assert quote(TRIAL, second.sentence) == "被告人乙某犯掩饰、隐瞒犯罪所得罪，判处拘役三个月"
    assert (third.name, third.charges) == ("丙某", ())


def test_a_sentence_quoted_only_to_be_set_aside_is_not_the_defendants():
    text = APPEAL.format(
        "一、撤销睢宁县人民法院（2021）苏0324民初9号判决第一项，即被告人丁某犯抢劫罪，判处有期徒刑五年；\n"
        "二、上诉人丁某犯抢夺罪，判处有期徒刑一年。"
    )
    [defendant] = read(text).defendants
    assert (defendant.charges, quote(text, defendant.sentence)[-6:]) == (("抢夺罪",), "有期徒刑一年")


def test_a_bare_affirmance_comes_with_the_order_upheld():
    text = APPEAL.format("驳回上诉，维持原判。")
    found = read(text)
    assert quote(text, found.upheld) == "丁某给付戊某货款900元。"
    assert quote(text, found.holding).startswith("本院认为，风筝能否升空")
    assert found.cited_cases == found.cited_keys == ("指导案例24号",)


@pytest.mark.parametrize(
    ("ruling", "disposition", "extent"),
    [
        ("驳回上诉，维持原判。", "affirmed", None),
        ("一、撤销睢宁县人民法院（2021）苏0324民初9号民事判决；二、发回重审。", "reversed", "wholly"),
        ("撤销原判，驳回戊某的诉讼请求。", "reversed", "wholly"),
        (
            "一、维持（2021）苏0324民初9号民事判决第一项；二、撤销（2021）苏0324民初9号民事判决第二项。",
            "varied",
            "partly",
        ),
        ("变更睢宁县人民法院（2021）苏0324民初9号民事判决为：丁某给付800元。", "varied", "partly"),
        ("维持（2021）苏0324民初9号判决的定罪部分，撤销其量刑部分。", "varied", "partly"),
        ("维持（2021）苏0324民初9号判决的定罪部分，撤销量刑部分。", "varied", "partly"),
        ("维持（2021）苏0324民初9号判决第一项；撤销上述民事判决第二项。", "varied", "partly"),
        ("准许丁某撤回上诉。", "withdrawn", None),
        ("一、维持原判；二、撤销（2019）苏0324刑初5号刑事判决对丁某宣告的缓刑。", "affirmed", None),
    ],
)
def test_what_an_appeal_does_to_the_judgment_below(ruling, disposition, extent):
    found = read(APPEAL.format(ruling))
    assert found.disposition == disposition
    assert found.reviews == (Review("(2021)苏0324民初9号", "(2021)苏0324民初9号", extent, "睢宁县人民法院"),)


@pytest.mark.parametrize(
    "ruling",
    [
        "一、撤销本院（2022）苏03民终45号民事判决；二、维持（2021）苏0324民初9号民事判决。",
        "撤销二审判决；维持一审判决。",
    ],
)
def test_a_retrial_that_restores_the_first_judgment(ruling):
    text = APPEAL.replace("（2022）苏03民终45号", "（2023）苏03民再1号").replace(
        "民事判决，提起上诉", "民事判决及本院（2022）苏03民终45号民事判决，申请再审"
    )
    found = read(text.format(ruling))
    assert (found.procedure, found.disposition) == ("retrial", "reversed")
    assert [review.set_aside for review in found.reviews] == [None, "wholly"]


def test_a_guiding_case_is_its_last_instance_and_its_headnote():
    found = read(GUIDING)
    assert (found.publication, found.guiding_number, found.case_type) == ("guiding", 901, "civil")
    assert (found.number, found.court, found.date) == (
        "(2018)苏01民终2号",
        "江苏省南京市中级人民法院",
        "2018-06-07",
    )
    assert quote(GUIDING, found.holding) == "风筝不能升空的，买受人可以解除合同。"
    assert found.keys == ("指导案例901号", "(2018)苏01民终2号")
    assert [(review.key, review.set_aside) for review in found.reviews] == [("(2017)苏0102民初1号", "wholly")]


def test_a_gazette_report():
    found = read(GAZETTE)
    assert (found.publication, found.court, found.date) == ("gazette", "上海市第二中级人民法院", "2014-09-08")
    assert quote(GAZETTE, found.holding) == "赠与的风筝交付后不得任意索回。"
    assert quote(GAZETTE, found.ruling) == "驳回上诉，维持原判。"
    assert quote(GAZETTE, found.upheld) == "驳回辛某的诉讼请求。"


@pytest.mark.parametrize(
    "dissent", [DISSENT, "[Opinion: dissent]\nReels break. The judgment should be affirmed."]
)
def test_the_majority_decides(dissent):
    text = OPINION.format(f"The judgment is reversed.\n{dissent}")
    found = read(text)
    assert (found.disposition, quote(text, found.ruling)) == ("reversed", "The judgment is reversed.")
    assert quote(text, found.holding) == "We hold that a reel must withstand an ordinary wind."


def test_a_view_that_the_court_declines_is_no_holding():
    text = "I do not consider that I should conclude that the reel was sound. The appeal is dismissed."
    assert read(text).holding is None


def test_a_docket_number_with_dashes_is_read_whole():
    assert read(OPINION.format("AFFIRMED.").replace("31-1234", "2—31—0804")).number == "No. 2—31—0804"


def test_an_opinion_names_itself():
    found = read(OPINION.format("AFFIRMED."))
    assert (found.number, found.citations, found.date) == ("No. 31-1234", ("999 F.3d 100",), "2021-03-09")
    assert (found.level, found.jurisdiction, found.region) == ("appellate", "United States", "Ninth Circuit")
    assert (found.publication, found.cited_keys) == ("published", tuple(reference_keys("998 f3d 7")))


@pytest.mark.parametrize(
    ("ending", "disposition"),
    [
        ("AFFIRMED in part, REVERSED in part, and REMANDED.", "varied"),
        ("We affirm the conviction but vacate the sentence.", "varied"),
        ("For the reasons stated, we vacate the judgment and remand.", "reversed"),
        ("The appeal is dismissed for want of jurisdiction.", "dismissed"),
        ("JUDGMENT ON COUNT 1 (KITES) AFFIRMED; ON COUNT 2 (REELS) REVERSED.", "varied"),
        ("REVERSED.\n" + "It is a note. " * 6 + "Thus we affirm the ruling on costs.", "reversed"),
        ("The judgment is\n\nReversed.\n\nMR. JUSTICE ELM, dissenting.\n\nI would affirm.", "reversed"),
        ("The parties shall brief the question.", None),
    ],
)
def test_american_dispositions(ending, disposition):
    assert read(OPINION.format(ending)).disposition == disposition


@pytest.mark.parametrize(
    ("ending", "disposition", "extent"),
    [
        ("I would allow the appeal.", "reversed", "wholly"),
        ("The appeal is dismissed. All interim orders are vacated.", "affirmed", None),
        (
            "We would allow the appeal.\n"
            "4. In accordance with the opinion of the majority, the appeal is dismissed.",
            "affirmed",
            None,
        ),
        ("We alter the conviction to one of theft. Appeal dismissed.", "varied", "partly"),
        ("Subject to this modification, the appeal is dismissed.", "varied", "partly"),
        ("I would allow the appeal.\nLORD ELM\n4. I would dismiss the appeal.", None, None),
    ],
)
def test_british_dispositions(ending, disposition, extent):
    found = read(ENGLISH_APPEAL.format(ending))
    assert (found.citations, found.level, found.date) == (("[2031] UKSC 4",), "supreme", "2031-05-03")
    assert found.disposition == disposition
    assert found.reviews == (Review("[2030] EWCA Civ 12", "2030 ewcaciv 12", extent),)


def test_metadata_wins():
    found = read(
        TRIAL,
        number="（2020）京民终1号",
        court="北京市高级人民法院",
        date=date(2020, 1, 2),
        procedure="民事二审",
    )
    assert (found.keys, found.level, found.region) == (("(2020)京民终1号",), "high", "北京")
    assert (found.date, found.case_type, found.procedure) == ("2020-01-02", "civil", "appeal")


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("2020", "2020"),
        ("2020-7", "2020-07"),
        ("2020/1/2 10:00", "2020-01-02"),
        ("2020-02-30", None),
        ("03/04/2020", None),
    ],
)
def test_dates_may_be_partial_but_are_never_guessed(written, iso):
    assert read("The reel broke on the first windy day.", date=written).date == iso


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "（2019）京01民终12号",
            "2019京01民终012",
            "[2019] 京 01 民终 12 号",
            "案号：（２０１９）京01民终12号民事判决书",
        ],
        ["（2014）通刑初字第0052号", "(2014)通刑初52号"],
        [
            "(2031)澜01民终9号",
            "澜溪市中级人民法院（2031）澜01民终9号民事判决",
            "甲诉乙案，（2031）澜01民终9号",
        ],
        ["指导案例924号", "指导案例924号：甲诉乙借款案"],
        ["[2031] UKSC 5", "Kite v String [2031] UKSC 5 at [12]"],
        ["999 Or. 671", "999 Or 671"],
        ["2031 IL App (1st) 123456", "2031 IL App 1st 123456"],
        ["No. 2-31-0804", "No. 2—31—0804"],
        ["指导案例24号", "指导性案例第二十四号", "最高人民法院第24号指导案例", "Guiding Case No. 24"],
        ["999 U.S. 113", "999 us 113", "999 U. S. 113", "Kite v. String, 999 U.S. 113, 120 (2031)"],
        ["12 F. Supp. 2d 5", "12 F.Supp.2d 5", "12 f supp 2d 5"],
        ["[2031] EWCA Civ 12", "2031 ewca civ 12", "(2031) E.W.C.A. Civ. 12"],
        ["(2031) 3 SCC 12", "2031 (3) SCC 12", "2031 3 scc 12", "2031 SCC (3) 12"],
        ["AIR 1999 SC 9461", "A.I.R. 1999 S.C. 9461", "1999 AIR SC 9461"],
        ["No. 31-1234", "31-1234", "Docket No: 31-1234."],
    ],
)
def test_a_reference_has_one_key_however_it_is_punctuated(spellings):
    [keys] = {tuple(reference_keys(spelling)) for spelling in spellings}
    assert len(keys) == 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12 May 2020",
        "3 or 4",
        "42 U.S.C. 1983",
        "2019年盗窃3次",
        "2019年民间借贷50000",
        "see 999 U.S. 113 on reels",
        "stole 3 kites",
    ],
)
def test_other_text_is_no_reference(text):
    assert reference_keys(text) == []


def test_users_words_name_values():
    assert [term("level", word) for word in ("中级人民法院", "Supreme", "?")] == [
        "intermediate",
        "supreme",
        None,
    ]
    assert [term("publication", word) for word in ("Unpublished", "Published")] == [
        "unpublished",
        "published",
    ]
    assert label("procedure", "first_instance", "zh") == "一审"


SAMPLES = [
    TRIAL,
    APPEAL.format("驳回上诉，维持原判。"),
    GUIDING,
    GAZETTE,
    OPINION.format(DISSENT),
    ENGLISH_APPEAL,
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.dates(), st.lists
)
FIELDS = st.sampled_from(
    ["source", "number", "citations", "court", "date", "cause", "procedure", "jurisdiction", "publication"]
)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(0, 4))):
        start, length = draw(st.integers(0, len(text))), draw(st.integers(0, 120))
        text = text[:start] + draw(st.text("İ十〇日（）号。\n 撤销1", max_size=4)) + text[start + length :]
    return text


@settings(max_examples=300)
@given(damaged(), st.dictionaries(FIELDS, VALUES, max_size=3))
def test_any_text_and_metadata_give_exact_spans_that_survive_json(text, metadata):
    try:
        found = read(text, **metadata)
    except TextError:
        return
    spans = [found.holding, found.ruling, found.upheld, *(one.sentence for one in found.defendants)]
    for start, end in filter(None, spans):
        assert 0 <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
    assert Details.from_dict(json.loads(json.dumps(found.to_dict()))) == found


@pytest.mark.parametrize(
    "order",
    [
        "There will be judgment for the claimant for £3,300.",
        "Judgment for possession shall enter for the tenant.",
        "Judgment for defendant.",
    ],
)
def test_a_ruling_starts_at_the_award_of_judgment(order):
    text = ENGLISH_APPEAL.format(f"The price was paid.\n{order} The counterclaim is dismissed.")
    assert text[slice(*read(text).ruling)] == f"{order} The counterclaim is dismissed."
