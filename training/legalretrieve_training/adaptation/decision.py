"""The test of whether an adapted model is better than the one in use, beyond noise."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from legalretrieve_training.adaptation.trial import Values

YOUR_LABELS = "your labels"
LEAST_GAIN = 0.01
# Any of three measures may show the gain, so it is held to the stricter level.
GAIN_LEVEL, LOSS_LEVEL = 0.01, 0.05
FLIPS = 5000
MAX_MORE_UNANSWERED, MAX_MORE_OUTSIDERS = 0.05, 0.15


@dataclass(frozen=True)
class NdcgChange:
    """Mean NDCG@10 of the model in use and of the adapted one."""

    name: str
    queries: int
    before: float
    after: float
    better: bool
    worse: bool

    @classmethod
    def of(cls, name: str, before: Values, after: Values) -> Self:
        """Compare two models' values for each query by a paired randomisation (sign-flip) test."""
        differences = after - before
        gain = differences.mean()
        signs = np.random.default_rng(0).choice([-1.0, 1.0], (FLIPS, len(differences)))
        p_value = np.mean(signs @ differences / len(differences) >= abs(gain) - 1e-12)
        better, worse = (
            gain >= LEAST_GAIN and p_value < GAIN_LEVEL,
            gain <= -LEAST_GAIN and p_value < LOSS_LEVEL,
        )
        return cls(name, len(before), float(before.mean()), float(after.mean()), bool(better), bool(worse))


@dataclass(frozen=True)
class Drift:
    """The share of some queries that get "nothing similar"."""

    before: float
    after: float


def objection(measures: list[NdcgChange], inside: Drift, outside: Drift) -> str | None:
    """Return the reason to keep the model in use, or None if the adapted one should replace it."""
    for measure in measures:
        if measure.worse or (measure.name == YOUR_LABELS and measure.after < measure.before):
            return f'the adapted model is worse by "{measure.name}"'
    if not any(measure.better for measure in measures):
        return "the adapted model is not clearly better"
    if inside.after - inside.before > MAX_MORE_UNANSWERED:
        return "the adapted model finds nothing similar too often"
    if outside.before - outside.after > MAX_MORE_OUTSIDERS:
        return "the adapted model finds unrelated texts similar too often"
    return None
