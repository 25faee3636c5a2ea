"""The small legal encoder reads a text as a weighted bag of word vectors."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Encoded, Rows, Words
from legalretrieve_reranker.features.terms import Hashes, hash_words

UNKNOWN = 0


class WordEncoder(nn.Module):
    """Each word has two vectors: one for what kind of case it suggests, one for what point a sentence makes.

    Row 0 stands for every unknown word and is zero. A word's importance is the length of its vector.
    """

    def __init__(self, vocabulary: list[str], dimensions: int, case_dimensions: int) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.dimensions = dimensions
        self.case_dimensions = case_dimensions
        self.case_embeddings = nn.Parameter(torch.zeros(len(vocabulary) + 1, case_dimensions))
        self.sentence_embeddings = nn.Parameter(torch.zeros(len(vocabulary) + 1, dimensions))
        hashes = hash_words(vocabulary)
        self._order = np.argsort(hashes)
        self._hashes = hashes[self._order]

    def rows(self, words: Hashes) -> Rows:
        """Return each word's row in the embeddings."""
        place = np.searchsorted(self._hashes, words).clip(max=len(self._hashes) - 1)
        return np.where(self._hashes[place] == words, self._order[place] + 1, UNKNOWN)

    def forward(self, rows: Rows, lengths: NDArray[np.int64]) -> Tensor:
        """Sum each sentence's vectors, to [len(lengths), D]. The sentences lie end to end in `rows`."""
        return bag(self.sentence_embeddings, rows, lengths)

    def whole_texts(self, texts: Sequence[Rows]) -> Tensor:
        return pool(self.case_embeddings, texts)

    def encode(self, texts: Sequence[Words]) -> Encoded:
        _, rows, lengths, _ = zip(*texts, strict=True)
        return Encoded(
            self(np.concatenate(rows), np.concatenate(lengths)),
            self.whole_texts([text.rows_in(text.body) for text in texts]),
        )


def pool(embeddings: Tensor, texts: Sequence[Rows]) -> Tensor:
    """Return a unit vector for each text, in which a word weighs the square root of its count."""
    owners, rows, counts = count_rows(texts, len(embeddings))
    sums = bag(embeddings, rows, np.bincount(owners, minlength=len(texts)), np.sqrt(counts))
    return functional.normalize(sums, dim=1)


def count_rows(texts: Sequence[Rows], size: int) -> tuple[NDArray[np.int64], Rows, NDArray[np.int64]]:
    """Count each text's rows, all below `size`. Return (text positions, rows, counts), end to end."""
    owners = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    keys, counts = np.unique(owners * size + np.concatenate(texts), return_counts=True)
    return *np.divmod(keys, size), counts


def bag(
    embeddings: Tensor, rows: Rows, lengths: NDArray[np.int64], weights: NDArray[np.float64] | None = None
) -> Tensor:
    indices = torch.as_tensor(rows, device=embeddings.device)
    offsets = torch.as_tensor(np.cumsum(lengths) - lengths, device=embeddings.device)
    scales = None if weights is None else torch.as_tensor(weights).to(embeddings)
    return functional.embedding_bag(indices, embeddings, offsets, mode="sum", per_sample_weights=scales)
