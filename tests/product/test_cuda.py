"""An index on a card. The other CUDA tests stand beside their subjects: `pytest -m cuda` runs all."""

from importlib.resources import files

import faiss
import numpy as np
import pytest

from legalretrieve import CaseIndex, Reranker, read_cases

pytestmark = pytest.mark.cuda

CASES = list(read_cases(files("legalretrieve") / "samples" / "chinese.jsonl"))


def test_tagger_and_transport_on_the_card_agree_with_the_processor():
    on_card, plain = (Reranker(device=own).compare(CASES[0].text, CASES[1].text) for own in ("cuda", "cpu"))
    labels = ([sentence.rationale for sentence in own.a + own.b] for own in (on_card, plain))
    assert np.mean([x == y for x, y in zip(*labels, strict=True)]) > 0.9
    assert on_card.score == pytest.approx(plain.score, abs=1e-3)


@pytest.mark.skipif(not faiss.get_num_gpus(), reason="needs faiss-gpu")
def test_faiss_on_the_card_follows_changes_and_agrees_with_the_processor(tmp_path):
    def nearest(index):
        return [hit.id for hit in index.search(CASES[0].text, k=3, ranker="dense").hits]

    with CaseIndex.open(tmp_path, create=True) as on_card, CaseIndex.open(tmp_path, device="cpu") as plain:
        on_card.add(CASES)
        assert nearest(on_card) == nearest(plain)
        on_card.remove([CASES[0].id])
        assert nearest(on_card) == nearest(plain)
        assert CASES[0].id not in nearest(on_card)
