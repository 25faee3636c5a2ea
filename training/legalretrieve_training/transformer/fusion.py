"""Refit the heads with the encoder's signal, on searches that neither it nor a word table learned from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from legalretrieve_reranker.scoring.head import Head, Way
from legalretrieve_reranker.scoring.signals import SIGNALS
from legalretrieve_training.stages.fitting import Graded, Values, rank_fit
from legalretrieve_training.stages.heads import LEARNS_FROM

MIN_SEARCHES = 30
HITS = 5  # of each search, whose scores keep their mean and spread
ENCODER = list(SIGNALS).index("encoder")


def refit_heads(heads: Mapping[Way, Head], searches: Mapping[Way, Sequence[Graded]]) -> dict[Way, Head]:
    """Add the encoder's signal to each head that has enough searches, and return only those heads.

    A head's other weights were fitted on far more, so they keep their proportions: only the encoder's share
    is fitted, by ranking loss, and it may be none.
    """
    fitted = {}
    for way, head in heads.items():
        lists = {
            source: [_logit_and_signal(head, own) for own in searches[source] if len(set(own.grades)) > 1]
            for source in LEARNS_FROM[way]
        }
        if len(lists[way]) >= MIN_SEARCHES:
            weights = rank_fit((lists[source], share) for source, share in LEARNS_FROM[way].items())
            if weights is not None and weights[0]:
                fitted[way] = _with_signal(head, float(weights[1] / weights[0]), lists[way])
    return fitted


def _logit_and_signal(head: Head, found: Graded) -> Graded:
    """Reduce the signals to two columns: the head's logit, and the encoder's signal."""
    weights = np.array([head.weights.get(name, 0) * (name != "legal_matter") for name in SIGNALS])
    return Graded(np.column_stack([found.signals @ weights, found.signals[:, ENCODER]]), found.grades)


def _with_signal(head: Head, ratio: float, lists: Sequence[Graded]) -> Head:
    """Add the signal, keeping the mean and spread of the top logits so that thresholds carry over."""

    def of_hits(mix: Values) -> Values:
        return np.concatenate([np.sort(rows @ mix)[-HITS:] for rows, _ in lists])

    before, after = of_hits(np.array([1, 0])), of_hits(np.array([1, ratio]))
    scale = float(before.std() / after.std())
    weights = {name: round(scale * weight, 2) for name, weight in {**head.weights, "encoder": ratio}.items()}
    # Whether a query is on a legal matter counts as much as it did.
    weights |= {name: weight for name, weight in head.weights.items() if name == "legal_matter"}
    return replace(
        head, weights=weights, baseline=float(head.baseline + before.mean() - scale * after.mean())
    )
