"""A word table in the form that trains best."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.encoders.word_vectors import pool
from legalretrieve_reranker.features.terms import hash_words, idf
from legalretrieve_reranker.model.parameters import LanguageParameters


class WordVectors(nn.Module):
    """Word vectors, each the sum of the word's and (in Chinese) its characters', times a learned weight."""

    def __init__(self, parameters: LanguageParameters, language: str, spread: float, width: int) -> None:
        super().__init__()
        vocabulary = parameters.encoder.vocabulary
        numbers: dict[str, int] = {}
        pieces = [[0]] + [
            [
                numbers.setdefault(piece, len(numbers) + 1)
                for piece in (f"<{word}>", *(word if language == "zh" else ""))
            ]
            for word in vocabulary
        ]
        self.sizes = torch.tensor([len(own) for own in pieces])
        self.starts = self.sizes.cumsum(0) - self.sizes
        self.pieces = torch.tensor([piece for own in pieces for piece in own])
        self.table = nn.Parameter(spread * torch.randn(len(numbers) + 1, width))
        self.log_importance = nn.Parameter(torch.zeros(len(pieces)))
        self.idfs = functional.pad(torch.from_numpy(idf(parameters.idfs, hash_words(vocabulary))), (1, 0))
        self.prior_importance = self.idfs / self.sizes.sqrt()

    def sums(self, rows: Tensor) -> Tensor:
        """Return the words' vectors without their importance."""
        sizes = self.sizes[rows]
        offsets = sizes.cumsum(0) - sizes
        places = torch.repeat_interleave(self.starts[rows] - offsets, sizes) + torch.arange(int(sizes.sum()))
        return functional.embedding_bag(self.pieces[places], self.table, offsets, mode="sum")

    def forward(self, rows: Tensor) -> Tensor:
        return self.sums(rows) * (self.prior_importance[rows] * self.log_importance[rows].exp()).unsqueeze(1)

    def encode(self, texts: Sequence[Rows]) -> Tensor:
        used, renumbered = np.unique(np.concatenate(texts), return_inverse=True)
        return pool(
            self(torch.from_numpy(used)), np.split(renumbered, np.cumsum([len(text) for text in texts[:-1]]))
        )

    def all_rows(self) -> Tensor:
        vectors: Tensor = self(torch.arange(len(self.sizes)))
        return vectors.detach()
