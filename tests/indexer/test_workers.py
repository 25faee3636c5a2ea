"""Analysis in other processes gives what it gives in this one."""

import os
import shutil
import sys
import time
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import cache, partial
from html import escape
from types import SimpleNamespace

import pytest

from legalretrieve_indexer import Added, CaseIndex, Filters
from legalretrieve_indexer.backends.embedded import words
from legalretrieve_indexer.ingest import batches as ingest
from legalretrieve_indexer.readers import formats
from legalretrieve_reranker import workers as sharing
from legalretrieve_reranker.errors import TextError, TooLongError
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.reranker import Reranker
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS
from legalretrieve_reranker.workers import Workers, most_workers


def started(folder, monkeypatch):
    monkeypatch.setattr(sharing, "most_workers", lambda: 2)
    workers = Workers(Bundle(folder), cache(partial(Model, folder, "cpu")), patient=True)
    workers.start()
    return workers


def two_workers(small_model):
    with pytest.MonkeyPatch.context() as patch, closing(started(small_model, patch)) as two:
        deadline = time.monotonic() + 180
        while two.ready < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        assert two.ready == 2
        yield two


@pytest.fixture(scope="module")
def workers(small_model):
    yield from two_workers(small_model)


@pytest.fixture
def idle_workers(small_model):
    """The shared ones may still be busy with the batches of an `add` that failed."""
    yield from two_workers(small_model)


@pytest.fixture
def parallel(workers, small_model, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "BATCH_CASES", 3)
    monkeypatch.setattr(ingest, "UPKEEP_CASES", 5)
    monkeypatch.setattr(CaseIndex, "_workers", lambda *_: nullcontext(workers))
    # So that only a worker can analyse a text or parse a page.
    monkeypatch.setattr(ingest, "analyse", None)
    monkeypatch.setitem(formats.DOCUMENTS, "html", None)
    with CaseIndex.open(tmp_path / "index", create=True, model=small_model) as index:
        yield index


def test_workers_parse_files_in_order_and_index_their_words(parallel, samples, tmp_path, monkeypatch, caplog):
    folder, said = tmp_path / "files", []
    folder.mkdir()
    for at, case in enumerate(samples.values()):
        (folder / f"{at:03}.html").write_text(f"<p>{escape(case.text)}<p>zq{at}x", "utf-8")
    (folder / "003.pdf").write_bytes(b"%PDF-1.4 torn")
    (folder / "004.link").symlink_to(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(words, "_document", None)
        assert parallel.add_files(folder, on_error=said.append, on_notice=said.append).added == len(samples)
    assert ["003.pdf" in str(said[0]), "004.link" in str(said[1]), len(said)] == [True, True, 2]
    for at in 0, len(samples) - 1:
        assert [hit.case.title for hit in parallel.browse(Filters(required=f"zq{at}x")).hits] == [f"{at:03}"]
    assert not caplog.messages


def test_a_job_that_fails_only_in_a_worker_is_done_here_and_reported(workers, caplog):
    child = workers.run(os.getpid)()  # for which only its parent can wait
    assert workers.run(partial(os.waitpid, child, os.WNOHANG))() == (0, 0)
    assert caplog.messages == ["a worker failed (ChildProcessError), so the main process did its work"]


def test_workers_that_cannot_start_are_reported(small_model, monkeypatch, caplog):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    with closing(started(small_model, monkeypatch)) as broken:
        assert broken.run(os.getpid)() == os.getpid()
    assert caplog.messages == ["a worker could not start (exit status 1), so there are fewer"] * 2


@pytest.mark.parametrize(
    ("cores", "gigabytes", "threads", "most"),
    [(16, 64, "", 16), (16, 5, "", 5), (16, 64, "4", 4), (16, 64, "1", 0), (1, 64, "", 0)],
)
def test_there_is_a_worker_for_each_core_that_fits(cores, gigabytes, threads, most, tmp_path, monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: cores)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1 << 40))
    monkeypatch.setattr(sharing, "_CONTAINER_MEMORY", tmp_path / "memory.max")
    (tmp_path / "memory.max").write_text(f"{gigabytes << 30}\n")
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    assert most_workers() == most


def test_an_id_that_recurs_in_a_stream_ends_with_its_last_text(parallel, samples):
    first, second, *others = samples.values()
    parallel.add([first])
    skipped = []
    stream = [replace(second, id=first.id), *others[:4], first, Case("blank", " "), *others]
    assert parallel.add(stream, on_error=skipped.append) == Added(len(others), 2, 4, 1)
    assert parallel.get(first.id) == first
    assert "'blank'" in str(*skipped)


def test_cases_before_a_failure_are_kept_and_those_after_it_are_not(parallel, samples):
    cases = list(samples.values())
    with pytest.raises(TextError, match="blank"):
        parallel.add([*cases[:7], Case("blank", " "), *cases[7:]])
    assert len(parallel) == 7

    def failing():
        yield from cases[:20]
        raise OSError("the disk went away")

    with pytest.raises(OSError, match="went away"):
        parallel.add(failing())
    assert len(parallel) == 20


def test_reranking_agrees_and_outlives_the_workers(idle_workers, small_model, samples, caplog):
    texts = [case.text for case in samples.values()] + [""]

    def scores(shared):
        reranker = Reranker(small_model, "cpu")
        reranker.workers = idle_workers if shared else reranker.workers
        with pytest.raises(TooLongError, match="document 1 "):
            reranker.rerank(texts[0], ["", "a" * (MAX_CHARACTERS + 1)])
        return dict(sorted((ranked.index, ranked.score) for ranked in reranker.rerank(texts[0], texts)))

    expected = pytest.approx(scores(shared=False), abs=1e-4)
    assert scores(shared=True) == expected
    others = {job() for job in [idle_workers.run(os.getpid) for _ in range(200)]}
    assert len(others - {os.getpid()}) == 2
    for process in others:
        os.kill(process, 9)
    assert not caplog.messages
    assert scores(shared=True) == expected
    assert caplog.messages == ["a worker failed (exit status -9), so the main process did its work"] * 2
