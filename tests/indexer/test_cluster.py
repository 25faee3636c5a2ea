"""Behaviour that only a cluster has: round trips, rejections, missing shards, and other people's indices."""

import io
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from elasticsearch import Elasticsearch

from legalretrieve_indexer import CaseIndex, Filters
from legalretrieve_indexer.backends.cluster import failures, view
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features import cache
from legalretrieve_reranker.records import Case

from .proxy import Request, failure

BICYCLE = Case("bicycle", "Theft of a bicycle.")
RENT = Case("rent", "Unpaid rent.")


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(failures, "FIRST_PAUSE_SECONDS", 0.001)


@pytest.fixture
def name(new_name):
    return new_name()


@pytest.fixture
def where(proxy, name):
    return f"{proxy.url}/{name}"


def test_a_search_takes_four_round_trips_and_reads_no_features_twice(index, proxy):
    def trips(text):
        proxy.requests.clear()
        index.search(text)
        return len(proxy.requests), sum('"profile"' in json.dumps(sent.body) for sent in proxy.requests)

    index.add([BICYCLE, RENT])
    story = "The accused took a bicycle from outside the station, and sold it the next day at a market."
    assert (trips(story), trips(f"{story} He paid no rent.")) == ((4, 1), (3, 0))
    assert trips("Who stole a bicycle?") == (4, 0)
    # A short query is first looked for word for word, and then searched with if that leaves room.
    assert trips("bicycle") == (6, 0)


def test_citations_are_counted_without_a_round_trip_of_their_own(where, proxy, small_model):
    def opinion(id, citations, text):
        return Case(id, f"The court heard the appeal. {text}", metadata={"citations": citations})

    cases = [
        opinion("once", "901 F.3d 11", "The bicycle was stolen."),
        opinion("parallel", ["902 U.S. 22", "903 S. Ct. 33"], "The rent was unpaid."),
        opinion(
            "citing",
            "904 F.3d 44",
            "See Abel v. Baker, 901 F.3d 11; Cole v. Dunn, 902 U.S. 22, 903 S. Ct. 33.",
        ),
    ]

    def searched(text):
        proxy.requests.clear()
        return {hit.id: hit.cited_by for hit in index.search(text, explain=False).hits}, len(proxy.requests)

    with CaseIndex.open(where, create=True, model=small_model) as index:
        index.add(cases)
        # One case cites both of the parallel citations, so only the cluster can tell that it is one.
        assert searched("court heard") == ({"once": 1, "parallel": 1, "citing": 0}, 6)
        index.remove(["parallel"])
        assert searched("court heard") == ({"once": 1, "citing": 0}, 4)


def test_long_texts_come_compressed(index, proxy, monkeypatch):
    def compressed():
        proxy.requests.clear()
        index.search("Theft of a bicycle.", explain=False)
        return ["metadata_json" in str(sent.body) for sent in proxy.requests if "gzip" in str(sent.headers)]

    index.add([BICYCLE])
    assert compressed() == []
    monkeypatch.setattr(view, "COMPRESSED_FROM_BYTES", len(BICYCLE.text))
    assert compressed() == [True]


def test_the_cache_of_features_is_bounded(where, small_model, monkeypatch):
    monkeypatch.setattr(cache, "CACHE_BYTES", 2 * cache.OVERHEAD_BYTES)
    with CaseIndex.open(where, create=True, model=small_model) as index:
        index.add([BICYCLE, RENT])
        assert len(index.search("Theft of the rent.").hits) == 2
        assert len(index._backend._features._held) == 1


def test_a_second_vector_search_is_made_only_when_copies_crowd_the_first(elastic, name, small_model):
    def searches(**options):
        elastic.requests.clear()
        index.search("Theft of a bicycle.", k=2, depth=2, ranker="dense", **options)
        return sum("knn" in line for sent in elastic.requests for line in sent.body)

    with CaseIndex.open(f"{elastic.url}/{name}", create=True, model=small_model) as index:
        index.add([replace(RENT, metadata={"shelf": 1}), *(replace(BICYCLE, id=str(at)) for at in range(6))])
        assert searches(filters=Filters(metadata={"shelf": 1})) == 1
        assert searches(filters=Filters(required="bicycle")) == 2


def test_the_documented_roles_cover_what_each_task_asks_for(elastic, specification, name, small_model):
    def lacking(role):
        """Each request whose privileges, as Elastic's file lists them, the role has none of."""
        sent, elastic.requests[:] = list(elastic.requests), []
        needs = {f"{one.method} {one.path}": specification.privileges(one) for one in sent}
        return [request for request, any_of in needs.items() if any_of.isdisjoint(roles[role])]

    page = (Path(__file__).parents[2] / "docs" / "elasticsearch.md").read_text("utf-8")
    rows = re.findall(r"^\| (Searcher|Writer|Owner) \|.*?\|(.*)", page, re.MULTILINE)
    roles = {role: set(re.findall(r"`(\w+)`", privileges)) for role, privileges in rows}
    where = f"{elastic.url}/{name}"
    CaseIndex.open(where, create=True, model=small_model).close()
    assert lacking("Owner") == []
    with CaseIndex.open(where, create=True) as index:
        assert (index.add([BICYCLE, RENT]).added, index.remove(["rent"]), lacking("Writer")) == (2, 1, [])
    with CaseIndex.open(where) as index:
        assert index.search("bicycle").hits
        assert (index.export(io.BytesIO()), index.check().problems, lacking("Searcher")) == (1, [], [])
        index.reindex(small_model)
    assert (len(CaseIndex.drop(where)), lacking("Owner")) == (2, [])


def test_only_rejected_items_are_sent_again(index, proxy):
    sent = []

    def answer(request):
        if not request.path.endswith("_bulk"):
            return proxy.forward(request)
        sent.append([line["index"]["_id"] for line in request.body[::2]])
        if len(sent) == 1:
            return failure(429, "circuit_breaking_exception")
        status, body = proxy.forward(replace(request, body=request.body[:2]))
        rejection = {"index": failure(429, "es_rejected_execution_exception")[1]}
        return status, {"items": body["items"] + [rejection] * (len(sent[-1]) - 1)}

    proxy.answer = answer
    assert index.add([BICYCLE, RENT]).added == 2
    assert sent == [["bicycle", "rent"], ["bicycle", "rent"], ["rent"]]
    assert list(index.cases()) == [BICYCLE, RENT]


@pytest.mark.parametrize(("status", "message"), [(400, "cannot write 'rent'"), (429, "is overloaded")])
def test_a_failed_item_is_an_error_without_its_text(index, proxy, status, message):
    item = {"index": failure(status, "some_exception", f"Preview: {RENT.text}")[1]}
    proxy.answer = lambda sent: (200, {"items": [item]}) if "_bulk" in sent.path else proxy.forward(sent)
    with pytest.raises(Error, match=message) as raised:
        index.add([RENT])
    assert RENT.text not in str(raised.value)


def test_a_missing_shard_is_an_error_never_a_shorter_answer(index, proxy):
    index.add([BICYCLE])

    def answer(request):
        status, body = proxy.forward(request)
        body["responses"][-1]["_shards"]["total"] += 1
        return status, body

    proxy.answer = answer
    for ask in (
        lambda: index.search("bicycle"),
        index.info,
        lambda: "x" in index,
        lambda: list(index.cases()),
    ):
        with pytest.raises(Error, match=r"shard .* missing"):
            ask()
    proxy.answer = proxy.forward
    assert len(index) == 1


@pytest.mark.parametrize("suffix", ["", "-g1", "-g1-model"])
def test_an_index_that_we_did_not_create_is_left_alone(where, proxy, admin, name, small_model, suffix):
    admin.request("PUT", name + suffix)
    with pytest.raises(Error, match=r"did not create|is taken"):
        CaseIndex.open(where, create=True, model=small_model)
    assert list(admin.request("GET", f"{name}*", expand_wildcards="all")) == [name + suffix]
    assert not any("_bulk" in request.path or request.method == "DELETE" for request in proxy.requests)


def test_reindex_keeps_the_users_aliases_and_indices(index, admin, name, small_model):
    index.add([BICYCLE])
    admin.request("PUT", f"{name}-g1", "_alias", f"{name}-mine")
    mappings = admin.request("GET", name)[f"{name}-g1"]["mappings"]
    admin.request("PUT", f"{name}-g1-clone", body={"mappings": {"_meta": mappings["_meta"]}})
    index.reindex(small_model)
    [current] = admin.request("GET", f"{name}-mine")
    assert set(admin.request("GET", f"{name}*", expand_wildcards="all")) == {
        current,
        f"{current}-model",
        f"{name}-g1-clone",
    }


def test_writers_are_told_during_a_rebuild_and_after_a_killed_one(
    index, where, proxy, admin, name, small_model
):
    def kill(_):
        with CaseIndex.open(where) as other, pytest.raises(Error, match="legalretrieve reindex"):
            other.add([RENT])
        proxy.answer = lambda _: failure(500, "cut_off")

    index.add([BICYCLE])
    with pytest.raises(Error):
        index.reindex(small_model, progress=kill)
    proxy.answer = proxy.forward
    assert list(index.cases()) == [BICYCLE]
    with pytest.raises(Error, match="run it again"):
        index.add([RENT])
    index.reindex(small_model)
    assert index.add([RENT]).added == 1
    assert len(admin.request("GET", f"{name}*", expand_wildcards="all")) == 2


def test_a_write_never_recreates_a_deleted_index(index, admin, name):
    def cases():
        yield BICYCLE
        admin.request("DELETE", f"{name}-g1")

    with pytest.raises(Error, match="rebuilt or deleted"):
        index.add(cases())
    with pytest.raises(Error, match="no index"):
        len(index)
    assert list(admin.request("GET", f"{name}*", expand_wildcards="all")) == [f"{name}-g1-model"]


def test_a_newer_format_is_refused(index, where, admin, name):
    meta = admin.request("GET", name)[f"{name}-g1"]["mappings"]["_meta"]
    meta["legalretrieve"]["format"] = 3
    admin.request("PUT", name, "_mapping", body={"_meta": meta})
    with pytest.raises(Error, match="has format 3"):
        CaseIndex.open(where, create=True)


def test_a_damaged_model_is_named(index, admin, name):
    admin.bulk(f"{name}-g1-model-parts", [("delete", f"{index.info().model}-1", None)])
    with pytest.raises(Error, match=r"model .* is damaged"):
        index.search("bicycle")


def test_the_users_own_client(elastic, name, small_model):
    with Elasticsearch(elastic.url, api_key="their-key") as client:
        with pytest.raises(Error, match="no index"):
            CaseIndex.open(name, client=client)
        with CaseIndex.open(name, create=True, model=small_model, client=client) as index:
            index.add([BICYCLE, RENT])
            assert index.search("bicycle").hits[0].case == BICYCLE
        assert client.info()["version"]
    assert {request.headers["authorization"] for request in elastic.requests} == {"ApiKey their-key"}


@pytest.mark.parametrize(
    "body",
    [
        {"sise": 1},
        {"query": {"mach": {}}},
        {"query": {"bool": {"should": [{"match": {"f": {"query": "x", "bost": 2}}}]}}},
        {"knn": {"field": "v", "query_vector": [1.0], "k": "ten"}},
        {"mappings": {"properties": {"v": {"type": "dense_vector", "dimension": 3}}}},
        {"mappings": {"properties": {"v": {"type": "dense_vector", "similarity": "innerproduct"}}}},
        {"mappings": {"properties": {"m": {"type": "flat_object"}}}},
    ],
)
def test_the_specification_check_refuses_mistakes(specification, body):
    request = (
        Request("PUT", "/x", {}, body)
        if "mappings" in body
        else Request("POST", "/x/_msearch", {}, [{}, body])
    )
    with pytest.raises(AssertionError):
        specification.check(request)
