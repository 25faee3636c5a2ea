"""Reranking the hits of an index that we did not build."""

import dataclasses
from itertools import islice, product

import numpy as np
import pytest

from legalretrieve import ChosenCase, Matter, Report
from legalretrieve_indexer import ExistingIndex, Filters
from legalretrieve_indexer.backends.existing.query import restricted
from legalretrieve_indexer.filters import CHOICES
from legalretrieve_reranker import reranker
from legalretrieve_reranker.errors import Error

from .elastic import SCRIPT

FIELD = "judgment.body"
RENT = "The tenant paid no rent."


def codes(results):
    return [notice.code for notice in results.notices]


def ids(results):
    return sorted(hit.id for hit in results.hits)


@pytest.fixture(scope="module")
def name(admin, new_name, samples):
    documents = {id: {"title": case.title, "judgment": {"body": case.text}} for id, case in samples.items()}
    documents |= {"twin": documents["en-cheque-1"], "bare": {"title": "No text"}}
    admin.request("PUT", f"{(name := new_name())}-theirs", body={"aliases": {name: {}}})
    admin.bulk(name, [("index", id, document) for id, document in documents.items()])
    admin.refresh(name)
    return name


@pytest.fixture
def existing(elastic, name):
    with ExistingIndex.open(f"{elastic.url}/{name}", field=FIELD) as opened:
        yield opened
    assert {request.path.rpartition("/")[2] for request in elastic.requests} <= {"_field_caps", "_msearch"}


def test_a_matters_cases_are_found_again_by_id(existing, samples):
    cheque = samples["en-cheque-1"]
    matter = Matter(facts=cheque.text, cases=[ChosenCase(id) for id in ("en-cheque-2", "twin", "gone")])
    report = Report.of(existing, matter, annexes=True)
    assert ids(report.results) == ["en-cheque-2", "twin"]
    assert [case.id for case in report.removed] == ["gone"]
    assert cheque.title in report.render("html").decode()
    confined = existing.confined(Filters(metadata={"title": cheque.title}))
    assert ids(confined.rerank(cheque.text, ["en-cheque-2", "twin"])) == ["twin"]


def test_hits_are_scored_and_explained_as_by_compare(existing, samples, monkeypatch):
    case = samples["en-cheque-1"]
    results = existing.search(case.text, k=3)
    first, second, _ = results.hits
    assert (first.id, first.duplicates) == (case.id, ["twin"])
    assert first.details.statutes
    assert (first.case.text, first.case.title) == (case.text, case.title)
    expected = reranker.Reranker(existing.model).compare(case.text, second.case.text)
    assert second.score == pytest.approx(expected.score, abs=1e-3)
    assert second.explanation.b == expected.b

    monkeypatch.setattr(reranker, "analyse", None)  # every hit is cached by now
    clause = {"ids": {"values": [second.id]}}
    assert existing.search("A dishonoured cheque.", query=clause, explain=False).hits[0].explanation is None


def test_a_citation_is_said_not_to_be_looked_up(existing):
    assert "no_look_up" in existing.search("622 F.3d 17", explain=False).notice_codes
    assert "no_look_up" not in existing.search("A dishonoured cheque.", explain=False).notice_codes


def test_the_users_query_selects_the_candidates(existing):
    clause = {"ids": {"values": ["en-cheque-2", "zh-theft-1", "zh-theft-2", "bare"]}}
    for query in (clause, {"query": clause, "size": 1}):
        results = existing.search("The cheque was dishonoured.", query=query)
        assert [hit.id for hit in results.hits] == ["en-cheque-2"]
        assert results.notices[-2] == f"1 candidate left out: no text in the field '{FIELD}'."
        assert results.notices[-1].startswith("2 candidates left out")


def test_a_candidate_past_a_limit_is_counted_and_fails_no_search(existing, monkeypatch):
    monkeypatch.setattr("legalretrieve_reranker.text.analysis.MAX_SENTENCES", 1)
    results = existing.search(RENT, query={"ids": {"values": ["en-cheque-2"]}})
    assert (results.hits, codes(results)[-1]) == ([], "not_comparable")


def test_the_text_still_picks_among_many_that_the_users_query_selects(existing, samples):
    clause = {"exists": {"field": FIELD}}
    for id in ("en-supply-1", "zh-lease-1"):
        assert existing.search(samples[id].text, k=1, depth=1, query=clause).hits[0].id == id


def test_a_placeholder_stands_for_the_text(existing, elastic, samples):
    template = {"bool": {"must": [{"match": {FIELD: {"query": "{{query}}"}}}]}}
    text = 'The "cheque" was dishonoured."}}, {{query}} \\'
    assert "cheque" in existing.search(text, k=1, depth=1, query=template).hits[0].id
    assert elastic.requests[-1].body[1]["query"] == {"bool": {"must": [{"match": {FIELD: {"query": text}}}]}}

    results = existing.search(samples["zh-lease-1"].text * 8, query=template)
    assert results.hits[0].id == "zh-lease-1"
    assert any("too long for the cluster" in notice for notice in results.notices)


def test_chinese_and_very_long_queries_work(existing, samples):
    assert existing.search(samples["zh-lease-1"].text).hits[0].id == "zh-lease-1"
    words = " ".join("".join(letters) for letters in islice(product("bcdfghjklm", repeat=5), 5000))
    results = existing.search(f"{samples['en-supply-1'].text} {words}")
    assert "en-supply-1" in [hit.id for hit in results.hits]
    assert "words_chosen" in codes(results)


def test_no_candidates(existing):
    results = existing.search("zqxjv")
    assert (results.hits, len(results.notices)) == ([], 1)
    assert results.notices[0].startswith("Nothing similar")


def test_mistakes_are_named(cluster, name, small_model):
    for field in ("body", "judgment"):
        with pytest.raises(Error, match=f"no text field '{field}'"):
            ExistingIndex.open(f"{cluster}/{name}", field=field)
    with pytest.raises(Error, match="no such index"):
        ExistingIndex.open(f"{cluster}/{name}-absent", field=FIELD)
    with ExistingIndex.open(f"{cluster}/{name}", field=FIELD, model=small_model) as existing:
        for query, message in [
            ({"mach": {}}, r"unknown query \[mach\]"),
            ("theft", "JSON object"),
            ({"query": {"match_all": {}}, "sort": ["year"]}, "has 'sort'"),
            ({"query_string": {"query": "{{query}}"}}, "read the text as syntax"),
            ({"match": {FIELD: "{{query}}"}, "size": 1}, "refused the request"),
        ]:
            with pytest.raises(Error, match=message):
                existing.search("theft", query=query)


KEYWORD = {"type": "keyword"}
MAPPING = {
    "body": {"type": "text", "analyzer": "english", "fields": {"raw": KEYWORD}},
    "kept": {"type": "text", "index": False},
    "lean": {"type": "match_only_text"},
    "opinions": {"type": "nested", "properties": {"text": {"type": "text"}}},
    "court": {"type": "text", "fields": {"raw": KEYWORD}},
    "caption": {"type": "text"},
    **dict.fromkeys(("stage", "client", "note"), KEYWORD),
    "decided": {"type": "date"},
    "award": {"type": "long"},
    "sealed": {"type": "boolean"},
    "packed": SCRIPT.mapping(2),
}
ROWS = {
    "1": ("The tenant paid no rent in May.", "Virginia", "民事二审", "a", "2020-12-31", 900, [1, 0]),
    "2": (
        "The tenants paid the rent late.",
        "West Virginia",
        "First instance",
        "b",
        "2021-03-31",
        50,
        [0, 1],
    ),
    "3": ("The landlord kept the rent and deposit.", None, "?", "b", "2021-04-01", None, [0.6, 0.8]),
}


@pytest.fixture(scope="module")
def firm(admin, new_name):
    """An index with fields of every kind, and beside it `-more`, which has one of its ids again."""
    documents = {
        id: dict.fromkeys(("body", "kept", "lean"), text)
        | dict(zip(("court", "stage", "client", "decided", "award"), values, strict=True))
        | {"caption": f"Case {id}", "note": "privileged", "sealed": id == "3", "opinions": [{"text": text}]}
        | {"packed": SCRIPT.value(np.array(vector)), "chunks": [{"page": 1, "embedding": [0.5] * 64}]}
        for id, (text, *values, vector) in ROWS.items()
    }
    name = new_name()
    for alias, own in (name, documents), (f"{name}-more", {"1": documents["2"] | {"body": RENT}}):
        body = {"mappings": {"properties": MAPPING}, "aliases": {alias: {}}}
        admin.request("PUT", f"{alias}-theirs", body=body)
        admin.bulk(alias, [("index", id, document) for id, document in own.items()])
        admin.refresh(alias)
    return name


@pytest.fixture(scope="module")
def model():
    return reranker.Reranker().model


@pytest.fixture
def open_firm(elastic, firm, model):
    opened = []

    def open_firm(suffix="", **options):
        names = {"date": "decided", "procedure": "stage"}
        options = {"field": "body", "fields": names, "model": model} | options
        opened.append(ExistingIndex.open(f"{elastic.url}/{firm}{suffix}", **options))
        return opened[-1]

    yield open_firm
    for index in opened:
        index.close()


def test_the_end_of_a_long_query_finds_candidates(open_firm):
    filler = "Nothing turns upon these many idle words. " * 900
    assert ids(open_firm().search(f"{filler} A deposit is due.", explain=False)) == ["3"]
    results = open_firm(field="lean").search(f"{filler} We hold that a deposit is due.", explain=False)
    assert (ids(results), codes(results)[-1]) == (["3"], "query_shortened")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"field": "opinions.text"}, "'opinions' is nested"),
        ({"field": "body.raw"}, "not indexed as text"),
        ({"field": "kept"}, "not indexed as text"),
        ({"field": "award"}, "no text field 'award'"),
        ({"fields": {"title": "award"}}, "no text field 'award'"),
        ({"fields": {"date": "client"}}, "no date field 'client'"),
        ({"fields": {"court": "caption"}}, "no keyword field 'caption'"),
        ({"fields": {"judge": "client"}}, "cannot map 'judge'"),
        ({"query": {"_source": {"exclude": "note"}}}, "takes 'includes' and 'excludes'"),
        ({"query": {"retriever": {"standard": {}}, "query": {"match_all": {}}}}, "one 'retriever'"),
    ],
)
def test_what_cannot_work_is_refused_on_opening(open_firm, options, message):
    with pytest.raises(Error, match=message):
        open_firm(**options)


def test_a_field_that_is_only_kept_serves_when_the_users_query_finds_the_candidates(open_firm):
    index = open_firm(field="kept", query={"match": {"body": {"query": "{{query}}"}}})
    assert index.search("Was the deposit returned?", explain=False).hits[0].case.text == ROWS["3"][0]


def test_the_users_source_is_honoured_and_no_vector_comes_back(open_firm):
    def shown(**options):
        case = open_firm(**options).search("A deposit was withheld.", explain=False).hits[0].case
        assert case.text == ROWS["3"][0]
        return case.title, {key: value for key, value in case.metadata.items() if key[0] != "_"}

    whole = shown()[1]
    assert (whole["note"], whole["chunks"], whole.keys() & {"packed", "body"}) == (
        "privileged",
        [{"page": 1}],
        set(),
    )
    assert shown(query={"_source": ["cl*", "packed"]}) == ("", {"client": "b"})
    assert shown(query={"_source": False}, fields={"title": "caption"}) == ("Case 3", {})
    assert shown(query={"_source": {"excludes": "note"}})[1].keys() == whole.keys() - {"note"}

    index = open_firm(query={"_source": ["client"]})
    assert "note" not in index.search(RENT, query={"match_all": {}}, explain=False).hits[0].case.metadata
    # Filtering would tell what the field holds.
    with pytest.raises(Error, match="cannot be applied"):
        index.search(RENT, filters=Filters(metadata={"note": "privileged"}))
    index = open_firm(query={"_source": False}, fields={"metadata.owner": "client"})
    assert ids(index.search(RENT, filters=Filters(metadata={"owner": "a"}), explain=False)) == ["1"]


@pytest.mark.parametrize(
    ("filters", "found", "is_any_unknown"),
    [
        ({"court": "virginia"}, "1", True),
        ({"court": ["Virginia", "West Virginia"], "metadata": {"client": "b"}}, "2", True),
        ({"procedure": "appeal"}, "1", True),
        ({"date_to": 2020}, "1", False),
        ({"date_from": 2021, "date_to": "2021-03"}, "2", False),
        ({"award": "100.."}, "1", True),
        ({"metadata": {"sealed": True}}, "3", False),
        ({"metadata": {"award": ["50", 900], "client": "a"}}, "1", False),
        ({"required": "tenants | deposit"}, "23", False),
        ({"excluded": "no rent in", "required": "paid"}, "2", False),
    ],
)
def test_filters_are_put_to_the_users_fields(open_firm, filters, found, is_any_unknown):
    results = open_firm().search(RENT, filters=Filters(**filters), explain=False)
    assert (ids(results), "missing_field" in codes(results)) == (list(found), is_any_unknown)


def test_candidates_lost_to_a_phrase_filter_are_counted(open_firm):
    results = open_firm().search(RENT, k=2, depth=2, filters=Filters(excluded="May"), explain=False)
    assert (ids(results), codes(results)[-1]) == (["2"], "failed_phrases")


def test_no_filter_is_ever_ignored(open_firm):
    index = open_firm(fields={}, query={"_source": False})
    values = {name: choices[0] for name, choices in CHOICES.items()}
    values |= {"metadata": {"client": "a"}, "required": "rent /s paid", "excluded": "ruling: rent"}
    for field in dataclasses.fields(Filters):
        filters = Filters(**{field.name: values.get(field.name, "2020")})
        for use in index.confined, lambda given: index.search(RENT, filters=given):
            with pytest.raises(Error, match="cannot be applied"):
                use(filters)
    with pytest.raises(Error, match="takes a number"):
        open_firm().search(RENT, filters=Filters(metadata={"award": "many"}))


def test_a_forced_filter_holds_beside_the_requests_and_no_notice_looks_past_it(open_firm):
    index = open_firm().confined(Filters(metadata={"client": "a"}))
    assert ids(index.search(RENT, explain=False)) == ["1"]
    results = index.search(RENT, filters=Filters(metadata={"client": "b"}, court="West Virginia"))
    assert (results.hits, codes(results)) == ([], ["nothing_similar"])


KNN = {"field": "packed", "query_vector": [1.0, 0.0], "k": 5, "num_candidates": 5}
WORDS = {"match": {"body": {"query": "{{query}}"}}}
STANDARD = {"standard": {"query": WORDS}}


@pytest.mark.parametrize(
    ("query", "found", "filtered"),
    [
        ({"knn": KNN}, "123", "23"),
        ({"knn": KNN | {"filter": {"ids": {"values": ["1", "2"]}}}}, "12", "2"),
        ({"knn": [KNN | {"filter": {"ids": {"values": ["1"]}}}], "query": WORDS}, "13", "3"),
        ({"retriever": STANDARD}, "3", "3"),
        ({"retriever": {"rrf": {"retrievers": [STANDARD, {"knn": KNN}]}}}, "123", "23"),
        ({"retriever": {"pinned": {"retriever": STANDARD, "ids": ["1"]}}}, "13", "3"),
    ],
)
def test_knn_and_retrievers_find_the_candidates_under_the_filters(open_firm, query, found, filtered):
    index = open_firm(query=query)
    for filters, expected in (None, found), (Filters(metadata={"client": "b"}), filtered):
        assert ids(index.search("Was a deposit returned?", filters=filters, explain=False)) == list(expected)


def test_a_filter_goes_inside_a_vector_clause_and_each_part_of_a_hybrid_one():
    own = [{"term": {"client": "a"}}]
    inside = {"filter": {"bool": {"filter": own}}}
    nearest, named = {"vector": [1.0], "k": 3}, {"match": {"knn": {"query": "a field of that name"}}}
    hybrid = {"hybrid": {"queries": [{"knn": {"v": nearest}}, {"bool": {"should": [{"knn": KNN}, named]}}]}}
    parts = [{"knn": {"v": nearest | inside}}, {"bool": {"should": [{"knn": KNN | inside}, named]}}]
    assert restricted({"query": hybrid}, own)["query"]["hybrid"]["queries"] == [
        {"bool": {"must": [part], "filter": own}} for part in parts
    ]


def test_ids_are_unique_across_indices(open_firm, firm):
    index = open_firm("*")
    hits = index.search(RENT, explain=False).hits
    assert [ids(index.rerank(RENT, [hit.id])) for hit in hits] == [[hit.id] for hit in hits]
    assert {hit.id for hit in hits if hit.case.metadata["_id"] == "1"} == {
        f"{firm}-theirs/1",
        f"{firm}-more-theirs/1",
    }


def test_pages_make_one_search_and_end_at_the_depth(existing):
    first, second = (existing.search(RENT, k=3, depth=6, explain=False, offset=offset) for offset in (0, 3))
    whole = existing.search(RENT, k=6, depth=6, explain=False)
    assert [hit.id for hit in first.hits + second.hits] == [hit.id for hit in whole.hits]
    assert (first.next_offset, second.next_offset, codes(second)[-1]) == (3, None, "depth_reached")
