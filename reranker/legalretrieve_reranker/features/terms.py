"""Search terms: 32-bit hashes of words and word pairs, shared by the score and by every search engine."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.text.analysis import Analysis

Hashes = NDArray[np.uint32]
Floats = NDArray[np.float32]

LANGUAGES_WITH_PAIRS = frozenset({"en"})
MAX_COUNT = 255
IDF_STEPS = 16
# Lucene allows 1,024 clauses a query; the rest is left for filters.
MAX_QUERY_TERMS = 900
_FREQUENCY_WEIGHTS = np.arange(MAX_COUNT + 1, dtype=np.float32) ** np.float32(0.15)


class WeightedTerms(NamedTuple):
    terms: Hashes
    weights: Floats


def hash_words(words: Iterable[str]) -> Hashes:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def hash_basis(items: Iterable[Basis]) -> Hashes:
    return hash_words(f"{item.kind}:{item.name}" for item in items)


def word_hashes(analysis: Analysis) -> tuple[Hashes, NDArray[np.int64]]:
    """All words in order, and the number of them in each sentence."""
    return hash_words(chain.from_iterable(analysis.words)), np.fromiter(map(len, analysis.words), np.int64)


def running_terms(language: str, words: Hashes, lengths: NDArray[np.int64]) -> Hashes:
    """A text's terms in order: each word and, in English, the pair that it opens within its sentence."""
    if language not in LANGUAGES_WITH_PAIRS:
        return words
    terms = np.column_stack([words, words * np.uint32(0x9E3779B1) + np.roll(words, -1)])
    kept = np.ones(terms.shape, np.bool_)
    kept[np.cumsum(lengths[lengths > 0]) - 1, 1] = False
    return terms[kept]


def count_terms(running: Hashes) -> tuple[Hashes, NDArray[np.uint8]]:
    """A text's distinct terms, sorted, and how often each occurs."""
    terms, counts = np.unique(running, return_counts=True)
    return terms, counts.clip(max=MAX_COUNT).astype(np.uint8)


def term_tokens(terms: Hashes) -> str:
    """Terms as space-separated hexadecimal tokens, which no engine reads as query syntax."""
    return terms.astype(">u4").tobytes().hex(" ", 4)


def idf(table: NDArray[np.uint8], terms: Hashes) -> Floats:
    """Inverse document frequencies from a model's frozen table, which holds buckets and no words."""
    return table.take(terms & np.uint32(len(table) - 1)) * np.float32(1 / IDF_STEPS)


def frequency_weights(counts: NDArray[np.uint8]) -> Floats:
    """Nearly flat: judgments repeat themselves, so that a term occurs says more than how often."""
    return _FREQUENCY_WEIGHTS.take(counts)


def term_weights(table: NDArray[np.uint8], terms: Hashes, counts: NDArray[np.uint8]) -> Floats:
    return frequency_weights(counts) * idf(table, terms) ** np.float32(1.5)


@cache
def _single_characters() -> Hashes:
    return np.sort(hash_words(map(chr, range(0x4E00, 0xA000))))


def weightiest_terms(
    language: str, table: NDArray[np.uint8], terms: Hashes, counts: NDArray[np.uint8]
) -> WeightedTerms:
    """At most `MAX_QUERY_TERMS` for an engine to search, each with a boost for its BM25 score."""
    boosts = 1 + np.log(counts, dtype=np.float32)
    if language == "zh":
        # A lone character is often a piece of a name.
        single = _single_characters()
        boosts[single.take(single.searchsorted(terms), mode="clip") == terms] *= 0.3
    else:
        # BM25 alone lets the many common words of a long English query outvote its few telling ones.
        boosts *= idf(table, terms)
    chosen = np.argsort(-boosts * idf(table, terms), kind="stable")[:MAX_QUERY_TERMS]
    return WeightedTerms(terms[chosen], boosts[chosen])


def overlaps(
    query: Hashes, candidates: Sequence[Hashes]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Each term that a candidate shares with the sorted `query`.

    Returns the candidate's position, the term's among all candidates' laid end to end, and the query's.
    """
    terms = np.concatenate(candidates)
    # Few terms are shared, so a small sieve spares most of them the binary search.
    sieve = np.zeros(1 << 18, np.bool_)
    sieve[query >> 14] = True
    maybe = np.flatnonzero(sieve.take(terms >> 14))
    place = np.searchsorted(query, terms[maybe]).clip(max=len(query) - 1)
    shared = query[place] == terms[maybe]
    ends = np.searchsorted(maybe[shared], np.cumsum([len(own) for own in candidates]))
    return np.repeat(np.arange(len(candidates)), np.diff(ends, prepend=0)), maybe[shared], place[shared]
