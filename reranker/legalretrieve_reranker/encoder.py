"""The small legal encoder, a weighted bag of word vectors, and the legal-basis predictor on top of it."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.terms import Hashes, hash_words

UNKNOWN = 0


class Encoder(nn.Module):
    """Row 0 stands for every unknown word and is zero. A word's importance is the length of its vector."""

    def __init__(self, vocabulary: list[str], dimensions: int, labels: int) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.embeddings = nn.Parameter(torch.zeros(len(vocabulary) + 1, dimensions))
        self.predictor = nn.Linear(dimensions, labels)
        hashes = hash_words(vocabulary)
        self._order = np.argsort(hashes)
        self._hashes = hashes[self._order]

    def rows(self, words: Hashes) -> NDArray[np.int64]:
        """Each word's row in `embeddings`."""
        place = np.searchsorted(self._hashes, words).clip(max=len(self._hashes) - 1)
        return np.where(self._hashes[place] == words, self._order[place] + 1, UNKNOWN)

    def forward(
        self, rows: NDArray[np.int64], lengths: NDArray[np.int64], weights: NDArray[np.float32] | None = None
    ) -> Tensor:
        """The sum [len(lengths), D] of each bag's vectors; the bags lie end to end in `rows`."""
        device = self.embeddings.device
        return functional.embedding_bag(
            torch.as_tensor(rows, device=device),
            self.embeddings,
            torch.as_tensor(np.cumsum(lengths) - lengths, device=device),
            mode="sum",
            per_sample_weights=None if weights is None else torch.as_tensor(weights, device=device),
        )
