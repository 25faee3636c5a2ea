"""Reranking the hits of an index that we did not build."""

from itertools import islice, product

import pytest

from legalretrieve_indexer import ExistingIndex
from legalretrieve_reranker import reranker
from legalretrieve_reranker.errors import Error

FIELD = "judgment.body"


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


def test_the_users_query_selects_the_candidates(existing):
    clause = {"ids": {"values": ["en-cheque-2", "zh-theft-1", "zh-theft-2", "bare"]}}
    for query in (clause, {"query": clause, "size": 1}):
        results = existing.search("The cheque was dishonoured.", query=query)
        assert [hit.id for hit in results.hits] == ["en-cheque-2"]
        assert results.notices[-2] == f"1 candidate left out: no text in the field '{FIELD}'."
        assert results.notices[-1].startswith("2 candidates left out")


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
    assert any("too long for your query DSL" in notice for notice in results.notices)


def test_chinese_and_very_long_queries_work(existing, samples):
    assert existing.search(samples["zh-lease-1"].text).hits[0].id == "zh-lease-1"
    words = " ".join("".join(letters) for letters in islice(product("bcdfghjklm", repeat=5), 5000))
    results = existing.search(f"{samples['en-supply-1'].text} {words}")
    assert "en-supply-1" in [hit.id for hit in results.hits]
    assert any("chosen by weight" in notice for notice in results.notices)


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
