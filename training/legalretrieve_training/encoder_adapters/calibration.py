"""Match heads without graded pairs: the small model's, rescaled to the transformer's signals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from legalretrieve_reranker.features.extract import build_profiles
from legalretrieve_reranker.features.profile import FORMS
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.scorer import Match, match
from legalretrieve_training.data.labelled import Tagged
from legalretrieve_training.data.self_made import facts_only

CASES = 32


def inherit_heads(parameters: LanguageParameters, small: LanguageParameters, cases: Sequence[Tagged]) -> None:
    """Over all pairs of some cases, give each part of the score the mean and spread that it has in `small`.

    The verdicts' thresholds then carry over. The same share of sentences counts as aligned, too.
    """
    ours, theirs = (_all_pairs(own, cases[:CASES]) for own in (parameters, small))
    for form in FORMS:
        head = parameters.heads[form] = small.heads[form]
        new, old = ([own.signals for own in found if own.query.form == form] for found in (ours, theirs))
        if new:
            weights = head.weights * (np.std(old, 0) + 1e-3) / (np.std(new, 0) + 1e-3)
            baseline = head.baseline + np.mean(old, 0) @ head.weights - np.mean(new, 0) @ weights
            parameters.heads[form] = replace(head, weights=tuple(weights.tolist()), baseline=float(baseline))
    costs, old_costs = (np.concatenate([own.costs for own in found]) for found in (ours, theirs))
    parameters.aligned_below = round(float(np.quantile(costs, np.mean(old_costs < small.aligned_below))), 3)


def _all_pairs(parameters: LanguageParameters, cases: Sequence[Tagged]) -> list[Match]:
    whole = build_profiles(parameters, [case.analysis for case in cases])
    facts = build_profiles(parameters, [facts_only(case).analysis for case in cases])
    return [
        found
        for at, queries in enumerate(zip(whole, facts, strict=True))
        for query in queries
        for found in match(parameters, query, whole[:at] + whole[at + 1 :])
    ]
