"""Similarities between the parts of a query and the sentences of a case, by the model's word tables."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.encoders.word_vectors import bag
from legalretrieve_reranker.features.terms import hash_words, idf
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.word_transport import ENTROPY
from legalretrieve_reranker.text.analysis import language_module
from legalretrieve_reranker.text.language import Span

SIMILARITIES, COMPARED = 11, 8  # the first `COMPARED` compare the two sides, and the rest are sizes
# Counted in UTF-8, where a byte carries about as much in Chinese as in English.
LONG_SENTENCE_BYTES, SHORTEST_CLAUSE_BYTES = 100, 40
_CLAUSE_END = re.compile(r"(?<!\d)[,;:]|[,;:](?!\d)")


class Bags:
    """Spans of a text, each as a bag of words."""

    def __init__(
        self, parameters: LanguageParameters, language: str, folded: str, spans: Sequence[Span]
    ) -> None:
        stretches, encoder = language_module(language).words(folded, spans), parameters.encoder
        self.lengths = np.fromiter(map(len, stretches), np.int64)
        # The blank word keeps a text that has no words from making empty matrices.
        self.words, places = np.unique(hash_words(chain(*stretches, [""])), return_inverse=True)
        self.places, self.rows = places[:-1], encoder.rows(self.words)
        self.idfs = torch.as_tensor(idf(parameters.idfs, self.words), device=parameters.device)
        self.sizes = torch.as_tensor(self.lengths, device=parameters.device).log1p() / 3
        self.sentence_vectors, self.case_vectors = (
            functional.normalize(bag(table, self.rows[self.places], self.lengths), dim=1)
            for table in (encoder.sentence_embeddings, encoder.case_embeddings)
        )

    def sums(self, values: Tensor) -> Tensor:
        """Sum `values`, which has a row for each distinct word, into a row for each span."""
        return bag(values.contiguous(), self.places, self.lengths)


def clauses(folded: str, span: Span) -> list[Span]:
    """Return a sentence's span and, if it is long, those of the runs of clauses in it."""
    start, end = span

    def size(start: int, end: int) -> int:
        return len(folded[start : min(end, start + LONG_SENTENCE_BYTES + 1)].encode(errors="replace"))

    runs = []
    for mark in _CLAUSE_END.finditer(folded, start, end) if size(start, end) > LONG_SENTENCE_BYTES else ():
        if min(size(start, mark.end()), size(mark.end(), end)) >= SHORTEST_CLAUSE_BYTES:
            runs.append((start, mark.end()))
            start = mark.end()
    return [span, *runs, (start, end)] if runs else [span]


def similarities(parameters: LanguageParameters, query: Bags, case: Bags) -> Tensor:
    """Return [Q, S, `SIMILARITIES`]: each side's coverage by the other, two cosines, and the sizes."""
    affinity, device = parameters.affinity, parameters.device
    same = torch.as_tensor(query.words[:, None] == case.words, device=device).float()
    cosines = torch.maximum(affinity.embeddings[query.rows] @ affinity.embeddings[case.rows].T, same)
    kernel = ((cosines - 1) / (2 * ENTROPY)).exp()
    shape = len(query.lengths), len(case.lengths)
    rest = [
        query.sentence_vectors @ case.sentence_vectors.T,
        query.case_vectors @ case.case_vectors.T,
        query.sizes.unsqueeze(1).expand(shape),
        case.sizes.expand(shape),
        # The more sentences are searched, the likelier that the nearest is near by chance.
        torch.full(shape, np.log(shape[1]) / 5, device=device),
    ]
    forward = _coverage(query, case, kernel.T, same.T, affinity.query_masses)
    backward = _coverage(case, query, kernel, same, affinity.case_masses)
    return torch.cat([forward, backward.transpose(0, 1), torch.stack(rest, 2)], 2)


def _coverage(ours: Bags, theirs: Bags, kernel: Tensor, same: Tensor, masses: Tensor) -> Tensor:
    """Return the share of each of our spans for which each of theirs has related or identical words."""
    soft, exact = (theirs.sums(matrix).T for matrix in (kernel, same))
    weighted = (
        (soft.log1p(), masses[ours.rows]),
        (soft.clamp(max=1), ours.idfs),
        (exact.clamp(max=1), ours.idfs),
    )
    shares = [
        ours.sums(values * weights.unsqueeze(1)) / (ours.sums(weights.unsqueeze(1)) + 1e-6)
        for values, weights in weighted
    ]
    return torch.stack(shares, 2)
