"""What an operator does to our index with the cluster's own tools: updates, copies and deletion."""

import base64
import io
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from legalretrieve import Case, CaseIndex, Checked, Error, Filters
from legalretrieve.cli import main
from legalretrieve_indexer.backends.cluster import view
from legalretrieve_reranker.model.bundle import Bundle

from .format_1 import CASES
from .proxy import failure

RENT, SPILL = CASES[2:4]
STORY = "The tenant has paid no rent, and the landlord wants possession."
NEW = Case("cheque", "The cheque was dishonoured.")
EDITED = "edited_on_cluster"


@pytest.fixture
def name(new_name):
    return new_name()


@pytest.fixture
def where(cluster, name):
    return f"{cluster}/{name}"


@pytest.fixture
def filled(index):
    index.add(CASES)
    return index


@pytest.fixture
def update(admin, name):
    return lambda id, **doc: admin.request("POST", name, "_update", id, body={"doc": doc}, refresh="true")


@pytest.fixture
def format_1(admin, name, where):
    """The index that the release of format 1 made of `CASES`, from the requests that it sent."""
    if admin.request("GET")["version"].get("distribution") != "opensearch":
        pytest.skip("the index of format 1 was made on OpenSearch")
    here = Path(__file__).parent
    sent = json.loads((here / "format-1-cluster.json").read_text("utf-8").replace("format-1-name", name))
    admin.request("PUT", f"{name}-g1-model", body=sent["model"])
    admin.request("PUT", f"{name}-g1", body=sent["cases"])
    bundle = Bundle(here / "format-1" / "generation-1" / "model")
    parts = [
        {"file": path.name, "data": base64.b64encode(path.read_bytes()).decode()} for path in bundle.files
    ]
    admin.bulk(
        f"{name}-g1-model-parts", [("index", f"{bundle.digest}-{at}", one) for at, one in enumerate(parts)]
    )
    admin.bulk(name, [("index", one["id"], one) for one in sent["documents"]])
    admin.refresh(name)
    with CaseIndex.open(where) as opened:
        yield opened


def indices(admin, pattern):
    return set(admin.request("GET", pattern, expand_wildcards="all"))


def clone(admin, source, target):
    admin.request("PUT", source, "_block", "write")
    admin.request("POST", source, "_clone", target, body={"settings": {"index.blocks.write": None}})
    admin.request("PUT", source, "_settings", body={"index.blocks.write": None})


def answer(index, text=STORY, **options):
    """The hits by id, once every quotation has been checked, and whether edits were announced."""
    results = index.search(text, **options)
    for hit in results.hits:
        assert hit.explanation.b[-1].end == len(hit.case.text)
        assert all(hit.case.text[one.start : one.end] == one.text for one in hit.explanation.b)
    return {hit.id: hit for hit in results.hits}, EDITED in [notice.code for notice in results.notices]


def test_an_update_of_the_metadata_is_shown_at_once_and_kept_by_check(filled, update):
    before, _ = answer(filled)
    update("rent", metadata={"reviewed": "yes", "date": None})
    tagged = replace(RENT, metadata={"shelf": [7, "b"], "reviewed": "yes"})
    hits, is_announced = answer(filled)
    assert (hits["rent"].case, hits["rent"].score, is_announced) == (tagged, before["rent"].score, True)
    assert (filled.get("rent"), filled.details("rent").date, filled.like("rent").hits[0].id) == (
        tagged,
        None,
        "spill",
    )
    assert tagged in filled.cases()

    generation = filled._read(lambda view: view.generation)
    assert filled.check().repaired == ["the analysis of the cases that were edited on the cluster (1)"]
    assert filled._read(lambda view: view.generation) == generation
    hits, is_announced = answer(filled, filters=Filters(metadata={"reviewed": "yes"}))
    assert ([hit.case for hit in hits.values()], is_announced) == ([tagged], False)
    assert filled.check() == Checked(len(CASES), [], [], [])


@pytest.mark.parametrize(
    "text",
    [
        "A zebra bit a visitor. The tenant left. We hold that the keeper of the zebra is liable.",
        RENT.text.replace("no rent for four months. We", "a zebra. Four months on, we"),
    ],
    ids=["another length", "the same length"],
)
def test_an_edited_text_is_quoted_as_it_now_stands(filled, update, text):
    answer(filled)  # which leaves the old analysis in the cache
    update("rent", text=text)
    hits, is_announced = answer(filled)
    compared = filled.rerank(STORY, ["rent"]).hits[0]
    assert (hits["rent"].case.text, hits["rent"].score, is_announced) == (text, compared.score, True)
    assert answer(filled, "窃取手机")[1] == (len(text) != len(RENT.text))
    assert answer(filled, filters=Filters(required="no rent"))[0] == {}
    filled.check()
    hits, is_announced = answer(filled, filters=Filters(required="zebra"))
    assert (hits["rent"].explanation, is_announced) == (compared.explanation, False)


def test_an_update_takes_a_case_out_of_a_confined_index_at_once(filled, update):
    confined = filled.confined(Filters(metadata={"shelf": "b"}))
    assert list(answer(confined)[0]) == ["rent"]
    update("rent", metadata={"shelf": "c"})
    assert (answer(confined)[0], "rent" in confined) == ({}, False)


def test_adding_a_case_again_undoes_its_edit(filled, update):
    update("rent", title="Another title")
    assert answer(filled, "窃取手机")[1]
    assert (filled.add(CASES).replaced, filled.get("rent"), answer(filled)[1]) == (1, RENT, False)


def test_a_document_that_is_no_case_any_more_is_named_and_stops_no_search(filled, admin, name, update):
    update("rent", text=" ")
    hits, is_announced = answer(filled)
    assert (list(hits), is_announced) == (["spill"], True)
    assert ("rent" in filled, "'rent'" in filled.check().problems[0]) == (True, True)
    admin.request("PUT", name, "_doc", "rent", body={"text": RENT.text}, refresh="true")
    assert (answer(filled)[1], filled.check().damaged) == (True, ["rent"])
    with pytest.raises(Error, match="'rent' is damaged"):
        filled.reindex()
    assert (filled.add(CASES).replaced, answer(filled)[1]) == (1, False)


def test_an_index_of_format_1_opens_searches_and_takes_writes(format_1, admin, name):
    assert (format_1.info().format, list(format_1.cases())) == (1, CASES)
    hits, is_announced = answer(format_1)
    assert (next(iter(hits.values())).case, is_announced) == (RENT, False)
    [hit] = format_1.search("窃取手机", filters=Filters(cause="盗窃", required="在车站")).hits
    assert {hit.id, *hit.duplicates} == {"theft", "copy"}
    assert format_1.search("Ash v. Birch").hits[0].matched_by == "title"
    assert (format_1.remove(["copy"]), format_1.check(), format_1.info().format) == (
        1,
        Checked(4, [], [], []),
        1,
    )
    assert (format_1.add([NEW]).added, len(format_1), format_1.info().format) == (1, 5, 2)
    assert len(indices(admin, f"{name}*")) == 2


@pytest.mark.parametrize("doc", [{"metadata": {"reviewed": "yes"}}, {"sentence_count": 9}])
def test_an_update_in_format_1_stops_no_search(format_1, update, doc):
    update("rent", **doc)
    hits, is_announced = answer(format_1)
    assert (list(hits), is_announced, format_1.get("rent").text) == (["spill"], True, RENT.text)
    assert len(format_1.browse(Filters(excluded="zebra")).hits) == 3
    assert format_1.check().repaired
    hits, is_announced = answer(format_1)
    assert (hits["rent"].case.metadata, is_announced) == (RENT.metadata | doc.get("metadata", {}), False)


@pytest.mark.parametrize("kind", ["clone", "reindexed", "restored"])
def test_a_copy_is_searched_and_then_lives_its_own_life(filled, admin, name, where, small_model, kind):
    copy = f"{name}-copy"
    if kind == "clone":
        clone(admin, f"{name}-g1", copy)
    elif kind == "reindexed":
        about = admin.request("GET", name)[f"{name}-g1"]
        settings = {"analysis": about["settings"]["index"]["analysis"]}
        admin.request("PUT", copy, body={"mappings": about["mappings"], "settings": settings})
        admin.request(
            "POST", "_reindex", body={"source": {"index": name}, "dest": {"index": copy}}, refresh="true"
        )
    else:
        for suffix in "-g1", "-g1-model":
            clone(admin, name + suffix, copy + suffix)
    before = indices(admin, f"{name}*")
    with CaseIndex.open(f"{where}-copy") as other:
        assert (answer(other), other.export(io.BytesIO())) == (answer(filled), len(CASES))
        assert (other.check().repaired, indices(admin, f"{name}*")) == ([], before)
        assert (other.add([NEW]).added, list(filled.cases())) == (1, CASES)
    assert CaseIndex.drop(where) == [f"{name}-g1", f"{name}-g1-model"]
    with CaseIndex.open(f"{where}-copy") as other:
        assert other.search(NEW.text).hits[0].case == NEW
        other.reindex(small_model)
        assert (len(other), len(indices(admin, f"{name}*"))) == (len(CASES) + 1, 2)


def test_a_name_that_leads_astray_is_explained(filled, admin, name, where):
    with pytest.raises(Error, match=f"another name for the index {name};"):
        CaseIndex.open(f"{where}-g1")
    clone(admin, f"{name}-g1", f"{name}-copy")
    admin.request("PUT", f"{name}-copy-model")
    with CaseIndex.open(f"{where}-copy") as other, pytest.raises(Error, match="taken by another index"):
        other.add([NEW])
    admin.request("PUT", f"{name}-copy", "_alias", name)
    with pytest.raises(Error, match="must not keep the aliases"):
        CaseIndex.open(where)
    admin.request("DELETE", f"{name}-copy", "_alias", name)
    assert CaseIndex.drop(f"{where}-copy") == [f"{name}-copy"]


@pytest.mark.parametrize("server", ["proxy", "elastic"])
def test_an_export_shows_one_state_of_the_index(request, name, small_model, monkeypatch, server):
    class Slow(io.BytesIO):
        def write(self, data):
            index.remove(["theft"])
            index.add([replace(NEW, id="zebra")])
            return super().write(data)

    proxy = request.getfixturevalue(server)
    monkeypatch.setitem(view._CASE, "size", 2)
    with CaseIndex.open(f"{proxy.url}/{name}", create=True, model=small_model) as index:
        index.add(CASES)
        index.export(file := Slow())
    assert [Case(**json.loads(line)) for line in file.getvalue().splitlines()] == CASES
    assert proxy.requests[-1].method == "DELETE"


@pytest.mark.parametrize("refused", ["GET /", "PUT /.*-g1", "POST .*/_bulk"])
def test_a_refused_creation_leaves_nothing(proxy, admin, name, small_model, refused):
    def answer(request):
        is_refused = re.fullmatch(refused, f"{request.method} {request.path}")
        return failure(403, "security_exception") if is_refused else proxy.forward(request)

    proxy.answer = answer
    with pytest.raises(Error, match="does not allow"):
        CaseIndex.open(f"{proxy.url}/{name}", create=True, model=small_model)
    assert indices(admin, f"{name}*") == set()


def test_drop_deletes_an_index_with_its_model_and_nothing_else(filled, admin, name, where, tmp_path):
    def drop(*arguments, **options):
        return CliRunner().invoke(main, ["drop", *arguments], catch_exceptions=False, **options)

    admin.request("PUT", f"{name}-g7")
    clone(admin, f"{name}-g1", f"{name}-g1-backup")
    assert (drop(where, input="n\n").exit_code, len(filled)) == (1, len(CASES))
    assert "did not create" in drop(f"{where}-g7", "--yes").stderr
    assert "may only have" in drop(f"{where}*", "--yes").stderr
    assert "only an index on a cluster" in drop(str(tmp_path), "--yes").stderr
    admin.request("DELETE", f"{name}-g1")
    assert drop(where, "--yes").stdout == f"Deleted {name}-g1-model.\n"
    assert "there is no index" in drop(where, "--yes").stderr
    assert indices(admin, f"{name}*") == {f"{name}-g7", f"{name}-g1-backup"}
