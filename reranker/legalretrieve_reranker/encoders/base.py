"""Feature extraction reads an encoder through this interface."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from legalretrieve_reranker.text.analysis import Analysis

Rows = NDArray[np.int64]


class Words(NamedTuple):
    """This record holds an analysed text, with its words as rows of the model's vocabulary."""

    analysis: Analysis
    rows: Rows  # the sentences lie end to end
    lengths: NDArray[np.int64]  # words in each sentence
    body: NDArray[np.bool_]  # which sentences are facts or reasoning

    def rows_in(self, sentences: NDArray[np.bool_]) -> Rows:
        return self.rows[np.repeat(sentences, self.lengths)]


class Encoded(NamedTuple):
    sentences: Tensor  # [S, D], of any length, for all texts end to end
    cases: Tensor  # [B, W], of unit length, or zero


class Encoder(Protocol):
    def encode(self, texts: Sequence[Words]) -> Encoded:
        """Return a vector for each sentence and for each text's body. Those outside it may be zero."""
