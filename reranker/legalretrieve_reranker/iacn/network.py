"""The network: fact encoder, interactive dynamic routing, element interaction and output.

Shapes: G groups, in each of which A texts meet B texts; N words, H wide; J elements, D wide.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Rows

ELEMENTS, ELEMENT_WIDTH = 10, 20
WIDTH = 64
WINDOW = 32
ITERATIONS = 3
ROUTING_STEP = 0.25
# Cosines are small and Adam's steps short: without this the output layer would take too long to grow.
OUTPUT_GAIN = 4.0

Ablation = Literal["bi-lstm", "interactive-routing", "element-interaction"]


class Primary(NamedTuple):
    capsules: Tensor  # [G, texts, N, H], zero at padding
    present: Tensor  # [G, texts, N], 1 for a word and 0 for padding


class Interaction(NamedTuple):
    logits: Tensor  # [G, A, B]
    contributions: Tensor  # [G, A, B, J], each of A's elements' share of the logit
    matrices: Tensor  # [G, A, B, J, J]
    elements_a: Tensor  # [G, A, B, J, D]
    elements_b: Tensor  # the same
    couplings_a: Tensor  # [G, A, B, J, N]
    couplings_b: Tensor  # [G, B, A, J, N]


def squash(vectors: Tensor) -> Tensor:
    """Return v = s |s| / (1 + |s|^2), which has the same direction and a length below 1."""
    length: Tensor = torch.linalg.vector_norm(vectors, dim=-1, keepdim=True)
    return vectors * (length / (1 + length * length))


def _symmetric(weights: Tensor) -> Tensor:
    """Symmetrise the weights, so that A scores with B as B does with A."""
    return (weights + weights.T) * (OUTPUT_GAIN / 2)


class Network(nn.Module):
    """The IACN network. Row 0 of its word table is padding. `without` removes a part, for the ablations."""

    def __init__(self, words: int, without: Ablation | None = None) -> None:
        super().__init__()
        self.without = without
        self.embeddings = nn.Parameter(torch.zeros(words + 1, WIDTH))
        self.lstm = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.prior = nn.Linear(WIDTH, ELEMENTS)
        nn.init.constant_(self.prior.bias, -3.0)
        self.transforms = nn.Parameter(torch.randn(ELEMENTS, WIDTH, ELEMENT_WIDTH) / WIDTH**0.5)
        self.resting = nn.Parameter(torch.randn(ELEMENTS, ELEMENT_WIDTH) * 0.05)
        compared = ELEMENTS * ELEMENT_WIDTH if without == "element-interaction" else ELEMENTS
        self.output = nn.Parameter(torch.eye(compared) * 0.2)
        self.bias = nn.Parameter(torch.tensor(-1.0))

    def encode(self, texts: Sequence[Rows], groups: int = 1) -> Primary:
        """Return u = e + BiLSTM(e). Fixed windows make a text's capsules independent of its batch."""
        windows = np.array([max(1, -(-len(text) // WINDOW)) for text in texts])
        padded = np.zeros((len(texts), windows.max() * WINDOW), np.int64)
        for row, text in zip(padded, texts, strict=True):
            row[: len(text)] = text
        device = self.embeddings.device
        rows = torch.as_tensor(padded, device=device).view(-1, WINDOW)
        used = torch.as_tensor(np.flatnonzero(np.arange(windows.max()) < windows[:, None]), device=device)
        present = (rows > 0).unsqueeze(2).to(self.embeddings.dtype)
        words = functional.embedding(rows[used], self.embeddings, padding_idx=0)
        if self.without != "bi-lstm":
            words = words + self.lstm(words)[0]
        capsules = words.new_zeros(*rows.shape, WIDTH).index_copy_(0, used, words * present[used])
        shape = groups, len(texts) // groups, padded.shape[1]
        return Primary(capsules.view(*shape, WIDTH), present.view(shape))

    def interact(self, a: Primary, b: Primary) -> Interaction:
        """Match every text of `a` with every text of `b` in the same group."""
        logits_a, logits_b = (self.prior(side.capsules).mT.unsqueeze(2) for side in (a, b))
        for iteration in range(ITERATIONS):
            couplings_a, elements_a = self._gather(a, logits_a)
            couplings_b, elements_b = self._gather(b, logits_b)
            if iteration == ITERATIONS - 1:
                break
            if self.without == "interactive-routing":
                guide_a, guide_b = 2 * elements_a, 2 * elements_b
            else:
                guide_a = elements_a + elements_b.transpose(1, 2)
                guide_b = guide_a.transpose(1, 2)
            logits_a = logits_a + self._agreement(a, guide_a)
            logits_b = logits_b + self._agreement(b, guide_b)

        shape = len(elements_a), elements_a.shape[1], elements_b.shape[1], ELEMENTS, ELEMENT_WIDTH
        elements_a, elements_b = elements_a.expand(shape), elements_b.transpose(1, 2).expand(shape)
        unit_a, unit_b = functional.normalize(elements_a, dim=-1), functional.normalize(elements_b, dim=-1)
        matrices = unit_a @ unit_b.mT
        if self.without == "element-interaction":
            products = (elements_a.flatten(3) @ _symmetric(self.output)).view(shape) * elements_b
        else:
            products = matrices * _symmetric(self.output)
        contributions = products.sum(4)
        logits = contributions.sum(3) + OUTPUT_GAIN * self.bias
        return Interaction(logits, contributions, matrices, elements_a, elements_b, couplings_a, couplings_b)

    # The votes W_j u_i are never formed: both steps are linear in u, so W_j acts on J vectors, not N.

    def _gather(self, side: Primary, logits: Tensor) -> tuple[Tensor, Tensor]:
        """Return couplings c = softmax(b) and elements v = squash(r + W sum(c u) / (1 + sum(c))).

        The softmax has a logit of 0 for "no element".
        """
        odds = logits.clamp_max(30).exp()
        couplings = odds * (side.present[:, :, None, None] / (1 + odds.sum(3, keepdim=True)))
        sums = torch.unflatten(couplings.flatten(2, 3) @ side.capsules, 2, (-1, ELEMENTS))
        means = sums / (1 + couplings.sum(4, keepdim=True))
        return couplings, squash(self.resting + torch.einsum("...jh,jhd->...jd", means, self.transforms))

    def _agreement(self, side: Primary, guide: Tensor) -> Tensor:
        """Return each word's vote times the guide, [G, texts, partners, J, N]."""
        directions = torch.einsum("...jd,jhd->...jh", guide * ROUTING_STEP, self.transforms)
        return torch.unflatten(directions.flatten(2, 3) @ side.capsules.mT, 2, (-1, ELEMENTS))
