"""Keep scores on their scale, so that verdicts and "nothing similar" mean what they did."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.scorer import Match, match
from legalretrieve_training.adaptation.trial import TrialResult, Values

MAX_STRETCH = 1.5


def recalibrate(parameters: LanguageParameters, before: TrialResult, after: TrialResult) -> None:
    """Shift each head so that a typical best hit scores as it did, and stretch it if outsiders came closer.

    `before` is the trial of the model that `parameters` started from, and `after` is their own trial.
    """
    outside_was, outside_now = _logits(before.outsiders), _logits(after.outsiders)
    # A broad collection has answers for some outsiders; the farther half are truly outside it.
    far = outside_was + outside_now <= np.median(outside_was + outside_now)
    for way, head in parameters.heads.items():
        inside = (own.judgments if way == "judgment" else own.facts for own in (before, after))
        was, now = (float(np.median(_logits(own))) for own in inside)
        gap_was, gap_now = was - outside_was[far].mean(), now - outside_now[far].mean()
        stretch = float(np.clip(gap_was / max(gap_now, 1e-6), 1, MAX_STRETCH))
        weights = {name: stretch * weight for name, weight in head.weights.items()}
        parameters.heads[way] = replace(head, weights=weights, baseline=was + stretch * (head.baseline - now))


def share_unanswered(parameters: LanguageParameters, best: Sequence[Match]) -> float:
    """Return the share of queries for which a search with these heads would say "nothing similar"."""
    return float(np.mean([not match(parameters, own.query, [own.candidate])[0].similar for own in best]))


def _logits(matches: Sequence[Match]) -> Values:
    scores = np.clip([own.score for own in matches], 1e-15, 1 - 1e-15)
    logits: Values = np.log(scores / (1 - scores))
    return logits
