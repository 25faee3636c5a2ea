"""A confined index against one that holds only the cases inside, on every backend. All cases are invented."""

import shutil
from dataclasses import asdict, is_dataclass, replace
from functools import partial
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from legalretrieve_indexer import RANKERS, CaseIndex, Filters, Upload
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

from .. import drivers
from . import test_citator as english
from . import test_links as chinese

_CITING = chinese.LOAN.replace("本院认为，", "本院认为，参照(2021)苏0102民初1234号判决的意见，")
# Appeals, citations, an overruling, copies by text and by number, a series, and cases with no details.
_LINKED = [
    chinese.FIRST,
    chinese.APPEAL,
    chinese.RETRIAL,
    replace(chinese.FIRST, id="copy"),
    Case(
        "gazette", f"{chinese.FIRST.text}（公报）", metadata=chinese.FIRST.metadata | {"publication": "公报"}
    ),
    chinese.judgment("citing", chinese.HIGH, "（2023）苏民初9号", _CITING, date="2023"),
    *(case for case in drivers.CASES if case.id in ("driver1", "loan1", "series", "loan2", "note")),
    english.TRIAL,
    replace(english.APPEAL, id="reversal"),
    english.PRECEDENT,
    english.citer("highest", f"For these reasons, we overrule {english.CITED}.", english.SUPREME),
]
CASES = {case.id: replace(case, metadata={**case.metadata, "file": case.id}) for case in _LINKED}
QUERIES = [drivers.LENDING, "kite on the roof", chinese.FIRST.metadata["number"], "951 F.3d 100"]
QUERIES += ["Wexley v. Tarrow", "化肥种子"]
# What is forced beside the metadata, each with a test of its own of what passes.
FORCED = [
    ({}, lambda details: True),
    ({"date_from": 2021, "date_to": 2031}, lambda details: "2021" <= (details.date or "") < "2032"),
    ({"level": ["basic", "appellate"]}, lambda details: details.level in ("basic", "appellate")),
]
ASKED = [
    Filters(date_from=2021),
    Filters(court="南京"),
    Filters(cause="借贷", excluded="公报"),
    Filters(jurisdiction="United States"),
    Filters(required="ruling: 借款"),
    Filters(metadata={"publication": "公报"}),
]


def plain(value, number):
    """Records as dictionaries and lists, with `number` applied to each float."""
    if is_dataclass(value):
        value = asdict(value)
    if isinstance(value, dict):
        return {key: plain(item, number) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, number) for item in value]
    return number(value) if isinstance(value, float) else value


def answer(ask, index):
    try:
        return ask(index)
    except Error as error:
        return str(error)


def questions(filters, id):
    yield from (lambda index, text=text: index.search(text, 20, explain=False) for text in QUERIES)
    yield lambda index: index.search(QUERIES[0], 20, explain=False, filters=filters)
    yield lambda index: index.search(QUERIES[2], 20, explain=False, filters=filters)
    yield lambda index: index.outcomes(QUERIES[0])
    yield lambda index: index.browse(filters, 20)
    yield lambda index: index.like(id, 20, explain=False)
    yield lambda index: index.rerank(QUERIES[0], [id], explain=False)
    yield lambda index: (index.get(id), index.details(id), index.cited(id))
    yield from (lambda index, cited=cited: index.citing(cited) for cited in ("first", "precedent"))
    yield lambda index: [index.values(field) for field in ("court", "cause", "statute", "level")]
    yield lambda index: (index.coverage(), replace(index.info(), where=""), list(index.cases()), id in index)


def test_every_answer_is_that_of_an_index_with_only_the_cases_inside(backend, new_place):
    with CaseIndex.open(new_place(), create=True) as whole, CaseIndex.open(new_place(), create=True) as own:
        whole.add(CASES.values())
        ids = st.sampled_from(sorted(CASES))

        @settings(max_examples=10 if backend == "embedded" else 1)
        @given(
            st.lists(ids, min_size=1, unique=True) | st.lists(ids, min_size=8, unique=True),
            st.sampled_from(FORCED),
            st.sampled_from(ASKED),
            ids,
        )
        @example(["first", "trial", "precedent", "loan1"], FORCED[0], ASKED[0], "appeal")
        @example(["appeal", "citing", "gazette", "reversal", "highest"], FORCED[0], ASKED[1], "citing")
        def check(chosen, forced, filters, id):
            inside = {id for id in chosen if forced[1](whole.details(id))}
            own.remove(CASES.keys() - inside, wipe=False)
            own.add(CASES[id] for id in sorted(inside))
            confined = whole.confined(Filters(metadata={"file": chosen}, **forced[0]))
            for ask in questions(filters, id):
                found, expected = answer(ask, confined), answer(ask, own)
                assert plain(found, float) == plain(expected, partial(pytest.approx, abs=1e-4))

        check()


def client(name, id, text, **metadata):
    return Case(id, text, metadata={"client": name, **metadata})


RENT = (
    "The landlord sued Quill after four months of unpaid rent, and the court ordered possession of the flat."
)
CHEQUE = "A cheque drawn by Thorne was returned for want of funds, although notice had been served in time."
ACME = Filters(metadata={"client": "Acme"})


def test_no_score_tells_how_many_cases_outside_have_a_word(index):
    index.add([client("Acme", "rent", RENT), client("Acme", "cheque", CHEQUE)])
    confined = index.confined(ACME)

    def rankings():
        found = (
            confined.search("landlord cheque", k, k, ranker, False) for ranker in RANKERS for k in (1, 2)
        )
        return [[(hit.id, hit.score) for hit in results.hits] for results in found]

    before = rankings()
    assert {len(hits) for hits in before} == {1, 2}
    for word in "landlord", "cheque":
        index.add(client("Birch", f"other{n}", f"The {word} was number {n}.") for n in range(9))
        assert rankings() == before


def test_a_writer_can_neither_touch_nor_detect_a_case_outside(index):
    confined = index.confined(ACME)
    sent = [Case("matter", CHEQUE), Upload("judgment.txt", RENT.encode())]

    def attempts():
        said = []
        done = confined.add_uploads(sent, replace=True, on_notice=said.append)
        refusal = answer(lambda own: own.add([client("Acme", "matter", CHEQUE)]), confined)
        assert confined.remove(case.id for case in done.cases) == 2
        return done, said, refusal, confined.remove(["matter"])

    alone = attempts()
    assert (alone[0].added, "add_uploads" in alone[2]) == (2, True)
    index.add([client("Birch", "matter", CHEQUE)])
    index.add_uploads(sent[1:])
    index.confined(Filters(metadata={"client": "Birch"})).add_uploads([*sent[1:], Case("other", RENT)])
    outside = list(index.cases())
    assert attempts() == alone
    assert list(index.cases()) == outside


def test_a_writer_removes_a_case_by_the_id_that_it_sent(index):
    index.add([client("Birch", "sent", RENT)])
    confined = index.confined(ACME)
    confined.add_uploads([Case("sent", CHEQUE)])
    assert (confined.remove(["sent"]), confined.remove(["sent"])) == (1, 0)
    assert [case.id for case in index.cases()] == ["sent"]


def test_a_writer_revises_its_own_cases_and_keeps_its_namesakes(index):
    index.add([client("Acme", "given", RENT)])
    confined = index.confined(ACME)
    [sent] = confined.add_uploads([Case("sent", CHEQUE)]).cases
    assert confined.get(sent.id).metadata == {"client": "Acme"}
    revised = [Case("given", RENT.replace("Quill", "[sealed]")), Case("sent", f"{CHEQUE} Affirmed.")]
    done = confined.add_uploads(revised)
    assert (done.replaced, [case.id for case in done.cases]) == (2, ["given", sent.id])
    unrelated = [Case("given", CHEQUE), Case(sent.id, RENT)]
    first, again = (confined.add_uploads(unrelated, on_notice=len) for _ in range(2))
    assert (first.added, again.unchanged, again.cases, len(confined)) == (2, 2, first.cases, 4)
    # The operator hands a case to another client.
    index.add([moved := client("Birch", sent.id, CHEQUE)])
    assert confined.add_uploads([Case("sent", RENT)], replace=True).added == 1
    assert index.get(sent.id) == moved


def test_a_writer_cannot_add_a_case_that_others_would_see(index):
    index.add([own := client("Acme", "own", RENT, date="2030")])
    confined = index.confined(replace(ACME, date_from=2030))
    cases = [
        client("Birch", "own", RENT, date="2030"),
        client(["Acme", "Birch"], "own", RENT, date="2030"),
        client("Acme", "own", RENT, date="2030", CLIENT="Birch"),
        client("Acme", "own", RENT, date="2029"),
        client("Acme", "own", RENT),
    ]
    errors = []
    assert confined.add_uploads(cases, replace=True, on_error=errors.append).skipped == len(errors) == 5
    assert str(errors[1]).startswith("cases[1]: the case 'own' does not lie wholly inside")
    for case in cases:
        with pytest.raises(Error, match="wholly inside"):
            confined.add([case])
    assert list(index.cases()) == [own]


def test_a_name_is_never_read_as_part_of_another(index):
    index.add([Case("west", RENT, metadata={"court": "West Ashby County Court"})])
    assert index.browse(Filters(court="Ashby County Court")).hits
    assert [len(index.confined(Filters(court=f"{side}Ashby County Court"))) for side in ("", "West ")] == [
        0,
        1,
    ]


def test_an_index_of_format_1_can_be_confined_and_takes_uploads(tmp_path):
    with CaseIndex.open(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")) as index:
        confined = index.confined(Filters(metadata={"shelf": 7}))
        assert [hit.id for hit in confined.search("The tenant slipped.", explain=False).hits] == ["rent"]
        # Its cases must first be analysed again, and a confined writer cannot reach them all.
        with pytest.raises(Error, match="reindex"):
            confined.add_uploads([Case("cheque", CHEQUE)])
        assert index.add_uploads([Case("cheque", CHEQUE)], on_notice=len).added == 1
        assert (confined.add_uploads([Case("cheque", CHEQUE)]).added, len(confined), len(index)) == (1, 2, 7)


def test_what_cannot_be_confined_is_refused(tmp_path, small_model):
    with CaseIndex.open(tmp_path / "index", create=True, model=small_model) as index:
        confined = index.confined(ACME)
        for attempt, words in [
            (lambda: index.confined(Filters(metadata={"client": " "})), "blank"),
            (lambda: index.confined(None), "blank"),
            (lambda: index.confined(Filters(required="rent")), "phrases"),
            (lambda: confined.confined(ACME), "confined already"),
            (confined.reindex, "whole index"),
            (confined.check, "whole index"),
        ]:
            with pytest.raises(Error, match=words):
                attempt()
        with index.confined(ACME) as brief:
            assert brief.model is index.model
        assert len(index) == 0
    with pytest.raises(Error, match="closed"):
        len(confined)
