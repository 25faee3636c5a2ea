"""The summary of outcomes, and listing, at the command line, in the service and in a report."""

from dataclasses import replace

import pytest

from legalretrieve import CaseIndex, Filters, Question, Report
from legalretrieve.presentation import summary
from legalretrieve.presentation.wording import Wording

from ..drivers import CASES, DRINKING, LENDING
from .conftest import docx_text, html_text
from .test_cli import answer, run
from .test_service_cases import client_of, typed

TEXTS = {case.id: case.text for case in CASES}


def test_the_command_draws_bars_and_quotes_every_figure(courts):
    lines = run("outcomes", DRINKING, "--all", "--index", courts).stdout
    for words in "相似案例 6 件", "缓刑率 33%", "中位数 2.5 个月", "█", "[本案法院] 拘役5个月", "不预测":
        assert words in lines
    found = answer("outcomes", LENDING, "--index", courts)
    quotations = [
        (hit["id"], one) for hit in found["cases"] for each in hit["findings"] for one in each["quotations"]
    ]
    assert len(quotations) == 8
    assert all(TEXTS[id][one["start"] : one["end"]] == one["text"] for id, one in quotations)
    declined = run("outcomes", DRINKING, "--months", "4..", "--index", courts)
    assert "不作统计" in declined.stderr
    assert "█" not in declined.stdout
    run("outcomes", "--months", "4..", "--index", courts, status=2)


def test_the_chart_of_claims_says_how_many_remands_it_leaves_out(courts):
    with CaseIndex.open(courts) as index:
        found = index.outcomes(LENDING)
    first = found.cases[0]
    remand = replace(first, details=replace(first.details, outcome=None, disposition="reversed"))
    before, after = (
        next(summary.charts(replace(found, cases=cases), Wording("en"))).note for cases in ([first], [remand])
    )
    assert (before, after[:14]) == ("", "Not counted: 1")


def test_a_hit_shows_its_own_figure_beside_the_query_s(courts):
    lines = run("search", DRINKING, "--blood-alcohol", "250..", "--index", courts).stdout
    assert "血液酒精含量：所查为 150 mg/100ml；该案 260 mg/100ml" in lines
    assert "拘役 5 个月，罚金 5,000 元" in lines


def test_filters_alone_list_cases(courts):
    hits = answer("search", "--outcome", "denied", "--index", courts)["hits"]
    assert [(hit["id"], hit["matched_by"]) for hit in hits] == [("appeal", "filter"), ("loan5", "filter")]


def test_the_service(courts):
    with CaseIndex.open(courts) as index:
        client = client_of(index)
        found = typed(client, "/v1/outcomes", {"query": DRINKING, "filters": {"months": [None, 4]}})
        assert found["tally"]["penalties"] == {"detention": 5}
        listing = {"filters": {"award": "2000..3000"}}
        assert [hit["id"] for hit in typed(client, "/v1/search", listing)["hits"]] == ["loan2", "loan3"]
        assert client.post("/page/case", json={"question": listing, "id": "loan2"}).status_code == 200
        for body in listing, {"query": DRINKING, "filters": {"award": "much"}}:
            assert client.post("/v1/outcomes", json=body).status_code == 422


@pytest.mark.parametrize(("format", "text_of"), [("html", html_text), ("docx", docx_text)])
def test_a_report_has_the_charts(courts, format, text_of):
    with CaseIndex.open(courts) as index:
        question = Question(DRINKING, k=1, filters=Filters(fine=(1000, None)))
        data = Report.of(index, question, language="en", whole=True).render(format)
        listed = text_of(Report.of(index, Question(filters=Filters(outcome="denied"))).render(format))
    text = text_of(data)
    for words in "Probation: 2 of 6 (33%)", "Best case for the defendant", "<b>甲某":
        assert words in text
    assert "(100%)" in text
    assert "条件检索" in listed
