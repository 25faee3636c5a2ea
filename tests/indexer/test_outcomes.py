"""Filters by outcome, range and place, listing, and the summary, on every backend."""

import shutil
from pathlib import Path

import pytest

from legalretrieve import CaseIndex, Error, Filters
from legalretrieve_indexer.filtering.clauses import Clause

from ..drivers import CASES, DRINKING, LENDING


@pytest.fixture
def courts(request, backend, new_place, filled_places):
    key = request.module, backend
    if key not in filled_places:
        with CaseIndex.open(place := new_place(), create=True) as filling:
            filling.add(CASES)
        filled_places[key] = place
    with CaseIndex.open(filled_places[key]) as opened:
        yield opened


def drivers(*numbers):
    return {f"driver{n}" for n in numbers}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"outcome": "驳回"}, {"loan5", "appeal"}),
        ({"outcome": "probation"}, drivers(1, 2)),
        ({"award": (2000, 3000)}, {"loan2", "loan3"}),
        ({"award": "..1千"}, {"loan1", "series"}),
        ({"months": "4.."}, drivers(5, 6)),
        ({"months": 1, "blood_alcohol": "100-200"}, drivers(2)),
        ({"fine": "2,000..3,000"}, drivers(3, 4)),
        ({"required": "自首 | 红灯 OR leak"}, {*drivers(2, 3), "rent"}),
        ({"required": '"自首 | 红灯"'}, set()),
        ({"required": "掉头 /2 自首"}, drivers(2)),
        ({"required": "自首 /2 掉头 | 不存在"}, drivers(2)),
        ({"required": "掉头 /1 自首"}, set()),
        ({"required": "掉头/2自首"}, drivers(2)),
        ({"required": "自首 且 掉头"}, drivers(2)),
        ({"required": "noti! /s leak"}, {"rent"}),
        ({"award": "$2,000..3000元"}, {"loan2", "loan3"}),
        ({"required": "repair AND leak | 自首"}, {"rent"}),
        ({"required": "notice w/7 leak"}, {"rent"}),
        ({"required": "notice /6 leak"}, set()),
        ({"required": "written notice /s leak"}, {"rent"}),
        ({"required": "leak /s repair"}, set()),
        ({"required": "reasoning: 借条"}, {"appeal"}),
        ({"required": "主文：缓刑"}, drivers(1, 2)),
        ({"required": "ruling: 自首"}, set()),
        ({"required": "醉酒", "excluded": ["ruling: 缓刑", "闯过 /0 红灯", "隧道 | 路障"]}, drivers(5)),
    ],
)
def test_a_listing_and_a_search_keep_the_same_cases(courts, given, expected):
    filters = Filters(**given)
    assert {hit.id for hit in courts.browse(filters, 20).hits} == expected
    found = courts.search(DRINKING + LENDING, 20, explain=False, filters=filters).hits
    assert {one.id for hit in found for one in (hit, *hit.series)} == expected - {"rent"}


def test_a_placed_phrase_applies_before_the_cut_and_to_look_ups(courts):
    filters = Filters(excluded="ruling: 1个月 | 2个月 | 3个月 | 4个月 | 原告 | 丙某")
    for query in DRINKING, "醉酒":
        assert [hit.id for hit in courts.search(query, 1, 1, explain=False, filters=filters).hits] == [
            "driver6"
        ]
    assert not courts.search("（2021）云0199刑初1号", filters=filters).hits


def test_a_listing_is_newest_first_and_counts_what_it_cannot_judge(courts):
    found = courts.browse(Filters(months=(None, 12)), k=2)
    assert [(hit.id, hit.matched_by) for hit in found.hits] == [("driver6", "filter"), ("driver5", "filter")]
    assert (found.notices[0].code, found.notices[0].values["count"]) == ("listed", 6)
    unplaced = courts.browse(Filters(required="ruling: 借条")).notices
    assert [(notice.code, notice.values["count"]) for notice in unplaced] == [
        ("listed", 0),
        ("unknown_field", 1),
    ]
    with pytest.raises(Error, match="give a filter"):
        courts.browse(Filters())


def test_sentences_are_summarised(courts):
    found = courts.outcomes(DRINKING)
    tally = found.tally
    assert {hit.id for hit in found.cases} == drivers(*range(1, 7))
    assert (tally.verdicts, tally.probation, tally.probation_rate) == (
        {"convicted": 6, "acquitted": 0},
        2,
        1 / 3,
    )
    spreads = {one.name: (one.lower_quartile, one.median, one.upper_quartile) for one in tally.spreads}
    assert spreads["months"] == (1.25, 2.5, 3.75)
    assert spreads["blood_alcohol"][1] == found.measures[0].value == 150
    assert all(sum(band.count for band in one.bands) == one.count == 6 for one in tally.spreads)
    assert tally.best_for in drivers(1, 2)
    assert tally.best_against in drivers(5, 6)


def test_a_dispute_counts_once_and_as_it_ended(courts):
    found = courts.outcomes(LENDING)
    assert found.tally.claims == {"granted": 3, "partly": 0, "denied": 2}
    assert (len(found.cases), found.unreadable, found.folded) == (6, 1, 2)
    assert "loan4" not in {hit.id for hit in found.cases}
    assert [(one.count, one.median) for one in found.tally.spreads] == [(3, None)]
    first_instances = courts.outcomes(LENDING, filters=Filters(procedure="first_instance"))
    assert first_instances.tally.claims == found.tally.claims
    assert not {"loan4", "appeal"} & {hit.id for hit in courts.outcomes(like="loan4").cases}


def test_too_few_cases_are_not_summarised(courts):
    for found in (
        courts.outcomes(DRINKING, filters=Filters(months="3..")),
        courts.outcomes("今天天气很好，去公园散步"),
    ):
        assert (found.tally, found.notices[0].code) == (None, "too_few_outcomes")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("3至5万", (30_000, 50_000)),
        ("5000..2万", (5000, 20_000)),
        (" ", None),
        ([None, 7], (None, 7)),
        ("十", (10, 10)),
    ],
)
def test_ranges_as_people_write_them(given, expected):
    assert Filters(award=given).award == expected
    assert Filters(blood_alcohol=".08..0.15").blood_alcohol == (80, 150)


@pytest.mark.parametrize(
    "given",
    [
        *(
            {"award": bad}
            for bad in ("much", "-5", "9..1", (1, 2, 3), True, float("nan"), ("1", "2"), 10**400)
        ),
        {"outcome": "maybe"},
        *(
            {"required": bad}
            for bad in ("a |", "/s b", "a /p b", "ruling:", " | ".join("a" * n for n in range(1, 22)))
        ),
    ],
)
def test_bad_filters_are_refused(given):
    with pytest.raises(Error):
        Filters(**given)


def test_an_index_of_format_1_refuses_what_it_cannot_answer_until_it_is_reindexed(tmp_path, small_model):
    with CaseIndex.open(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")) as index:
        for given in {"outcome": "convicted"}, {"months": "1.."}, {"excluded": "ruling: 缓刑"}:
            with pytest.raises(Error, match="reindex"):
                index.search("窃取手机", filters=Filters(**given))
        assert index.outcomes("窃取手机").notices[0].code == "no_outcomes_stored"
        assert [hit.id for hit in index.browse(Filters(required="slipped | fell /3 oil")).hits] == ["spill"]
        index.reindex(small_model)
        [hit] = index.browse(Filters(months=3)).hits
        assert (hit.id, hit.duplicates) == ("theft", ["copy"])


def test_a_rate_is_no_proximity():
    assert not Clause.of("80毫克/100毫升").gaps
