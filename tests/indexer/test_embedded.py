"""What only a folder can suffer: crashes, other processes, and other people's files."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from legalretrieve_indexer import CaseIndex, Filters
from legalretrieve_indexer.backends.embedded import backend as embedded
from legalretrieve_indexer.backends.embedded.store import DATABASE
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

BICYCLE = Case("bicycle", "Theft of a bicycle.")
RENT = Case("rent", "Unpaid rent.")


@pytest.fixture(scope="module")
def backend():
    return "embedded"


def found(index, word):
    return [hit.id for hit in index.search(word, ranker="bm25").hits]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def crash(where, program):
    prelude = """
import os, sys
from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.records import Case
index = CaseIndex.open(sys.argv[1])
die = lambda _: os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", prelude + program, where]).returncode == 9


def test_a_folder_that_is_not_ours_is_never_written_to(tmp_path, small_model):
    (tmp_path / "notes.txt").write_text("mine")
    for place in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(Error, match=r"not an index|Not a directory"):
            CaseIndex.open(place, create=True, model=small_model)
    with pytest.raises(Error, match="no index"):
        CaseIndex.open(tmp_path / "absent")
    with pytest.raises(Error, match="not a model folder"):
        CaseIndex.open(tmp_path / "absent", create=True, model=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_newer_format_is_refused_untouched(index, where):
    index.close()
    with closing(sqlite3.connect(where / DATABASE)) as database:
        database.execute("PRAGMA user_version = 3")
    before = contents(where)
    with pytest.raises(Error, match="has format 3"):
        CaseIndex.open(where, create=True)
    assert contents(where) == before


def test_a_damaged_database_is_named(index, where):
    index.close()
    (where / DATABASE).write_bytes(b"something else" * 100)
    with pytest.raises(Error, match=r"cannot use the index at .*not a database"):
        CaseIndex.open(where, create=True)


def test_a_damaged_text_is_named(index, where):
    index.add([BICYCLE])
    with closing(sqlite3.connect(where / DATABASE)) as database, database:
        database.execute("UPDATE texts SET text = substr(text, 1, 9)")
    with pytest.raises(Error, match="a stored text is damaged"):
        index.get("bicycle")


def test_phrases_hold_for_cases_whose_writer_is_still_at_work(index, where):
    def meanwhile(_):
        for filters, id in (Filters(required="rent"), "rent"), (Filters(excluded="rent"), "bicycle"):
            assert [hit.id for hit in reader.search("rent", ranker="dense", filters=filters).hits] == [id]

    index.add([BICYCLE])
    with CaseIndex.open(where) as reader:
        index.add([RENT], progress=meanwhile)


def test_an_unfinished_creation_is_finished(tmp_path, small_model):
    (tmp_path / DATABASE).touch()
    (tmp_path / "generation-1" / "model").mkdir(parents=True)
    with pytest.raises(Error, match="no index"):
        CaseIndex.open(tmp_path)
    with CaseIndex.open(tmp_path, create=True, model=small_model) as index:
        assert index.add([BICYCLE]).added == 1


def test_a_reader_catches_up_after_a_writer_is_killed(index, where):
    index.add([BICYCLE])
    assert found(index, "bicycle") == ["bicycle"]
    crash(where, "index.add([Case('bicycle', 'Unpaid rent.')], progress=die)")
    assert (found(index, "bicycle"), found(index, "rent")) == ([], ["bicycle"])
    assert [hit.case.text for hit in index.search("rent", ranker="dense").hits] == ["Unpaid rent."]


def test_a_killed_reindex_leaves_the_old_generation(index, where, small_models):
    index.add([BICYCLE])
    before = index.info()
    crash(where, f"index.reindex({str(small_models[1])!r}, progress=die)")
    assert index.info() == before
    index.add([RENT])
    index.reindex(small_models[1])
    assert (len(index), found(index, "rent")) == (2, ["rent"])
    assert [path.name for path in where.glob("generation-*")] == ["generation-2"]


@pytest.mark.parametrize("lost", ["", "sequence", "meta.json"])
def test_a_lost_word_index_is_made_again(index, where, lost):
    index.add([BICYCLE, RENT])
    path = where / "generation-1" / "words-en" / lost
    path.unlink() if lost else shutil.rmtree(path)
    with CaseIndex.open(where) as reopened:
        assert found(reopened, "bicycle") == ["bicycle"]


def test_a_damaged_word_index_is_named_with_the_remedy(index, where):
    index.add([BICYCLE])
    for path in where.glob("generation-1/words-en/*.term"):
        path.write_bytes(path.read_bytes()[:20])
    with CaseIndex.open(where) as reopened, pytest.raises(Error, match=r"words-en.*legalretrieve check"):
        reopened.search("bicycle")


def test_a_second_writer_is_told_while_readers_go_on(index, where, monkeypatch):
    monkeypatch.setattr(embedded, "WRITER_WAIT_SECONDS", 0.05)
    index.add([BICYCLE])
    with CaseIndex.open(where) as other:

        def meanwhile(_):
            with pytest.raises(Error, match="another process is writing"):
                other.remove(["bicycle"])
            assert found(other, "bicycle") == ["bicycle"]

        index.add([RENT], progress=meanwhile)
        assert found(other, "rent") == ["rent"]
        assert other.remove(["bicycle"]) == 1


def test_reindex_can_take_the_model_that_the_index_holds(index):
    index.add([BICYCLE])
    index.reindex(index.model.bundle.folder)
    assert found(index, "bicycle") == ["bicycle"]
