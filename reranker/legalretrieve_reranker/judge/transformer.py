"""BERT's and DeBERTa's encoder, so that a search need not import transformers, which takes seconds."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

Tokens = Sequence[int]


@dataclass(frozen=True)
class Shape:
    words: int
    layers: int
    heads: int
    width: int
    positions: int  # the longest input
    relative: bool  # DeBERTa's disentangled attention (He et al. 2021), in place of position embeddings
    epsilon: float


def padded(rows: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """Return the rows padded to [B, L, ...], and the mask [B, L] of what is not padding."""
    batch = pad_sequence(list(rows), batch_first=True)
    lengths = torch.tensor([len(row) for row in rows], device=batch.device)
    return batch, torch.arange(batch.shape[1], device=batch.device) < lengths.unsqueeze(1)


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width, self.heads = shape.width, shape.heads
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.mixed_norm, self.norm = (nn.LayerNorm(width, shape.epsilon) for _ in range(2))

    def forward(
        self, states: Tensor, real: Tensor, distances: Tensor | None, wanted: Tensor | slice
    ) -> Tensor:
        """Return the `wanted` rows of the output. `states` [T, D] has no padding: only attention needs it."""
        mixed = self.mixed_norm(states[wanted] + self.mix(self._attend(states, real, distances)[wanted]))
        output: Tensor = self.norm(mixed + self.down(functional.gelu(self.up(mixed))))
        return output

    def _attend(self, states: Tensor, real: Tensor, distances: Tensor | None) -> Tensor:
        places = (real.flatten().cumsum(0) - 1).view_as(real)
        query, key, value = (
            functional.embedding(places, linear(states)).view(*real.shape, self.heads, -1).transpose(1, 2)
            for linear in (self.query, self.key, self.value)
        )
        bias, scale = torch.where(real, 0, -1e4).to(states)[:, None, None], query.shape[3] ** -0.5
        if distances is not None:
            scale /= 3**0.5
            as_query, as_key = (
                (linear(distances) * scale).unflatten(1, (self.heads, -1)).permute(1, 2, 0)
                for linear in (self.query, self.key)
            )
            bias = (bias + _skewed(query @ as_key.flip(2))).add_(_skewed(key @ as_query).mT)
        mixed = functional.scaled_dot_product_attention(query, key, value, bias, scale=scale)
        return mixed.transpose(1, 2).flatten(0, 1).flatten(1).index_select(0, real.flatten().nonzero()[:, 0])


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
        tokens, real = padded([torch.tensor(text, device=self.embeddings.device) for text in texts])
        states, longest, distances = self.embeddings[tokens], tokens.shape[1], None
        if self.shape.relative:
            distances = self.positions[self.shape.positions - longest : self.shape.positions + longest - 1]
        else:
            states = states + self.positions[:longest]
        states = self.norm(states[real])
        lengths, everything = real.sum(1), slice(None)
        for layer in self.layers[:-1]:
            states = layer(states, real, distances, everything)
        states = self.layers[-1](
            states, real, distances, lengths.cumsum(0) - lengths if first_only else everything
        )
        return list(states.split(1) if first_only else states.split_with_sizes(lengths.tolist()))
