"""Limits on a text, and a model folder that tries to be more than data."""

import pickle
import shutil
from dataclasses import astuple
from pathlib import Path

import pytest

from legalretrieve import Case, Error, Reranker
from legalretrieve_reranker.errors import TooLongError
from legalretrieve_reranker.text import analysis


@pytest.mark.parametrize("backend", ["embedded"], indirect=True)
def test_too_many_sentences_are_refused_wherever_a_text_goes_in(index, monkeypatch):
    monkeypatch.setattr(analysis, "MAX_SENTENCES", 3)
    most, more = ("被告未付租金。\n" * count for count in (3, 4))
    reranker = Reranker(index.model)
    assert index.add([Case("most", most)]).added == 1
    for use in (
        lambda: index.add([Case("more", more)]),
        lambda: index.search(more),
        lambda: reranker.compare(most, more.split()),
        lambda: reranker.rerank(most, [more]),
    ):
        with pytest.raises(TooLongError, match="has 4 sentences; the limit is 3"):
            use()


@pytest.mark.parametrize("limit", ["text.analysis.MAX_SENTENCES", "scoring.alignment.MAX_CELLS"])
def test_a_caller_may_have_a_long_document_score_zero(monkeypatch, limit):
    short = "The tenant paid no rent."
    long = " ".join(f"The tenant paid no rent for {count} months." for count in range(30))
    reranker, errors = Reranker(), []
    monkeypatch.setattr(f"legalretrieve_reranker.{limit}", 2)
    ranking = reranker.rerank(short, [long, short, long], on_too_long=errors.append)
    assert [(ranked.index, ranked.score > 0) for ranked in ranking] == [(1, True), (0, False), (2, False)]
    assert [type(error) for error in errors] == [TooLongError] * 2


def test_texts_that_together_pass_the_limit_are_read_apart_with_the_same_result(
    small_model, samples, monkeypatch
):
    query, *documents = (case.text for case in samples.values())
    together = dict(map(astuple, Reranker(small_model).rerank(query, documents)))
    monkeypatch.setattr("legalretrieve_reranker.model.model.MAX_SENTENCES", 1)
    apart = dict(map(astuple, Reranker(small_model).rerank(query, documents)))
    assert apart == pytest.approx(together, abs=1e-3)


@pytest.mark.parametrize("name", ["manifest.json", "en.json", "en.safetensors"])
def test_a_pickle_in_a_model_folder_is_never_run(small_model, tmp_path, name):
    class Toucher:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    folder = shutil.copytree(small_model, tmp_path / "model")
    (folder / name).write_bytes(pickle.dumps(Toucher()))
    with pytest.raises(Error, match=r"damaged|not a model folder"):
        Reranker(folder).compare("The rent is unpaid.", "The rent is due.")
    assert not (tmp_path / "ran").exists()
