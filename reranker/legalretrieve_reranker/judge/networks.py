"""The two networks that classify a pair of sentences. Each gives a logit for each of `RELATIONS`."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from legalretrieve_reranker.judge.transformer import Shape, Transformer

# "open" is the same point with no answer to compare: one of the two only asks, or names a topic.
RELATIONS = ("agrees", "opposite", "open", "other")
START, END, UNKNOWN = 0, 1, 2
WIDTH, DROPOUT = 128, 0.15

TokenPair = tuple[tuple[int, ...], tuple[int, ...]]


def padded(rows: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """Return the rows padded to [B, L, ...], and the mask [B, L] of what is not padding."""
    batch = pad_sequence(list(rows), batch_first=True)
    lengths = torch.tensor([len(row) for row in rows], device=batch.device)
    return batch, torch.arange(batch.shape[1], device=batch.device) < lengths.unsqueeze(1)


class CrossEncoder(nn.Module):
    """A transformer that reads both sentences as one input. It is tuned from an inference (NLI) model."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.transformer = Transformer(shape)
        self.longest = (shape.positions - 3) // 2
        self.pool, self.classify = nn.Linear(shape.width, shape.width), nn.Linear(shape.width, len(RELATIONS))

    def forward(self, pairs: Sequence[TokenPair]) -> Tensor:
        # The case's sentence is the premise.
        texts = [(START, *b, END, *a, END) for a, b in pairs]
        states = self.transformer(texts, first_only=True)
        logits: Tensor = self.classify(functional.gelu(self.pool(torch.cat(states))))
        return logits


class _Sentences(NamedTuple):
    states: Tensor  # [B, L, H]
    real: Tensor  # [B, L]


class _Block(nn.Module):
    """Read in context, attend to the other sentence, and compare each token with what it found there."""

    def __init__(self) -> None:
        super().__init__()
        self.context, self.key = nn.Linear(3 * WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.fuse = nn.Sequential(nn.Linear(4 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(2))
        self.trust = nn.Parameter(torch.tensor(10.0))

    def forward(self, a: _Sentences, b: _Sentences, cosines: Tensor) -> tuple[_Sentences, _Sentences]:
        a, b = self._in_context(a), self._in_context(b)
        scores = self.key(a.states) @ self.key(b.states).mT / WIDTH**0.5 + self.trust * cosines
        return self._compared(a, b, scores), self._compared(b, a, scores.mT)

    def _in_context(self, side: _Sentences) -> _Sentences:
        wide = functional.pad(side.states * side.real.unsqueeze(2), (0, 0, 1, 1))
        window = torch.cat([wide[:, :-2], wide[:, 1:-1], wide[:, 2:]], 2)
        return _Sentences(self.norms[0](side.states + functional.gelu(self.context(window))), side.real)

    def _compared(self, ours: _Sentences, theirs: _Sentences, scores: Tensor) -> _Sentences:
        own = ours.states
        found = scores.masked_fill(~theirs.real.unsqueeze(1), -1e4).softmax(2) @ theirs.states
        fused = self.fuse(torch.cat([own, found, (own - found).abs(), own * found], 2))
        return _Sentences(self.norms[1](own + fused), ours.real)


class LateCrossEncoder(nn.Module):
    """A frozen transformer reads each sentence alone, and small blocks then attend across the two.

    The blocks follow RE2 (Yang et al. 2019). Agreement must be learned from nothing where no model knows
    inference, and they see thirty times as many examples an hour as a tuned transformer would.
    """

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.transformer = Transformer(shape).requires_grad_(False)
        self.longest = shape.positions - 2
        self.embeddings = nn.Parameter(torch.empty(shape.words, WIDTH))
        if not self.embeddings.is_meta:  # where drawing numbers takes a second of imports
            nn.init.normal_(self.embeddings, std=0.02)
        self.narrow = nn.Linear(shape.width, WIDTH)
        self.blocks = nn.ModuleList(_Block() for _ in range(2))
        self.salience = nn.Linear(WIDTH, 1)
        self.classify = nn.Sequential(
            nn.Dropout(DROPOUT),
            nn.Linear(6 * WIDTH, 2 * WIDTH),
            nn.GELU(),
            nn.Linear(2 * WIDTH, len(RELATIONS)),
        )

    def encode(self, sentences: Sequence[tuple[int, ...]]) -> dict[tuple[int, ...], Tensor]:
        distinct = list(dict.fromkeys(sentences))
        states = self.transformer([(START, *tokens, END) for tokens in distinct])
        return {tokens: own[1:].half() for tokens, own in zip(distinct, states, strict=True)}

    def forward(
        self, pairs: Sequence[TokenPair], encoded: dict[tuple[int, ...], Tensor] | None = None
    ) -> Tensor:
        encoded = encoded or self.encode([tokens for pair in pairs for tokens in pair])
        sides, units = [], []
        for sentences in zip(*pairs, strict=True):
            states, real = padded([encoded[tokens] for tokens in sentences])
            rows = padded([torch.tensor((*tokens, END), device=real.device) for tokens in sentences])[0]
            inputs = self.narrow(states.float()) + functional.embedding(rows, self.embeddings)
            sides.append(_Sentences(functional.dropout(inputs, DROPOUT, self.training), real))
            units.append(functional.normalize(states.float(), dim=2))
        (a, b), cosines = sides, units[0] @ units[1].mT
        for block in self.blocks:
            a, b = block(a, b, cosines)
        ours, theirs = self._pooled(a), self._pooled(b)
        logits: Tensor = self.classify(torch.cat([ours + theirs, (ours - theirs).abs(), ours * theirs], 1))
        return logits

    def _pooled(self, side: _Sentences) -> Tensor:
        padding = ~side.real.unsqueeze(2)
        weights = self.salience(side.states).masked_fill(padding, -1e4).softmax(1)
        return torch.cat(
            [(weights * side.states).sum(1), side.states.masked_fill(padding, -1e4).amax(1) / 2], 1
        )


def network_of(shape: Shape) -> CrossEncoder | LateCrossEncoder:
    return CrossEncoder(shape) if shape.relative else LateCrossEncoder(shape)
