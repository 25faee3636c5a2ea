"""Notes, citations and treatments as each output shows them. All cases are invented."""

import csv
import io

import lxml.html
import pytest
from click.testing import CliRunner

from legalretrieve import Case, CaseIndex, Question, Report
from legalretrieve.cli import main

from .test_service_cases import client_of

SIXTH = "United States Court of Appeals for the Sixth Circuit"
PAGES = " ".join(f"*{page} We hold that a tenant may fly a kite from the roof." for page in (101, 102, 103))
SAID = "We decline to follow Wexley v. Tarrow, 951 F.3d 100 (6th Cir. 2031)."
CITED = "Wexley v. Tarrow, 951 F.3d 100 (6th Cir. 2031)"
NUMBER = "（2018）苏0102民初1号"
REPLACED = "本院认为，被告应当归还借款。依照《中华人民共和国合同法》第二百零六条之规定，判决如下：归还借款。"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("citator") / "cases.idx"
    given = {"court": SIXTH, "date": "2031-01-05", "citations": ["951 F.3d 100"]}
    with CaseIndex.open(folder, create=True) as index:
        text = f"{PAGES}\nThe judgment is affirmed."
        index.add(
            [
                Case("kite", text, "Wexley v. Tarrow", given),
                Case("critic", f"The tenant flew a kite and was sued for it.\n{SAID}"),
                Case("loan", REPLACED, metadata={"number": NUMBER}),
            ]
        )
    return folder


def test_the_terminal_shows_citation_count_and_treatment(folder):
    def run(*words):
        return " ".join(CliRunner().invoke(main, [*words, "--index", str(folder)]).stdout.split())

    assert f"Cite as: {CITED} Stored cases that cite it: 1" in run("search", "951 F.3d 100")
    listed = run("citing", "kite")
    assert listed.startswith("critic critic criticised [")
    assert listed.endswith(SAID)
    assert run("citing", "951 F.3d 100") == run("citing", "Wexley v. Tarrow") == listed


def test_the_page_names_the_overruling_case_by_its_parties_and_offers_to_open_it(tmp_path):
    given = {"court": SIXTH, "date": "2031-01-05", "citations": ["951 F.3d 100"]}
    later = {"court": "Supreme Court of the United States", "date": "2033", "citations": ["960 U.S. 5"]}
    overruling = f"Ida REEL, Petitioner, v. Tom SPOOL.\nFor these reasons, we overrule {CITED}."
    with CaseIndex.open(tmp_path / "cases.idx", create=True) as index:
        index.add([Case("kite", PAGES, "Wexley v. Tarrow", given), Case("later", overruling, "", later)])
        client = client_of(index)
        for path, body in ("results", {"query": "951 F.3d 100"}), ("case", {"id": "kite"}):
            page = lxml.html.fromstring(client.post(f"/page/{path}", json=body).text)
            [row] = page.find_class("overruling")[0]
            assert row.get("data-id") == '"later"'
            assert row.xpath(".//*[@data-action='open']/text()") == ["Reel v. Spool, 960 U.S. 5 (2033)"]


def test_a_quotation_has_its_pin_cite(folder):
    with CaseIndex.open(folder) as index:
        [hit] = index.search("951 F.3d 100").hits
        report = Report.of(index, Question("951 F.3d 100")).render("html").decode()
    pinned = "Wexley v. Tarrow, 951 F.3d 100, 103 (6th Cir. 2031)"
    assert hit.ruling.citation == pinned
    assert pinned in report


def test_replaced_law_is_a_note_and_no_warning(folder):
    with CaseIndex.open(folder) as index:
        sheet = Report.of(index, Question(NUMBER), language="en").render("csv").decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(sheet))
    assert row["Warning"] == ""
    assert "合同法第206条 → 民法典第675条" in row["Note"]
