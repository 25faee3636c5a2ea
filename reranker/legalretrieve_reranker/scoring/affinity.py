"""IOT-Match's learned affinity C = εCr + Cs (equations 6 and 9), and the plan that follows from it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.scoring.transport import sinkhorn

EPSILON = -0.1
ENTROPY = 0.1
# A judgment says more than a query does, so its side of the plan is only loosely held to its mass.
RELAXATION = 0.1


class Projection(nn.Module):
    """The two-layer perceptron behind Cs. It starts as the identity and learns a correction."""

    def __init__(self, dimensions: int, width: int = 128) -> None:
        super().__init__()
        self.hidden = nn.Linear(dimensions, width)
        self.correction = nn.Linear(width, dimensions, bias=False)
        nn.init.zeros_(self.correction.weight)

    def forward(self, vectors: Tensor) -> Tensor:
        """Map unit vectors to unit vectors. A sentence with no known word stays at zero, far from all."""
        projected = vectors + self.correction(functional.gelu(self.hidden(vectors)))
        return functional.normalize(projected, dim=-1) * vectors.any(-1, keepdim=True)


def affinity(a: Tensor, b: Tensor, types_a: Tensor, types_b: Tensor) -> Tensor:
    """Return the cost [B, M, N] between projected sentences [B, M, D] and [B, N, D].

    Cs is their Euclidean distance. Cr is 1 for two rationales of one type, given as one-hot rows [.., 4].
    """
    a, types_a = a.expand(len(b), -1, -1), types_a.expand(len(b), -1, -1)
    semantic = torch.baddbmm(a.new_tensor(2), a, b.mT, alpha=-2).clamp_min_(1e-2).sqrt_()
    return semantic.baddbmm(types_a[..., 1:], types_b[..., 1:].mT, alpha=EPSILON)


def transport_plan(cost: Tensor, mass_a: Tensor, mass_b: Tensor) -> Tensor:
    """Return the plan A*(C) of equation 5, which is the same in training and in search."""
    return sinkhorn(cost, mass_a, mass_b, entropy=ENTROPY, relaxation=RELAXATION).plan
