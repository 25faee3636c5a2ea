"""Keep scores on their scale, so that verdicts and "nothing similar" mean what they did."""

from dataclasses import replace

import numpy as np

from legalretrieve_reranker.features.profile import Form
from legalretrieve_reranker.model.parameters import Head, LanguageParameters
from legalretrieve_training.adaptation.trial import Outcome, Values

MAX_STRETCH = 1.5


def recalibrate(
    parameters: LanguageParameters, start: LanguageParameters, before: Outcome, after: Outcome
) -> None:
    """Shift each head so that a typical best hit scores as it did, and stretch it if outsiders came closer.

    `before` is the outcome of `start`, and `after` that of `parameters`. No ranking changes.
    """
    inside: dict[Form, tuple[Values, Values]] = {
        "facts": (before.facts, after.facts),
        "judgment": (before.judgments, after.judgments),
    }
    for form, (inside_was, inside_now) in inside.items():
        old, head = start.heads[form], parameters.heads[form]
        was, now = float(np.median(inside_was @ old.weights)), float(np.median(inside_now @ head.weights))
        outside_was, outside_now = before.outsiders @ old.weights, after.outsiders @ head.weights
        # A broad collection has answers for some outsiders; the farther half are truly outside it.
        far = outside_was + outside_now <= np.median(outside_was + outside_now)
        gap_was, gap_now = was - outside_was[far].mean(), now - outside_now[far].mean()
        stretch = float(np.clip(gap_was / max(gap_now, 1e-6), 1, MAX_STRETCH))
        weights = tuple(stretch * weight for weight in head.weights)
        parameters.heads[form] = replace(head, weights=weights, baseline=old.baseline + was - stretch * now)


def share_similar(head: Head, best: Values) -> float:
    """The share of queries whose best hit is at least a partial match."""
    return float(np.mean(1 / (1 + np.exp(-head.baseline - best @ head.weights)) >= head.partial_from))
