"""IACN's training objective: batches in which each anchor meets each candidate, and their loss."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.iacn.network import ELEMENT_WIDTH, Network
from legalretrieve_training.iacn.loan_terms import ASPECT_OF_TERM, Terms

PAIR_WEIGHT, TERM_WEIGHT = 0.5, 5.0
# Capsules are shorter than 1, and the probe has to reach confident logits quickly.
PROBE_GAIN = 8.0


@dataclass(frozen=True)
class TripletBatch:
    """G groups of A anchors and B candidates, group after group."""

    anchors: Sequence[Rows]
    candidates: Sequence[Rows]
    likeness: ArrayLike  # [G, A, B], from 0 to 1
    ordinal: bool = False  # the likeness gives only an order, as a labelled triplet does
    terms: Terms | None = None  # [A, terms]: the loan terms of the anchors, in a batch of one group


# Gives one epoch's batches.
BatchSource = Callable[[np.random.Generator], Iterable[TripletBatch]]


class TripletObjective(nn.Module):
    """The network, and a probe that asks element j for aspect j of a loan. The probe is not saved."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.probe = nn.Parameter(torch.randn(len(ASPECT_OF_TERM), ELEMENT_WIDTH) * 0.1)
        self.probe_bias = nn.Parameter(torch.full([len(ASPECT_OF_TERM)], -0.1))

    def forward(self, batch: TripletBatch) -> Tensor:
        likeness = torch.as_tensor(np.asarray(batch.likeness, np.float32), device=self.probe.device)
        sides = (self.network.encode(texts, len(likeness)) for texts in (batch.anchors, batch.candidates))
        found = self.network.interact(*sides)
        loss = triplet_loss(found.logits, likeness)
        if not batch.ordinal:
            loss = loss + PAIR_WEIGHT * functional.binary_cross_entropy_with_logits(found.logits, likeness)
        if batch.terms is not None:
            elements = found.elements_a[0].mean(1)[:, ASPECT_OF_TERM]
            logits = ((elements * self.probe).sum(2) + self.probe_bias) * PROBE_GAIN
            stated = torch.as_tensor(batch.terms).to(logits)
            loss = loss + TERM_WEIGHT * functional.binary_cross_entropy_with_logits(logits, stated)
        return loss


def triplet_loss(logits: Tensor, likeness: Tensor) -> Tensor:
    """Return the cross-entropy of all the batch's triplets, each weighted by its gap in likeness."""
    gaps = (likeness.unsqueeze(3) - likeness.unsqueeze(2)).clamp_min(0)
    losses = functional.softplus(logits.unsqueeze(2) - logits.unsqueeze(3))
    return (gaps * losses).sum() / gaps.sum().clamp_min(1e-6)
