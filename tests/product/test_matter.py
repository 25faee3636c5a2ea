"""The matter file, and the report on one."""

import csv
import io
import json
import re
import zipfile
from dataclasses import replace
from datetime import datetime

import lxml.html
import pytest

from legalretrieve import Case, CaseIndex, ChosenCase, Error, Filters, Matter, Question, Report, Search
from legalretrieve_indexer import read_cases

from ..drivers import LENDING
from .conftest import BASIC, FIRST, LOAN_FACTS, LOANS, docx_text, html_text
from .test_cli import answer, run
from .test_service_cases import client_of

FEES = "业主能否以电梯故障为由拒绝交纳物业费"
SAVED = {
    "legalretrieve_matter": 1,
    "name": "甲诉乙借贷案",
    "facts": LOAN_FACTS,
    "issues": ["借款是否应当归还", FEES],
    "searcher": "王律师",
    "court": "玄武法院",
    "conclusion": "建议起诉。\n并主张利息。",
    "searches": [
        {"question": {"query": LOAN_FACTS}, "date": "2031-03-05T09:30:00+08:00", "hits": ["first", "gone"]},
        {
            "question": {"filters": {"cause": "物业", "award": "1000.."}, "k": 5},
            "date": "2031-03-07T10:00:00+08:00",
            "hits": ["fees1", "fees2"],
        },
    ],
    "cases": [
        {"id": "fees2", "name": "", "note": "仅供对照。", "issue": 1, "search": 1},
        {"id": "gone", "name": "已封存的借款案", "note": "曾拟引用。", "issue": 0, "search": 0},
        {"id": "citing", "name": "", "note": "建议参考。", "issue": 0, "search": None},
    ],
}
SECRET = "a client's secret"


@pytest.fixture(scope="module")
def index(loans):
    with CaseIndex.open(loans) as opened:
        yield opened


@pytest.fixture(scope="module")
def report(index):
    return Report.of(index, Matter.from_dict(SAVED), annexes=True)


def test_a_matter_comes_back_from_its_file_as_it_was(tmp_path):
    matter = replace(Matter.from_dict(SAVED), conclusion="\ud800")
    assert matter.searches[1].question == Question(k=5, filters=Filters(cause="物业", award=(1000, None)))
    matter.save(tmp_path / "matter.json")
    assert Matter.load(tmp_path / "matter.json") == matter
    assert (tmp_path / "matter.json").stat().st_mode & 0o077 == 0
    assert Matter.from_dict({"legalretrieve_matter": 1}) == Matter()
    assert LOAN_FACTS not in repr(matter)


def searched(**changed):
    return {"searches": [{"question": {"query": SECRET}, "date": "2031-03-05"} | changed], "cases": []}


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"legalretrieve_matter": True}, "not a matter file"),
        ({"legalretrieve_matter": 2, "novelty": 1}, "later release"),
        ({SECRET: 1}, "is an unknown field"),
        ({"facts": [SECRET]}, "facts: must be text"),
        ({"issues": [SECRET] * 51}, "issues: has more than 50 items"),
        ({"cases": [{"id": "a", "note": SECRET * 5000}]}, r"cases\[0\].note: is longer than 50,000"),
        ({"cases": [{"id": "a", "notes": SECRET}]}, r"cases\[0\].notes: is an unknown field"),
        ({"cases": [{"id": "a"}, {"id": "a"}]}, r"cases\[1\]: has the id of cases\[0\]"),
        ({"cases": [{"id": "a", "issue": 2}]}, r"cases\[0\].issue: there is none at position 2"),
        ({"cases": [{"id": "a", "search": -1}]}, r"cases\[0\].search: must be a whole number"),
        ({"cases": [SECRET]}, r"cases\[0\]: must be an object"),
        (searched(date="0001-01-01"), r"searches\[0\].date: must be a time"),
        (searched(question={}), "give one query"),
        (searched(question={"query": SECRET, "k": 0}), r"searches\[0\].question.k"),
        (searched(question={"query": SECRET, "ranker": "best"}), "ranker"),
        (searched(question={"filters": {SECRET: 1}}), "has an unknown filter"),
        (searched(question={"filters": {"date_to": "soon"}}), "not a clear date"),
    ],
)
def test_a_fault_is_named_by_its_place_and_quotes_nothing(changed, cause):
    with pytest.raises(Error, match=cause) as raised:
        Matter.from_dict(SAVED | changed)
    assert SECRET not in str(raised.value)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(("format", "read"), [("docx", docx_text), ("html", html_text)])
def test_the_report_has_every_search_case_and_note(report, format, read):
    text = read(report.render(format))
    for part in (
        *("甲诉乙借贷案", "王律师", BASIC, "2031年3月5日 至 2031年3月7日", "2031-03-07 10:00", "案由：物业"),
        *("共检索 2 次，查阅案例 4 件", f"焦点2：{FEES}", "仅供对照。", "建议起诉。", "并主张利息。"),
        *("曾拟引用。", "现已不在案例库中", "检索人另行选入"),
    ):
        assert part in text
    places = [text.index(part) for part in ("案例1　citing案", "案例2　fees2案", "案例3　已封存的借款案")]
    assert places == sorted(places)
    assert "电梯故障" in report.views["fees2"].passage.text


def test_an_annex_is_the_whole_judgment_with_just_the_quoted_words_marked(report):
    page = lxml.html.fromstring(report.render("html").decode())
    annexed = page.xpath("//*[@class='annex'][1]/following-sibling::p[@class='body']")
    texts = {case.id: case.text for case in LOANS}
    assert "\n".join(one.text_content() for one in annexed) == f"{texts['citing']}\n{texts['fees2']}"
    marked = "\n".join(page.xpath("//mark/text()"))
    assert report.views["fees2"].passage.text in marked
    assert "被告支付物业费二千元" in marked
    assert "民事判决书" not in marked


def test_the_table_of_a_matter_keeps_a_removed_case(report):
    rows = list(csv.DictReader(io.StringIO(report.render("csv").decode("utf-8-sig"))))
    assert [(row["相似度排名"], row["检索人意见"]) for row in rows[:2]] == [
        ("2", "仅供对照。"),
        ("2", "曾拟引用。"),
    ]
    assert "不在案例库中" in rows[1]["效力提示"]


def test_without_facts_a_case_is_compared_with_nothing(index):
    matter = Matter(cases=[ChosenCase("first")])
    text = docx_text(Report.of(index, matter).render("docx"))
    assert "被告归还借款五万元" in text
    assert "撤销了该案裁判" in text
    assert "软件估计" not in text


def test_a_look_up_is_not_reported_as_a_search_by_similarity(index):
    asked = "合同法第206条", "citing案（虚构）", FIRST.metadata["number"], "借款是否应当归还"
    searches = [Search(Question(text), datetime.now()) for text in asked]
    made = Report.of(index, Matter(searches=searches, cases=[ChosenCase("citing", search=0)]))
    assert made.methods == ["statute", "title", "number", "text"]
    assert made.topics["citing"].kind == "facts"
    assert html_text(made.render("html")).count("语义及关键词检索") == 1


def test_a_case_that_is_silent_on_its_issue_keeps_the_passage_that_it_was_chosen_for(index):
    search = Search(Question(FEES), datetime.now())
    matter = Matter(
        issues=["Is a kite a nuisance?"], searches=[search], cases=[ChosenCase("fees1", "", "", 0, 0)]
    )
    text = html_text(Report.of(index, matter).render("html"))
    assert re.search(
        r"未识别到针对该焦点的论述，与第 1 次检索内容最相关的论述为：\s*\[该案法院\].*电梯故障", text
    )


def test_figures_never_rest_on_a_filter_by_result(courts):
    search = Search(Question(LENDING, filters=Filters(outcome="granted")), datetime.now())
    with CaseIndex.open(courts) as index:
        counted = Report.of(index, Matter(facts=LENDING, searches=[search])).statistics
        assert counted.outcomes.tally == index.outcomes(LENDING).tally
    assert counted.outcomes.tally.claims["denied"]


def test_no_folder_is_named_anywhere(tmp_path):
    folder = tmp_path / "hushed-client"
    folder.mkdir()
    (folder / "first.txt").write_text(FIRST.text, "utf-8")
    unnamed = Case(
        str(folder / "loan.txt"), f"{LOAN_FACTS}本院认为，应当还款。", "", {"file": str(folder / "a")}
    )
    with CaseIndex.open(folder / "cases.idx", create=True) as index:
        index.add_files(folder)
        index.add([unnamed, replace(unnamed, id=r"C:\hushed-client\copy.txt")])
        index.add([replace(LOANS[1], id="hushed-client/appeal.txt", title="hushed-client/appeal.txt")])
        questions = Question(like=unnamed.id), Question(filters=Filters(metadata=unnamed.metadata))
        ids = [case.id for case in index.cases()] + [str(folder / "gone.txt")]
        searches = [Search(question, datetime.now(), ids) for question in questions]
        matter = Matter(facts=LOAN_FACTS, searches=searches, cases=[ChosenCase(id, id) for id in ids])
        made = Report.of(index, matter, annexes=True, whole=True)
    with zipfile.ZipFile(io.BytesIO(made.render("docx"))) as word:
        parts = [word.read(name) for name in word.namelist()]
    for data in *parts, made.render("html"), made.render("csv"):
        assert b"hushed" not in data
    assert "first.txt" not in html_text(made.render("html"))


def test_indexing_passes_over_a_saved_matter(tmp_path):
    Matter.from_dict(SAVED).save(tmp_path / "saved.json")
    edited = json.dumps(SAVED | {"facts": LOAN_FACTS * 100}, sort_keys=True)
    (tmp_path / "edited.txt").write_text(edited, "utf-16")
    (tmp_path / "case.json").write_text(json.dumps({"id": "a", "text": f"It read {json.dumps(SAVED)}."}))
    said = []
    assert [case.id for case in read_cases(tmp_path, on_notice=said.append)] == ["a"]
    assert [notice for notice in said if "is a matter" in notice] == said
    assert len(said) == 2


def test_the_command_reads_the_same_file(loans, tmp_path):
    saved, output = tmp_path / "matter.json", tmp_path / "report.html"
    saved.write_text(json.dumps(SAVED))
    command = "report", "--index", loans, "--matter", saved, "-o", output
    assert "'-k' cannot go with --matter" in run(*command, "-k", 3, status=2).stderr
    result = run(*command, "--annexes")
    assert "已不在案例库中：已封存的借款案" in result.stderr
    assert "<mark>" in output.read_text("utf-8")
    saved.write_text(json.dumps(SAVED)[:-9])
    assert "cut short" in run(*command, "--force", status=1).stderr


def test_the_service_checks_a_matter_and_reports_on_it(index):
    client = client_of(index)
    clean = client.post("/v1/matter", json={"matter": SAVED}).json()
    assert clean["searches"][1]["question"]["filters"] == {"cause": ["物业"], "award": [1000, None]}
    assert client.post("/v1/matter", json={"matter": clean}).json() == clean
    assert client.post("/v1/search", json=clean["searches"][1]["question"]).status_code == 200
    made = client.post("/v1/report", json={"matter": clean, "language": "en", "annexes": True})
    assert "Annex 2: fees2案" in docx_text(made.content)
    for body, cause in (
        ({"matter": SAVED, "query": "rent"}, "query: cannot go with a matter"),
        ({"matter": SAVED | {"court": "朝阳法院"}}, "北京市朝阳区人民法院"),
        ({"matter": {}}, "not a matter file"),
    ):
        refused = client.post("/v1/report", json=body)
        assert (refused.status_code, cause in refused.json()["error"]) == (422, True)


def test_the_court_that_was_understood_is_shown(loans):
    asked = "search", LOAN_FACTS, "--index", loans, "--court", "玄武法院", "--decided-by", "江苏南京玄武法院"
    assert f"受理法院：{BASIC}" in run(*asked).stdout
    found = answer(*asked)
    assert (found["court"]["name"], found["notice_codes"][0]) == (BASIC, "court_read_as")
    assert {hit["details"]["court"] for hit in found["hits"]} == {BASIC}
