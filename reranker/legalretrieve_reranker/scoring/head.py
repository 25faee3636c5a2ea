"""The weights and thresholds that turn signals into a score and a verdict. They are stored in the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.records import Verdict

# A client's story or a legal question; longer facts, as a court or a lawyer sets them out; a whole judgment.
Way = Literal["ask", "facts", "judgment"]


@dataclass(frozen=True)
class Head:
    """An ordinal logistic model for one way of asking. A signal that `weights` does not name weighs 0."""

    weights: Mapping[str, float]
    baseline: float = -8.0
    partial_from: float = 0.3  # the lowest score of each verdict
    match_from: float = 0.7
    # The costs below which `evaluate pairs` counts a pair of the plan as aligned. A search does not use them.
    aligned_below: float = 0.7
    mismatch_aligned_below: float = 0.55  # stricter, since unlike cases still share stock phrases
    engine_idf_power: float = 0.0  # plain BM25 lets a long query's many common terms outvote its rare ones
    engine_repeat_power: float = 0.4  # how far a term counts for each time that the query has it
    dense_weight: float = 0.6  # the dense ranking's weight in the first stage; BM25's is 1

    def scores(self, signals: Mapping[str, NDArray[np.float64]]) -> NDArray[np.float64]:
        logits = self.baseline + sum(self.weights.get(name, 0) * values for name, values in signals.items())
        return np.exp(-np.logaddexp(0, -logits))

    def verdict(self, score: float) -> Verdict:
        """Return the verdict for a score. A search finds nothing similar if every hit is a mismatch."""
        return (
            "match" if score >= self.match_from else "partial" if score >= self.partial_from else "mismatch"
        )


def blend(heads: Sequence[Head], shares: Sequence[float]) -> Head:
    """Return the mean of the heads, weighted by `shares`."""
    mixed: dict[str, Any] = {
        field.name: float(np.dot([getattr(head, field.name) for head in heads], shares))
        for field in fields(Head)
        if field.name != "weights"
    }
    names = dict.fromkeys(name for head in heads for name in head.weights)
    weights = {name: float(np.dot([head.weights.get(name, 0) for head in heads], shares)) for name in names}
    return Head(weights, **mixed)
