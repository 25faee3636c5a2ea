"""`legalretrieve serve` as its callers meet it: real processes, the real model, real sockets."""

import asyncio
import json
import math
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.resources import files
from pathlib import Path

import cohere
import httpx
import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from legalretrieve import Case, CaseIndex, ExistingIndex, Filters, Reranker
from legalretrieve.service import requests, workload
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.tokens import Token
from legalretrieve.service.workload import Threads
from legalretrieve_reranker.serialisation import to_json
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS

TOKEN = "a-token-for-these-tests"
PRIVATE = "The witness Quillfeather"
JSON = {"Content-Type": "application/json"}
SAMPLES = files("legalretrieve") / "samples"
CASES = {
    language: [
        Case(row["id"], row["text"], row["title"])
        for row in map(json.loads, (SAMPLES / f"{name}.jsonl").read_bytes().splitlines())
    ]
    for language, name in (("zh", "chinese"), ("en", "english"))
}
TEXTS = {language: [case.text for case in cases] for language, cases in CASES.items()}
QUERIES = {row["language"]: row["text"] for row in json.loads((SAMPLES / "queries.json").read_bytes())}
SMALL = {"query": QUERIES["en"], "documents": TEXTS["en"][:1]}


def command(*arguments):
    return [sys.executable, "-m", "legalretrieve.cli", "serve", *map(str, arguments)]


def environment(token):
    ours = ("LEGALRETRIEVE_TOKEN", "LEGALRETRIEVE_INDEX")
    kept = {name: value for name, value in os.environ.items() if name not in ours}
    return kept if token is None else kept | {"LEGALRETRIEVE_TOKEN": token}


def eventually(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@dataclass
class Service:
    process: subprocess.Popen
    log: Path
    http: httpx.Client

    def post(self, path, body):
        return self.http.post(path, content=json.dumps(body), headers=JSON)

    def answer(self, path, body):
        response = self.post(path, body)
        assert response.status_code == 200, response.text
        return response.json()

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        return sum(s.value for s in samples if s.name == f"legalretrieve_{name}" and s.labels == labels)

    def begin(self, headers):
        """A POST whose headers are sent, and whose body is up to the caller."""
        connection = HTTPConnection("127.0.0.1", self.http.base_url.port, timeout=180)
        connection.putrequest("POST", "/v1/rerank")
        token = {name: value for name, value in self.http.headers.items() if name == "authorization"}
        for name, value in (JSON | token | headers).items():
            connection.putheader(name, value)
        connection.endheaders()
        return closing(connection)


@contextmanager
def serving(folder, *arguments, token=None):
    log = folder / "log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command("--port", 0, *arguments), env=environment(token), stdout=output, stderr=output
        )
    try:
        eventually(lambda: "Listening on" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        url = log.read_text().partition("Listening on ")[2].split()[0]
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        with httpx.Client(base_url=url, headers=headers, timeout=180, trust_env=False) as http:
            yield Service(process, log, http)
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    where = tmp_path_factory.mktemp("service") / "cases.idx"
    with CaseIndex.open(where, create=True) as index:
        index.add([*CASES["zh"], *CASES["en"]])
    return where


@pytest.fixture(scope="module")
def service(folder):
    """With an index and a token."""
    with serving(folder.parent, "--index", folder, token=TOKEN) as started:
        yield started


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """With neither, and room for two requests."""
    with serving(tmp_path_factory.mktemp("bare"), "--threads", 1, "--queue", 1) as started:
        yield started


@pytest.fixture(scope="module")
def reranker():
    return Reranker()


def close_to(expected):
    """The same JSON, but for rounding that differs between processes."""
    if isinstance(expected, dict):
        return {key: close_to(value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [close_to(value) for value in expected]
    return pytest.approx(expected, abs=1e-4) if isinstance(expected, float) else expected


class TestRerank:
    @pytest.mark.parametrize("language", TEXTS)
    def test_coheres_client_gets_the_sdks_ranking(self, service, reranker, language):
        query, texts = QUERIES[language], TEXTS[language]
        client = cohere.Client(TOKEN, base_url=str(service.http.base_url), httpx_client=service.http)
        results = client.rerank(model="any", query=query, documents=texts).results
        expected = [[ranked.index, ranked.score] for ranked in reranker.rerank(query, texts)]
        assert [[result.index, result.relevance_score] for result in results] == close_to(expected)

        second = cohere.ClientV2(TOKEN, base_url=str(service.http.base_url), httpx_client=service.http)
        results = second.rerank(model="any", query=query, documents=texts).results
        assert [[result.index, result.relevance_score] for result in results] == close_to(expected)

        objects = [{"text": text, "court": "ignored"} for text in texts]
        best = client.rerank(query=query, documents=objects, top_n=2, return_documents=True).results
        assert [result.document.text for result in best] == [texts[at] for at, _ in expected[:2]]

    def test_both_shapes_hold_the_same_scores_and_no_other_keys(self, bare):
        query, texts = QUERIES["en"], TEXTS["en"]
        tei = bare.answer("/rerank", {"query": query, "texts": texts, "truncate": True})
        results = [{"index": item["index"], "relevance_score": item["score"]} for item in tei]
        assert bare.answer("/v1/rerank", {"query": query, "documents": texts}) == {
            "results": close_to(results)
        }
        best = bare.answer("/rerank", {"query": query, "texts": texts, "top_n": 1, "return_text": True})
        assert best == [close_to(tei[0] | {"text": texts[tei[0]["index"]]})]

    def test_every_document_gets_a_float(self, bare):
        texts = [
            "",
            " \n",
            "2019",
            TEXTS["zh"][0],
            "Договор аренды",
            "A lone \ud800 and ${x}.",
            TEXTS["en"][0],
        ]
        unscored = bare.metric("documents_total", outcome="unscored")
        response = bare.post("/rerank", {"query": QUERIES["en"], "texts": texts, "return_text": True})
        items = sorted(response.json(), key=lambda item: item["index"])
        assert [item["text"] for item in items] == texts
        assert {type(item["score"]) for item in items} == {float}
        assert [item["score"] > 0 for item in items] == [False] * 5 + [True] * 2
        assert response.headers["Legalretrieve-Notice"].startswith("5 of 7 documents scored 0")
        assert bare.metric("documents_total", outcome="unscored") == unscored + 5

    @pytest.mark.parametrize(("query", "cause"), [("", "blank"), ("42", "no words"), ("Договор", "Cyrillic")])
    def test_an_unusable_query_keeps_the_callers_order_and_says_why(self, bare, query, cause):
        response = bare.post("/rerank", {"query": query, "texts": TEXTS["en"][:3]})
        assert response.text == '[{"index":0,"score":0.0},{"index":1,"score":0.0},{"index":2,"score":0.0}]'
        assert cause in response.headers["Legalretrieve-Notice"]

    def test_an_overlong_document_scores_zero_and_is_named(self, bare):
        documents = ["", "a" * (MAX_CHARACTERS + 1), TEXTS["en"][0]]
        response = bare.post("/v2/rerank", SMALL | {"documents": documents})
        results, [warning] = response.json()["results"], response.json()["meta"]["warnings"]
        assert [(one["index"], one["relevance_score"] > 0) for one in results] == [(2, 1), (0, 0), (1, 0)]
        assert warning == response.headers["Legalretrieve-Notice"]
        assert warning.startswith("2 of 3 documents scored 0: 1 too long (document 1 has 2,000,001 char")

    @pytest.mark.parametrize("path", ["/rerank", "/v1/rerank", "/v2/rerank"])
    def test_loose_types_mean_what_strict_ones_do(self, bare, path):
        a, b = TEXTS["en"][:2]
        strict = SMALL | {"documents": [a, b, ""], "return_documents": True}
        expected = bare.answer("/v1/rerank", strict)["results"]
        for loose in (
            *({"top_n": every} for every in (None, 0, -1, "3", 3.0, 99)),
            {"return_documents": "true", "model": None, "max_tokens_per_doc": 1},
            {"documents": [{"text": a, "year": 2020}, b, None]},
            {"documents": [{"body": a, "text": "x"}, {"body": b}, {"body": None}], "rank_fields": ["body"]},
        ):
            assert bare.answer(path, strict | loose)["results"] == close_to(expected)

    def test_frameworks_get_the_sdks_ranking(self, service, reranker):
        python = os.environ.get("LEGALRETRIEVE_TEST_CLIENTS")
        if not python:
            pytest.skip("LEGALRETRIEVE_TEST_CLIENTS does not name the Python that `.ci/clients` installs")
        query, texts = QUERIES["zh"], TEXTS["zh"]
        asked = {"url": str(service.http.base_url), "token": TOKEN, "query": query, "texts": texts, "top": 3}
        script = Path(__file__).parents[1] / "clients" / "rerank.py"
        done = subprocess.run([python, "-I", script], input=json.dumps(asked), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        ranking = reranker.rerank(query, texts)
        expected = [[texts[ranked.index], ranked.score] for ranked in ranking[:3]]
        answers = json.loads(done.stdout)
        # Dify stretches the scores that it gets to fill 0 to 1.
        assert [text for text, _ in answers.pop("dify")] == [text for text, _ in expected]
        assert list(answers.values()) == [close_to(expected)] * 6

    def test_trivial_calls_succeed(self, bare):
        response = bare.post("/rerank", {"query": "test query", "texts": ["how big"]})
        assert 0 < response.json()[0]["score"] < 1
        assert "Legalretrieve-Notice" not in response.headers
        assert bare.answer("/v1/rerank", {"query": "rent", "documents": []}) == {"results": []}

    def test_scores_do_not_depend_on_batches_or_other_callers(self, service):
        def scores(texts):
            answer = service.answer("/rerank", {"query": QUERIES["zh"], "texts": texts})
            return [item["score"] for item in sorted(answer, key=lambda item: item["index"])]

        with ThreadPoolExecutor(8) as pool:
            alone = [score for [score] in pool.map(scores, [[text] for text in TEXTS["zh"]])]
        assert alone == close_to(scores(TEXTS["zh"]))


class TestSearchAndCompare:
    @pytest.mark.parametrize("options", [{}, {"k": 2, "depth": 3, "explain": False}, {"ranker": "bm25"}])
    def test_search_equals_the_sdk(self, service, folder, options):
        with CaseIndex.open(folder) as index:
            expected = json.loads(to_json(index.search(QUERIES["zh"], **options)))
        assert expected["hits"]
        assert service.answer("/v1/search", {"query": QUERIES["zh"], **options}) == close_to(expected)

    @pytest.mark.parametrize("language", TEXTS)
    def test_compare_gives_a_hits_explanation_and_quotes_exactly(self, service, language):
        query = QUERIES[language]
        [hit] = service.answer("/v1/search", {"query": query, "k": 1})["hits"]
        [text] = [case.text for case in CASES[language] if case.id == hit["id"]]
        comparison = service.answer("/v1/compare", {"a": query, "b": text})
        # A bare text has no title or metadata to cite it by.
        for found in comparison, hit["explanation"]:
            for quotation in filter(None, [*found["b"], found["passage"]]):
                del quotation["citation"]
        assert comparison == close_to(hit["explanation"])
        assert hit["score"] == close_to(1 / (1 + math.exp(-sum(comparison["parts"].values()))))
        for side, original in (("a", query), ("b", text)):
            assert all(original[s["start"] : s["end"]] == s["text"] for s in comparison[side])

    def test_compare_takes_sentences(self, bare, reranker):
        a, b = ["The tenant paid no rent. He left", "The lease \ud800 ended."], TEXTS["en"][0]
        expected = json.loads(to_json(reranker.compare(a, b)))
        assert bare.answer("/v1/compare", {"a": a, "b": b}) == close_to(expected)

    def test_cases_added_by_another_process_are_found(self, tmp_path):
        where = tmp_path / "new.idx"
        with serving(tmp_path, "--index", where, "--create") as service:
            assert service.answer("/v1/search", {"query": QUERIES["en"]})["hits"] == []
            with CaseIndex.open(where) as index:
                index.add(CASES["en"][:1])
            [hit] = service.answer("/v1/search", {"query": TEXTS["en"][0]})["hits"]
        assert hit["id"] == CASES["en"][0].id

    def test_search_without_an_index_says_so(self, bare):
        response = bare.post("/v1/search", {"query": "rent"})
        assert (response.status_code, "--index" in response.json()["error"]) == (404, True)
        assert bare.http.get("/health").json() == {"status": "ok", "has_index": False}


MALFORMED = [
    ("/v1/rerank", {"documents": [PRIVATE]}, "query: Field required"),
    ("/v1/rerank", {"query": [PRIVATE], "documents": []}, "query: "),
    ("/v1/rerank", {"query": "a", "documents": PRIVATE}, "documents: "),
    ("/v1/rerank", {"query": "a", "documents": ["a", {"body": PRIVATE}]}, "documents[1]: "),
    ("/v1/rerank", {"query": "a", "documents": [{"text": "a"}], "rank_fields": [PRIVATE]}, "documents[0]: "),
    ("/v2/rerank", {"query": "a", "documents": [{"text": [PRIVATE]}]}, "documents[0]: "),
    ("/v1/rerank", {"query": "a", "documents": ["a"] * (requests.MAX_DOCUMENTS + 1)}, "documents: "),
    ("/rerank", {"query": "a", "texts": [PRIVATE, 3]}, "texts[1]: "),
    ("/rerank", {"query": "a", "texts": [], "top_n": -2}, "top_n: "),
    ("/rerank", {"query": "a", "documents": PRIVATE}, "documents: "),
    ("/rerank", {"query": PRIVATE}, "texts: Field required"),
    ("/rerank", [PRIVATE], "body: "),
    ("/v1/search", {"query": PRIVATE, "k": requests.MAX_HITS + 1}, "k: "),
    ("/v1/search", {"query": PRIVATE, "k": True}, "k: "),
    ("/v1/search", {"query": PRIVATE, "depth": requests.MAX_DEPTH + 1}, "depth: "),
    ("/v1/search", {"query": PRIVATE, "ranker": PRIVATE}, "ranker: "),
    ("/v1/search", {"query": PRIVATE, "index": "another.idx"}, "index: Extra"),
    ("/v1/search", {"query": {"match_all": {}}}, "query: "),
    ("/v1/search", {"query": "a", PRIVATE: 1}, "body: Extra"),
    ("/v1/search", {"query": " "}, "the query is blank"),
    ("/v1/search", {}, "give one query"),
    ("/v1/search", {"query": PRIVATE, "like": "a"}, "give one query"),
    ("/v1/search", {"query": PRIVATE, "court": "Our Court"}, "cannot place the court"),
    ("/v1/search", {"query": PRIVATE, "filters": {"courts": "a"}}, "filters.courts: Extra"),
    ("/v1/search", {"query": PRIVATE, "filters": {"level": "lofty"}}, "unknown level"),
    ("/v1/search", {"query": PRIVATE, "query_dsl": {}}, "query_dsl: Extra"),
    ("/v1/run", {"queries": {"a": PRIVATE, "b": " "}}, "query 2: the query is blank"),
    ("/v1/report", {"query": PRIVATE, "output": "report.docx"}, "output: Extra"),
    ("/v1/report", {"query": PRIVATE, "ids": ["absent"]}, "there is no case 'absent'"),
    ("/v1/read", {"name": "a.txt", "data": PRIVATE}, "data: must be Base64"),
    ("/v1/read", {"name": "a.docx", "data": ""}, "a.docx"),
    ("/v1/case", {"id": "\ud800"}, "id: "),
    ("/v1/compare", {"a": PRIVATE, "b": 3}, "b: "),
    ("/v1/compare", {"a": [PRIVATE, 3], "b": "a"}, "a[1]: "),
    ("/v1/compare", {"a": ["a"] * (requests.MAX_SENTENCES + 1), "b": "a"}, "a: List should have at most"),
    ("/v1/compare", {"a": PRIVATE, "b": "被告未支付租金。"}, "cannot compare across languages"),
]


class TestRefusals:
    @pytest.mark.parametrize(("path", "body", "start"), MALFORMED, ids=range(len(MALFORMED)))
    def test_a_malformed_request_names_the_field_and_quotes_nothing(self, service, path, body, start):
        response = service.post(path, body)
        assert response.status_code == 422
        assert response.json()["error"].startswith(start)
        assert "Quillfeather" not in response.text

    @pytest.mark.parametrize(
        "body", [b"", b'{"query": "Quillfeather', b'"\xff Quillfeather"', b"[" * 9999], ids=len
    )
    def test_a_body_that_is_not_json(self, bare, body):
        response = bare.http.post("/rerank", content=body, headers=JSON)
        assert response.status_code in (400, 422)
        assert "body" in response.json()["error"]
        assert "Quillfeather" not in response.text

    def test_an_overlong_query_is_refused(self, bare):
        response = bare.post("/rerank", {"query": "a" * (MAX_CHARACTERS + 1), "texts": ["rent"]})
        assert (response.status_code, response.json()["error"].startswith("the query")) == (413, True)

    def test_a_flood_of_values_is_refused_unparsed(self, bare):
        response = bare.post("/rerank", {"query": "a", "texts": [[]] * workload.MAX_BODY_SEPARATORS})
        assert (response.status_code, "commas" in response.text) == (413, True)

    def test_a_stalled_upload_gives_up_its_place(self, reranker, monkeypatch):
        monkeypatch.setattr("legalretrieve.service.workload.UPLOAD_SECONDS", 0.01)
        workers = Threads(1, 0)
        app = create_app(Engine(reranker.model), workers, token=None, check_host=False)

        async def stalled():
            yield b"{"
            await asyncio.Event().wait()

        async def post():
            async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
                return await http.post("http://localhost/rerank", content=stalled(), headers=JSON)

        assert (asyncio.run(post()).status_code, workers.admitted) == (408, 0)

    def test_a_thread_ends_with_its_job(self):
        thread = workload.in_new_thread(threading.current_thread).result()
        thread.join(30)
        assert not thread.is_alive()

    def test_a_declared_oversized_body_is_refused_unread(self, bare):
        with bare.begin({"Content-Length": workload.MAX_BODY_BYTES + 1}) as connection:
            assert connection.getresponse().status == 413

    def test_a_chunked_oversized_body_is_refused_before_its_end(self, bare):
        chunk = b" " * (1 << 20)
        with bare.begin({"Transfer-Encoding": "chunked"}) as connection:
            for _ in range(workload.MAX_BODY_BYTES // len(chunk) + 1):
                connection.send(b"%x\r\n%b\r\n" % (len(chunk), chunk))
            response = connection.getresponse()
            assert (response.status, json.load(response)) == (
                413,
                {"error": "the body is larger than 32 MiB"},
            )

    @pytest.mark.parametrize("given", ["", "Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", b"Bearer \xe9"])
    def test_the_token_guards_all_but_health_the_schema_and_the_empty_page(self, service, given):
        headers = {"Authorization": given}
        for path, status in (("/metrics", 401), ("/health", 200), ("/openapi.json", 200), ("/", 200)):
            assert service.http.get(path, headers=headers).status_code == status
        assert service.http.get("/v1/coverage", headers=headers).status_code == 401
        for path in ("/rerank", "/v1/rerank", "/v1/search", "/v1/case", "/v1/report", "/page/collection"):
            response = service.http.post(path, json={}, headers=headers)
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")

    @pytest.mark.parametrize(
        ("host", "status"),
        [
            *[(host, 200) for host in ("localhost", "LOCALHOST:80", "127.0.0.1:8000", "[::1]:8000", "[::1]")],
            *[(host, 403) for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:80", "")],
        ],
    )
    def test_the_host_header_must_name_loopback(self, bare, host, status):
        assert bare.http.get("/health", headers={"Host": host}).status_code == status

    @pytest.mark.parametrize(
        "kind",
        [None, "text/plain; application/json", "application/x-www-form-urlencoded", "multipart/form-data"],
    )
    def test_nothing_that_a_form_can_send_is_read(self, bare, kind):
        headers = {"Content-Type": kind} if kind else {}
        assert bare.http.post("/v1/rerank", content=json.dumps(SMALL), headers=headers).status_code == 415

    def test_no_preflight_is_granted(self, bare):
        headers = {"Origin": "https://other.test", "Access-Control-Request-Method": "POST"}
        assert "Access-Control-Allow-Origin" not in bare.http.options("/v1/rerank", headers=headers).headers


class TestOperation:
    def test_overload_gets_429_until_there_is_room(self, bare):
        body = json.dumps(SMALL).encode()
        length = {"Content-Length": len(body)}
        with bare.begin(length) as first, bare.begin(length):
            eventually(lambda: bare.metric("admitted") == bare.metric("capacity") == 2)
            busy = bare.post("/v1/rerank", SMALL)
            assert (busy.status_code, busy.headers["Retry-After"]) == (429, "1")
            assert bare.http.get("/health").status_code == 200
            first.send(body)
            assert first.getresponse().status == 200
        eventually(lambda: bare.metric("admitted") == 0)
        assert bare.post("/v1/rerank", SMALL).status_code == 200

    def test_health_answers_during_work_and_abandoned_work_is_dropped(self, bare):
        texts = [f"{TEXTS['en'][0] * 4} Copy {number}." for number in range(requests.MAX_DOCUMENTS)]
        slow, quick = (json.dumps(body).encode() for body in (SMALL | {"documents": texts}, SMALL))
        scored = bare.metric("documents_total", outcome="scored")
        with bare.begin({"Content-Length": len(slow)}) as working:
            working.send(slow)
            for _ in range(20):
                assert bare.http.get("/health").status_code == 200
            with bare.begin({"Content-Length": len(quick)}) as abandoned:
                abandoned.send(quick)
                eventually(lambda: bare.metric("admitted") == 2)
            assert bare.metric("documents_total", outcome="scored") == scored
            assert working.getresponse().status == 200
        eventually(lambda: bare.metric("admitted") == 0)
        assert bare.metric("documents_total", outcome="scored") == scored + len(texts)

    def test_sigterm_finishes_a_request_in_flight(self, tmp_path):
        body = json.dumps(SMALL).encode()
        with serving(tmp_path) as service, service.begin({"Content-Length": len(body)}) as connection:
            eventually(lambda: service.metric("admitted") == 1)
            service.process.send_signal(signal.SIGTERM)

            def closed():
                with socket.socket() as probe:
                    return probe.connect_ex(("127.0.0.1", service.http.base_url.port)) != 0

            eventually(closed)
            connection.send(body)
            assert json.load(connection.getresponse())["results"][0]["relevance_score"] > 0
            assert service.process.wait(60) == 0
        assert "Traceback" not in service.log.read_text()

    def test_the_log_and_metrics_count_requests_but_hold_nothing_of_them(self, service):
        before = service.metric("requests_total", route="/v1/compare", status="200")
        service.answer("/v1/compare?Quillfeather", {"a": PRIVATE, "b": PRIVATE})
        assert service.http.get(f"/Quillfeather/{TOKEN}").status_code == 404
        assert service.metric("requests_total", route="/v1/compare", status="200") == before + 1
        written = service.log.read_text() + service.http.get("/metrics").text
        assert "/v1/compare 200" in written
        assert "Quillfeather" not in written
        assert TOKEN not in written

    def test_a_crash_is_logged_without_its_message(self, reranker, caplog):
        app = create_app(Engine(reranker.model), Threads(1, 0), token=None, check_host=False)
        app.add_api_route("/crash", lambda: int(PRIVATE))
        response = TestClient(app).get("/crash")
        assert response.status_code == 500
        assert "ValueError" in caplog.text
        assert "Quillfeather" not in caplog.text + response.text

    def test_the_schema_is_typed_and_is_the_only_documentation(self, service):
        schema = service.http.get("/openapi.json").json()
        search = schema["paths"]["/v1/search"]["post"]
        assert search["security"] == [{"HTTPBearer": []}]
        assert search["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].endswith("Results")
        assert "start" in schema["components"]["schemas"]["Sentence"]["required"]
        assert service.http.get("/docs").status_code == service.http.get("/redoc").status_code == 404

    @pytest.mark.parametrize(
        ("arguments", "token", "cause"),
        [
            (["--host", "0.0.0.0", "--index", "absent.idx"], None, "LEGALRETRIEVE_TOKEN"),
            (["--host", "0.0.0.0", "--index", "absent.idx"], "", "LEGALRETRIEVE_TOKEN"),
            (["--host", "", "--index", "absent.idx"], None, "LEGALRETRIEVE_TOKEN"),
            ([], "short", "16 or more"),
            (["--field", "body"], None, "--index"),
            (["--index", "absent.idx"], None, "absent.idx"),
        ],
    )
    def test_it_refuses_to_start(self, tmp_path, arguments, token, cause):
        done = subprocess.run(
            command("--port", 0, *arguments),
            env=environment(token),
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=180,
        )
        [line] = done.stderr.splitlines()
        assert done.returncode != 0
        assert cause in line

    def test_a_taken_port_is_named(self, bare):
        port = bare.http.base_url.port
        done = subprocess.run(command("--port", port), env=environment(None), capture_output=True, text=True)
        assert done.stderr == f"Error: cannot listen on 127.0.0.1 port {port}: Address already in use\n"


class Relay(BaseHTTPRequestHandler):
    """Passes requests on to the test cluster, or fails them with `server.fault`."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if self.server.fault == "hang up":
            return
        answer = httpx.Response(self.server.fault or 200, json={})
        if not self.server.fault:
            headers = {"Content-Type": self.headers["Content-Type"] or "application/json"}
            answer = self.server.cluster.request(self.command, self.path, content=body, headers=headers)
        self.send_response(answer.status_code)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(answer.content)

    do_GET = do_PUT = do_POST  # noqa: N815


@pytest.fixture
def relay():
    url = os.environ.get("LEGALRETRIEVE_TEST_CLUSTER") or pytest.skip("LEGALRETRIEVE_TEST_CLUSTER is not set")
    with HTTPServer(("127.0.0.1", 0), Relay) as server, httpx.Client(base_url=url, timeout=180) as cluster:
        server.cluster, server.fault, server.index = cluster, None, f"service-{uuid.uuid4().hex}"
        server.where = f"http://127.0.0.1:{server.server_port}/{server.index}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
        for name in cluster.get(f"/{server.index}*").json():
            cluster.delete(f"/{name}")


class TestCluster:
    def test_a_failing_cluster_is_a_5xx_that_passes_and_spares_reranking(self, relay, tmp_path):
        query = {"query": TEXTS["en"][0], "k": 1}
        with serving(tmp_path, "--index", relay.where, "--create") as service:
            with CaseIndex.open(relay.where) as index:
                index.add(CASES["en"])
            for relay.fault, status, cause in (("hang up", 503, "connect"), (401, 502, "credentials")):
                response = service.post("/v1/search", query)
                assert (response.status_code, cause in response.json()["error"]) == (status, True)
                assert service.post("/v1/rerank", SMALL).status_code == 200
            relay.fault = None
            assert service.answer("/v1/search", query)["hits"][0]["id"] == CASES["en"][0].id
        assert "Traceback" not in service.log.read_text()

    def test_an_existing_index_is_searched_with_the_operators_query(self, relay, tmp_path, reranker):
        for number, case in enumerate(CASES["en"][:6]):
            document = {"body": case.text, "year": 2000 + number}
            relay.cluster.put(f"/{relay.index}/_doc/{case.id}?refresh", json=document).raise_for_status()
        dsl = tmp_path / "query.json"
        arguments = ("--index", relay.where, "--field", "body", "--query-dsl", dsl)
        dsl.write_text(json.dumps({"range": {"year": {"lt": 2003}}}))
        with serving(tmp_path, *arguments) as service:
            hits = service.answer("/v1/search", {"query": QUERIES["en"]})["hits"]
            for option in {"ranker": "bm25"}, {"filters": {"court": "High Court"}}:
                assert service.post("/v1/search", {"query": "rent", **option}).status_code == 422
            dated = service.answer("/v1/search", {"query": QUERIES["en"], "filters": {"date_from": "2002"}})
            assert [hit["id"] for hit in dated["hits"]] == [CASES["en"][2].id]
            opened = {"question": {"query": QUERIES["en"]}, "id": hits[0]["id"]}
            assert "Transport plan" in service.post("/page/case", opened).text
        expected = [
            [CASES["en"][r.index].id, r.score] for r in reranker.rerank(QUERIES["en"], TEXTS["en"][:3])
        ]
        assert [[hit["id"], hit["explanation"]["score"]] for hit in hits] == close_to(expected)

        token = Token("recent", TOKEN, frozenset({"search", "write"}), Filters(date_from=2004))
        with ExistingIndex.open(relay.where, field="body", model=reranker.model) as index:
            app = create_app(Engine(index), Threads(1, 0), tokens=[token], check_host=False)
            client = TestClient(app, headers={"Authorization": f"Bearer {TOKEN}"})
            recent = client.post("/v1/search", json={"query": QUERIES["en"], "explain": False}).json()["hits"]
            assert {hit["id"] for hit in recent} == {case.id for case in CASES["en"][4:6]}
            assert client.post("/page/case", json=opened).status_code == 404
            assert client.post("/v1/remove", json={"ids": [recent[0]["id"]]}).status_code == 404
            assert client.get("/ready").status_code == 200
            relay.fault = 401
            assert client.get("/ready").status_code == 503
            relay.fault = None

        dsl.write_text(json.dumps({"no_such_clause": {}}))
        with pytest.raises(AssertionError, match=r"Error: .*no_such_clause"), serving(tmp_path, *arguments):
            pass
