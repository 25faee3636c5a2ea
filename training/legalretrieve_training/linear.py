"""Fit linear models over hashed features by L-BFGS. Nothing is drawn at random."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.encoders.word_vectors import bag
from legalretrieve_reranker.features.linear import BIAS, Linear, Row
from legalretrieve_reranker.features.terms import Hashes

FEWEST_ROWS = 3  # that have a feature. A rarer one teaches nothing, and may be a piece of a name
MOST_STEPS = 60
LEAST_WEIGHT = 0.02
CUES_AN_ANSWER = 40

Loss = Callable[[Tensor], Tensor]


class _Matrix:
    """The rows over some sorted terms, held both by row and by column so that both products are quick."""

    def __init__(self, rows: Sequence[Row], terms: Hashes) -> None:
        self.terms = terms
        every = np.concatenate([row.terms for row in rows])
        columns = terms.searchsorted(every).clip(max=len(terms) - 1)
        known = terms[columns] == every
        owners = np.repeat(np.arange(len(rows)), [len(row.terms) for row in rows])[known]
        columns, values = columns[known], np.concatenate([row.weights for row in rows])[known]
        order = columns.argsort(kind="stable")
        self._by_row = columns, np.bincount(owners, minlength=len(rows)), values
        self._by_column = owners[order], np.bincount(columns, minlength=len(terms)), values[order]

    def times(self, weights: Tensor) -> Tensor:
        return bag(weights, *self._by_row)

    def transposed_times(self, values: Tensor) -> Tensor:
        return bag(values, *self._by_column)


def fit(rows: Sequence[Row], answers: ArrayLike, penalty: float) -> Linear:
    """Fit logistic models to `answers` [rows, K] of 1, 0 or NaN (unknown), with an L2 `penalty`."""
    targets = torch.as_tensor(np.asarray(answers, np.float32))
    return fit_loss(rows, targets.shape[1], _logistic_loss(targets), penalty)


def fit_loss(rows: Sequence[Row], columns: int, loss: Loss, penalty: float) -> Linear:
    """Fit weights to any `loss` of the logits [rows, columns]."""
    matrix = _Matrix(rows, _common_terms(rows))
    return _minimise(matrix, loss, torch.zeros(len(matrix.terms), columns), lambda free: free * 1, penalty)


def fit_cues(rows: Sequence[Row], answers: NDArray[np.float32], penalty: float) -> Linear:
    """Fit logistic models with a few features for each answer, none of which counts against it.

    A weight is the square of a free number, so it is not negative, and the penalty is a lasso's.
    """
    targets = torch.as_tensor(answers)
    matrix = _Matrix(rows, _common_terms(rows))
    yes, no = (matrix.transposed_times((targets == answer).float()) for answer in (1, 0))
    # The F-measure of each feature alone, with precision counting most.
    merits = yes / (yes + no + 0.25 * (targets == 1).sum(0) + 1)
    cues = torch.zeros_like(merits).scatter(0, merits.topk(min(CUES_AN_ANSWER, len(merits)), 0).indices, 1)
    is_bias = torch.as_tensor(matrix.terms == BIAS.terms[0]).unsqueeze(1)
    start = torch.where(is_bias, -1.5, 0.5 * cues * (yes > 1))
    used = start.any(1)
    return _minimise(
        _Matrix(rows, matrix.terms[used.numpy()]),
        _logistic_loss(targets),
        start[used],
        lambda free: torch.where(is_bias[used], free, free**2),
        penalty,
    )


def _common_terms(rows: Sequence[Row]) -> Hashes:
    terms, counts = np.unique(np.concatenate([row.terms for row in rows]), return_counts=True)
    return np.union1d(terms[counts >= FEWEST_ROWS], BIAS.terms)


def _logistic_loss(targets: Tensor) -> Loss:
    known, targets = (~targets.isnan()).float(), targets.nan_to_num()
    return lambda logits: functional.binary_cross_entropy_with_logits(logits, targets, known, reduction="sum")


@torch.enable_grad()
def _minimise(
    matrix: _Matrix, loss_of: Loss, free: Tensor, weights_of: Callable[[Tensor], Tensor], penalty: float
) -> Linear:
    optimiser = torch.optim.LBFGS(
        [free.requires_grad_()], max_iter=MOST_STEPS, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        weights = weights_of(free)
        logits = matrix.times(weights.detach()).requires_grad_()
        misfit, size = loss_of(logits), penalty / 2 * free.square().sum()
        [slopes] = torch.autograd.grad(misfit, logits)
        torch.autograd.backward([weights, size], [matrix.transposed_times(slopes), torch.ones(())])
        return (misfit + size).detach()

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    # Rounded as they are stored, so that the measured weights are the shipped ones.
    weights = weights_of(free).detach().half().float().numpy()
    kept = abs(weights).max(1, initial=0) >= LEAST_WEIGHT
    return Linear(matrix.terms[kept], weights[kept])
