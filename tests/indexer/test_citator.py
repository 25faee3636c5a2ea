"""Instances, treatments, replaced law and citations, on every backend. All cases are invented."""

from dataclasses import replace

import pytest

from legalretrieve_indexer import Filters
from legalretrieve_reranker.records import Case

DISTRICT = "United States District Court for the Eastern District of Kentucky"
SIXTH, NINTH = (f"United States Court of Appeals for the {name} Circuit" for name in ("Sixth", "Ninth"))
SUPREME = "Supreme Court of the United States"
FACTS = "The tenant flew a kite from the roof, and the landlord sued for the broken tiles."
AUTHORITIES = "See Ash v. Birch, 901 U.S. 11 (1990); Cole v. Dunn, 902 U.S. 22 (1991); 903 F.2d 33."
REVERSED = "The judgment of the district court is reversed."
CITED = "Wexley v. Tarrow, 951 F.3d 100 (6th Cir. 2031)"


def opinion(id, title, court, date, citation, *sentences, number=None):
    metadata = {"court": court, "date": date, "citations": [citation], "number": number}
    return Case(id, "\n".join([FACTS, *sentences]), title, metadata)


def hits(index, query="kite on the roof", **options):
    return {hit.id: hit for hit in index.search(query, k=20, explain=False, **options).hits}


def related(hit):
    return [(other.id, other.relation, other.set_aside) for other in hit.related]


TITLE = "Wexley Kites, Inc. v. Tarrow Roofing Co."
TRIAL = opinion("trial", TITLE, DISTRICT, "2030-02-27", "950 F. Supp. 3d 943", AUTHORITIES)
APPEAL = opinion("appeal", TITLE, SIXTH, "2031-10-26", "951 F.3d 522", AUTHORITIES, REVERSED)
PRECEDENT = opinion("precedent", "Wexley v. Tarrow", SIXTH, "2031-01-05", "951 F.3d 100", "Affirmed.")


def citer(id, sentence, court=SIXTH, year=2035):
    title, citation = f"{id.title()} v. Zorn", f"{year - 1070} F.3d {len(id)}"
    return opinion(id, title, court, f"{year}-03-01", citation, "We have read the record. " * 20, sentence)


def test_an_appeal_is_found_by_its_parties_whichever_side_appeals(index):
    caption = "TARROW ROOFING COMPANY,\nDefendant-Appellant,\nv.\nWEXLEY KITES, INC.,\nPlaintiff-Appellee.\n"
    index.add([TRIAL, replace(APPEAL, title="", text=caption + APPEAL.text)])
    found = hits(index)
    [flag] = found["trial"].flags
    assert flag.message["en"].startswith("Probably set aside by 951 F.3d 522")
    assert related(found["trial"]) == [("appeal", "later", "wholly")]
    assert (found["appeal"].flags, related(found["appeal"])) == ([], [("trial", "earlier", "wholly")])
    assert found["trial"].related[0].inferred
    index.remove(["appeal"])
    assert hits(index)["trial"].flags == []


def test_the_same_names_alone_link_nothing(index):
    def changed(id, text=APPEAL.text, **metadata):
        own = {"citations": [f"952 F.3d {len(id)}"]}
        return Case(id, f"{text}\nIt is case {id}.", TITLE, APPEAL.metadata | own | metadata)

    prosecutions = [
        opinion(
            "old", "United States v. Fenn", DISTRICT, "2030-01-01", "950 F. Supp. 3d 1", AUTHORITIES, "No."
        ),
        opinion(
            "new", "United States v. Fenn", SIXTH, "2031-01-01", "953 F.3d 1", AUTHORITIES, REVERSED, "So."
        ),
    ]
    index.add(
        [
            TRIAL,
            changed("other circuit", court=NINTH),
            changed("much later", date="2039-01-01"),
            changed("before", date="2029-01-01"),
            changed("on another point", f"{FACTS}\n{REVERSED}"),
            *prosecutions,
        ]
    )
    assert [(hit.flags, hit.related) for hit in hits(index).values()] == [([], [])] * 7


def test_a_citation_or_a_docket_links_rulings_under_a_common_name(index):
    name = "United States v. Fenn"
    index.add(
        [
            opinion(
                "order", name, DISTRICT, "2030-01-01", "950 F. Supp. 3d 1", "Denied.", number="No. 30-CR-7"
            ),
            opinion("trial", name, DISTRICT, "2030-06-01", "950 F. Supp. 3d 9", "Guilty.", number="No. 30-7"),
            opinion("appeal", name, SIXTH, "2031-06-01", "953 F.3d 1", "See 950 F. Supp. 3d 9.", REVERSED),
        ]
    )
    found = hits(index)
    assert related(found["order"]) == [("trial", "later", None), ("appeal", "later", None)]
    assert (found["order"].flags, len(found["trial"].flags)) == ([], 1)


def test_citing_gives_the_sentence_and_its_treatment(index):
    said = {
        "cited": f"A landlord must mitigate. See {CITED}.",
        "followed": f"We agree with the reasoning of {CITED}.",
        "distinguished": f"The tenant cites {CITED}. But Wexley is distinguishable from this case.",
        "criticised": f"We decline to follow {CITED}.",
    }
    cases = {name: citer(name, text, year=2040 - at) for at, (name, text) in enumerate(said.items())}
    index.add([PRECEDENT, *cases.values()])
    found = index.citing("precedent")
    assert [(one.id, one.treatment) for one in found] == [(name, name) for name in said]
    assert all(
        cases[one.id].text[one.sentence.start : one.sentence.end] == one.sentence.text for one in found
    )
    assert found[2].sentence.text == "But Wexley is distinguishable from this case."
    assert found[0].citation == "Cited v. Zorn, 970 F.3d 5 (6th Cir. 2040)"
    counted = hits(index)
    assert (counted["precedent"].cited_by, counted["precedent"].flags, counted["cited"].cited_by) == (
        4,
        [],
        0,
    )


def test_only_a_court_with_the_power_overrules(index):
    overruling = f"For these reasons, we overrule {CITED}."
    dissent = f"Affirmed.\n[Opinion: dissent]\n{overruling}"
    index.add(
        [
            PRECEDENT,
            citer("below", overruling, DISTRICT),
            citer("sister", overruling, NINTH),
            citer("dissent", dissent, SUPREME),
            citer("invited", f"The appellant asks this court to overrule {CITED}.", SUPREME, 2036),
        ]
    )
    assert hits(index)["precedent"].flags == []
    index.add([citer("highest", overruling, SUPREME, 2037)])
    results = index.search("951 F.3d 100")
    assert [flag.message["en"] for flag in results.hits[0].flags] == [
        "Overruled, at least in part, by 967 F.3d 7."
    ]
    assert results.groups[0].name == "flagged"
    assert {one.id: one.treatment for one in index.citing("precedent")} == {
        **dict.fromkeys(("below", "sister", "dissent"), "criticised"),
        "invited": "cited",
        "highest": "overruled",
    }


@pytest.mark.parametrize("refusal", ["", ", cert. denied, 955 U.S. 901 (2032)"])
def test_a_reported_overruling_flags_the_overruled_case_and_not_the_other(index, refusal):
    history = f"See {CITED}{refusal}, overruled on other grounds by Reel v. Spool, 960 U.S. 5 (2033)."
    later = opinion("later", "Reel v. Spool", SUPREME, "2033-01-01", "960 U.S. 5", "Affirmed, with costs.")
    index.add([PRECEDENT, later, citer("teller", history, DISTRICT)])
    found = hits(index)
    assert "according to 965 F.3d 6" in found["precedent"].flags[0].message["en"]
    assert found["later"].flags == []
    assert [one.treatment for one in index.citing("precedent")] == ["reported_overruled"]


def chinese(id, law, year=2010):
    head = f"江苏省南京市中级人民法院\n民事判决书\n（{year}）宁商终字第{len(id)}号\n"
    return Case(id, f"{head}本院认为，保证人应当承担责任。依照{law}之规定，判决如下：驳回上诉，维持原判。")


def test_a_guiding_case_on_a_replaced_statute_stays_first(index):
    guiding = (
        "指导案例999号：张甲诉孔乙机动车交通事故责任纠纷案\n"
        "（最高人民法院审判委员会讨论通过 2014年1月26日发布）\n"
        "裁判要点\n交通事故的受害人没有过错，其体质状况不属于减轻侵权人责任的情形。\n"
        "相关法条\n《中华人民共和国侵权责任法》第二十六条\n基本案情\n孔乙驾车撞伤张甲，张甲患有骨质疏松。\n"
        "裁判结果\n判决孔乙赔偿张甲5万元。"
    )
    other = (
        "广东省中山市中级人民法院\n民事判决书\n（2014）中中法民五终字第9999号\n"
        "上诉人某保险公司因机动车交通事故责任纠纷一案提起上诉。本院认为，鉴定意见可以采信。"
        "依照《中华人民共和国民事诉讼法》第一百七十条之规定，判决如下：驳回上诉，维持原判。\n二〇一四年六月二十日"
    )
    index.add([Case("guiding", guiding), Case("other", other)])
    query = "交通事故受害人自身骨质疏松能否减轻侵权人的责任？"
    results = index.search(query, court="江苏省南京市玄武区人民法院", explain=False)
    [first] = (results.hits[at] for at in results.groups[0].hits)
    [note] = first.flags
    assert (results.groups[0].name, first.id, note.is_note) == ("guiding", "guiding", True)
    assert "侵权责任法第26条 → 民法典第1173条" in note.message["zh"]


def test_a_repealed_interpretation_has_a_note(index):
    index.add([chinese("surety", "《最高人民法院关于适用〈中华人民共和国担保法〉若干问题的解释》第三十二条")])
    [note] = hits(index, "保证人责任")["surety"].flags
    assert note.is_note
    assert "2021-01-01" in note.message["en"]


@pytest.mark.parametrize("article", ["民法典第1064条", "《中华人民共和国民法典》第一千零六十四条"])
def test_an_article_of_the_civil_code_finds_the_cases_on_what_it_replaced(index, article):
    interpretation = "《最高人民法院关于适用〈中华人民共和国婚姻法〉若干问题的解释（二）》"
    index.add(
        [
            chinese("old", f"{interpretation}第二十四条"),
            chinese("recent", "《中华人民共和国民法典》第一千零六十四条", 2022),
            chinese("unrelated", f"{interpretation}第十条"),
        ]
    )
    filtered = index.search("保证人责任", filters=Filters(statute=article), explain=False)
    for results in index.search(article, explain=False), filtered:
        assert {one.id for hit in results.hits for one in (hit, *hit.series)} == {"old", "recent"}
        assert "replaced_articles" in [notice.code for notice in results.notices]
    [hit] = index.search("婚姻法司法解释（二）第24条").hits
    assert (hit.id, hit.matched_by, hit.explanation) == ("old", "statute", None)
    assert not {"listed", "article_not_cited"} & set(
        index.search(f"保证人的责任是否适用{article}").notice_codes
    )
    whole = index.browse(Filters(statute="婚姻法解释二")).hits
    assert {hit.id for hit in whole} == {"old", "unrelated"}
    for uncited in "民法典第675条", "婚姻法解释二第5条":
        results = index.search(uncited)
        assert (results.hits, results.notice_codes[0]) == ([], "article_not_cited")
