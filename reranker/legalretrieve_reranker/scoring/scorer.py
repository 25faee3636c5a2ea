"""The default score: the signals, weighed by the head for the query's way of asking."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.records import Verdict
from legalretrieve_reranker.scoring.signals import SIGNALS, measure


@dataclass(frozen=True, slots=True)
class Match:
    """A query and a candidate, with their score and verdict."""

    query: CaseFeatures
    candidate: CaseFeatures
    score: float
    verdict: Verdict
    signals: dict[str, float]  # those that the head weighs, before weighting

    @property
    def similar(self) -> bool:
        return self.verdict != "mismatch"


def match(
    parameters: LanguageParameters, query: CaseFeatures, candidates: Sequence[CaseFeatures]
) -> list[Match]:
    """Score each candidate with the query's head. Only the signals that the head weighs are computed."""
    head = parameters.head_for(query)
    signals = measure(parameters, query, candidates, [name for name in SIGNALS if head.weights.get(name)])
    scores = np.broadcast_to(head.scores(signals), len(candidates)).tolist()
    columns = {name: values.tolist() for name, values in signals.items()}
    return [
        Match(query, candidate, score, head.verdict(score), {name: own[at] for name, own in columns.items()})
        for at, (candidate, score) in enumerate(zip(candidates, scores, strict=True))
    ]
