"""A classifier of legal and other queries. Among enough cases, any text finds one that has its words."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from legalretrieve_reranker.encoders.word_vectors import bag
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import IDF_STEPS, idf

BUCKETS = 1 << 16
IDF_LEVELS = 256 // IDF_STEPS


class LegalMatter(nn.Module):
    """Logistic regression on a text's terms, its known words' case vector, and how rare its terms are."""

    def __init__(self, case_dimensions: int) -> None:
        super().__init__()
        self.terms = nn.Parameter(torch.zeros(BUCKETS, 1))
        self.summary = nn.Parameter(torch.zeros(case_dimensions + IDF_LEVELS + 1))

    def forward(self, idfs: NDArray[np.uint8], queries: Sequence[CaseFeatures], vectors: Tensor) -> Tensor:
        """Return a logit for each query. `vectors` come from the word table, whatever the encoder."""
        sizes = np.array([len(query.terms) for query in queries])
        terms = np.concatenate([query.terms for query in queries])
        owners = np.repeat(np.arange(len(queries)), sizes)
        weights = 1 / np.sqrt(sizes[owners])
        levels = np.zeros((len(queries), IDF_LEVELS + 1))
        np.add.at(levels, (owners, idf(idfs, terms).astype(np.int64)), weights**2)
        levels[:, -1] = 1
        summary = torch.cat([vectors, torch.as_tensor(levels).to(vectors)], 1)
        return (
            bag(self.terms, terms.astype(np.int64) % BUCKETS, sizes, weights)[:, 0] + summary @ self.summary
        )
