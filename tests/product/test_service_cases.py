"""The routes that do a lawyer's job, on a real index."""

import base64
import json
import pickle
import shutil
import time
from collections.abc import Mapping
from dataclasses import fields

import jsonschema
import pytest
from fastapi.testclient import TestClient

from legalretrieve import CaseIndex, Error, Filters, Question
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.requests import FiltersRequest
from legalretrieve.service.workload import Threads
from legalretrieve_reranker.model.bundle import Bundle, register

from .conftest import BASIC, FIRST, LOAN_FACTS, docx_text


def client_of(index):
    return TestClient(create_app(Engine(index), Threads(1, 0), tokens=(), check_host=False))


@pytest.fixture(scope="module")
def client(loans):
    with CaseIndex.open(loans) as index:
        yield client_of(index)


def typed(client, path, body=None):
    """The answer, checked against the route's schema."""
    method = "get" if body is None else "post"
    response = client.request(method, path, json=body)
    assert response.status_code == 200, response.text
    api = client.app.openapi()
    schema = api["paths"][path][method]["responses"]["200"]["content"]["application/json"]["schema"]
    jsonschema.Draft202012Validator(schema | {"components": api["components"]}).validate(response.json())
    return response.json()


def test_every_filter_can_be_sent(client):
    assert list(FiltersRequest.model_fields) == [field.name for field in fields(Filters)]
    filters = {
        "level": ["basic", "中级"],
        "date_from": 2021,
        "metadata": {"shelf": [7, 8]},
        "excluded": "撤销",
    }
    hits = typed(client, "/v1/search", {"query": LOAN_FACTS, "filters": filters})["hits"]
    assert [hit["id"] for hit in hits] == ["first"]


def test_a_crowded_service_searches_in_workers_with_the_same_answers(loans, monkeypatch):
    monkeypatch.setattr("legalretrieve_reranker.workers.most_workers", lambda: 1)
    question = Question(LOAN_FACTS, filters=Filters(excluded="撤销"))
    with CaseIndex.open(loans, device="cpu") as index:
        engine = Engine(index).confined(Filters(metadata={"shelf": [7, 8]}))
        workers, deadline = engine.reranker.workers, time.monotonic() + 180
        workers.start()
        expected = json.loads(engine.search_json(question, True), parse_float=lambda _: 0)
        while not workers.ready and time.monotonic() < deadline:
            time.sleep(0.05)
        with pytest.raises(Error, match="blank"):
            engine.search_json(Question(" "), True, crowded=True)
    # The index is closed here, so only a worker can answer.
    assert json.loads(engine.search_json(question, True, crowded=True), parse_float=lambda _: 0) == expected
    workers.close()


def test_a_hit_has_its_ruling_flags_instances_and_series(client):
    results = typed(client, "/v1/search", {"query": LOAN_FACTS, "court": BASIC})
    hits = {hit["id"]: hit for hit in results["hits"]}
    first, ruling = hits["first"], hits["first"]["ruling"]
    text = typed(client, "/v1/case", {"id": "first"})["text"]
    assert text[ruling["start"] : ruling["end"]] == ruling["text"] == "被告归还借款五万元。"
    assert ([flag["kind"] for flag in first["flags"]], first["related"][0]["id"]) == (["set_aside"], "appeal")
    assert [len(hit["series"]) for id, hit in hits.items() if id.startswith("fees")] == [1]
    assert [results["hits"][at]["id"] for at in results["groups"][-1]["hits"]] == ["first"]
    assert "good law" in results["standing_notice"]["en"]


def test_like_citing_coverage_and_plan(client):
    assert {hit["id"] for hit in typed(client, "/v1/search", {"like": "first"})["hits"]} >= {"appeal"}
    assert [case["id"] for case in typed(client, "/v1/citing", {"id": "first"})["cases"]] == ["citing"]
    assert typed(client, "/v1/coverage")["counts"]["language"] == {"zh": 5, "en": 1}
    plan = typed(client, "/v1/plan", {"a": LOAN_FACTS, "b": FIRST.text})
    assert sum(map(sum, plan["mass"])) == pytest.approx(1, abs=1e-3)
    for path, key in ("/v1/search", "like"), ("/v1/report", "like"), ("/v1/citing", "id"), ("/v1/case", "id"):
        assert client.post(path, json={key: "absent"}).status_code == 404


def test_a_batch_gives_a_run(client):
    answer = typed(client, "/v1/run", {"queries": {"q1": FIRST.text, "q2": LOAN_FACTS}, "k": 2})
    lines = [line.split() for line in answer["run"].splitlines()]
    assert [(line[0], line[3]) for line in lines] == [("q1", "1"), ("q1", "2"), ("q2", "1"), ("q2", "2")]
    assert lines[0][2] == "first"
    assert "left out" in answer["notices"]["q1"][-1]


def test_a_file_is_read_from_the_body_and_never_from_its_name(client, tmp_path):
    (tmp_path / "private.txt").write_text("The server's own words.")
    body = {
        "name": str(tmp_path / "private.txt"),
        "data": base64.b64encode(LOAN_FACTS.encode("utf-16")).decode(),
    }
    assert typed(client, "/v1/read", body) == {"text": LOAN_FACTS, "notices": []}


def test_a_report_names_no_folder_of_the_server(client, loans):
    text = docx_text(client.post("/v1/report", json={"query": LOAN_FACTS, "searcher": "Ann"}).content)
    assert "Ann" in text
    assert str(loans.parent) not in text


def test_reranking_follows_the_model_after_a_reindex(tmp_path, monkeypatch):
    monkeypatch.setattr("legalretrieve.service.engine.MODEL_CHECK_SECONDS", 180)
    other = tmp_path / "model"
    shutil.copytree(Bundle().folder, other)
    register(other, [], name="another")
    with CaseIndex.open(tmp_path / "index", create=True) as index:
        index.add([FIRST])
        engine = Engine(index)
        assert engine.reranker is engine.reranker
        before = engine.reranker.model.bundle.digest
        with CaseIndex.open(tmp_path / "index") as writer:
            writer.reindex(other)
        assert engine.reranker.model.bundle.digest == Bundle(other).digest != before


def test_a_search_is_paged(client):
    whole = typed(client, "/v1/search", {"query": LOAN_FACTS, "explain": False})
    first, second = (
        typed(client, "/v1/search", {"query": LOAN_FACTS, "k": 2, "offset": offset}) for offset in (0, 2)
    )
    assert [hit["id"] for hit in first["hits"] + second["hits"]] == [hit["id"] for hit in whole["hits"]]
    assert [(page["offset"], page["next_offset"]) for page in (first, second)] == [(0, 2), (2, None)]
    assert client.post("/v1/search", json={"query": LOAN_FACTS, "offset": -1}).status_code == 422


def test_a_brief_answer_keeps_the_passage_the_pairs_and_the_flags_and_quotes_nothing_else(client):
    whole, brief = (
        typed(client, "/v1/search", {"query": LOAN_FACTS, "explain": explain}) for explain in (True, "brief")
    )

    def pairs(hit):
        found = hit["explanation"]
        return [
            (found["a"][one["a"]], found["b"][one["b"]]) for one in found["alignments"] + found["conflicts"]
        ]

    assert any(map(pairs, whole["hits"]))
    assert any(hit["flags"] for hit in whole["hits"])
    assert whole | {"hits": []} == brief | {"hits": []}
    for full, short in zip(whole["hits"], brief["hits"], strict=True):
        assert all(full[name] == short[name] for name in ("id", "score", "citation", "passage", "flags"))
        assert pairs(short) == pairs(full)
        assert all(sentence in [b for _, b in pairs(short)] for sentence in short["explanation"]["b"])
        assert (short["holding"], short["ruling"], short["findings"]) == (None, None, [])
        assert [one["id"] for one in short["series"]] == [one["id"] for one in full["series"]]
    refused = client.post("/v1/search", json={"query": LOAN_FACTS, "explain": "short"})
    assert (refused.status_code, refused.json()["error"][:7]) == (422, "explain")


def test_every_field_of_the_json_is_an_attribute_of_the_sdks_records(client, loans):
    def assert_same(record, written):
        if isinstance(written, dict):
            for name, value in written.items():
                assert_same(record[name] if isinstance(record, Mapping) else getattr(record, name), value)
        elif isinstance(written, list):
            for one, value in zip(record, written, strict=True):
                assert_same(one, value)
        else:
            assert record == pytest.approx(written)

    with CaseIndex.open(loans) as index:
        results = index.search(LOAN_FACTS)
    [first] = [hit for hit in results.hits if hit.id == "first"]
    assert (first.ruling.text, first.ruling.citation) == ("被告归还借款五万元。", first.citation)
    assert [one.value for one in first.findings if one.name == "award"] == [50000]
    assert all(hit.passage is hit.explanation.passage for hit in results.hits)
    assert_same(pickle.loads(pickle.dumps(results)), typed(client, "/v1/search", {"query": LOAN_FACTS}))
