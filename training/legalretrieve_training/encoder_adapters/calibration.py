"""A transformer's match heads: the small model's, rescaled to the signals that the transformer changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.alignment import align
from legalretrieve_training.data.labelled import Tagged
from legalretrieve_training.data.self_made import facts_only
from legalretrieve_training.stages.fitting import Values
from legalretrieve_training.stages.pool import features_of, signal_rows

CASES = 32
CHANGED = ("whole_case", "alignment")
LIMITS = ("aligned_below", "mismatch_aligned_below")


def inherit_heads(parameters: LanguageParameters, small: LanguageParameters, cases: Sequence[Tagged]) -> None:
    """Over all pairs of some cases, give each part of the score the mean and spread that it has in `small`.

    The verdicts' thresholds then carry over. The same share of sentences counts as aligned, too.
    """
    (new, costs), (old, old_costs) = (_all_pairs(own, cases[:CASES]) for own in (parameters, small))
    parameters.heads = {}
    for way, head in small.heads.items():
        before = np.array([head.weights.get(name, 0) for name in CHANGED])
        after = before * (old.std(0) + 1e-3) / (new.std(0) + 1e-3)
        shares = {name: np.mean(old_costs < getattr(head, name)) for name in LIMITS}
        limits: dict[str, Any] = {
            name: round(float(np.quantile(costs, share)), 3) for name, share in shares.items()
        }
        parameters.heads[way] = replace(
            head,
            weights={**head.weights, **dict(zip(CHANGED, after.tolist(), strict=True))},
            baseline=float(head.baseline + old.mean(0) @ before - new.mean(0) @ after),
            **limits,
        )


def _all_pairs(parameters: LanguageParameters, cases: Sequence[Tagged]) -> tuple[Values, Values]:
    """The changed signals of each case's facts against each other case, and the costs of their partners."""
    whole = features_of(parameters, (case.analysis for case in cases))
    signals, costs = [], []
    for at, query in enumerate(features_of(parameters, (facts_only(case).analysis for case in cases))):
        others = whole[:at] + whole[at + 1 :]
        signals.append(signal_rows(parameters, query, others, CHANGED))
        costs.append(align(query, others, parameters.device).costs.ravel())
    return np.concatenate(signals), np.concatenate(costs, dtype=np.float64)
