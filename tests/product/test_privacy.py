"""Default settings overwrite nothing, and let no text reach where it was not meant to."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import docx
import pytest

from legalretrieve import Case, CaseIndex, Error, Upload, read_cases
from legalretrieve_indexer.backends.embedded.store import DATABASE, Store
from legalretrieve_indexer.ingest import batches as ingest

from .conftest import FIRST, LOAN_FACTS, LOANS
from .test_cli import answer, empty_folder, refusal, run, write_cases  # noqa: F401
from .test_service_cases import client_of

RENT, BICYCLE = Case("rent", "The tenant paid no rent."), Case("bicycle", "A bicycle was stolen.")


def filled(where, *cases):
    with CaseIndex.open(where, create=True) as index:
        index.add(cases)


def test_an_export_replaces_no_file_unless_forced():
    Path("n.csv").write_text("text\nThe tenant paid no rent.\n")
    Path("link.jsonl").symlink_to("n.csv")
    run("index", "n.csv")
    for name in ("n.csv", "link.jsonl"):
        assert "--force" in refusal("export", name, status=2)
        with CaseIndex.open("cases.idx") as index, pytest.raises(Error, match="exists"):
            index.export(name)
    assert Path("n.csv").read_text().startswith("text")
    run("export", "n.csv", "--force")
    assert Path("n.csv").read_text().startswith("{")


def test_nothing_is_written_inside_an_index():
    filled("cases.idx", RENT)
    Path("link").symlink_to("cases.idx")
    for name in (f"cases.idx/{DATABASE}", f"link/{DATABASE}-wal", "cases.idx/generation-1/model/en.json"):
        assert "inside an index" in refusal("export", name, "--force")
    assert "inside an index" in refusal("report", "unpaid rent", "-o", "cases.idx/report.html")
    run("check")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_our_own_outputs_in_a_folder_are_named_and_left_out(language):
    Path("loan.txt").write_text(FIRST.text, "utf-8")
    write_cases(rent=RENT.text)
    run("index", ".")
    for name in ("a.docx", "b.html", "c.csv"):
        run("report", LOAN_FACTS, "-o", name, "--language", language)
    edited = docx.Document("a.docx")
    edited.paragraphs[0].text = "Memorandum"
    edited.save("d.docx")
    run("export", "e.jsonl")
    Path("f.txt").write_bytes(run("export").stdout_bytes)
    Path("g.json").write_bytes(run("search", LOAN_FACTS, "--json").stdout_bytes)
    result = run("index", ".")
    assert result.stdout.startswith("0 added, 0 replaced, 2 unchanged, 0 skipped")
    named = [line.split()[1] for line in result.stderr.splitlines()]
    assert named == ["a.docx", "b.html", "c.csv", "d.docx", "e.jsonl", "f.txt", "g.json"]
    assert run("index", "e.jsonl", "--index", "restored").stdout.startswith("2 added")

    with ZipFile("work.zip", "w") as archive:
        for name in ("a.docx", "g.json"):
            archive.write(name)
    sent = [Upload(f"work/{name}", Path(name).read_bytes()) for name in (*named, "work.zip")]
    with CaseIndex.open("sent", create=True) as index:
        notices = []
        assert index.add_uploads(sent, on_notice=notices.append).added == 0
        assert [notice.code for notice in notices] == ["own_output"] * 9
        assert index.add_uploads([Upload("e.jsonl", Path("e.jsonl").read_bytes())]).added == 2


def test_links_out_of_a_folder_are_named_and_left_out():
    for name in ("in/own.txt", "out/private.txt"):
        Path(name).parent.mkdir()
        Path(name).write_text(f"The text of {name}.")
    for link, target in ("file.txt", "../out/private.txt"), ("folder", "../out"), ("hop.txt", "file.txt"):
        Path("in", link).symlink_to(target)
    Path("shortcut").symlink_to("in")
    for folder in ("in", "shortcut"):
        notices = []
        assert [case.title for case in read_cases(folder, on_notice=notices.append)] == ["own"]
        assert ["leads out of" in notice for notice in notices] == [True] * 3
    assert [case.title for case in read_cases("in/file.txt", "in/folder")] == ["file", "private"]


@pytest.mark.parametrize("made_before", [False, True])
def test_indexes_reports_and_exports_are_their_owners_alone(request, made_before):
    umask = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(umask))
    if made_before:
        Path("cases.idx").mkdir()
        Path("report.docx").touch()
    filled("cases.idx", RENT)
    run("report", "unpaid rent", "--force")
    run("export", "all.jsonl")
    names = "cases.idx", f"cases.idx/{DATABASE}", "report.docx", "all.jsonl"
    assert [stat.S_IMODE(Path(name).stat().st_mode) for name in names] == [0o700, 0o600, 0o600, 0o600]


@pytest.mark.parametrize("after_a_killed_rebuild", [False, True])
def test_a_removed_text_is_gone_from_the_folder(after_a_killed_rebuild, monkeypatch):
    marks = ["Qz7Xv9Kw3Jy5", "Wm4Pb8Rt2Nc6", "Hd5Lf1Gs9Vx3"]

    def traces():
        data = b"".join(path.read_bytes() for path in Path("cases.idx").rglob("*") if path.is_file())
        return [mark for mark in marks if mark.lower().encode() in data.lower()]

    filled("cases.idx", *LOANS, Case("sealed", f"{marks[0]} took it.", marks[1], {"court": marks[2]}), RENT)
    with CaseIndex.open("cases.idx") as reader:
        if after_a_killed_rebuild:
            with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
                patch.setattr(Store, "drop_tables", lambda _: None)
                reader.reindex(progress=lambda _: 1 / 0)
        assert reader.get("sealed") and traces() == marks
        run("remove", "sealed")
        assert traces() == []
        assert len(reader) == len(LOANS) + 1


def test_what_was_redacted_is_gone_from_the_folder():
    mark = "Qz7Xv9Kw3Jy5"
    with CaseIndex.open("cases.idx", create=True) as index:
        for name in (mark, "[sealed]"):
            Path("a.txt").write_text(f"The tenant, {name}, paid no rent for a year, and was sued for it.")
            index.add_files("a.txt")
            data = b"".join(path.read_bytes() for path in Path("cases.idx").glob(f"{DATABASE}*"))
            assert (mark.encode() in data) == (name == mark)


@pytest.mark.parametrize("put_away", [shutil.rmtree, lambda name: Path(name).rename("old.idx")])
def test_a_service_follows_an_index_that_is_deleted_or_swapped(put_away):
    def search():
        return client.post("/v1/search", json={"query": "rent for a bicycle"})

    filled("cases.idx", RENT)
    with CaseIndex.open("cases.idx") as index:
        client = client_of(index)
        assert [hit["id"] for hit in search().json()["hits"]] == ["rent"]
        put_away("cases.idx")
        assert search().status_code == 503
        filled("cases.idx", BICYCLE)
        assert [hit["id"] for hit in search().json()["hits"]] == ["bicycle"]
        # Swapped between two requests, and while the new one's last write is still in its log.
        shutil.rmtree("cases.idx")
        with CaseIndex.open("cases.idx", create=True) as writer:
            writer.add([RENT])
            assert [hit["id"] for hit in search().json()["hits"]] == ["rent"]
            assert Path("cases.idx", f"{DATABASE}-wal").exists()
        with closing(sqlite3.connect(f"cases.idx/{DATABASE}")) as database:
            assert database.execute("SELECT id FROM cases").fetchall() == [("rent",)]


@pytest.mark.parametrize(
    "failure",
    [
        MemoryError(),
        RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 76032000 bytes."),
        RuntimeError("CUDA out of memory. Tried to allocate 20.00 MiB"),
        ImportError("libtorch_cpu.so: failed to map segment from shared object"),
    ],
)
def test_running_out_of_memory_is_one_line(failure, monkeypatch):
    def fail(*_):
        raise failure

    monkeypatch.setattr(ingest, "analyse", fail)
    assert "out of memory" in refusal("index", write_cases(rent=RENT.text))
    assert answer("info")["cases"] == 0
