"""Filters, on every backend."""

import random
import shutil
from datetime import date
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve_indexer import CaseIndex, Filters
from legalretrieve_indexer.filtering.phrases import Phrase, grams, normalise, phrase_form, unquoted
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

from .conftest import all_ids

# Invented cases.
CHINESE = {
    "xuanwu": (
        "依照《中华人民共和国刑法》第二百六十四条之规定",
        {"court": "江苏省南京市玄武区人民法院", "date": "2019-03-05", "cause": "盗窃罪", "case_type": "刑事"},
    ),
    "short": (
        "依照《中华人民共和国刑法》第三百四十七条之规定",
        {"court": "南京市玄武区人民法院", "date": "2020", "cause": "贩卖、运输毒品罪", "Tag": ["A", 7]},
    ),
    "nanjing": (
        "依照《中华人民共和国民法典》第六百七十五条之规定",
        {"court": "江苏省南京市中级人民法院", "date": "2021-06", "cause": "民间借贷纠纷", "Tag": "b"},
    ),
    "haidian": (
        "不予支持",
        {
            "court": "北京市海淀区人民法院",
            "date": "2021-12-31",
            "case_type": "民事",
            "document_type": "裁定书",
        },
    ),
    "bare": ("予以支持", {}),
}
ENGLISH = {
    "federal": ("The theft claim arises under 42 U.S.C. § 1983.", {"jurisdiction": "West Virginia"}),
    "indian": (
        "The theft is punishable under Section 379 of the Indian Penal Code.",
        {"jurisdiction": "India"},
    ),
}
PIECES = [
    "theft",
    "THEFT",
    "Ｔhef",
    "t",
    " ",
    "\n",
    "\u3000",
    "ß",
    "SS",
    "a",
    "*",
    '"',
    "\\",
    "，",
    ",",
    "😀",
]
PIECES += ["盗窃", "盜竊", "盗", "窃取", "İ", "\0", "res judicata", "Res\r\nJudicata", "ﬁ", "fi", "𠀀"]


@pytest.fixture
def courts(backend, new_place, small_model, filled_places):
    if (key := (__name__, backend)) not in filled_places:
        cases = [
            Case(id, f"被告人窃取手机。本院认为，{text}，判决如下。", metadata=metadata)
            for id, (text, metadata) in CHINESE.items()
        ]
        cases += [Case(id, text, metadata=metadata) for id, (text, metadata) in ENGLISH.items()]
        with CaseIndex.open(place := new_place(), create=True, model=small_model) as index:
            index.add(cases)
        filled_places[key] = place
    with CaseIndex.open(filled_places[key]) as index:
        yield index


def test_values_are_taken_as_users_type_them(courts):
    for wanted, options in [
        ("xuanwu short", {"court": "江苏省南京市玄武区人民法院"}),
        ("xuanwu short", {"court": "玄武區法院"}),
        ("nanjing haidian", {"court": ["南京中院", " 海淀 "]}),
        ("xuanwu short nanjing", {"jurisdiction": "江苏省"}),
        ("xuanwu short nanjing haidian", {"jurisdiction": "中国"}),
        ("nanjing", {"level": "中级"}),
        ("xuanwu", {"level": "ＢＡＳＩＣ", "cause": "盗窃"}),
        ("haidian", {"case_type": "Civil", "document_type": "裁定"}),
        ("short nanjing", {"cause": ["贩卖毒品罪", "借贷"]}),
        ("xuanwu", {"statute": "《中华人民共和国刑法》第二百六十四条第一款"}),
        ("xuanwu", {"statute": "刑法２６４"}),
        ("xuanwu short", {"statute": "刑法"}),
        ("", {"statute": "刑法第26条"}),
        ("short nanjing", {"date_from": "2020年7月1日", "date_to": date(2021, 6, 2)}),
        ("nanjing haidian", {"date_from": 2021, "date_to": "2021"}),
        ("xuanwu", {"date_to": "2019/3/5"}),
        ("", {"date_to": "March 4, 2019"}),
        ("short", {"metadata": {"tag": "7"}}),
        ("short nanjing", {"metadata": {"Tag": ["ａ", "B"]}}),
        ("xuanwu short nanjing haidian bare", {"court": " ", "date_to": "", "excluded": [""], "level": None}),
        ("", {"court": ".*"}),
    ]:
        for ranker in ("bm25", "dense"):
            found = all_ids(
                courts.search("窃取手机", ranker=ranker, explain=False, filters=Filters(**options))
            )
            assert found == set(wanted.split()), options
    for wanted, options in [
        ("federal", {"statute": "42 usc 1983"}),
        ("indian", {"statute": "section 379 ipc"}),
        ("indian", {"statute": "Indian Penal Code, 1860", "jurisdiction": "INDIA"}),
        ("", {"statute": "Section 302 IPC"}),
        ("", {"jurisdiction": "Virginia"}),
    ]:
        assert all_ids(courts.search("theft", filters=Filters(**options))) == set(wanted.split()), options


def test_notices_say_what_filters_left_out(courts):
    def said(**options):
        return " ".join(courts.search("窃取手机", explain=False, filters=Filters(**options)).notices)

    assert "No case has the jurisdiction 'Virginia'." in said(jurisdiction="Virginia")
    assert "1 case left out only because a filtered field is unknown" in said(date_from="2021")
    assert "2 cases left out only" in said(cause="盗窃")
    assert "1 case left out only" in said(cause="盗窃", court="玄武")
    assert "1 case left out only" in said(cause="盗窃", excluded="不予支持")
    assert "3 cases left out only" in said(metadata={"tag": "b"})
    assert "left out only" not in said(level="basic", required="刑法")
    assert "read as every court whose name contains it" in said(court="玄武")
    assert "no Chinese case passes the filters. No case has the court '火星'." in said(court="火星")


def test_coverage_counts_what_filters_can_select(courts):
    coverage = courts.coverage()
    assert (coverage.cases, coverage.earliest, coverage.latest) == (7, "2019-03-05", "2021-12-31")
    assert coverage.counts["language"] == {"zh": 5, "en": 2}
    assert list(coverage.counts["level"].items()) == [("basic", 3), ("intermediate", 1)]
    assert (coverage.unknown["court"], coverage.unknown["year"]) == (3, 3)
    for field in ("court", "cause", "level", "case_type", "jurisdiction"):
        for value, count in coverage.counts[field].items():
            filters = Filters(**{field: value})
            found = (courts.search(query, explain=False, filters=filters) for query in ("窃取", "theft"))
            assert len(set().union(*map(all_ids, found))) >= count


def test_filters_apply_before_the_cut(index):
    cases = [
        Case(f"c{n}", "Theft of a bicycle." + f" Rent {n}x{n}." * n, metadata={"late": n > 30, "n": n})
        for n in range(150)
    ]
    index.add([*cases, Case("copy", cases[149].text, metadata={"own": 1})])
    for ranker in ("bm25", "dense"):
        every = index.search("bicycle", 150, ranker=ranker, explain=False).hits
        for filters, passes in [
            (Filters(metadata={"n": [140, 145, 149]}), lambda n: n in (140, 145, 149)),
            (Filters(metadata={"late": True}), lambda n: n > 30),
            (Filters(required="rent 14"), lambda n: n == 14 or n >= 140),
            (Filters(excluded=[f"{digit}x" for digit in range(9)]), lambda n: n % 10 == 9 or n == 0),
        ]:
            hits = index.search("bicycle", 2, 2, ranker, explain=False, filters=filters).hits
            assert [hit.id for hit in hits] == [hit.id for hit in every if passes(int(hit.id[1:]))][:2]
    [hit] = index.search("bicycle", filters=Filters(metadata={"own": 1})).hits
    assert (hit.id, hit.duplicates) == ("copy", ["c149"])
    index.add([Case("copy", cases[149].text)])
    assert index.search("bicycle", filters=Filters(metadata={"own": 1})).hits == []


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("被告人窃取手机，案发后主动投案，系自\n首。", "自首"),
        ("被告人窃取手机，价值5000\r\n　　元，\n已退赔。", "5000元，已退赔"),
        ("被告人窃取手机，系自首。", "“自 首”"),
        ("The defen\xaddant was negli\xadgent.", "negligent"),
        ("The store was negli-\n  gent, and the oil un\u200bmarked.", "negligent, and the oil unmarked"),
        ("He said that it was self-\ndefense.", "self-defense"),
        ("He fell in the cafe\u0301 at noon.", "Café at"),
        ("The officer had probable cause to stop him.", '"probable cause"'),
        ("The owner’s duty was plain to all.", "‘owner's duty’"),
        ("The lease called the flat “sound” and dry.", 'flat "sound" and'),
    ],
)
def test_layout_and_quotation_marks_hide_no_phrase(index, text, typed):
    index.add([Case("a", text)])
    for options, found in (({"required": typed}, {"a"}), ({"excluded": typed}, set())):
        assert all_ids(index.search(text, ranker="bm25", explain=False, filters=Filters(**options))) == found


def test_an_index_of_format_1_still_finds_a_phrase_typed_with_its_spaces(tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")
    with CaseIndex.open(tmp_path / "old") as index:
        filters = Filters(required="人民法院 刑事判决书")
        assert all_ids(index.search("窃取手机", ranker="bm25", explain=False, filters=filters)) == {
            "theft",
            "copy",
        }


def test_a_cause_takes_in_its_kinds_and_may_be_a_path(index):
    causes = {
        "loan": "民事>合同、准合同纠纷>合同纠纷>借款合同纠纷>民间借贷纠纷;",
        "plain": "合同纠纷",
        "sale": "买卖合同纠纷",
        "fraud": "刑事 → 侵犯财产罪 → 诈骗罪",
        "card": "信用卡诈骗罪",
        "debt": "信用卡纠纷",
        "online": "网络购物合同纠纷",
        "life": "生命权纠纷",
        "health": "健康权纠纷",
        "all": "生命权、健康权、身体权纠纷",
    }
    index.add(Case(id, f"被告未归还借款{id}。", metadata={"cause": cause}) for id, cause in causes.items())
    assert index.details("loan").causes == ("民间借贷纠纷",)
    for typed, wanted in [
        ("民间借贷纠纷", "loan"),
        ("合同", "loan plain sale online debt"),
        ("合同纠纷", "loan plain sale online debt"),
        ("借款合同纠纷", "loan"),
        ("银行卡纠纷", "debt"),
        ("健康权纠纷", "health all"),
        ("人格权", "health all life"),
        ("民事>合同纠纷>买卖合同纠纷", "sale online"),
        ("诈骗罪", "fraud"),
        ("侵犯财产罪", "fraud"),
        ("诈骗", "fraud card"),
    ]:
        results = index.search("归还借款", ranker="bm25", explain=False, filters=Filters(cause=typed))
        assert all_ids(results) == set(wanted.split()), typed


def test_phrases_agree_with_pythons_in(index):
    def has(text, phrase):
        return any(form in phrase_form(text) for form in Phrase(unquoted(phrase)).forms)

    rng = random.Random(0)
    starts = {"rent": "The tenant did not pay the rent that was due to her.", "借款": "被告未归还借款" * 6}
    texts = {
        query: [f"{start} {n} " + "".join(rng.choices(PIECES, k=8)) for n in range(15)]
        for query, start in starts.items()
    }
    index.add(Case(text, text) for own in texts.values() for text in own)
    for _ in range(40):
        query = rng.choice(list(texts))
        tails = [text[len(starts[query]) :] for text in rng.sample(texts[query], 2)]
        cuts = [tail[rng.randrange(len(tail)) :][: rng.randint(1, 7)] for tail in tails]
        required, excluded = rng.choice([(cuts[:1], []), ([], cuts), ([cuts[0].upper()], cuts[1:])])
        filters, ranker = Filters(required=required, excluded=excluded), rng.choice(["bm25", "dense"])
        assert all_ids(index.search(query, 20, ranker=ranker, explain=False, filters=filters)) == {
            text
            for text in texts[query]
            if all(has(text, phrase) for phrase in required)
            and not any(phrase_form(unquoted(phrase)) and has(text, phrase) for phrase in excluded)
        }, filters


@given(
    st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8")).map("".join), st.slices(30), st.text()
)
def test_shortcuts_never_change_whether_a_phrase_occurs(text, cut, other):
    for typed in (text[cut.start : cut.stop], phrase_form(text)[cut.start : cut.stop], other):
        occurs = any(form in phrase_form(text) for form in Phrase(typed).forms)
        assert Phrase(typed).occurs_in(text.encode()) == occurs
        has_grams = set(Phrase(typed).grams()) <= set(grams(phrase_form(text)))
        assert has_grams == occurs if Phrase(typed).is_gram else has_grams >= occurs


def test_grams_of_different_kinds_never_share_a_number():
    characters = "!~a中\u6161\u7e21é𠀀"
    texts = ["".join(some) for size in range(1, 5) for some in product(characters, repeat=size)]
    parts = [text for text in texts if Phrase(text).is_gram and normalise(text) == text]
    own = [set(grams(text)).difference(grams(text[1:]), grams(text[:-1])) for text in parts]
    assert {len(numbers) for numbers in own} == {1}
    assert len(set().union(*own)) == len(parts)


def test_the_most_filters_fit_beside_the_longest_query(courts):
    many = [f"word {number}" for number in range(20)]
    options = dict.fromkeys(("court", "cause", "statute", "jurisdiction", "required", "excluded"), many)
    filters = Filters(**options, metadata=dict.fromkeys(many, many), date_from=2000, level="trial")
    query = " ".join(f"theft w{number}" for number in range(1000))
    assert courts.search(query, filters=filters).hits == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "lofty"}, "unknown level 'lofty': choose from supreme"),
        ({"date_from": "03/04/2020"}, "date_from is not a clear date"),
        ({"date_from": "2021", "date_to": "2020-12"}, "is after date_to"),
        ({"court": 7}, "court takes text"),
        ({"required": ["a"] * 21}, "the limit is 20"),
        ({"excluded": "a" * 501}, "longer than 500"),
        ({"metadata": ["a"]}, "must be a mapping"),
        ({"metadata": {"a": {"b": 1}}}, "metadata 'a' takes text"),
    ],
)
def test_bad_filters_are_refused(options, message):
    with pytest.raises(Error, match=message):
        Filters(**options)


def test_the_united_states_is_said_to_leave_out_the_states(index):
    index.add([Case("a", "The rent was unpaid.", metadata={"jurisdiction": "United States"})])
    results = index.search("unpaid rent", filters=Filters(jurisdiction="US"))
    assert any("federal courts only" in notice for notice in results.notices)


def test_each_value_offered_keeps_as_many_cases_as_it_says(courts):
    for field in "court", "cause", "statute", "jurisdiction", "case_type":
        offered = courts.values(field).values
        assert offered
        for value in offered:
            assert len(all_ids(courts.browse(Filters(**{field: value.name})))) == value.cases, value
    assert [(one.name, one.cases) for one in courts.values("court", "南京玄武").values] == [
        ("江苏省南京市玄武区人民法院", 2)
    ]
    assert [(one.cases, one.depth) for one in courts.values("statute", "刑法第").values] == [
        (2, 0),
        (1, 1),
        (1, 1),
    ]
    assert courts.values("court", limit=1).more == 2
    assert not courts.values("court", "(.*").more
    with pytest.raises(Error, match="cannot list"):
        courts.values("date_from")


def test_causes_nest_and_each_has_one_spelling(where, small_model):
    causes = [
        "合同纠纷",
        "民事>合同纠纷>买卖合同纠纷",
        "房屋买卖合同纠纷",
        "合同诈骗罪",
        "盗窃",
        "盗窃",
        "盗窃罪",
    ]
    with CaseIndex.open(where, create=True, model=small_model) as index:
        index.add(
            Case(str(n), f"本院认为，事实清楚{n}。", "", {"cause": one}) for n, one in enumerate(causes)
        )

        def offered(typed):
            return [(one.name, one.cases, one.depth) for one in index.values("cause", typed).values]

        assert offered("盗") == [("盗窃罪", 3, 0)]
        contracts = [("合同纠纷", 3, 0), ("买卖合同纠纷", 2, 1), ("房屋买卖合同纠纷", 1, 2)]
        assert offered("合同纠") == contracts
        assert offered("合同") == [*contracts, ("合同诈骗罪", 1, 0)]
        assert all_ids(index.browse(Filters(cause="合同纠纷"))) == {"0", "1", "2"}


def test_penalty_and_disposition_are_filters(where, small_model):
    texts = {
        "detained": "本院认为，被告人甲构成盗窃罪。判决如下：\n被告人甲犯盗窃罪，判处拘役三个月。",
        "upheld": "上诉人乙不服一审判决，提起上诉。本院认为，原判正确。判决如下：\n驳回上诉，维持原判。",
    }
    with CaseIndex.open(where, create=True, model=small_model) as index:
        index.add(Case(id, text) for id, text in texts.items())
        assert all_ids(index.browse(Filters(penalty="拘役"))) == {"detained"}
        assert all_ids(index.browse(Filters(disposition="affirmed"))) == {"upheld"}
