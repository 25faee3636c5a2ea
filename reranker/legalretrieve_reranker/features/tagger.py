"""IOT-Match's rationale tagger: gated dilated convolutions over a case's sentences (equations 7 and 8)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.records import Rationale
from legalretrieve_reranker.text.language import Section

RATIONALES: tuple[Rationale | None, ...] = (None, "circumstance", "element", "dispute")
DILATIONS = (1, 2, 4, 8, 1, 1)


class Tagger(nn.Module):
    """A sentence classifier. Cases lie end to end without padding, and no convolution crosses a border."""

    def __init__(self, dimensions: int, width: int = 64, dropout: float = 0.2) -> None:
        super().__init__()
        self.read_vector = nn.Linear(dimensions, width)
        self.read_section = nn.Linear(len(Section), width, bias=False)
        # Each layer holds the three taps of two convolutions: the value's and the gate's.
        self.layers = nn.ModuleList(nn.Linear(3 * width, 2 * width) for _ in DILATIONS)
        self.classify = nn.Linear(width, len(RATIONALES))
        self.dropout = nn.Dropout(dropout)

    def forward(self, vectors: Tensor, sections: Tensor, lengths: Sequence[int]) -> Tensor:
        """Return logits [S, 4] for unit `vectors` [S, D] and `sections` [S], cut into cases by `lengths`."""
        owner = torch.repeat_interleave(torch.tensor(lengths, device=vectors.device)).unsqueeze(1)
        section_flags = functional.one_hot(sections, len(Section)).to(vectors.dtype)
        # Scaled so that each input has about unit variance.
        state = self.read_vector(self.dropout(vectors * vectors.shape[1] ** 0.5))
        state = (state + self.read_section(section_flags)).relu()
        position = torch.arange(len(owner), device=vectors.device).unsqueeze(1)
        for layer, dilation in zip(self.layers, DILATIONS, strict=True):
            taps = position + torch.tensor([-dilation, 0, dilation], device=vectors.device)
            clamped = taps.clamp(0, len(owner) - 1)
            inside = (taps == clamped) & (owner[clamped, 0] == owner)
            window = functional.embedding(clamped, self.dropout(state)) * inside.unsqueeze(2)
            state = state + functional.glu(layer(window.flatten(1)))
        logits: Tensor = self.classify(state)
        return logits
