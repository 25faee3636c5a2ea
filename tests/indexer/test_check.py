"""Checking, repairing, compacting and exporting, and indexes that outlive the release that made them."""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import lz4.block
import pytest
from click.testing import CliRunner

from legalretrieve import Case, CaseIndex, Checked, Error, Filters, read_cases
from legalretrieve.cli import main
from legalretrieve_indexer.backends.embedded import store, view
from legalretrieve_indexer.search import pipeline
from legalretrieve_reranker.model import bundle
from legalretrieve_reranker.model.bundle import Bundle

from .format_1 import CASES

ODD = Case(" a/b\n", "Theft\r\nof a\0 bicycle 😀\u2028\x85", "", {"a": {"b": [1.5, None]}, "big": 10**30})
ALL = [ODD, *CASES]
SOUND = Checked(len(ALL), [], [], [])
embedded = pytest.mark.parametrize("backend", ["embedded"], indirect=True)
on_a_cluster = pytest.mark.parametrize("backend", ["cluster"], indirect=True)
on_both = pytest.mark.parametrize("backend", ["embedded", "cluster"], indirect=True)


@pytest.fixture
def filled(index, monkeypatch):
    monkeypatch.setattr(view, "SNAPSHOT_AFTER", 1)
    monkeypatch.setattr(store, "PAGE_CASES", 2)
    index.add(ALL)
    return index


@pytest.fixture
def ship(monkeypatch):
    """Makes a folder the model that ships."""

    def ship(folder):
        for module in (
            "indexer.backends.checking",
            "indexer.backends.cluster.model_files",
            "reranker.model.bundle",
        ):
            monkeypatch.setattr(f"legalretrieve_{module}.SHIPPED", folder)

    return ship


def answers(where):
    with CaseIndex.open(where) as index:
        return [index.search(case.text, filters=Filters(excluded="zebra")).hits for case in CASES]


def exported(index, **options):
    index.export(file := io.BytesIO(), **options)
    return [Case(**json.loads(line)) for line in file.getvalue().splitlines()]


def execute(where, statement, *values):
    with closing(sqlite3.connect(where / store.DATABASE)) as database, database:
        assert database.execute(statement, values).rowcount


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def flip(path):
    data = bytearray(path.read_bytes())
    data[-40 if path.suffix == ".faiss" else 0] ^= 1
    path.unlink()
    path.write_bytes(data)


def test_an_export_reads_back_identically(filled, where, tmp_path):
    path = tmp_path / "全部 cases.jsonl"
    assert filled.export(path) == len(ALL)
    assert list(read_cases(path)) == ALL
    lines = path.read_bytes().splitlines()
    assert {tuple(json.loads(line)) for line in lines} == {("id", "text", "title", "metadata")}
    assert command("export", "--index", where).stdout_bytes == path.read_bytes()
    assert filled.add(read_cases(path)).unchanged == len(ALL)
    assert filled.check() == SOUND


@embedded
def test_an_export_to_a_bad_place_is_named(filled, tmp_path):
    for path, cause in (tmp_path, "not a regular file"), (tmp_path / "absent" / "a.jsonl", "No such file"):
        with pytest.raises(Error, match=f"cannot write .*{cause}"):
            filled.export(path)


@embedded
@pytest.mark.parametrize(
    ("pattern", "harm", "fault"),
    [
        ("words-en/*.term", truncate, "English word index"),
        ("words-zh/*.idx", flip, "Chinese word index"),
        ("words-en/*.fast", Path.unlink, "English word index"),
        ("words-en/meta.json", truncate, "English word index"),
        ("words-en/sequence", lambda path: path.write_text("999"), "English word index"),
        ("vectors-en-*", truncate, "English vector index"),
        ("vectors-zh-*", flip, "Chinese vector index"),
        ("words-en/sequence", lambda path: path.write_text("?"), None),
        ("vectors-*", Path.unlink, None),
        ("words-*", shutil.rmtree, None),
    ],
)
def test_damaged_derived_files_are_rebuilt(filled, where, pattern, harm, fault):
    before = answers(where)
    for path in sorted((where / "generation-1").glob(pattern)) or pytest.fail("no such file"):
        harm(path)
    assert exported(filled) == ALL
    assert filled.check() == Checked(len(ALL), [], [f"the {fault} is damaged"] if fault else [], [])
    assert answers(where) == before
    assert filled.check() == SOUND


@embedded
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE profiles_1 SET profile = substr(profile, 1, 99)",
        "DELETE FROM profiles_1 WHERE key = 1",
        "UPDATE cards_1 SET card = '['",
        "DELETE FROM cards_1 WHERE id = 'rent'",
        "DELETE FROM changes_1 WHERE key = 1",
        "UPDATE totals_1 SET cases = 9",
    ],
)
def test_damaged_derived_rows_are_rebuilt(filled, where, statement):
    before = answers(where)
    execute(where, statement)
    assert exported(filled) == ALL
    done = command("check", "--index", where)
    assert (done.exit_code, done.stdout[:9]) == (0, "Repaired:")
    assert answers(where) == before


@embedded
@pytest.mark.parametrize("text", [b"\1", lz4.block.compress(CASES[2].text.replace("no ", "").encode())])
def test_a_damaged_case_is_named_and_costs_no_other(filled, where, tmp_path, text):
    execute(where, "UPDATE texts SET text = ? WHERE key = (SELECT key FROM cases WHERE id = 'rent')", text)
    assert filled.check().damaged == ["rent"]
    path = tmp_path / "cases.jsonl"
    path.write_text("earlier")
    with pytest.raises(Error, match="'rent' is damaged"):
        filled.export(path, force=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
    for arguments in ["check"], ["reindex"], ["export", path, "--force"]:
        done = command(*arguments, "--index", where)
        assert done.exit_code == 1
        assert "'rent' is damaged; remove it" in done.stderr
    assert list(read_cases(path)) == [case for case in ALL if case.id != "rent"]
    assert command("remove", "rent", "--index", where).exit_code == 0
    filled.add(ALL)
    assert filled.check() == SOUND


@embedded
def test_a_damaged_page_of_the_database_costs_only_its_cases(filled, where):
    long = Case("long", " ".join(f"Clause {number * 7919} applies." for number in range(6000)))
    filled.add([long])
    filled.close()
    data = (where / store.DATABASE).read_bytes()
    size = int.from_bytes(data[16:18])
    page = data.index(lz4.block.compress(long.text.encode())[20_000:20_040]) // size * size
    (where / store.DATABASE).write_bytes(data[:page] + b"\xff" * size + data[page + size :])
    with CaseIndex.open(where) as index:
        with pytest.raises(Error, match=r"database .*legalretrieve export"):
            index.check()
        assert exported(index, on_error=(errors := []).append) == ALL
    assert ["'long'" in str(error) for error in errors] == [True]


def assert_restored_once_shipped(filled, where, small_model, ship):
    with pytest.raises(Error, match=r"model .* damaged"):
        answers(where)
    assert exported(filled) == ALL
    assert "legalretrieve reindex" in filled.check().problems[0]
    ship(small_model)
    assert filled.check().repaired == ["the index's copy of the model is damaged"]


@embedded
@pytest.mark.parametrize(("name", "harm"), [("model/en.safetensors", truncate), ("", shutil.rmtree)])
def test_a_damaged_model_is_restored_only_from_the_same_one(filled, where, small_model, ship, name, harm):
    before = answers(where)
    harm(where / "generation-1" / name)
    assert_restored_once_shipped(filled, where, small_model, ship)
    assert answers(where) == before


@on_a_cluster
def test_a_clusters_deleted_model_is_restored(filled, where, admin, small_model, ship):
    before = answers(where)
    admin.request("DELETE", f"{where.rpartition('/')[2]}-g1-model")
    assert_restored_once_shipped(filled, where, small_model, ship)
    assert (answers(where), filled.check()) == (before, SOUND)


@embedded
def test_compaction_wipes_a_removed_case_from_the_files(filled, where):
    marks = ["Qz7Xv9Kw3Jy5", "Wm4Pb8Rt2Nc6", "Hd5Lf1Gs9Vx3", "Yk8Cq2Zn6Tw4"]
    secret = Case(marks[0], f"{marks[1]} took the bicycle.", marks[2], {"court": marks[3]})

    def traces():
        data = b"".join(path.read_bytes() for path in where.rglob("*") if path.is_file()).lower()
        return [mark for mark in marks if mark.lower().encode() in data]

    filled.add([secret])
    with CaseIndex.open(where) as reader:
        assert reader.search(marks[1] + " took it", ranker="bm25").hits[0].case == secret
        assert traces() == marks
        filled.remove([secret.id], wipe=False)
        shown = repr((reader.search(secret.text, explain=False), reader.coverage()))
        assert not any(mark in shown for mark in marks)
        model = filled.info().model
        assert filled.check(compact=True) == SOUND
        assert traces() == []
        assert [path.name for path in where.glob("generation-*")] == ["generation-2"]
        assert (exported(reader), reader.info().model) == (ALL, model)


@on_a_cluster
def test_compaction_leaves_a_cluster_no_deleted_document(filled, where, admin):
    filled.remove(["rent"])
    filled.check(compact=True)
    name = where.rpartition("/")[2]
    counts = admin.request("GET", name, "_stats", "docs")["_all"]["primaries"]["docs"]
    assert (counts["count"], counts["deleted"]) == (len(ALL) - 1, 0)
    assert len(admin.request("GET", f"{name}*", expand_wildcards="all")) == 2


@on_both
def test_an_index_outlives_the_weights_that_shipped_with_it(where, small_models, ship, monkeypatch):
    ship(small_models[0])
    with CaseIndex.open(where, create=True) as index:
        index.add(ALL)
    before = answers(where)
    ship(small_models[1])
    assert answers(where) == before
    with CaseIndex.open(where, create=True) as index:
        index.remove(["rent"])
        assert (index.add(ALL).added, index.check(), answers(where)) == (1, SOUND, before)
        monkeypatch.setattr(bundle, "EARLIER_RELEASES", {Bundle(small_models[0]).digest})
        index.reindex()
        assert index.info().model == Bundle(small_models[1]).digest
    assert answers(where) != before


@on_both
def test_quotations_stay_exact_under_an_analyser_that_splits_otherwise(filled, small_model, monkeypatch):
    def quoted():
        results = filled.rerank("The tenant paid no rent.", ["rent"])
        sentences = results.hits[0].explanation.b
        assert all(CASES[2].text[each.start : each.end] == each.text for each in sentences)
        return len(sentences), any("analyser" in notice for notice in results.notices)

    monkeypatch.setattr("legalretrieve_reranker.text.english.sentences", lambda text: [(0, len(text))])
    for module in ("search.pipeline", "backends.base"):
        monkeypatch.setattr(f"legalretrieve_indexer.{module}.ANALYSER_VERSION", 1000)
    assert (quoted(), filled.check()) == ((2, True), SOUND)
    filled.reindex(small_model)
    assert quoted() == (1, False)


def test_the_committed_index_of_format_1_still_works(tmp_path, small_model):
    where = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "copy")
    with CaseIndex.open(where) as index:
        assert (index.info().format, list(index.cases())) == (1, CASES)
        for ranker in ("iot", "bm25", "dense"):
            hit = index.search(CASES[2].text, ranker=ranker).hits[0]
            assert (hit.case, hit.explanation.b[0].text) == (CASES[2], CASES[2].text[:40])
        [hit] = index.search("窃取手机", filters=Filters(cause="盗窃", required="在车站")).hits
        assert {hit.id, *hit.duplicates} == {"theft", "copy"}
        assert index.search("cheque", ranker="bm25").hits == []
        assert index.add(ALL).added == 1
        assert index.check() == SOUND
        index.reindex(small_model)
        assert index.search("tenant", ranker="bm25").hits[0].id == "rent"


def test_an_index_of_format_1_scores_as_its_release_did_until_reindex_upgrades_it(tmp_path, monkeypatch):
    def scores(index):
        english = index.rerank("The tenant slipped in the store and left the rent.", ["rent", "spill"])
        chinese = index.rerank("被告人窃取借款三万元。", ["loan", "theft"])
        said = {notice.code for notice in english.notices}
        return [hit.score for hit in english.hits + chinese.hits], "earlier_format" in said

    released = pytest.approx([0.413339, 0.159818, 0.86285, 0.111234], abs=1e-3)
    with CaseIndex.open(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "copy")) as index:
        own = index.info().model
        assert scores(index) == (released, True)
        # Its model never shipped, so it is the user's own, and stays.
        index.reindex()
        assert (index.info().format, index.info().model, scores(index)) == (2, own, (released, False))
        for module in bundle, pipeline:
            monkeypatch.setattr(module, "EARLIER_RELEASES", {own})
        assert scores(index) == (released, True)
        index.reindex()
        assert (index.info().model, list(index.cases())) == (Bundle().digest, CASES)


@on_both
def test_reindex_keeps_a_model_of_the_users_own_unless_it_is_reset(filled, small_models, ship):
    ship(small_models[1])
    filled.reindex()
    assert filled.info().model == Bundle(small_models[0]).digest
    filled.reindex(reset=True)
    assert filled.info().model == Bundle(small_models[1]).digest
