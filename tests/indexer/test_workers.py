"""Analysis in other processes gives what it gives in this one."""

import os
import time
from dataclasses import replace

import pytest
import torch

from legalretrieve_indexer import Added, CaseIndex
from legalretrieve_indexer.ingest import batches as ingest
from legalretrieve_reranker.errors import TextError, TooLongError
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.reranker import Reranker
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS
from legalretrieve_reranker.workers import Workers


def process_of(model, _):
    return os.getpid()


@pytest.fixture(scope="module")
def workers(small_model):
    started, threads = Workers(Model(small_model, "cpu")), torch.get_num_threads()
    torch.set_num_threads(2)
    started.start()
    torch.set_num_threads(threads)
    deadline = time.monotonic() + 180
    while started.ready < 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert started.ready == 2
    yield started
    started.close()


@pytest.fixture
def parallel(workers, small_model, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "BATCH_CASES", 3)
    monkeypatch.setattr(ingest, "Workers", lambda model: workers)
    monkeypatch.setattr(workers, "close", lambda: None)
    monkeypatch.setattr(ingest, "analyse", None)  # so that only a worker can do it
    with CaseIndex.open(tmp_path, create=True, model=small_model) as index:
        yield index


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


def test_reranking_agrees_and_outlives_the_workers(workers, small_model, samples):
    texts = [case.text for case in samples.values()] + [""]

    def scores(shared):
        reranker = Reranker(small_model, "cpu")
        reranker.workers = workers if shared else reranker.workers
        with pytest.raises(TooLongError, match="document 1 "):
            reranker.rerank(texts[0], ["", "a" * (MAX_CHARACTERS + 1)])
        return dict(sorted((ranked.index, ranked.score) for ranked in reranker.rerank(texts[0], texts)))

    expected = pytest.approx(scores(shared=False), abs=1e-4)
    assert scores(shared=True) == expected
    others = {workers.submit(process_of, None, 0)() for _ in range(2)}
    assert len(others - {os.getpid()}) == 2
    for process in others:
        os.kill(process, 9)
    assert scores(shared=True) == expected
