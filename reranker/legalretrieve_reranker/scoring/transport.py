"""Entropic optimal transport for a padded batch, differentiable, on any device."""

from typing import NamedTuple

import torch
from torch import Tensor

# Matrix-vector scaling is quick but can overflow, so the kernel is rebuilt in the log domain this often.
SCALINGS_PER_ROUND = 10
MAX_LOG_STEP = 20.0
TINY = 1e-30


class Transport(NamedTuple):
    """A plan [B, M, N], and the `residual` mass [B] that another iteration would move: 0 at the optimum."""

    plan: Tensor
    residual: Tensor


def sinkhorn(
    cost: Tensor, a: Tensor, b: Tensor, *, entropy: float, relaxation: float | None = None, rounds: int = 1
) -> Transport:
    """Minimise <P, cost> + entropy KL(P | a b') + relaxation KL(P'1 | b), subject to P1 = a.

    `cost` is [B, M, N] and finite, `a` [B, M] and `b` [B, N]; zero mass marks padding. Without `relaxation`
    the problem is balanced, P'1 = b (Cuturi 2013; Chizat et al. 2018). The number of iterations is fixed,
    because a shared stopping test would let batch-mates change a result.
    """
    firmness = 1.0 if relaxation is None else relaxation / (relaxation + entropy)
    a, b = a.unsqueeze(1), b.unsqueeze(1)
    log_b = b.clamp_min(TINY).log()
    padding = torch.where(b > 0, 0, -torch.inf)

    def step_for(received: Tensor) -> Tensor:
        step = torch.add(wanted, received.clamp_min(TINY).log(), alpha=-firmness)
        return step.clamp(-MAX_LOG_STEP, MAX_LOG_STEP)

    # Starting from each column's cheapest cell keeps a distant column from underflowing.
    real = cost.detach() if a.all() else cost.detach().masked_fill(a.mT <= 0, torch.inf)
    potential = firmness / entropy * real.amin(1, keepdim=True)
    for _ in range(rounds):
        kernel = torch.add(log_b + padding + potential, cost, alpha=-1 / entropy).softmax(2)
        transposed, row_scale = kernel.mT, a
        wanted = firmness * log_b + (firmness - 1) * potential
        for _ in range(SCALINGS_PER_ROUND):
            step = step_for(row_scale.bmm(kernel))
            column_scale = step.exp()
            row_scale = a / column_scale.bmm(transposed)
        potential = potential + step
    received = row_scale.bmm(kernel).detach()
    residual = (received * (step_for(received).exp() - column_scale)).detach().abs().sum((1, 2))
    return Transport((kernel * column_scale).mul_(row_scale.mT), residual)
