"""The two fits behind a head: its weights by ranking loss, and its verdicts by ordinal regression."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

Values = NDArray[np.float64]

LEAST_SPREAD = 1e-3  # a signal that varies less says nothing, and weighs 0
# A trace of decay keeps the weights finite when a few examples can be told apart perfectly.
DECAY = 0.1


class Graded(NamedTuple):
    """One query's candidates: a row of signals and a grade for each."""

    signals: Values
    grades: NDArray[np.int64]


def rank_fit(groups: Iterable[tuple[Sequence[Graded], float]]) -> Values | None:
    """Fit non-negative weights to groups of queries, each with its share of the loss.

    Each candidate has to win a softmax against those of a lower grade. Returns None if no query has two
    grades.
    """
    useful = [([own for own in lists if len(set(own.grades)) > 1], share) for lists, share in groups]
    useful = [(lists, share) for lists, share in useful if lists]
    if not useful:
        return None
    scale = _scale(np.concatenate([rows - rows.mean(0) for lists, _ in useful for rows, _ in lists]))
    padded = [
        (
            pad_sequence([torch.from_numpy(rows * scale) for rows, _ in lists], batch_first=True),
            pad_sequence([torch.from_numpy(grades) for _, grades in lists], True, -1),
            share,
        )
        for lists, share in useful
    ]
    raw = torch.full([len(scale)], -1.0, dtype=torch.float64, requires_grad=True)

    def loss() -> Tensor:
        weights = functional.softplus(raw)
        misfit = sum(share * _ranking_loss(signals @ weights, grades) for signals, grades, share in padded)
        return misfit + DECAY * weights.square().sum() / sum(len(lists) for lists, _ in useful)

    minimise([raw], loss)
    weights: Values = functional.softplus(raw).detach().numpy() * scale
    return weights


def _ranking_loss(logits: Tensor, grades: Tensor) -> Tensor:
    """Return the mean loss over queries. Both inputs are [queries, candidates]; padding has grade -1."""
    losses, counts = torch.zeros_like(logits[:, 0]), torch.zeros(len(logits))
    for grade in range(1, int(grades.max()) + 1):
        lower = (grades >= 0) & (grades < grade)
        winners = (grades == grade) & lower.any(1, keepdim=True)
        rivals = logits.masked_fill(~lower, -1e9).logsumexp(1, keepdim=True)
        losses = losses + (functional.softplus(rivals - logits) * winners).sum(1)
        counts += winners.sum(1)
    return (losses / counts).mean()


def ordinal_fit(
    signals: Values, grades: NDArray[np.int64], shrinkage: float = 0
) -> tuple[Values, list[float]]:
    """Fit non-negative weights w and rising cuts c of the model P(grade > k) = sigmoid(w·x - c[k]).

    `shrinkage` pulls the signals towards equal shares.
    """
    centre, scale = signals.mean(0), _scale(signals)
    x, y = torch.from_numpy((signals - centre) * scale), torch.from_numpy(grades)
    raw_weights = torch.zeros(x.shape[1], dtype=x.dtype, requires_grad=True)
    raw_cuts = torch.zeros(int(y.max()), dtype=x.dtype, requires_grad=True)

    def cuts() -> Tensor:
        return torch.cat([raw_cuts[:1], functional.softplus(raw_cuts[1:])]).cumsum(0)

    def loss() -> Tensor:
        weights = functional.softplus(raw_weights)
        above = ((x @ weights).unsqueeze(1) - cuts()).sigmoid()
        probabilities = -functional.pad(functional.pad(above, (1, 0), value=1), (0, 1)).diff()
        misfit = functional.nll_loss(probabilities.clamp_min(1e-12).log(), y)
        return misfit + shrinkage * weights.var(correction=0) + DECAY * weights.square().sum() / len(y)

    minimise([raw_weights, raw_cuts], loss)
    weights = functional.softplus(raw_weights).detach().numpy() * scale
    return weights, (cuts().detach().numpy() + weights @ centre).tolist()


def _scale(signals: Values) -> Values:
    spread = signals.std(0)
    scale: Values = (spread > LEAST_SPREAD) / spread.clip(min=LEAST_SPREAD)
    return scale


def minimise(variables: list[Tensor], loss: Callable[[], Tensor]) -> None:
    optimiser = torch.optim.LBFGS(variables, max_iter=300, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        value = loss()
        torch.autograd.backward(value)
        return value

    with torch.enable_grad():
        optimiser.step(step)  # type: ignore[no-untyped-call]


def sigmoid(logit: float) -> float:
    return float(1 / (1 + np.exp(-logit)))
