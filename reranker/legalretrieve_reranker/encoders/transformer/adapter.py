"""A transformer stands in for the small encoder in a model of format 1, through two linear maps."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Encoded, Words
from legalretrieve_reranker.encoders.transformer.passages import passage_text
from legalretrieve_reranker.encoders.transformer.sentences import SentenceEncoder
from legalretrieve_reranker.text.analysis import Analysis


class Adapter(nn.Module):
    """Two linear maps project a frozen encoder's vectors onto the sentence and the case embeddings."""

    def __init__(self, encoder: SentenceEncoder, dimensions: int, case_dimensions: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.sentence_map = nn.Parameter(torch.zeros(encoder.width, dimensions))
        self.case_map = nn.Parameter(torch.zeros(encoder.width, case_dimensions))

    def read(self, analyses: Sequence[Analysis], chosen: Sequence[NDArray[np.bool_]]) -> Tensor:
        """Encode the chosen sentences, as [S, width] for all texts end to end. The other rows are zero.

        A vector's length is the square root of its sentence's, which is its weight in the whole case.
        """
        sentences = [
            passage_text(analysis, [at])
            for analysis, own in zip(analyses, chosen, strict=True)
            for at in np.flatnonzero(own).tolist()
        ]
        weights = torch.tensor([sqrt(len(sentence)) for sentence in sentences]).unsqueeze(1)
        rows = torch.from_numpy(np.concatenate(chosen))
        vectors = torch.zeros(len(rows), self.encoder.width)
        vectors[rows] = self.encoder.encode(sentences) * weights
        return vectors.to(self.sentence_map.device)

    def encode(self, texts: Sequence[Words]) -> Encoded:
        # Only the body can hold a rationale, so the rest is not worth a transformer's time.
        read = self.read([text.analysis for text in texts], [text.body for text in texts])
        sums = torch.stack([own.sum(0) for own in torch.split(read, [len(text.body) for text in texts])])
        return Encoded(read @ self.sentence_map, functional.normalize(sums @ self.case_map, dim=1))
