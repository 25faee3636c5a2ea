"""Indexing files again follows them, and loses no case."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

from legalretrieve import Case, CaseIndex, Error, read_cases
from legalretrieve_indexer.backends.cluster import documents, view
from legalretrieve_indexer.backends.embedded.store import DATABASE
from legalretrieve_indexer.ingest import reconcile
from legalretrieve_indexer.ingest.origins import file_named_in
from legalretrieve_indexer.ingest.revisions import is_revision

RENT = "Zelda Quill paid no rent for four months. We hold that the landlord may recover possession."
SPILL = "A customer slipped on spilled oil near the till. The store was negligent, and must pay damages."
CHEQUE = "The cheque was returned for want of funds. Notice was served in time, so the conviction stands."
THEFT = "经审理查明，被告人欧阳青禾在车站窃取他人手机一部。本院认为，欧阳青禾的行为已构成盗窃罪。"
LOAN = "被告向原告借款三万元，到期未归还。本院认为，被告应当归还借款并支付利息。"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


def write(name, content):
    """A document, or a table of rows."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([content[0], *(row.values() for row in content)])
        else:
            file.write("\n".join(map(json.dumps, content)) if path.suffix == ".jsonl" else content)
    return name


def numbered(*texts):
    return [{"id": number, "text": text} for number, text in enumerate(texts, 1)]


def texts(index):
    return sorted(case.text for case in index.cases())


def counts(imported):
    return imported.added, imported.replaced, imported.unchanged, sum(map(len, imported.gone.values()))


@pytest.mark.parametrize("second", ["in/y.jsonl", "in/y.csv", "in/x.jsonl"])
def test_an_unrelated_text_never_takes_a_cases_place(index, second):
    index.add_files(write("in/x.jsonl", numbered(RENT, THEFT)))
    notices = []
    assert index.add_files(write(second, numbered(SPILL, LOAN)), on_notice=notices.append).added == 2
    assert (index.get("1").text, texts(index)) == (RENT, sorted([RENT, THEFT, SPILL, LOAN]))
    assert ["2 cases in all" in notice for notice in notices] == [True]
    ids = [case.id for case in index.cases()]
    write(second, numbered(SPILL.replace("oil", "milk"), LOAN))
    assert counts(index.add_files("in"))[:2] == (0, 1)
    assert [case.id for case in index.cases()] == ids


def test_sheets_and_files_of_one_run_may_each_start_at_1(index):
    book = openpyxl.Workbook()
    for sheet, text in (book.active, RENT), (book.create_sheet(), SPILL):
        sheet.append(["id", "text"])
        sheet.append([1, text])
    book.save("in/a.xlsx")
    write("in/b.csv", numbered(LOAN))
    assert counts(index.add_files("in")) == (3, 0, 0, 0)
    assert counts(index.add_files("in")) == (0, 0, 3, 0)
    write("in/c.csv", numbered(LOAN))
    with pytest.raises(Error, match="the id '1' is taken by"):
        index.add_files("in")


def test_another_judgment_under_an_old_name_is_another_case(index):
    index.add_files(write("in/download.txt", RENT))
    assert counts(index.add_files(write("in/download.txt", SPILL))) == (1, 0, 0, 1)
    assert counts(index.add_files("in", prune=True)) == (0, 0, 1, 1)
    assert texts(index) == [SPILL]


def test_add_and_replace_go_by_the_id_alone(index):
    index.add([Case("1", RENT)])
    assert index.add_files(write("a.jsonl", numbered(SPILL)), replace=True).replaced == 1
    assert index.add([Case("1", LOAN)]).replaced == 1
    assert (texts(index), index.ids_from("a.jsonl")) == ([LOAN], [])


def test_a_folder_is_followed_through_a_weeks_changes(index):
    rows = [{"text": RENT, "number": "", "date": ""}, {"text": LOAN, "number": "A7", "date": "2021-03-05"}]
    for name, content in ("a.txt", SPILL), ("b.txt", CHEQUE), ("c.csv", rows):
        write(f"in/{name}", content)
    index.add_files("in")
    [deleted] = index.ids_from("in/a.txt")
    Path("in/a.txt").unlink()
    Path("in/b.txt").rename("in/renamed.txt")
    rows[0]["text"], rows[1]["date"] = RENT.replace("Zelda Quill", "[redacted]"), "2021-05-03"
    write("in/c.csv", rows)
    before = list(index.cases())
    planned = index.add_files("in", prune=True, dry_run=True)
    assert (counts(planned), list(index.cases())) == ((0, 3, 0, 1), before)
    assert {change.replaces for change in planned.changes} == {case.id for case in before} - {deleted}
    done = index.add_files("in")
    assert (counts(done), done.gone) == ((0, 3, 0, 1), {str(Path("in/a.txt").resolve()): [deleted]})
    assert index.search("Zelda", ranker="bm25").hits == []
    assert counts(index.add_files("in", prune=True)) == (0, 0, 3, 1)
    assert texts(index) == sorted([CHEQUE, LOAN, rows[0]["text"]])


@pytest.mark.parametrize("held", [1, reconcile.HELD_CHARACTERS])
def test_a_moved_folder_takes_its_cases_along_even_those_edited_on_the_way(index, monkeypatch, held):
    monkeypatch.setattr(reconcile, "HELD_CHARACTERS", held)
    write("in/a.txt", SPILL)
    write("in/b.txt", THEFT)
    write("in/c.jsonl", [{"id": "c", "text": CHEQUE, "metadata": {}}])
    with ZipFile("in/d.zip", "w") as archive:
        archive.writestr("inner/d.txt", LOAN)
    index.add_files("in")
    Path("in").rename("moved")
    write("moved/b.txt", redacted := THEFT.replace("欧阳青禾", "欧阳某某"))
    assert counts(index.add_files("moved")) == (0, 4, 0, 0)
    assert texts(index) == sorted([SPILL, CHEQUE, LOAN, redacted])
    assert (index.ids_from("in"), len(index.ids_from("moved"))) == ([], 4)


def test_a_document_that_is_redacted_under_a_new_name_replaces_its_old_self(index):
    index.add_files(write("in/quill.txt", RENT))
    Path("in/quill.txt").unlink()
    assert counts(index.add_files(write("in/tenant.txt", RENT.replace("Zelda Quill", "Z.Q.")))) == (
        0,
        1,
        0,
        0,
    )


def test_so_does_a_table_whose_every_row_is_redacted(index):
    index.add_files(write("in/a.csv", [{"text": RENT}, {"text": THEFT}]))
    Path("in/a.csv").unlink()
    write("in/b.csv", [{"text": RENT.replace("Zelda Quill", "X")}, {"text": THEFT.replace("青禾", "某")}])
    assert counts(index.add_files("in/b.csv")) == (0, 2, 0, 0)


def test_a_redacted_title_leaves_the_id_too(index):
    for name in ("Zelda Quill", "X"):
        row = {"title": f"Birch v. {name}", "text": RENT.replace("Zelda Quill", name)}
        index.add_files(write("a.csv", [row]))
    assert [case.id.partition("@")[0] for case in index.cases()] == ["Birch v. X"]


def test_copies_stay_copies(index):
    index.add_files(write("in/a.txt", RENT), write("chunk.jsonl", [{"id": "a", "text": LOAN}]))
    index.add_files(write("in/b.txt", RENT), write("chunk.jsonl", [{"id": "b", "text": LOAN}]))
    assert len(index) == 4


def test_rows_that_are_numbered_anew_stay_the_same_cases(index):
    index.add_files(write("a.csv", numbered(RENT, SPILL)))
    write("a.csv", numbered(LOAN, RENT.replace("Zelda Quill", "X"), SPILL))
    assert counts(index.add_files("a.csv")) == (1, 1, 1, 0)
    assert counts(index.add_files("a.csv")) == (0, 0, 3, 0)


def test_pruning_spares_what_could_not_be_read_or_was_not_asked_about(index):
    write("in/a.jsonl", numbered(RENT, SPILL))
    index.add_files("in", write("inbox/b.txt", LOAN), write("drive/c.txt", THEFT))
    index.add([Case("own", CHEQUE)])
    Path("in/a.jsonl").write_text(json.dumps(numbered(RENT)[0]) + "\n{cut off")
    shutil.rmtree("inbox")
    shutil.rmtree("drive")
    said = []
    done = index.add_files("in", "drive", prune=True, on_error=said.append, on_notice=said.append)
    assert (done.gone, done.skipped, len(index)) == ({}, 2, 5)
    assert "could not be read whole" in said[-1]


def test_a_dry_run_skips_what_the_run_would(index):
    write("in/a.jsonl", numbered(RENT, "Арендатор не платил за квартиру целый год."))
    planned, done = (index.add_files("in", dry_run=dry, on_error=lambda _: None) for dry in (True, False))
    assert (planned.added, planned.skipped) == (done.added, done.skipped) == (1, 1)


def test_origins_outlast_a_rebuild_and_an_export_read_back(index, small_model):
    index.add_files(write("in/a.jsonl", [{"id": "a", "text": RENT, "metadata": {"source": "a library"}}]))
    index.reindex(small_model)
    index.export("backup.jsonl")
    assert counts(index.add_files("backup.jsonl")) == (0, 0, 1, 0)
    assert index.ids_from("in") == ["a"]


def test_shards_share_the_work_of_a_second_run(index):
    write("in/a.csv", numbered(RENT, SPILL, CHEQUE, THEFT))
    index.add_files("in")
    write("in/a.csv", numbered(RENT, SPILL.replace("oil", "milk"), CHEQUE, LOAN))
    shares = [counts(index.add_files("in", shard=(i, 3))) for i in (1, 2, 3)]
    assert list(map(sum, zip(*shares, strict=True))) == [1, 1, 2, 0]


@pytest.mark.parametrize("backend", ["embedded", "cluster"], indirect=True)
def test_an_index_of_format_1_learns_its_origins_from_its_cases(backend, where, small_model, monkeypatch):
    write("in/a, b.txt", SPILL)
    write("in/c.txt", CHEQUE)
    write("in/d.csv", [{"text": RENT}, {"text": LOAN}])
    with monkeypatch.context() as patch:
        new = documents.document_of
        patch.setattr(
            view, "document_of", lambda *given: {k: v for k, v in new(*given).items() if k != "file"}
        )
        with CaseIndex.open(where, create=True, model=small_model) as index:
            index.add(read_cases("in"))
    if backend == "embedded":
        with closing(sqlite3.connect(where / DATABASE)) as database:
            database.execute("DROP TABLE origins")
    Path("in/a, b.txt").rename("in/e.txt")
    Path("in/c.txt").unlink()
    write("in/d.csv", [{"text": RENT.replace("Zelda Quill", "X")}, {"text": LOAN}])
    with CaseIndex.open(where) as index:
        assert len(index.ids_from("in/d.csv")) == 2
        for dry_run in (True, False):
            assert counts(index.add_files("in", prune=True, dry_run=dry_run)) == (0, 2, 1, 1)
        assert (len(index.ids_from("in")), len(index), index.check().problems) == (3, 3, [])


@pytest.mark.parametrize(
    ("source", "file"),
    [
        ("/in/Ash, J. v. Birch.DOCX", "/in/Ash, J. v. Birch.DOCX"),
        ("/in.json/a.xlsx, Sheet 1, row 3", "/in.json/a.xlsx"),
        ("/in/a.zip/b.zip/c.txt", "/in/a.zip"),
        ("a.txt", ""),
        ("https://example.org/a.html", ""),
        (7, ""),
    ],
)
def test_the_file_in_a_source(source, file):
    assert file_named_in({"source": source}) == file


def judgment(number, body=THEFT):
    return Case("1", f"云岭市青禾区人民法院\n刑事判决书\n（2021）云0199刑初{number}号\n{body}")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (judgment(12), judgment(13), False),
        (judgment(12), judgment(12, "本案涉及未成年人，不予公开。"), True),
        (Case("1", RENT), Case("1", f"{RENT} Costs follow the event, and are to be assessed."), True),
        (Case("1", RENT), Case("1", RENT.upper().replace(" ", "\n")), True),
        (Case("1", "The conviction stands."), Case("1", CHEQUE), False),
        (Case("1", RENT, "", {"number": "A1"}), Case("1", RENT, "", {"number": "A2"}), True),
        (
            Case("1", "Affirmed.", "Ash", {"number": "1"}),
            Case("1", "Affirmed.", "Elm", {"number": "2"}),
            False,
        ),
    ],
)
def test_what_counts_as_a_revision(old, new, expected):
    assert is_revision(old, new, linked=True) == expected
    assert not is_revision(old, replace(new, text=SPILL), linked=True)
