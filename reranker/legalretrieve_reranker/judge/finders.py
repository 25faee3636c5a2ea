"""Small networks that search a whole case, for the counterparts of a query's sentences and for its answer."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.judge.sides import TRAITS
from legalretrieve_reranker.judge.similarities import COMPARED, SIMILARITIES

HIDDEN = 32
WORD_BUCKETS, WORD_WIDTH = 1 << 13, 16


class PairFinder(nn.Module):
    """A network that gives the logit that a part of the query and a case's sentence are on one point."""

    def __init__(self) -> None:
        super().__init__()
        self.near, self.traits = nn.Linear(SIMILARITIES, HIDDEN), nn.Linear(TRAITS + 1, HIDDEN)
        self.direct, self.out = nn.Linear(SIMILARITIES, 1), nn.Linear(HIDDEN, 1)

    def forward(self, near: Tensor, traits: Tensor) -> Tensor:
        """Return logits [..., S] for similarities [..., S, `SIMILARITIES`] and a case's `traits_at`."""
        logits: Tensor = self.direct(near) + self.out((self.near(near) + self.traits(traits)).tanh())
        return logits.squeeze(-1)


class AnswerFinder(nn.Module):
    """A network that gives each sentence's logit of being the court's answer. "No answer" has logit 0.

    A sentence is read beside its neighbours, since a conclusion often repeats none of the question's words.
    """

    def __init__(self) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(torch.zeros(WORD_BUCKETS, WORD_WIDTH))
        self.read = nn.Linear(SIMILARITIES + 2 * COMPARED + TRAITS + WORD_WIDTH, HIDDEN)
        self.context = nn.ModuleList(
            nn.Conv1d(HIDDEN, HIDDEN, 3, padding=step, dilation=step) for step in (1, 2)
        )
        self.out = nn.Linear(HIDDEN, 1)

    def forward(self, near: Tensor, traits: Tensor, words: Tensor, lengths: Tensor) -> Tensor:
        """Return logits [S]. `words` holds the hashes of the S sentences' words, end to end."""
        compared = near[:, :COMPARED]
        sums = functional.embedding_bag(
            words % WORD_BUCKETS, self.embeddings, lengths.cumsum(0) - lengths, mode="sum"
        )
        wording = functional.dropout(sums / (lengths + 1).sqrt().unsqueeze(1), 0.3, self.training)
        best = compared.amax(0).expand_as(compared)
        states = functional.gelu(
            self.read(torch.cat([4 * near, 8 * (compared - best), best, traits, wording], 1))
        ).T
        for convolution in self.context:
            states = states + functional.gelu(convolution(states))
        logits: Tensor = self.out(states.T)
        return logits.squeeze(1)
