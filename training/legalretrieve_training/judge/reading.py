"""Train a judge's network on labelled pairs."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from legalretrieve_reranker.judge.networks import RELATIONS, CrossEncoder, LateCrossEncoder, TokenPair
from legalretrieve_reranker.judge.tokens import Pieces, ends_of
from legalretrieve_training.judge.examples import LabelledPair
from legalretrieve_training.loop import Run, fit

FROZEN_LAYERS = 6
SMOOTHING = 0.04  # some of the labels are wrong


class Schedule(NamedTuple):
    epochs: int
    rate: float
    batch: int


class CachedNetwork:
    """A network with the tokens of every sentence that it has met and, if it is frozen, their states."""

    def __init__(self, pieces: Pieces, network: CrossEncoder | LateCrossEncoder) -> None:
        self.pieces, self.network = pieces, network
        self.encoded: dict[tuple[int, ...], Tensor] = {}
        if isinstance(network, CrossEncoder):
            network.transformer.requires_grad_(False).layers[FROZEN_LAYERS:].requires_grad_(True)

    def tokens(self, pairs: Sequence[LabelledPair]) -> list[TokenPair]:
        texts = {text for pair in pairs for text in pair[:2]}
        cut = {text: ends_of(self.pieces.of(text), self.network.longest) for text in sorted(texts)}
        if isinstance(self.network, LateCrossEncoder):
            self.encoded |= self.network.encode([own for own in cut.values() if own not in self.encoded])
        return [(cut[pair.a], cut[pair.b]) for pair in pairs]

    def logits(self, pairs: Sequence[TokenPair]) -> Tensor:
        if isinstance(self.network, LateCrossEncoder):
            return self.network.forward(pairs, self.encoded)
        return self.network.forward(pairs)

    @torch.no_grad()
    def predict(self, pairs: Sequence[LabelledPair]) -> Tensor:
        tokens = self.tokens(pairs)
        return torch.cat([self.logits(tokens[at : at + 64]) for at in range(0, len(tokens), 64)])

    def train(self, run: Run, name: str, pairs: Sequence[LabelledPair], schedule: Schedule) -> None:
        """Train on the pairs.

        Each epoch is fitted in four parts, so that the rate can fall within a single one.
        """
        tokens = self.tokens(pairs)
        allowed = torch.tensor([[one in pair.relation.split() for one in RELATIONS] for pair in pairs])
        weights = [own for own in self.network.parameters() if own.requires_grad]
        optimiser = torch.optim.AdamW(weights, schedule.rate, weight_decay=0.05, fused=True)
        order = run.random(name)
        parts = [
            part.tolist()
            for _ in range(schedule.epochs)
            for part in np.array_split(order.permutation(len(pairs)), 4)
        ]

        def losses(random: np.random.Generator) -> Iterator[Tensor]:
            # The optimiser's count of steps is in a checkpoint, so a resumed run takes the right part.
            steps = int(optimiser.state.get(weights[-1], {}).get("step", 0))
            part = parts[round(steps / math.ceil(len(parts[0]) / schedule.batch))]
            for batch in _batches(tokens, part, schedule.batch, random):
                # A relation holds in both directions, and either text may be the longer.
                read = [tokens[at][::-1] if self._turns(random) else tokens[at] for at in batch]
                log_probabilities = self.logits(read).log_softmax(1)
                right = log_probabilities.masked_fill(~allowed[batch], -torch.inf).logsumexp(1)
                yield -(1 - SMOOTHING) * right.mean() - SMOOTHING * log_probabilities.mean()

        fit(run, name, self.network, optimiser, losses, len(parts), max_norm=1.0)

    def _turns(self, random: np.random.Generator) -> bool:
        return isinstance(self.network, CrossEncoder) and random.random() < 0.2


def _batches(
    tokens: Sequence[TokenPair], chosen: Sequence[int], size: int, random: np.random.Generator
) -> list[list[int]]:
    """Return shuffled batches of pairs of similar length, so that little is padding."""
    ranked = sorted(chosen, key=lambda at: (len(tokens[at][1]) // 8, len(tokens[at][0]) // 8))
    batches = [ranked[at : at + size] for at in range(0, len(ranked), size)]
    return [batches[at] for at in random.permutation(len(batches))]
