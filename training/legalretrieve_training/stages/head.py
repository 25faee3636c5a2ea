"""Fit the match head: four weights, the verdicts' thresholds, and the cost below which sentences align."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from legalretrieve_reranker.features.extract import build_profiles
from legalretrieve_reranker.features.profile import FORMS, Profile
from legalretrieve_reranker.model.parameters import Head, LanguageParameters
from legalretrieve_reranker.scoring.scorer import Match, match
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data.labelled import Pair, Tagged
from legalretrieve_training.data.self_made import facts_only

BATCH_SIZE = 64
ALIGNMENT_LIMITS = np.arange(0.3, 1.05, 0.025)
# The encoder has read the pairs' texts, so a plain fit would trust its vectors too far. This pulls the
# signals towards equal shares.
SHRINKAGE = 0.2
# What a user is shown as a reason, a shared legal basis or an alignment, must count in the score.
LEAST_WEIGHTS = (0.0, 1.0, 0.0, 3.0)


def matches(parameters: LanguageParameters, pairs: Sequence[Pair]) -> list[Match]:
    cases = list(dict.fromkeys(case for pair in pairs for case in (pair.a, pair.b)))
    profiles: dict[Tagged, Profile] = {}
    for start in range(0, len(cases), BATCH_SIZE):
        batch = cases[start : start + BATCH_SIZE]
        profiles |= zip(batch, build_profiles(parameters, [case.analysis for case in batch]), strict=True)
    return [match(parameters, profiles[pair.a], [profiles[pair.b]])[0] for pair in pairs]


def ordinal_fit(
    signals: NDArray[np.float64],
    grades: NDArray[np.int64],
    shrinkage: float = SHRINKAGE,
    least: Sequence[float] = LEAST_WEIGHTS,
) -> tuple[tuple[float, ...], list[float]]:
    """Weights w, no lower than `least`, and rising cuts c of the model P(grade > k) = sigmoid(w·x - c[k])."""
    centre, spread = signals.mean(0), signals.std(0) + 1e-3
    x, y = torch.from_numpy((signals - centre) / spread), torch.from_numpy(grades)
    raw_weights = torch.zeros(x.shape[1], dtype=x.dtype, requires_grad=True)
    raw_cuts = torch.zeros(int(y.max()), dtype=x.dtype, requires_grad=True)

    floor = torch.from_numpy(spread * least)

    def cuts() -> torch.Tensor:
        return torch.cat([raw_cuts[:1], functional.softplus(raw_cuts[1:])]).cumsum(0)

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        weights = floor + functional.softplus(raw_weights)
        above = ((x @ weights).unsqueeze(1) - cuts()).sigmoid()
        chances = -functional.pad(functional.pad(above, (1, 0), value=1), (0, 1)).diff()
        value = functional.nll_loss(chances.clamp_min(1e-12).log(), y) + shrinkage * weights.var(correction=0)
        # A trace of decay keeps the weights finite when a few pairs can be told apart perfectly.
        value = value + (weights**2).sum() / (10 * len(y))
        torch.autograd.backward(value)
        return value

    optimiser = torch.optim.LBFGS([raw_weights, raw_cuts], max_iter=200, line_search_fn="strong_wolfe")
    with torch.enable_grad():
        optimiser.step(loss)  # type: ignore[no-untyped-call]
    weights = (floor + functional.softplus(raw_weights)).detach().numpy() / spread
    return tuple(weights.tolist()), (cuts().detach().numpy() + weights @ centre).tolist()


def has_every_grade(pairs: Sequence[Pair]) -> bool:
    return {0, 1, 2} <= {pair.grade for pair in pairs}


def fit_to_grades(parameters: LanguageParameters, pairs: Sequence[Pair]) -> None:
    """Make the score the probability of the grade "match".

    Each pair serves twice: as given, and with only the facts of A, which is what a search brings.
    """
    graded = list(pairs) + [
        replace(pair, a=facts_only(pair.a)) for pair in pairs if Section.REASONING in pair.a.analysis.sections
    ]
    found = matches(parameters, graded)
    signals, grades = np.array([own.signals for own in found]), np.array([pair.grade for pair in graded])
    for form in FORMS:
        own = np.array([item.query.form == form for item in found])
        if len(set(grades[own])) == 3:
            weights, (partial, full) = ordinal_fit(signals[own], grades[own])
            lowest = sigmoid(partial - full)
            parameters.heads[form] = Head(weights, -full, lowest, 0.5)


def fit_alignment_limit(parameters: LanguageParameters, pairs: Sequence[Pair]) -> None:
    """Choose the limit with the best F1. Without labelled alignments it stays as it is."""
    labelled = [pair for pair in pairs if pair.alignments is not None]
    costs, right = [], []
    for pair, found in zip(labelled, matches(parameters, labelled), strict=True):
        rows, columns = np.flatnonzero(found.query.labels), np.flatnonzero(found.candidate.labels)
        costs += found.costs.tolist()
        right += [cell in (pair.alignments or ()) for cell in zip(rows, columns[found.targets], strict=True)]
    if gold := sum(len(pair.alignments or ()) for pair in labelled):
        aligned = np.array(costs) < ALIGNMENT_LIMITS[:, None]
        f1 = 2 * (aligned & right).sum(1) / (aligned.sum(1) + gold)
        parameters.aligned_below = round(float(ALIGNMENT_LIMITS[f1.argmax()]), 3)


def sigmoid(logit: float) -> float:
    return float(1 / (1 + np.exp(-logit)))
