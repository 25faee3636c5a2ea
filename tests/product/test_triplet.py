"""The triplet command and route give the SDK's answer."""

import json
from dataclasses import asdict

import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

from legalretrieve import CaseIndex, Reranker
from legalretrieve.cli import main
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.workload import Threads
from legalretrieve_reranker.iacn.scorer import Iacn

A = "被告向原告借款五万元，约定月息二分。被告出具借条一份，由保证人承担连带保证责任。"
B = "被告出具借条，借款八万元，月利率1.5%。其友人作为担保人\x1b[2J签字。"
C = "被告人醉酒后驾驶轿车，被执勤民警查获。"
TOKEN = {"Authorization": "Bearer a-token-for-these-tests"}


@pytest.fixture(scope="module")
def reranker():
    return Reranker()


@pytest.fixture(scope="module")
def client(reranker):
    app = create_app(Engine(reranker.model), Threads(1, 0), token="a-token-for-these-tests", check_host=False)
    return TestClient(app)


def run(*arguments, **options):
    return CliRunner().invoke(main, ["triplet", *map(str, arguments)], catch_exceptions=False, **options)


def test_the_command_reads_a_file_a_text_and_standard_input(reranker, tmp_path):
    (tmp_path / "a.txt").write_text(A, "utf-8")
    result = run(tmp_path / "a.txt", B, "-", "--json", input=C.encode())
    assert json.loads(result.stdout) == asdict(reranker.triplet(A, B, C))


def test_the_view_shows_both_matrices_and_safe_passages():
    brief, whole = run(A, C, B).stdout, run(A, C, B, "--all").stdout
    assert brief.startswith("C 与 A 更相似")
    assert sum(len(line.split()) == 11 and line.isascii() for line in brief.splitlines()) == 20
    assert (brief.count("：倾向"), whole.count("：倾向")) == (3, 10)
    assert "担保人\ufffd[2J签字" in whole


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ((A, "-", "-"), "only one of A, B and C"),
        ((A, B, ""), "text C is blank"),
        ((A, B, "gone.txt"), "gone.txt"),
    ],
)
def test_the_command_refuses_in_one_line(arguments, problem):
    result = run(*arguments)
    [line] = result.stderr.splitlines()
    assert result.exit_code and problem in line


def test_the_route_gives_the_same_answer(reranker, client):
    response = client.post("/v1/triplet", json={"a": A, "b": [B, B], "c": C}, headers=TOKEN)
    assert response.json() == asdict(reranker.triplet(A, [B, B], C))


def test_the_route_refuses_bad_requests(client):
    assert client.post("/v1/triplet", json={"a": A, "b": B, "c": C}).status_code == 401
    for body in ({"a": A, "b": B}, {"a": A, "b": B, "c": " "}, {"a": A, "b": B, "c": "The rent was unpaid."}):
        response = client.post("/v1/triplet", json=body, headers=TOKEN)
        assert response.is_client_error
        assert list(response.json()) in (["error"], ["error", "code", "values"])


def test_a_tie_is_noted_in_the_language_of_the_cases():
    assert "得分相同" in run(A, B, B).stderr


def test_missing_weights_are_no_outage(loans, monkeypatch):
    with CaseIndex.open(loans) as index:
        monkeypatch.setattr(Iacn.of(index.model.bundle, index.model.device), "languages", [])
        client = TestClient(create_app(Engine(index), Threads(1, 0), token=None, check_host=False))
        bodies = {"search": {"query": A, "ranker": "iacn"}, "triplet": {"a": A, "b": B, "c": C}}
        for route, body in bodies.items():
            response = client.post(f"/v1/{route}", json=body)
            assert response.status_code == 422
            assert "no IACN weights" in response.json()["error"]
