"""Fit a head for each way of asking: its weights by ranking loss, and then what its scores mean."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.alignment import align
from legalretrieve_reranker.scoring.head import Head, Way
from legalretrieve_reranker.scoring.signals import RANKING_SIGNALS, SIGNALS
from legalretrieve_training.data.corpus import analysed
from legalretrieve_training.data.material import Material
from legalretrieve_training.data.written import Example
from legalretrieve_training.languages import TRAINING
from legalretrieve_training.loop import Run
from legalretrieve_training.stages.fitting import Graded, Values, ordinal_fit, rank_fit, sigmoid
from legalretrieve_training.stages.legal_matter import train_legal_matter
from legalretrieve_training.stages.pair_head import (
    FEWEST_EXAMPLES,
    aligning_below,
    best_limit,
    fit_alignment_limit,
    named,
)
from legalretrieve_training.stages.pool import features_of
from legalretrieve_training.stages.searches import Searches

# Each head's shares of the ways of asking. Long facts may be a client's too, and turn on one point.
LEARNS_FROM: dict[Way, dict[Way, float]] = {
    "ask": {"ask": 1.0},
    "facts": {"facts": 1.0, "ask": 0.4},
    "judgment": {"judgment": 1.0},
}
# "Closely similar" is said where the case is at least this likely to be on the issue.
MATCH_FROM = 0.75
# "Not similar" may hide a case, so it needs odds of three to one against the same kind of dispute.
PARTIAL_LOG_ODDS = math.log(1 / 3)
# The graded queries are all legal. At 1, this would only multiply a score by P(legal); at 2 it makes up for
# the low line above, which everyday words would otherwise pass.
LEGAL_MATTER_WEIGHT = 2.0
RANKING = [list(SIGNALS).index(name) for name in RANKING_SIGNALS]


def fit_heads(parameters: LanguageParameters, material: Material, run: Run) -> dict[str, int]:
    """Fit the heads and return their counts. A head with too few examples keeps even weights."""
    searches = gather(parameters, material, run)
    fit_to_searches(parameters, searches)
    fit_alignment_limit(parameters, material.pairs)
    if "ask" in parameters.heads:
        limit = _restating_limit(parameters, material.corpus.language, material.held_out, searches)
        parameters.heads["ask"] = aligning_below(parameters.heads["ask"], limit)
    return {f"lists_for_{way}": len(lists) for way, lists in searches.ranked.items()}


def gather(parameters: LanguageParameters, material: Material, run: Run) -> Searches:
    corpus, held_out = material.corpus, material.held_out
    language, random = corpus.language, run.random(f"{corpus.language} searches")
    starts = TRAINING[language].heads
    parameters.heads = {
        way: starts[way] for way in starts if way != "ask" or len(held_out) >= FEWEST_EXAMPLES
    }
    if "ask" in parameters.heads:
        train_legal_matter(parameters, material, run)
    searches = Searches(parameters, corpus, held_out, random)
    searches.add_pairs(material.pairs, random)
    return searches


def fit_to_searches(parameters: LanguageParameters, searches: Searches) -> None:
    for way, head in parameters.heads.items():
        if sum(len(grades) for _, grades in searches.ranked[way]) < FEWEST_EXAMPLES:
            continue
        # A pair's mismatch is a random case, which the case vector tells at a glance. A search has none.
        trusted = [name != "whole_case" or way not in searches.from_pairs for name in RANKING_SIGNALS]
        groups = (
            ([Graded(rows[:, RANKING] * trusted, grades) for rows, grades in searches.ranked[own]], share)
            for own, share in LEARNS_FROM[way].items()
        )
        if (weights := rank_fit(groups)) is not None:
            # Without graded hits, the right answer to each search stands for a match.
            graded = searches.graded[way] or [
                Graded(rows, 2 * grades) for rows, grades in searches.ranked[way]
            ]
            parameters.heads[way] = _calibrated(head, weights, graded)
    for way in ("ask", "facts") if "ask" in parameters.heads else ():
        head = parameters.heads[way]
        parameters.heads[way] = replace(head, weights={**head.weights, "legal_matter": LEGAL_MATTER_WEIGHT})


def _calibrated(head: Head, weights: Values, graded: Sequence[Graded]) -> Head:
    """Scale and shift a ranking, so that a score is the probability that the case is on the issue."""
    signals, grades = map(np.concatenate, zip(*graded, strict=True))
    lengths = signals[:, list(SIGNALS).index("query_length")]
    (scale, by_length), cuts = ordinal_fit(np.column_stack([signals[:, RANKING] @ weights, lengths]), grades)
    return replace(
        head,
        weights=named(np.append(scale * weights, by_length), [*RANKING_SIGNALS, "query_length"]),
        baseline=-cuts[-1],
        partial_from=sigmoid(cuts[0] + PARTIAL_LOG_ODDS - cuts[-1]),
        match_from=MATCH_FROM,
    )


def _restating_limit(
    parameters: LanguageParameters, language: str, examples: Sequence[Example], searches: Searches
) -> float:
    """Return the best alignment cost limit for short queries, by an F-measure that favours precision.

    A point in other words should align with the court's sentence, and with nothing in an unrelated case.
    Another point of the dispute should not align with that sentence.
    """
    costs, right = [], []
    for example in examples:
        analyses = [analysed(language, text) for text in (example.same, example.other, example.point)]
        if all(analyses):
            same, other, point = features_of(parameters, filter(None, analyses))
            unrelated = [searches.feature_sets[at] for at, grade in example.grades.items() if not grade]
            costs += align(same, [point, *unrelated], parameters.device).costs.min(1).tolist()
            costs.append(float(align(other, [point], parameters.device).costs.min()))
            right += [True] + [False] * (len(unrelated) + 1)
    return best_limit(np.array(costs), np.array(right), sum(right), beta=0.5)
