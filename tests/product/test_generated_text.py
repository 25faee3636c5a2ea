"""A model with generators, as the commands and the service show it."""

import json

from click.testing import CliRunner
from fastapi.testclient import TestClient

from legalretrieve import Case, CaseIndex, Report
from legalretrieve.cli import main
from legalretrieve.payloads import GENERATED_HITS
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.workload import Workers

from .conftest import LOAN_FACTS, html_text
from .test_generation import DEEDS, QUICK, train, write_base, write_pairs

MARK = "由语言模型生成，并非引文"
THEFT = DEEDS["zh"]["match"][0]


def printed(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout


def test_generated_text_is_marked_and_stays_out_of_reports(tmp_path, loans):
    model, where, pairs = tmp_path / "model", tmp_path / "index", write_pairs(tmp_path / "pairs.jsonl", "zh")
    base = write_base(tmp_path / "base", "t5")
    train("generators", pairs, "--base", base, "--out", model, *QUICK, "--epochs", 2)
    train("matcher", pairs, "--model", model, "--epochs", 1)
    query = THEFT.format(1)
    assert MARK in printed("compare", query, query, "--model", model)
    assert MARK not in printed("compare", query, query)
    assert MARK in printed("search", LOAN_FACTS, "--index", loans, "--model", model)
    english = "The rent was unpaid."
    assert json.loads(printed("compare", english, english, "--model", model, "--json"))["generated"] is None

    with CaseIndex.open(where, create=True, model=model) as index:
        index.add(Case(str(number), THEFT.format(number)) for number in range(GENERATED_HITS + 1))
        assert printed("search", query, "--index", where).count(MARK) == GENERATED_HITS
        client = TestClient(create_app(Engine(index), Workers(1, 0), token=None, check_host=False))
        page = client.post("/page/results", json={"query": query, "language": "zh"})
        assert page.text.count(MARK) == GENERATED_HITS
        assert MARK not in html_text(Report.of(index, query).render("html"))
