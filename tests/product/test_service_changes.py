"""Adding and removing cases over HTTP, and who may without a token."""

import base64
import json
import shutil

import pytest
from fastapi import APIRouter
from fastapi.testclient import TestClient

from legalretrieve import CaseIndex
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.workload import Threads

from .conftest import FIRST

TOKEN = "a-token-for-these-tests"
RENT = (
    "The landlord sued Quill after four months of unpaid rent, and the court ordered possession of the flat."
)
CHEQUE = "A cheque drawn by Thorne was returned for want of funds, although notice had been served in time."


def file(name, text):
    return {"name": name, "data": base64.b64encode(text.encode()).decode()}


def client_of(index, **options):
    app = create_app(Engine(index), Threads(2, 2), **{"check_host": True} | options)
    return TestClient(app, base_url="http://127.0.0.1:8000")


@pytest.fixture(scope="module")
def index(loans, tmp_path_factory):
    where = shutil.copytree(loans, tmp_path_factory.mktemp("changes") / "index")
    with CaseIndex.open(where) as opened:
        yield opened


@pytest.fixture
def client(index):
    before = {case.id for case in index.cases()}
    yield client_of(index)
    index.remove({case.id for case in index.cases()} - before, wipe=False)


def add(client, **body):
    response = client.post("/v1/add", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def counts(answer):
    return [answer[name] for name in ("added", "replaced", "unchanged", "skipped")]


def test_what_is_added_is_found_and_each_skipped_thing_has_its_reason(client):
    rows = "\n".join(
        [json.dumps({"id": "cheque", "text": CHEQUE}), "{", json.dumps({"id": "x", "text": "7"})]
    )
    cases = [{"id": "rent", "text": RENT, "metadata": {"shelf": 3}}, {"id": " ", "text": RENT}]
    answer = add(client, cases=cases, files=[file("rows.jsonl", rows), file("a.exe", "MZ")])
    assert counts(answer) == [2, 0, 0, 4]
    assert answer["cases"] == [
        {"id": "rent", "place": "cases[0]"},
        {"id": "cheque", "place": "rows.jsonl, line 1"},
    ]
    for reason, words in zip(
        answer["errors"], ["cases[1]: the id", "line 2", "a.exe", "case 'x'"], strict=True
    ):
        assert words in reason
    assert client.post("/v1/search", json={"query": CHEQUE, "k": 1}).json()["hits"][0]["id"] == "cheque"
    assert client.post("/v1/remove", json={"ids": ["cheque", "absent"]}).json() == {"removed": 1}
    assert client.post("/v1/case", json={"id": "cheque"}).status_code == 404


def test_an_upload_replaces_its_old_self_but_never_an_unrelated_namesake(client, index):
    [first] = add(client, files=[file("judgment.txt", RENT)])["cases"]
    other = add(client, files=[file("judgment.txt", CHEQUE)], cases=[{"id": "first", "text": CHEQUE}])
    assert (counts(other), len(other["notices"])) == ([2, 0, 0, 0], 2)
    assert (index.get(first["id"]).text, index.get("first").text) == (RENT, FIRST.text)
    assert counts(add(client, files=[file("judgment.txt", CHEQUE)])) == [0, 0, 1, 0]
    redacted = RENT.replace("Quill", "[sealed]")
    assert add(client, files=[file("judgment.txt", redacted)])["cases"] == [first]
    assert index.get(first["id"]).text == redacted
    assert counts(add(client, cases=[{"id": first["id"], "text": CHEQUE}], replace=True)) == [0, 1, 0, 0]


def test_a_case_never_takes_the_id_of_another_with_its_text(client, index):
    add(client, cases=[{"id": "a", "text": RENT, "title": "Ash"}, {"id": "b", "text": CHEQUE}])
    [sent] = add(client, cases=[{"id": "b", "text": RENT}])["cases"]
    assert (sent["id"][:2], index.get("a").title, index.get("b").text) == ("b~", "Ash", CHEQUE)


def test_uploads_and_files_on_disk_leave_each_other_alone(client, index, tmp_path):
    (path := tmp_path / "rent.txt").write_text(RENT)
    claim = {"id": "sent", "text": CHEQUE, "metadata": {"source": str(tmp_path / "gone.txt")}}
    sent = add(client, cases=[claim], files=[file(str(path), RENT)])["cases"]
    imported = index.add_files(tmp_path, prune=True)
    assert (imported.added, imported.replaced, imported.gone) == (1, 0, {})
    path.unlink()
    assert counts(add(client, files=[file("again.txt", RENT)])) == [1, 0, 0, 0]
    assert all(case["id"] in index for case in sent)


@pytest.mark.parametrize(
    ("body", "start"),
    [
        ({"files": [{"name": "a.txt", "data": "?"}]}, "files[0].data: must be Base64"),
        ({"fields": {"colour": "a"}}, "there is no field"),
    ],
)
def test_a_malformed_request_adds_nothing(client, index, body, start):
    response = client.post("/v1/add", json={"cases": [{"id": "rent", "text": RENT}]} | body)
    assert (response.status_code, "rent" in index) == (422, False)
    assert start in response.json()["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:8000"}, 200),
        ({"Origin": "null", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "null", "Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "https://cases.example"}, 403),
        *(({"Connection": left_by_a_proxy}, 403) for left_by_a_proxy in ("", "close")),
        *(({name: "a"}, 403) for name in ("Forwarded", "Via", "X-Forwarded-For", "X-Real-IP")),
    ],
)
def test_no_token_is_needed_only_for_a_direct_request(client, headers, status):
    assert client.post("/v1/remove", json={"ids": []}, headers=headers).status_code == status
    assert client.get("/v1/coverage", headers=headers).status_code == 200


@pytest.mark.parametrize("options", [{"token": TOKEN}, {"read_only": True}, {"check_host": False}])
def test_nobody_else_may_write(index, options):
    client, headers = client_of(index, **options), {"Authorization": f"Bearer {TOKEN}"}
    response = client.post("/v1/remove", json={"ids": ["first"]}, headers=headers)
    assert (response.status_code, "'write'" in response.json()["error"]) == (403, True)
    assert "first" in index


def test_a_route_that_declares_no_right_stops_the_start(index, monkeypatch):
    router = APIRouter()
    router.add_api_route("/forgotten", lambda: None)
    monkeypatch.setattr("legalretrieve.service.app.change_routes", lambda workers: router)
    with pytest.raises(TypeError, match="/forgotten must declare"):
        client_of(index)


def test_readiness_follows_the_index(loans, tmp_path, caplog):
    where = shutil.copytree(loans, tmp_path / "index")
    with CaseIndex.open(where) as index:
        client = client_of(index, token=TOKEN)
        assert client.get("/ready").json() == {"status": "ok", "has_index": True}
        away = where.rename(tmp_path / "away")
        response = client.get("/ready")
        assert (response.status_code, client.get("/health").status_code) == (503, 200)
        assert (str(where) in response.text, str(where) in caplog.text) == (False, True)
        away.rename(where)
        assert client.get("/ready").status_code == 200
