import csv
import io
from dataclasses import replace

import docx
import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve import Case, CaseIndex, Error, Filters, Question, Report

from .conftest import BASIC, FIRST, HOSTILE, LOAN_FACTS, LOANS, docx_text, html_text

each_format = pytest.mark.parametrize(("format", "read"), [("docx", docx_text), ("html", html_text)])


@pytest.fixture(scope="module")
def index(loans):
    with CaseIndex.open(loans) as opened:
        yield opened


@pytest.fixture(scope="module")
def hostile(index):
    return Report.of(index, HOSTILE.text + "\ud800", searcher="<i>\x01" * 100, issues=["<u>\uffff"])


def rows_of(report):
    return list(csv.DictReader(io.StringIO(report.render("csv").decode("utf-8-sig"), newline="")))


@each_format
def test_a_report_records_the_search_and_each_case(index, format, read):
    filters = Filters(case_type="civil", date_from=2020, excluded="房屋")
    question = Question(LOAN_FACTS, filters=filters, court=BASIC)
    report = Report.of(index, question, searcher="王书记员", issues=["借款是否归还"])
    text = read(report.render(format))
    for part in (
        *(
            "类案检索报告",
            "王书记员",
            f"{report.matter.searches[0].date:%Y-%m-%d %H:%M}",
            "loans.idx",
            report.model,
        ),
        *(
            "共 6 件，裁判日期 2021-05-01 至 2023-02-01，其中 1 件日期不明",
            "IOT-Match",
            "1 件英文案例未参与检索",
        ),
        *("案件类型：民事", "裁判日期自：2020", "不得包含：房屋", LOAN_FACTS, "借款是否归还"),
        *("(2021)苏0102民初1234号", "first.docx", "[该案法院] 本院认为，被告应当归还借款。"),
        *("撤销了该案裁判", "系列案件", "《合同法》已于", "没有标记不代表", "检索结论"),
    ):
        assert part in text
    assert text.index("citing案") < text.index("appeal案") < text.index("已不再参照或已被撤销")


def test_every_quotation_is_exact_and_has_a_speaker(index):
    data = Report.of(index, LOAN_FACTS, whole=True).render("docx")
    paragraphs = docx.Document(io.BytesIO(data)).element.body.xpath(".//w:p")
    quoted = [paragraph.r_lst for paragraph in paragraphs if paragraph.style == "ReportQuotation"]
    assert len(quoted) > 10
    for *speaker, words in quoted:
        assert words.text in LOAN_FACTS or speaker[0].text.startswith("[")
        assert any(words.text in text for text in (LOAN_FACTS, *(case.text for case in LOANS)))


@each_format
def test_only_chosen_cases_are_reported_in_the_chosen_language(index, format, read):
    text = read(Report.of(index, Question(like="first"), ids=["citing"], language="en").render(format))
    assert all(part in text for part in ("The stored case first案", "Cases chosen: 1,", "1. citing案"))
    assert "fees" not in text


def test_a_search_that_finds_nothing_is_reported_as_such(index):
    text = docx_text(Report.of(index, Question(LOAN_FACTS, filters=Filters(date_to=1990))).render("docx"))
    assert "未找到相似案例：没有符合筛选条件的中文案例。" in text
    assert "未检索到案例" in text


def test_a_case_that_was_looked_up_has_its_details(index):
    assert "被告归还借款五万元" in docx_text(
        Report.of(index, Question(FIRST.metadata["number"], k=1)).render("docx")
    )


@each_format
def test_markup_stays_text_and_control_characters_are_marked(hostile, format, read):
    text = read(hostile.render(format))
    for part in "<script>document.title", "{{ 7 * 7 }} &amp; <img src=x>", HOSTILE.title, "no \ufffdrent":
        assert part in text
    assert not set(text) & set("\x00\x01\x0b\u202e")


def test_html_is_self_contained(hostile):
    assert not lxml.html.fromstring(hostile.render("html")).xpath("//script|//img|//link|//b|//u|//*[@src]")


@given(st.text("=+-@＝ \t\r\n\"',;a甲", max_size=6))
def test_no_cell_is_a_formula_and_none_spills(hostile, title):
    [hit] = hostile.results.hits
    results = replace(hostile.results, hits=[replace(hit, case=replace(hit.case, title=title))])
    [row] = rows_of(replace(hostile, results=results))
    assert row["Title"].endswith(title.replace("\r\n", "\n").replace("\r", "\n"))
    assert row["Court"] == "'@Court <u>"
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row.values())


def test_csv_keeps_flags_and_series(index):
    rows = {row["编号"]: row for row in rows_of(Report.of(index, LOAN_FACTS))}
    assert "撤销" in rows["first"]["效力提示"]
    assert rows["first"]["裁判结果"] == "被告归还借款五万元。"
    assert any("fees" in row["系列案件"] for row in rows.values())


def test_wrong_arguments_are_named(index, hostile, tmp_path):
    for call, cause in (
        (lambda: hostile.save(tmp_path / "report.pdf"), "docx, html, csv"),
        (lambda: Report.of(index, LOAN_FACTS, language="fr"), "unknown language"),
        (lambda: Report.of(index, LOAN_FACTS, ids=["absent"]), "there is no case"),
        (lambda: Report.of(index, Question(LOAN_FACTS, query_dsl={})), "query_dsl"),
        (Question, "give one query"),
    ):
        with pytest.raises(Error, match=cause):
            call()
    assert not list(tmp_path.iterdir())


def test_one_id_needs_no_list_and_a_missing_folder_is_named(index, tmp_path):
    report = Report.of(index, LOAN_FACTS, ids="first")
    assert [hit.id for hit in report.results.hits] == ["first"]
    with pytest.raises(Error, match="cannot write"):
        report.save(tmp_path / "gone" / "report.docx")


def test_an_acquitted_person_is_never_listed_as_convicted(tmp_path):
    text = (
        "经审理查明，甲某取走邻居的风筝，乙某并不知情。本院认为，甲某构成盗窃罪。判决如下：\n"
        "一、被告人甲某犯盗窃罪，判处拘役三个月。\n二、被告人乙某无罪。"
    )
    with CaseIndex.open(tmp_path / "cases.idx", create=True) as index:
        index.add([Case("kite", text)])
        report = Report.of(index, "甲某取走邻居的风筝", language="en")
    listed = "甲某 (convicted of 盗窃罪, detention for 3 months); 乙某 (acquitted)"
    assert rows_of(report)[0]["Defendants"] == listed
    assert listed in html_text(report.render("html"))
