"""Look-up, copies, series, standing and authority, on every backend. All cases are invented."""

from dataclasses import replace
from datetime import date

import pytest

from legalretrieve_indexer import RANKERS, Filters
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

from .conftest import all_ids

BASIC, MIDDLE, HIGH = "江苏省南京市玄武区人民法院", "江苏省南京市中级人民法院", "江苏省高级人民法院"
LOAN = (
    "经审理查明，被告向原告借款五万元，到期未归还。本院认为，被告应当归还借款。判决如下：被告归还借款五万元。"
)


def judgment(id, court, number, body, **metadata):
    return Case(
        id, f"{court}\n民事判决书\n{number}\n{body}", id, {"court": court, "number": number} | metadata
    )


def review(id, court, number, of, ruling, **metadata):
    earlier = f"{of.metadata['court']}{of.metadata['number']}民事判决"
    body = (
        f"上诉人甲因与被上诉人乙民间借贷纠纷一案，不服{earlier}，向本院提起上诉。本案现已审理终结。\n"
        f"本院查明，借款已经归还。\n本院认为，上诉请求成立。判决如下：\n{ruling.format(earlier)}\n本判决为终审判决。"
    )
    return judgment(id, court, number, body, **metadata)


FIRST = judgment("first", BASIC, "（2021）苏0102民初1234号", LOAN, date="2021-05-01")
APPEAL = review("appeal", MIDDLE, "（2021）苏01民终77号", FIRST, "一、撤销{}；\n二、驳回乙的诉讼请求。")
RETRIAL = review("retrial", HIGH, "（2022）苏民再5号", APPEAL, "维持{}。")


def ids(results):
    return [hit.id for hit in results.hits]


def hit_for(index, id, **options):
    return next(hit for hit in index.search("归还借款", **options).hits if hit.id == id)


def test_a_number_or_citation_returns_its_case_first(index):
    us = Case("us", "The rent was unpaid.", metadata={"citations": ["901 F.3d 4410"]})
    uk = Case("uk", "The cheque was dishonoured.", metadata={"citations": ["[2031] UKSC 41"]})
    guiding = Case("guiding", f"指导案例924号\n裁判要点\n{LOAN}", "指导案例924号：甲诉乙借款案")
    index.add([FIRST, APPEAL, us, uk, guiding])
    for id, queries in {
        "first": ["（2021）苏0102民初1234号", "(2021)苏0102民初1234", " 【２０２１】蘇0102 民初 1234 号"],
        "guiding": ["指导性案例第924号"],
        "us": ["901 F.3d 4410", "901 f3d 4410"],
        "uk": ["[2031] UKSC 41", "2031 uksc 41"],
    }.items():
        for query in queries:
            results = index.search(query)
            assert (ids(results)[0], ids(results).count(id), results.hits[0].score) == (id, 1, 1), query
            assert results.notices[0].startswith("The query is the number or citation of 1 stored case")
    assert ids(index.search(FIRST.metadata["number"], k=1)) == ["first"]
    assert any("no stored case has it" in said for said in index.search("901 F.3d 4411").notices)
    filtered = index.search(FIRST.metadata["number"], filters=Filters(level="intermediate"))
    assert ids(filtered) == ["appeal"]
    assert any("which the filters leave out" in said for said in filtered.notices)


def test_like_leaves_out_the_case_and_its_copies(index, samples):
    case = samples["zh-theft-1"]
    index.add([*samples.values(), replace(case, id="copy", text=case.text.replace("\n", "\n\n"))])
    expected = index.search(case.text, k=4).hits
    assert {expected[0].id, *expected[0].duplicates} == {case.id, "copy"}
    assert index.like(case.id, k=3).hits == expected[1:]
    assert ids(index.like(case.id, filters=Filters(required=case.text[-200:]))) == []
    with pytest.raises(Error, match="no case 'absent'"):
        index.like("absent")


def test_citing_finds_citations_but_not_appeals(index):
    body = LOAN.replace("本院认为，", "本院认为，参照(2021)苏0102民初1234号判决的意见，")
    old, new = (judgment(f"y{y}", BASIC, f"（{y}）苏0102民初9号", body, date=y) for y in (2022, 2023))
    index.add([old, new, FIRST, APPEAL])
    assert [(item.id, item.details.date) for item in index.citing("first")] == [
        ("y2023", "2023"),
        ("y2022", "2022"),
    ]
    assert index.citing("y2022") == []


def test_copies_become_one_hit_with_the_highest_authority(index):
    spaced = replace(FIRST, id="spaced", text=FIRST.text.replace("，", "， "))
    gazette = Case("gazette", f"{FIRST.text}（公报）", metadata=FIRST.metadata | {"publication": "公报"})
    order = Case("order", "冻结被告账户，以保全借款。", metadata=FIRST.metadata | {"date": "2021-02-01"})
    elsewhere = Case("elsewhere", "借款合同无效。", metadata=FIRST.metadata | {"court": MIDDLE})
    index.add([FIRST, spaced, gazette, order, elsewhere])
    for ranker in RANKERS:
        hits = {hit.id: hit for hit in index.search(FIRST.text, k=3, depth=1, ranker=ranker).hits}
        assert hits.keys() == {"gazette", "order", "elsewhere"}
        assert hits["gazette"].duplicates == ["first", "spaced"]
        quoted = "".join(sentence.text for sentence in hits["gazette"].explanation.b)
        assert quoted == gazette.text.replace("\n", "")
    [hit] = index.search(FIRST.text, k=1, depth=1).hits
    assert (hit.id, hit.details.publication) == ("gazette", "gazette")
    assert hit.score == index.rerank(FIRST.text, ["gazette"]).hits[0].score
    [hit] = index.search(FIRST.text, filters=Filters(required="五万元", excluded="公报")).hits
    assert sorted([hit.id, *hit.duplicates]) == ["first", "gazette", "spaced"]
    assert hit.id != "gazette"
    assert len(index.rerank(FIRST.text, ["first", "spaced", "gazette"]).hits) == 3


def test_a_series_folds_and_k_hits_still_come_back(index, samples):
    model = samples["zh-lease-1"]
    series = [
        Case(f"s{n}", f"{model.text}\n第{n}户", metadata={"number": f"（2022）澜0102民初{n}号"})
        for n in range(1, 13)
    ]
    typical = replace(series[0], id="typical", text=series[0].text + "。")
    typical = replace(typical, metadata={"number": "（2022）澜0102民初99号", "publication": "典型案例"})
    index.add([*series, typical, samples["zh-divorce-1"], samples["zh-theft-1"]])
    for ranker in RANKERS:
        results = index.search(model.text, k=4, depth=4, ranker=ranker)
        assert len(results.hits) == 4
        [head] = [hit for hit in results.hits if hit.series]
        assert {hit.id for hit in (head, *head.series)} == {case.id for case in series}
        assert all(hit.score <= head.score and hit.details.number for hit in head.series)
        assert len(all_ids(results)) == len(index)


@pytest.mark.parametrize("cases", [[FIRST, APPEAL, RETRIAL], [RETRIAL, APPEAL, FIRST]])
def test_a_case_is_flagged_while_a_stored_ruling_sets_it_aside(index, cases):
    for case in cases:
        index.add([case])
    first = hit_for(index, "first", filters=Filters(level="basic"))
    [flag] = first.flags
    assert (flag.kind, "苏01民终77号" in flag.message["zh"]) == ("set_aside", True)
    links = [(item.id, item.relation, item.set_aside) for item in first.related]
    assert links == [("appeal", "later", "wholly"), ("retrial", "later", None)]
    appeal = hit_for(index, "appeal")
    links = [(item.id, item.relation, item.set_aside) for item in appeal.related]
    assert (appeal.flags, links) == ([], [("first", "earlier", "wholly"), ("retrial", "later", None)])
    for results in (index.rerank("借款", ["first"]), index.search(FIRST.metadata["number"])):
        assert results.hits[0].flags == [flag]
    results = index.search(FIRST.text, court=BASIC)
    assert [results.hits[at].id for at in results.groups[-1].hits] == ["first"]

    index.remove(["appeal"])
    first = hit_for(index, "first")
    assert (first.flags, first.related) == ([], [])


@pytest.mark.parametrize("number", ["（2022）苏0102民初8号", "（2022）苏01民终9号"])
def test_a_judgment_that_was_sent_back_is_flagged_without_the_order(index, number):
    again = "" if "初" in number else "该院作出（2022）苏0102民初8号民事判决，被告再次上诉。"
    history = (
        f"原告甲与被告乙民间借贷纠纷一案，{BASIC}作出{FIRST.metadata['number']}民事判决。被告不服，提起上诉。"
        f"{MIDDLE}裁定发回重审。{again}本案现已审理终结。\n"
    )
    index.add([FIRST, judgment("again", BASIC if "初" in number else MIDDLE, number, history + LOAN)])
    [flag] = hit_for(index, "first").flags
    assert flag.message["en"].startswith(f"Tried again afterwards, as {number}")
    assert not hit_for(index, "again").flags


def test_an_opposite_result_is_never_folded_into_a_series(index, samples):
    facts = samples["zh-lease-1"].text.partition("判决如下")[0]
    rulings = {
        "won": "被告支付原告租金。",
        "also": "被告支付原告租金九元。",
        "lost": "驳回原告支付租金的请求。",
    }
    index.add(
        Case(id, f"{facts}判决如下：\n{ruling}", metadata={"number": f"（2022）澜0102民初{n}号"})
        for n, (id, ruling) in enumerate(rulings.items(), 1)
    )
    groups = [sorted(one.id for one in (hit, *hit.series)) for hit in index.search(facts).hits]
    assert sorted(groups) == [["also", "won"], ["lost"]]


def test_the_same_number_elsewhere_or_later_is_not_set_aside(index):
    other = replace(FIRST, id="other", metadata=FIRST.metadata | {"court": "福建省南安市人民法院"})
    later = replace(FIRST, id="later", text=LOAN, metadata=FIRST.metadata | {"date": "2022-01-01"})
    index.add([other, later, replace(APPEAL, metadata=APPEAL.metadata | {"date": "2021-09-01"})])
    hits = index.search("归还借款").hits
    assert [(hit.flags, hit.related) for hit in hits] == [([], [])] * 3


def test_hits_are_grouped_by_authority_and_flagged_ones_come_last(index):
    def case(id, court, extra="", **metadata):
        metadata |= {"court": court, "date": date.today().isoformat()}
        return Case(id, f"{id}\n{LOAN}".replace("判决如下", f"{extra}判决如下"), metadata=metadata)

    index.add(
        [
            case("far", "北京市海淀区人民法院"),
            case("own", BASIC),
            case("high", HIGH),
            case("guiding", MIDDLE, publication="指导性案例"),
            case("replaced", "最高人民法院", "依照《中华人民共和国合同法》第二百零六条之规定，"),
            replace(
                case("withdrawn", MIDDLE),
                title="指导案例9号：甲诉乙案",
                text=f"指导案例9号\n裁判要点\n{LOAN}",
            ),
        ]
    )
    results = index.search("归还借款", court=BASIC)
    grouped = [results.hits[at] for group in results.groups for at in group.hits]
    assert [hit.id for hit in grouped] == ["guiding", "replaced", "high", "own", "far", "withdrawn"]
    assert [flag.kind for hit in grouped for flag in hit.flags] == ["replaced_statute", "withdrawn"]
    assert all(hit.details == index.details(hit.id) for hit in grouped)
    with pytest.raises(Error, match="cannot place the court"):
        index.search("归还借款", court="Nowhere")


def test_reindex_keeps_details_and_links(index, small_models):
    index.add([FIRST, APPEAL])
    before = hit_for(index, "first"), index.coverage()
    index.reindex(small_models[1])
    hit = hit_for(index, "first", filters=Filters(court=BASIC, required="五万元"))
    assert (hit.details, hit.flags, index.coverage()) == (before[0].details, before[0].flags, before[1])
    index.remove(["first", "appeal"])
    coverage = index.coverage()
    assert (coverage.cases, coverage.earliest, any(coverage.counts.values())) == (0, None, False)


def opinion(id, body, heading="No. 31-1234\nMarch 4, 2031", **metadata):
    return Case(id, f"Supreme Court of Ohio\n{heading}\n{body}", metadata=metadata)


SPILL = " ".join(f"The shopper slipped on spilled oil in aisle {n} and broke her wrist." for n in range(30))
PARTIES = " ".join(f"KITE {a}{b} COMPANY;" for a in "ABCDEF" for b in "GHIJKL")
WET = " ".join(f"A market had no notice of water at door {n} when the shopper fell." for n in range(30))


@pytest.mark.parametrize(
    "cases",
    [
        [opinion(str(n), SPILL + "." * n, f"No. 21 Civ. {n}234\nMarch 4, 2031") for n in (1, 5)],
        [opinion("first", SPILL), opinion("superseding", WET)],
        [opinion(word, f"{PARTIES}\nThe opinion should read {word}.") for word in ("kite", "reel")],
        [opinion("first", SPILL, "No. 31-1234"), opinion("rehearing", SPILL + WET, "No. 31-1234")],
        [opinion(word, f"{SPILL}\nThe judgment is {word}.") for word in ("affirmed", "reversed")],
        [opinion(word, f"{SPILL}\nThe motion is {word}.") for word in ("granted", "denied")],
        [opinion(str(n), SPILL + "." * n, "March 4, 2031", number="0") for n in range(2)],
    ],
)
def test_cases_are_copies_only_if_number_and_text_agree(index, cases):
    index.add(cases)
    results = index.search("The shopper slipped and fell.")
    assert sorted(all_ids(results)) == sorted(case.id for case in cases)
    assert not any(hit.duplicates for hit in results.hits)


def test_two_reporters_prints_are_copies(index):
    index.add([opinion("a", SPILL), opinion("b", "999 N.E.3d 12\n" + SPILL.replace("aisle 7", "aisie 7"))])
    [hit] = index.search("The shopper slipped and fell.").hits
    assert (hit.id, hit.duplicates) == ("b", ["a"])


def test_a_docket_number_of_several_words_finds_its_own_case(index):
    index.add(
        opinion(id, text, f"Ash v. Birch\nNo. 21 Civ. {id}") for id, text in (("1234", SPILL), ("5678", WET))
    )
    for query in "No. 21 Civ. 5678", "21 Civ. 5678", "Ash v. Birch, no. 21 civ. 5678":
        assert [hit.id for hit in index.search(query).hits if hit.matched_by == "number"] == ["5678"]


@pytest.mark.parametrize(
    ("higher", "named"),
    [
        ("江苏省徐州市中级人民法院", "徐州市鼓楼区人民法院"),
        ("江苏省徐州市中级人民法院", "鼓楼区人民法院"),
        (HIGH, "徐州市鼓楼区人民法院"),
        ("最高人民法院", "江苏省徐州市鼓楼区人民法院"),
    ],
)
def test_a_namesake_courts_case_of_that_number_is_not_set_aside(index, higher, named):
    number = "（2012）鼓民初字第910号"
    xuzhou, nanjing = (
        judgment(city, f"江苏省{city}鼓楼区人民法院", number, LOAN) for city in ("徐州市", "南京市")
    )
    below = replace(xuzhou, metadata=xuzhou.metadata | {"court": named})
    index.add([xuzhou, nanjing, review("appeal", higher, "（2013）民终字第95号", below, "撤销{}。")])
    assert [flag.kind for flag in hit_for(index, "徐州市").flags] == ["set_aside"]
    assert (hit_for(index, "南京市").flags, hit_for(index, "南京市").related) == ([], [])
    assert [item.id for item in hit_for(index, "appeal").related] == ["徐州市"]
