"""Generated reasons, as the commands and the service show them."""

import json

from click.testing import CliRunner
from fastapi.testclient import TestClient

from legalretrieve import Case, CaseIndex, Report
from legalretrieve.cli import main
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.workload import Threads

from .conftest import html_text

MARK = "由模型生成，并非引文"
THEFT = (
    "经审理查明，被告人甲某窃取电动车一辆。本院认为，其行为已构成盗窃罪。甲某主动投案，系自首，可以从轻处罚。"
)


def printed(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout


def test_compare_marks_its_reason_and_can_show_what_it_rests_on():
    brief, whole = (printed("compare", THEFT, THEFT, *options) for options in ([], ["--all"]))
    assert MARK in brief.partition("~ 两案均认定：盗窃罪")[0]
    assert "  - 自首" not in brief
    assert "甲某主动投案" in whole.partition("  - 自首\n")[2].splitlines()[0]


def test_only_compare_generates(tmp_path):
    with CaseIndex.open(tmp_path / "index", create=True) as index:
        index.add([Case("theft", THEFT)])
        client = TestClient(create_app(Engine(index), Threads(1, 0), token=None, check_host=False))
        reason = client.post("/v1/compare", json={"a": THEFT, "b": THEFT}).json()["generated"]
        assert {"text": "自首", "a": [2], "b": [2]} in reason["statements"]
        assert reason == json.loads(printed("compare", THEFT, THEFT, "--json"))["generated"]
        [hit] = client.post("/v1/search", json={"query": THEFT}).json()["hits"]
        assert hit["explanation"]["generated"] is None
        assert MARK not in html_text(Report.of(index, THEFT).render("html"))
