"""A word table in the form that trains best."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.word_vectors import Rows, pool
from legalretrieve_reranker.features.terms import hash_words, idf
from legalretrieve_reranker.model.parameters import LanguageParameters


class WordVectors(nn.Module):
    """A word's vector is made of its own and, in Chinese, its characters', times a learned importance."""

    def __init__(self, parameters: LanguageParameters, language: str, spread: float) -> None:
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
        self.table = nn.Parameter(spread * torch.randn(len(numbers) + 1, parameters.encoder.dimensions))
        self.log_importance = nn.Parameter(torch.zeros(len(pieces)))
        idfs = torch.from_numpy(idf(parameters.idfs, hash_words(vocabulary)))
        self.prior_importance = functional.pad(idfs, (1, 0)) / self.sizes.sqrt()

    def forward(self, rows: Tensor) -> Tensor:
        sizes = self.sizes[rows]
        offsets = sizes.cumsum(0) - sizes
        places = torch.repeat_interleave(self.starts[rows] - offsets, sizes) + torch.arange(int(sizes.sum()))
        sums = functional.embedding_bag(self.pieces[places], self.table, offsets, mode="sum")
        return sums * (self.prior_importance[rows] * self.log_importance[rows].exp()).unsqueeze(1)

    def encode(self, texts: Sequence[Rows]) -> Tensor:
        used, renumbered = np.unique(np.concatenate(texts), return_inverse=True)
        return pool(
            self(torch.from_numpy(used)), np.split(renumbered, np.cumsum([len(text) for text in texts[:-1]]))
        )

    def all_rows(self) -> Tensor:
        vectors: Tensor = self(torch.arange(len(self.sizes)))
        return vectors.detach()
