import numpy as np
import pytest

from legalretrieve_reranker.scoring.head import Head
from legalretrieve_reranker.scoring.signals import SIGNALS
from legalretrieve_training.stages.fitting import Graded
from legalretrieve_training.transformer.fusion import HITS, refit_heads

HEAD = Head({"bm25": 2.0, "passage": 1.0, "legal_matter": 2.0}, baseline=-3)
HEADS = {"ask": HEAD, "judgment": HEAD}


def searches(seed, count, lift):
    """The first candidate is the answer. Its encoder's signal is higher by `lift` standard deviations."""
    random, grades = np.random.default_rng(seed), np.eye(20, dtype=np.int64)[0]
    lifts = np.array([{"bm25": 1.5, "passage": 0.75, "encoder": lift}.get(name, 0) for name in SIGNALS])
    used = np.array([name != "legal_matter" for name in SIGNALS])
    rows = (random.normal(size=(count, 20, len(SIGNALS))) + np.outer(grades, lifts)) * used
    return [Graded(own, grades) for own in rows]


def logits(head, lists):
    weights = [head.weights.get(name, 0) for name in SIGNALS]
    return np.array([head.baseline + rows @ weights for rows, _ in lists])


def test_a_telling_encoder_ranks_new_searches_better_and_keeps_the_scale_of_the_hits():
    fitted = refit_heads(HEADS, {"ask": searches(0, 300, 1.5), "judgment": searches(1, 5, 1.5)})
    assert fitted.keys() == {"ask"}
    head = fitted["ask"]
    assert head.weights["encoder"] == pytest.approx(head.weights["bm25"], rel=0.2)
    assert head.weights["legal_matter"] == 2
    before, after = (logits(own, searches(2, 500, 1.5)) for own in (HEAD, head))
    assert np.mean(after.argmax(1) == 0) > np.mean(before.argmax(1) == 0) + 0.1
    before, after = (np.sort(own)[:, -HITS:] for own in (before, after))
    assert (after.mean(), after.std()) == pytest.approx((before.mean(), before.std()), abs=0.15)


def test_a_misleading_encoder_gets_no_weight():
    head = refit_heads(HEADS, {"ask": searches(0, 300, -0.5), "judgment": []})["ask"]
    assert head.weights == pytest.approx({**HEAD.weights, "encoder": 0}, abs=0.02)
    assert head.baseline == pytest.approx(HEAD.baseline, abs=0.02)
