"""Fit heads to labelled pairs: their weights and verdicts, and the cost below which sentences align."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.alignment import align
from legalretrieve_reranker.scoring.head import Head, Way
from legalretrieve_reranker.scoring.signals import RANKING_SIGNALS
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.data.self_made import facts_only
from legalretrieve_training.stages.fitting import Values, ordinal_fit, sigmoid
from legalretrieve_training.stages.pool import features_of, signal_rows

ALIGNMENT_LIMITS = np.arange(0.3, 1.2, 0.025)
# The encoder has read the pairs' texts, so a plain fit would trust its vectors too far.
SHRINKAGE = 0.2
LEAST_WEIGHT = 0.05
FEWEST_EXAMPLES = 20  # for one head


def extracted(
    parameters: LanguageParameters, pairs: Sequence[Pair]
) -> Iterator[tuple[CaseFeatures, CaseFeatures]]:
    cases = list(dict.fromkeys(case for pair in pairs for case in (pair.a, pair.b)))
    feature_sets = dict(zip(cases, features_of(parameters, (case.analysis for case in cases)), strict=True))
    return ((feature_sets[pair.a], feature_sets[pair.b]) for pair in pairs)


def way_of(parameters: LanguageParameters, query: CaseFeatures) -> Way:
    """Return the head that has the largest share for the query."""
    shares = parameters.shares_of(query)
    return max(shares, key=shares.__getitem__)


def has_every_grade(pairs: Sequence[Pair]) -> bool:
    return {0, 1, 2} <= {pair.grade for pair in pairs}


def with_facts_alone(pairs: Sequence[Pair]) -> list[Pair]:
    """Return each pair as given, and again with only the facts of A, which is what a search brings."""
    whole = (pair for pair in pairs if Section.REASONING in pair.a.analysis.sections)
    return [*pairs, *(replace(pair, a=facts_only(pair.a)) for pair in whole)]


def named(weights: Values, names: Sequence[str]) -> dict[str, float]:
    """Return the weights by name, without negligible ones, so that their signals are never computed."""
    return {
        name: weight
        for name, weight in zip(names, weights.round(2).tolist(), strict=True)
        if weight >= LEAST_WEIGHT
    }


def fit_to_grades(parameters: LanguageParameters, pairs: Sequence[Pair]) -> None:
    """Make the score the probability of the grade "match"."""
    graded = with_facts_alone(pairs)
    sides = list(extracted(parameters, graded))
    signals = np.concatenate([signal_rows(parameters, a, [b], RANKING_SIGNALS) for a, b in sides])
    grades, ways = (
        np.array([pair.grade for pair in graded]),
        np.array([way_of(parameters, a) for a, _ in sides]),
    )
    for way, head in parameters.heads.items():
        if len(set(grades[ways == way])) == 3 and (ways == way).sum() >= FEWEST_EXAMPLES:
            weights, (partial, full) = ordinal_fit(signals[ways == way], grades[ways == way], SHRINKAGE)
            # Pairs of cases say nothing about a query that is on no legal matter.
            kept = {"legal_matter": head.weights.get("legal_matter", 0)}
            parameters.heads[way] = replace(
                head,
                weights=named(weights, RANKING_SIGNALS) | kept,
                baseline=-full,
                partial_from=sigmoid(partial - full),
                match_from=0.5,
            )


def fit_alignment_limit(parameters: LanguageParameters, pairs: Sequence[Pair]) -> None:
    """Fit `aligned_below` of the heads that the pairs use. Without labelled alignments nothing changes."""
    labelled = [pair for pair in pairs if pair.alignments is not None]
    costs, right, ways = [], [], set[Way]()
    for pair, (a, b) in zip(labelled, extracted(parameters, labelled), strict=True):
        partners = align(a, [b], parameters.device)
        cells = zip(np.flatnonzero(a.labels), np.flatnonzero(b.labels)[partners.targets[0]], strict=True)
        costs += partners.costs[0].tolist()
        right += [cell in (pair.alignments or ()) for cell in cells]
        ways |= parameters.shares_of(a).keys()
    if gold := sum(len(pair.alignments or ()) for pair in labelled):
        limit = best_limit(np.array(costs), np.array(right), gold)
        parameters.heads |= {way: aligning_below(parameters.heads[way], limit) for way in ways}


def best_limit(costs: Values, right: NDArray[np.bool_], gold: int, beta: float = 1) -> float:
    """Return the cost below which to align, for the best F-measure. A `beta` under 1 favours precision."""
    aligned = costs < ALIGNMENT_LIMITS[:, None]
    measures = (aligned & right).sum(1) / (aligned.sum(1) + beta**2 * gold)
    return round(float(ALIGNMENT_LIMITS[measures.argmax()]), 3)


def aligning_below(head: Head, limit: float) -> Head:
    return replace(head, aligned_below=limit, mismatch_aligned_below=min(limit, head.mismatch_aligned_below))
