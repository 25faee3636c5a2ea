"""Courts, authority, standing and pinpoints."""

from dataclasses import replace
from datetime import date

import pytest

from legalretrieve_indexer.authority.ranks import authority, authority_rank
from legalretrieve_indexer.authority.standing import standing_flags, standing_notice
from legalretrieve_reranker.details import Details
from legalretrieve_reranker.details.courts import find_court, typed_court
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.text.location import Location, QuotedText

TODAY = date(2025, 6, 1)
GUIDING = Details("zh", jurisdiction="China", publication="guiding", date="2001", keys=("指导案例24号",))


def decided_by(name, when="2024-01-01", **fields):
    court = find_court(name)
    return Details("zh", court=name, level=court.level, region=court.region, date=when, **fields)


def group(name, user):
    return authority(decided_by(name), typed_court(user), TODAY).name


@pytest.mark.parametrize(
    ("name", "level", "jurisdiction", "region"),
    [
        ("中华人民共和国最高人民法院", "supreme", "China", None),
        ("新疆维吾尔自治区高级人民法院", "high", "China", "新疆"),
        ("广州知识产权法院", "intermediate", "China", "广东"),
        ("睢宁县人民法院", "basic", "China", "江苏"),
        ("河南蒙古族自治县人民法院", "basic", "China", "青海"),
        ("朝阳区人民法院", "basic", "China", None),
        ("香港特别行政区终审法院", None, None, None),
        ("New York Supreme Court", "trial", "New York", None),
        (
            "Supreme Court of the State of New York, Appellate Division, Second Department",
            "appellate",
            "New York",
            None,
        ),
        ("Court of Appeals of New York", "supreme", "New York", None),
        ("Supreme Court of Indiana", "supreme", "Indiana", None),
        ("U.S. Supreme Court", "supreme", "United States", None),
        ("S.D.N.Y.", "trial", "United States", "Second Circuit"),
        (
            "United States District Court, E.D. Virginia, Norfolk Division",
            "trial",
            "United States",
            "Fourth Circuit",
        ),
        ("EWCA-Civil", "appellate", "United Kingdom", "England and Wales"),
        ("High Court of Judicature at Bombay", "appellate", "India", "Bombay"),
        ("Supreme Court", None, None, None),
        ("Supreme Court of Atlantis", None, None, None),
    ],
)
def test_courts_are_placed_or_left_unknown(name, level, jurisdiction, region):
    court = find_court(name)
    assert (court.level, court.jurisdiction, court.region) == (level, jurisdiction, region)


def test_chinese_groups_follow_article_4():
    ordered = [
        GUIDING,
        decided_by("广东省深圳市中级人民法院", publication="gazette"),
        decided_by("最高人民法院", "2022-05-31"),
        decided_by("江苏省高级人民法院"),
        decided_by("江苏省高级人民法院", None),
        decided_by("江苏省徐州市中级人民法院", "2022-06-01"),
        decided_by("江苏省睢宁县人民法院", "2019"),
        decided_by("浙江省高级人民法院"),
        decided_by("江苏省南京市中级人民法院"),
        decided_by("江苏省沛县人民法院"),
        Details("zh"),
    ]
    groups = [authority(details, typed_court("睢宁县人民法院"), TODAY) for details in ordered]
    orders = [one.order for one in groups]
    assert orders == sorted(set(orders))
    assert not any("binding" in one.label["en"].lower() or "约束" in one.label["zh"] for one in groups)


@pytest.mark.parametrize(
    ("court", "user", "is_own"),
    [
        ("北京市第三中级人民法院", "北京市朝阳区人民法院", True),
        ("北京市第一中级人民法院", "北京市朝阳区人民法院", False),
        ("南京市中级人民法院", "江苏省南京市鼓楼区人民法院", True),
        ("江苏省徐州市鼓楼区人民法院", "江苏省南京市鼓楼区人民法院", False),
        ("南京市鼓楼区人民法院", "江苏省南京市鼓楼区人民法院", True),
        ("吉林省吉林市中级人民法院", "吉林省永吉县人民法院", True),
        ("南京市鼓楼区人民法院", "南京市中级人民法院", False),
        ("北京市朝阳区人民法院", "北京市朝阳人民法院", True),
        ("北京市第四中级人民法院", "北京互联网法院", True),
        ("湖北省汉江中级人民法院", "仙桃法院", True),
        ("海南省第二中级人民法院", "文昌法院", False),
        ("广州市中级人民法院", "广州铁路法院", False),
    ],
)
def test_the_next_higher_court_and_the_court_itself(court, user, is_own):
    assert (group(court, user) == "own_and_next_higher_recent") is is_own


def test_elsewhere_jurisdiction_comes_before_level():
    courts = [
        "New York Court of Appeals",
        "N.Y. App. Div.",
        "New York Supreme Court",
        "Supreme Court of Ohio",
    ]
    assert [group(court, "New York Supreme Court") for court in courts] == [
        "own_supreme",
        "own_appellate",
        "own_trial",
        "supreme",
    ]
    assert [group(court, "S.D.N.Y.") for court in ("SCOTUS", "2d Cir.", "9th Cir.")] == [
        "own_supreme",
        "own_appellate",
        "appellate",
    ]


def test_one_circuit_is_never_grouped_with_another():
    assert group("Fed. Cir.", "Ninth Circuit") == group("9th Cir.", "Federal Circuit") == "appellate"
    assert group("9th Cir.", "Bankr. S.D.N.Y.") == "appellate"
    assert group("2d Cir.", "Bankr. S.D.N.Y.") == group("9th Cir.", "SCOTUS") == "own_appellate"


def test_a_flagged_case_follows_every_other():
    last = authority(Details("zh"), None, TODAY).order
    assert authority(replace(GUIDING, keys=("指导案例9号",)), None, TODAY).order > last
    assert authority(replace(GUIDING, statutes=("合同法第52条",)), None, TODAY).name == "guiding"
    assert authority(GUIDING, None, TODAY, set_aside=True).order > last


def test_the_guiding_copy_outranks_the_plain_one():
    assert (
        authority_rank(GUIDING) > authority_rank(decided_by("最高人民法院")) > authority_rank(Details("zh"))
    )


def test_bundled_flags():
    assert standing_flags(replace(GUIDING, statutes=("劳动合同法第10条",))) == []
    withdrawn, replaced = standing_flags(
        Details("zh", keys=("指导案例20号",), statutes=("物权法第1条", "物权法第3条"))
    )
    assert "法〔2020〕343号" in withdrawn.message["zh"]
    assert replaced.message["en"] == "Cites 物权法, replaced on 2021-01-01 by the Civil Code (Article 1260)."


def test_users_extend_the_list(tmp_path, monkeypatch):
    path = tmp_path / "standing.toml"
    path.write_text(
        'as_of = 2031-01-01\n[[withdrawn]]\ncases = ["999 U. S. 113"]\n'
        'date = 2030-01-01\nby = "Reel v. Spool"\n'
        '[[replaced]]\nstatutes = ["Kite Act s. 3"]\ndate = 2030-02-02\nby = "the Reel Act"\n'
    )
    monkeypatch.setenv("LEGALRETRIEVE_STANDING", str(path))
    flags = standing_flags(Details("en", keys=("999 us 113",), statutes=("Kite Act s. 3",)))
    assert [flag.kind for flag in flags] == ["withdrawn", "replaced_statute"]
    assert standing_flags(Details("en", statutes=("Kite Act s. 4",))) == []
    assert "2031-01-01" in standing_notice()["en"]


@pytest.mark.parametrize(
    "content",
    [
        None,
        "[",
        "as_of = 1",
        "as_of = 2031-01-01\nwithdrawn = 3",
        'as_of = 2031-01-01\n[[withdrawn]]\ncases = ["x"]',
    ],
)
def test_a_bad_list_is_named(tmp_path, monkeypatch, content):
    path = tmp_path / "mine.toml"
    if content:
        path.write_text(content)
    monkeypatch.setenv("LEGALRETRIEVE_STANDING", str(path))
    with pytest.raises(Error, match=r"mine\.toml"):
        standing_flags(GUIDING)


def test_paragraph_numbers_pass_over_quotations_and_inner_lists():
    text = "Caption\n1. One.\n2. Two quotes:\n41. Quoted.\n3. Three lists:\n1. Item.\n4. Four.\n5. Five.\n"
    source = QuotedText(text, [[0, "i"], "junk", [text.index("4. Four"), 2]])
    found = [source.locate(text.index(word)) for word in ("Caption", "Quoted", "Item", "Five")]
    assert found == [Location(None, "i"), Location("2", "i"), Location("3", "i"), Location("5", "2")]


def test_a_short_list_is_not_paragraph_numbering():
    text = "Prose. " * 50 + "\n1. a\n2. b\n3. c\n" + "More prose. " * 50
    assert QuotedText(text, 7).locate(len(text) - 5) == Location()


def test_numbered_headings_and_footnotes_are_not_paragraphs():
    page = "The court weighed the evidence. " * 90
    for mark, wanted in ("{}. See the record.", None), ("¶ {} We agree.", "4"):
        text = "\n".join(f"{page}\n{mark.format(number)}" for number in range(1, 5))
        assert QuotedText(text).locate(len(text) - 1).paragraph == wanted


def test_star_pages():
    text = "Start *101 one, see id. at *3, *102 two and more *103 three."
    assert [QuotedText(text).locate(text.index(word)).page for word in ("Start", "id.", "two")] == [
        None,
        "101",
        "102",
    ]
