"""Logistic models over hashed features."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from legalretrieve_reranker.features.terms import Floats, Hashes, WeightedTerms, hash_words

Row = WeightedTerms


def named(values: Mapping[str, float]) -> Row:
    """Return a row with one feature for each name."""
    return Row(hash_words(values), np.fromiter(values.values(), np.float32))


def grouped(name: str, terms: Hashes, weights: Floats | None = None, length: float = 1.0) -> Row:
    """Return a row in which the terms are features of the group `name`, scaled to the norm `length`."""
    weights = np.ones(len(terms), np.float32) if weights is None else weights
    scale = length / (float(weights @ weights) ** 0.5 + 1e-9)
    return Row(terms ^ np.uint32(crc32(name.encode())), weights * scale)


def joined(parts: Iterable[Row]) -> Row:
    terms, weights = zip(*parts, strict=True)
    return Row(np.concatenate(terms), np.concatenate(weights))


class Linear(NamedTuple):
    """The weights of N features for each of K answers. Any other feature weighs 0."""

    terms: Hashes  # [N], sorted
    weights: Floats  # [N, K]

    def weights_of(self, terms: Hashes) -> Floats:
        found = np.zeros((len(terms), self.weights.shape[1]), np.float32)
        if len(self.terms):
            places = self.terms.searchsorted(terms).clip(max=len(self.terms) - 1)
            known = self.terms[places] == terms
            found[known] = self.weights[places[known]]
        return found

    def logits(self, rows: Sequence[Row]) -> Floats:
        """Return the logits [len(rows), K]."""
        logits = np.zeros((len(rows), self.weights.shape[1]), np.float32)
        for own, row in zip(logits, rows, strict=True):
            own[:] = row.weights @ self.weights_of(row.terms)
        return logits

    def probabilities(self, rows: Sequence[Row]) -> Floats:
        """Return the probabilities [len(rows), K]. Each answer is an independent yes or no."""
        probabilities: Floats = np.exp(-np.logaddexp(0, -self.logits(rows)))
        return probabilities


BIAS = named({"bias": 3.0})  # large, so that regularisation hardly shrinks the intercept
