"""Transport from a query's words to a case's, which lets 喝了酒 find 醉酒, and "fired" find "terminated".

With a the query's masses, b the case's, and cost C = -cos between learned word vectors, the plan P minimises

    <P, C> + ε KL(P | a b'),  subject to P1 = a.

The case's side is only a prior, since a judgment says far more than a query, and one more column of cost 0
takes the words that the case has nothing for. The minimum then has a closed form, -ε Σ a log(Σ b exp(-C/ε)),
and the signal is how far it lies below that of an empty case. Training lowers it for a query's own judgment.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.word_vectors import bag
from legalretrieve_reranker.features.case_features import CaseFeatures

ENTROPY = 0.1
# Added to a text's mass before it is shared out, so that a few words do not count as a whole case about them.
PRIOR_MASS = 50.0
MAX_QUERY_WORDS = 64


class WordAffinity(nn.Module):
    """A unit vector for each word of the vocabulary, and its mass in a query and in a case."""

    def __init__(self, words: int, dimensions: int) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(torch.zeros(words + 1, dimensions))
        self.query_masses = nn.Parameter(torch.zeros(words + 1))
        self.case_masses = nn.Parameter(torch.zeros(words + 1))
        self.log_unmatched = nn.Parameter(torch.zeros(()))  # the mass of the extra column


def kernel(case_vectors: Tensor, query_vectors: Tensor) -> Tensor:
    """Return exp(-C/ε) [N, M] with one more column of ones, whose weighted sum is a text's mass."""
    return functional.pad(case_vectors @ (query_vectors / ENTROPY).T, (0, 1)).exp()


def savings(sums: Tensor, log_unmatched: Tensor) -> Tensor:
    """Return the cost saved per unit of mass, for each text and query word [T, M].

    `sums` [T, M + 1] are the rows of `kernel`, summed over each text's words by their masses.
    """
    return ENTROPY * (sums[:, :-1] / ((sums[:, -1:] + PRIOR_MASS) * log_unmatched.exp())).log1p()


class WordTransport:
    """The word transport signals of one query against its candidates, whole and by passage."""

    @torch.inference_mode()
    def __init__(
        self, affinity: WordAffinity, query: CaseFeatures, candidates: Sequence[CaseFeatures]
    ) -> None:
        self._affinity, self._candidates = affinity, candidates
        asked = torch.as_tensor(np.unique(query.words).astype(np.int64), device=affinity.embeddings.device)
        asked = asked[affinity.query_masses[asked].argsort(descending=True, stable=True)[:MAX_QUERY_WORDS]]
        self._masses = functional.normalize(affinity.query_masses[asked], p=1, dim=0)

        # Only the words that some candidate has are worth a row of the kernel.
        words = np.concatenate([candidate.words for candidate in candidates])
        present = np.zeros(len(affinity.embeddings), np.bool_)
        present[words] = True
        used = torch.as_tensor(np.flatnonzero(present), device=asked.device)
        rows = kernel(affinity.embeddings.index_select(0, used), affinity.embeddings[asked])
        rows *= affinity.case_masses[used].unsqueeze(1)
        sizes = np.concatenate([candidate.block_sizes for candidate in candidates]).astype(np.int64)
        self._sums = bag(rows, (present.cumsum() - 1).take(words), sizes)
        self._blocks = np.array([len(candidate.block_sizes) for candidate in candidates])

    @torch.inference_mode()
    def whole(self) -> NDArray[np.float64]:
        return self._value(bag(self._sums, np.arange(len(self._sums)), self._blocks))

    @torch.inference_mode()
    def best_passage(self, width: int, *, in_reasoning: bool = False) -> NDArray[np.float64]:
        """Return the signal of each candidate's best run of `width` blocks."""
        owners = np.repeat(np.arange(len(self._blocks)), self._blocks)
        starts = np.arange(len(owners))
        if in_reasoning:
            starts = starts[np.concatenate([candidate.block_reasons for candidate in self._candidates])]
        sizes = np.minimum(width, self._blocks.cumsum()[owners[starts]] - starts)
        blocks = (starts[:, None] + np.arange(width))[np.arange(width) < sizes[:, None]]
        best = np.zeros(len(self._blocks))
        np.maximum.at(best, owners[starts], self._value(bag(self._sums, blocks, sizes)))
        return best

    def _value(self, sums: Tensor) -> NDArray[np.float64]:
        return (savings(sums, self._affinity.log_unmatched) @ self._masses).double().cpu().numpy()
