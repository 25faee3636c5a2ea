"""A first stage over features in memory, for a model that has no index yet."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.extract import extract_features
from legalretrieve_reranker.features.terms import idf
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.lexical import Values, engine_terms, saturated
from legalretrieve_reranker.scoring.signals import measure
from legalretrieve_reranker.text.analysis import Analysis

BATCH_SIZE = 16


def features_of(parameters: LanguageParameters, analyses: Iterable[Analysis]) -> list[CaseFeatures]:
    feature_sets, waiting = [], iter(analyses)
    while batch := list(islice(waiting, BATCH_SIZE)):
        feature_sets += extract_features(parameters, batch)
    return feature_sets


def signal_rows(
    parameters: LanguageParameters,
    query: CaseFeatures,
    candidates: Sequence[CaseFeatures],
    names: Sequence[str],
) -> Values:
    """Return the signals, with a row for each candidate and a column for each name."""
    return np.column_stack(list(measure(parameters, query, candidates, names).values()))


class Pool:
    def __init__(self, parameters: LanguageParameters, feature_sets: Sequence[CaseFeatures]) -> None:
        self._parameters, self.feature_sets = parameters, feature_sets
        self._vectors = np.array([features.vector for features in feature_sets])
        self._lengths = np.array([len(own.places) for own in feature_sets]) / parameters.settings.usual_terms
        terms = np.concatenate([features.terms for features in feature_sets])
        owners = np.repeat(
            np.arange(len(feature_sets), dtype=np.int32), [len(own.terms) for own in feature_sets]
        )
        order = terms.argsort(kind="stable")
        self._terms, self._owners = terms[order], owners[order]
        self._counts = np.concatenate([features.counts for features in feature_sets])[order]

    def candidates(self, query: CaseFeatures, size: int) -> list[int]:
        """Return the positions of the best `size` by BM25, and of half as many by vector."""
        terms, boosts = engine_terms(self._parameters, query)
        starts = self._terms.searchsorted(terms)
        sizes = self._terms.searchsorted(terms, "right") - starts
        at = np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
        weights, owners = np.repeat(boosts * idf(self._parameters.idfs, terms), sizes), self._owners[at]
        bm25 = np.bincount(
            owners, weights * saturated(self._counts[at], self._lengths[owners]), len(self._lengths)
        )
        by_words, by_vector = (
            np.argsort(-own, kind="stable") for own in (bm25, self._vectors @ query.vector)
        )
        found: list[int] = np.union1d(by_words[:size], by_vector[: size // 2]).tolist()
        return found
