"""BERT's and DeBERTa's encoder, so that a search need not import transformers, which takes seconds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import torch
from torch import Tensor, nn
from torch.nn import functional

Tokens = Sequence[int]
BATCH_TOKENS = 1024  # more would leave the CPU's cache


@dataclass(frozen=True)
class Shape:
    words: int
    layers: int
    heads: int
    width: int
    positions: int  # the longest input
    relative: bool  # DeBERTa's disentangled attention (He et al. 2021), in place of position embeddings
    epsilon: float


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width, self.heads = shape.width, shape.heads
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.mixed_norm, self.norm = (nn.LayerNorm(width, shape.epsilon) for _ in range(2))

    def forward(
        self, states: Tensor, lengths: list[int], distances: Tensor | None, wanted: Tensor | slice
    ) -> Tensor:
        """Return the `wanted` rows of the output. `states` [T, D] has texts of these lengths in turn."""
        mixed = self.mixed_norm(states[wanted] + self.mix(self._attend(states, lengths, distances)[wanted]))
        output: Tensor = self.norm(mixed + self.down(functional.gelu(self.up(mixed))))
        return output

    def _attend(self, states: Tensor, lengths: list[int], distances: Tensor | None) -> Tensor:
        """Attend within each text apart. With padding, its rounding would depend on the rest of the batch."""

        def by_head(rows: Tensor) -> Tensor:
            return rows.view(len(rows), self.heads, -1).transpose(0, 1)

        scale = (states.shape[1] // self.heads * (1 if distances is None else 3)) ** -0.5
        if distances is not None:
            as_query, as_key = (by_head(linear(distances) * scale).mT for linear in (self.query, self.key))
            as_key, middle = as_key.flip(2), len(distances) // 2
        projected = (by_head(linear(states)) for linear in (self.query, self.key, self.value))
        texts = (rows.split_with_sizes(lengths, 1) for rows in projected)
        mixed = []
        for length, query, key, value in zip(lengths, *texts, strict=True):
            if distances is None:
                scores = query @ key.mT * scale
            else:
                near = slice(middle - length + 1, middle + length)
                bias = _skewed(query @ as_key[..., near]) + _skewed(key @ as_query[..., near]).mT
                scores = bias.baddbmm_(query, key.mT, alpha=scale)
            mixed.append((scores.softmax(2) @ value).transpose(0, 1))
        return torch.cat(mixed).flatten(1)


def _skewed(scores: Tensor) -> Tensor:
    """Return a view [..., L, L] of [..., L, 2L - 1], whose item i, j is item i, j - i + L - 1."""
    scores, length = scores.contiguous(), scores.shape[-2]
    strides = *scores.stride()[:-2], 2 * length - 2, 1
    return scores.as_strided((*scores.shape[:-1], length), strides, length - 1)


class Transformer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.embeddings = nn.Parameter(torch.zeros(shape.words, shape.width))
        rows = 2 * shape.positions - 1 if shape.relative else shape.positions
        self.positions = nn.Parameter(torch.zeros(rows, shape.width))
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))

    def forward(self, texts: Sequence[Tokens], *, first_only: bool = False) -> list[Tensor]:
        """Return each text's states [L, D], or only its first token's [1, D]."""
        return [states for batch in _batches(texts) for states in self._encode(batch, first_only)]

    def _encode(self, texts: Sequence[Tokens], first_only: bool) -> Sequence[Tensor]:
        lengths, device = [len(text) for text in texts], self.embeddings.device
        states, distances = self.embeddings[torch.tensor(list(chain(*texts)), device=device)], None
        if self.shape.relative:
            longest = max(lengths)
            distances = self.positions[self.shape.positions - longest : self.shape.positions + longest - 1]
        else:
            states = states + torch.cat([self.positions[:length] for length in lengths])
        states, everything = self.norm(states), slice(None)
        for layer in self.layers[:-1]:
            states = layer(states, lengths, distances, everything)
        firsts = torch.tensor([0, *accumulate(lengths[:-1])], device=device)
        output: Tensor = self.layers[-1](states, lengths, distances, firsts if first_only else everything)
        return output.float().split_with_sizes([1] * len(texts) if first_only else lengths)


def _batches(texts: Sequence[Tokens]) -> Iterator[Sequence[Tokens]]:
    start = tokens = 0
    for end, text in enumerate(texts, 1):
        tokens += len(text)
        if tokens >= BATCH_TOKENS or end == len(texts):
            yield texts[start:end]
            start, tokens = end, 0
