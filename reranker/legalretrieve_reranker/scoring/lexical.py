"""The terms that a query shares with its candidates: as a cosine, as BM25, and passage by passage."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import (
    MAX_COUNT,
    MAX_QUERY_TERMS,
    Floats,
    WeightedTerms,
    boost,
    idf,
    overlaps,
    term_weights,
)
from legalretrieve_reranker.model.parameters import LanguageParameters

PASSAGE_TERMS = 360
MAX_PASSAGES = 64
NORM = 4
PIVOT, PIVOT_POWER = 1000.0, 0.75  # the first is about the length of a judgment's vector
K1, B = 2.0, 0.8
REPEAT_POWER = 0.4
# A passage could not hold more of the query's terms than this, and each term costs time.
MAX_PASSAGE_TERMS = 128
ENGINE_STEPS = 4  # boosts are rounded to this many per doubling, since a cluster needs a clause for each

Values = NDArray[np.float64]


def query_boosts(parameters: LanguageParameters, query: CaseFeatures, repeat_power: float) -> Floats:
    repeats: Floats = query.counts.astype(np.float32) ** repeat_power
    # The boosts were learned from people's words, and a judgment is in a court's.
    return repeats if query.form == "judgment" else repeats * boost(parameters.boosts, query.terms)


def engine_terms(parameters: LanguageParameters, query: CaseFeatures) -> WeightedTerms:
    """Return the top `MAX_QUERY_TERMS` terms for an engine to search, each with its BM25 boost."""
    head, idfs = parameters.head_for(query), idf(parameters.idfs, query.terms)
    boosts = query_boosts(parameters, query, head.engine_repeat_power) * idfs**head.engine_idf_power
    chosen = np.argsort(-boosts * idfs, kind="stable")[:MAX_QUERY_TERMS]
    rounded = np.exp2((np.log2(boosts[chosen]) * ENGINE_STEPS).round() / ENGINE_STEPS)
    return WeightedTerms(query.terms[chosen], rounded)


def saturated(counts: NDArray[np.uint8], lengths: Values) -> Values:
    """Return BM25's term frequency, from 0 to 1. `lengths` are multiples of a usual text's length."""
    return counts / (counts + K1 * (1 - B + B * lengths))


def engine_scores(
    parameters: LanguageParameters, query: WeightedTerms, candidates: Sequence[CaseFeatures]
) -> Values:
    """Return the BM25 scores that an engine would give if its collection had the model's statistics."""
    order = query.terms.argsort()
    weights = (query.weights * idf(parameters.idfs, query.terms))[order]
    return _bm25(
        parameters, weights, candidates, overlaps(query.terms[order], [own.terms for own in candidates])
    )


def _bm25(
    parameters: LanguageParameters,
    weights: Floats | Values,
    candidates: Sequence[CaseFeatures],
    shared: tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]],
) -> Values:
    owners, theirs, ours = shared
    counts = np.concatenate([candidate.counts for candidate in candidates])[theirs]
    lengths = np.array([len(candidate.places) for candidate in candidates]) / parameters.settings.usual_terms
    return np.bincount(owners, weights[ours] * saturated(counts, lengths[owners]), len(candidates)).astype(
        np.float64
    )


class SharedTerms:
    """The lexical signals of one query against its candidates, which share one lookup of terms."""

    def __init__(
        self, parameters: LanguageParameters, query: CaseFeatures, candidates: Sequence[CaseFeatures]
    ) -> None:
        self._parameters, self._query, self._candidates = parameters, query, candidates
        self._owners, self._theirs, self._ours = overlaps(query.terms, [own.terms for own in candidates])
        self._counts = np.concatenate([candidate.counts for candidate in candidates])
        self._weights = query_boosts(parameters, query, REPEAT_POWER) * idf(
            parameters.idfs, query.terms
        ).astype(np.float64)

    def cosine(self, *, pivoted: bool = False) -> Values:
        """Return the cube root of a TF-IDF cosine in which the query's best passages count most.

        An earlier case usually bears on one part of a long query. With q_p the vector of passage p and c the
        candidate's, the cosine is ‖(q_p · c)‖₄ / (‖(|q_p|)‖₄ |c|). A short query is one passage. A cosine
        favours short cases, and `pivoted` less so.
        """
        norms = np.array([candidate.term_norm for candidate in self._candidates])
        cosines: Values = self._products / (PIVOT * (norms / PIVOT) ** PIVOT_POWER if pivoted else norms)
        return np.cbrt(cosines)

    @cached_property
    def _products(self) -> Values:
        query, idfs = self._query, self._parameters.idfs
        sequence = query.terms if query.sequence is None else query.sequence
        if not len(sequence):
            return np.zeros(len(self._candidates))
        passages = min(max(1, round(len(sequence) / PASSAGE_TERMS)), MAX_PASSAGES)
        cells = query.terms.searchsorted(sequence) * passages + np.arange(len(sequence)) * passages // len(
            sequence
        )
        counts = np.bincount(cells, minlength=len(query.terms) * passages).reshape(-1, passages)
        weights = term_weights(idfs, query.terms[:, None], counts.clip(max=MAX_COUNT).astype(np.uint8))
        theirs = term_weights(idfs, query.terms[self._ours], self._counts[self._theirs])
        products = functional.embedding_bag(
            torch.from_numpy(self._ours),
            torch.from_numpy(weights),
            torch.from_numpy(self._owners.searchsorted(np.arange(len(self._candidates)))),
            mode="sum",
            per_sample_weights=torch.from_numpy(theirs),
        ).numpy()
        scale = np.linalg.norm(np.linalg.norm(weights, axis=0), NORM)
        lengths: Values = np.linalg.norm(products.astype(np.float64), NORM, axis=1) / scale
        return lengths

    def bm25(self) -> Values:
        """Return BM25 with the model's statistics, as a share of the most that the query could score."""
        shared = self._owners, self._theirs, self._ours
        return _bm25(self._parameters, self._weights, self._candidates, shared) / (self._weights.sum() or 1)

    def best_passage(self, width: int, *, in_reasoning: bool = False) -> Values:
        """Return the largest share of the query's weight that any run of `width` blocks holds."""
        blocks, earlier, weights, starts = self._occurrences
        # An occurrence counts for the passages that reach it and start after the term's last one.
        first, total = np.maximum(blocks - width, earlier) + 1, starts[-1] + 1
        shares = (np.bincount(first, weights, total) - np.bincount(blocks + 1, weights, total)).cumsum()[:-1]
        if in_reasoning:
            shares *= np.concatenate([candidate.block_reasons for candidate in self._candidates])
        best = np.zeros(len(self._candidates))
        np.maximum.at(best, np.repeat(np.arange(len(best)), np.diff(starts)), shares)
        return best.round(9)  # the running sum carries other candidates' rounding errors

    @cached_property
    def _occurrences(self) -> tuple[NDArray[np.int64], NDArray[np.int64], Values, NDArray[np.int64]]:
        """Locate the query's top terms, with the candidates' blocks numbered end to end.

        Returns four arrays: each occurrence's block; the block of the term's previous occurrence, or the
        one before the candidate's first; the term's share of the query's weight; and each candidate's first
        block.
        """
        weights = np.zeros_like(self._weights)
        chosen = np.argsort(-self._weights, kind="stable")[:MAX_PASSAGE_TERMS]
        weights[chosen] = self._weights[chosen] / self._weights[chosen].sum()
        kept = weights[self._ours] > 0
        theirs, counts = self._theirs[kept], self._counts[self._theirs[kept]].astype(np.int64)
        firsts = counts.cumsum() - counts
        at = np.repeat(self._counts.cumsum(dtype=np.int64)[theirs] - counts - firsts, counts)
        places = np.concatenate([candidate.places for candidate in self._candidates])[at + np.arange(len(at))]
        starts = np.cumsum([0, *(len(candidate.block_sizes) for candidate in self._candidates)])
        offsets = starts[self._owners[kept]]
        blocks = places + np.repeat(offsets, counts)
        earlier = np.roll(blocks, 1)
        earlier[firsts] = offsets - 1
        return blocks, earlier, np.repeat(weights[self._ours[kept]], counts), starts
