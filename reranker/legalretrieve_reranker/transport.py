"""Entropic optimal transport for a padded batch, differentiable, on any device."""

from typing import NamedTuple

import torch
from torch import Tensor

# Matrix-vector scaling is quick but can overflow, so the kernel is rebuilt in the log domain this often.
SCALINGS_PER_ROUND = 5
MAX_LOG_STEP = 20.0
TINY = 1e-30


class Transport(NamedTuple):
    """`plan` is [B, M, N]. `residual` [B] is the mass that another iteration would move: 0 at the optimum."""

    plan: Tensor
    residual: Tensor


def sinkhorn(
    cost: Tensor, a: Tensor, b: Tensor, *, entropy: float, relaxation: float | None = None, rounds: int = 2
) -> Transport:
    """Minimise <P, cost> + entropy KL(P | a b') + relaxation KL(P'1 | b), subject to P1 = a.

    `cost` is [B, M, N] and finite, `a` [B, M] and `b` [B, N]; zero mass marks padding. Without `relaxation`
    the problem is balanced, P'1 = b (Cuturi 2013; Chizat et al. 2018). The number of iterations is fixed,
    because a shared stopping test would let batch-mates change a result.
    """
    firmness = 1.0 if relaxation is None else relaxation / (relaxation + entropy)
    a, b = a.unsqueeze(2), b.unsqueeze(1)
    present = b > 0
    log_b = b.clamp_min(TINY).log()
    log_kernel = torch.add(log_b.masked_fill(~present, -torch.inf), cost, alpha=-1 / entropy)

    def step_for(received: Tensor, potential: Tensor) -> Tensor:
        step = firmness * (log_b - received.clamp_min(TINY).log() + potential) - potential
        return step.clamp(-MAX_LOG_STEP, MAX_LOG_STEP) * present

    # Starting from each column's cheapest cell keeps a distant column from underflowing.
    cheapest = cost.detach().masked_fill(a <= 0, torch.inf).amin(1, keepdim=True)
    potential = firmness / entropy * cheapest
    for _ in range(rounds):
        kernel = (log_kernel + potential).softmax(2)
        row_scale = a.mT
        for _ in range(SCALINGS_PER_ROUND):
            step = step_for(row_scale @ kernel, potential)
            row_scale = a.mT / (step.exp() @ kernel.mT)
        potential = potential + step
    plan = a * (log_kernel + potential).softmax(2)
    received = plan.detach().sum(1, keepdim=True)
    residual = (received * step_for(received, potential.detach()).expm1()).abs().sum((1, 2))
    return Transport(plan, residual)
