"""Search terms: 32-bit hashes, shared by the score and by every search engine."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.text.analysis import Analysis

Hashes = NDArray[np.uint32]
Floats = NDArray[np.float32]

# Words; words and pairs of words; or pairs of Chinese characters, with the Latin words and the numbers.
TermKind = Literal["words", "word_pairs", "bigrams"]

MAX_COUNT = 255
IDF_STEPS, BOOST_STEPS = 16, 64
# Lucene allows 1,024 clauses a query; the rest is left for filters.
MAX_QUERY_TERMS = 900
_GOLDEN = np.uint32(0x9E3779B1)
_FREQUENCY_WEIGHTS = np.arange(MAX_COUNT + 1, dtype=np.float32) ** np.float32(0.15)


class WeightedTerms(NamedTuple):
    terms: Hashes
    weights: Floats


def hash_words(words: Iterable[str]) -> Hashes:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def hash_basis(items: Iterable[Basis]) -> Hashes:
    return hash_words(f"{item.kind}:{item.name}" for item in items)


def word_hashes(analysis: Analysis) -> tuple[Hashes, NDArray[np.int64]]:
    """Return the hashes of all words in order, and the number of words in each sentence."""
    return hash_words(chain.from_iterable(analysis.words)), np.fromiter(map(len, analysis.words), np.int64)


class TermSequence(NamedTuple):
    """A text's terms, sentence by sentence, and the sentence that each stands in."""

    terms: Hashes
    sentences: NDArray[np.int64]


def term_sequence(
    kind: TermKind, analysis: Analysis, words: Hashes, lengths: NDArray[np.int64]
) -> TermSequence:
    """Return a text's terms in order, given its `word_hashes`. No term crosses the end of a sentence."""
    sentences = np.repeat(np.arange(len(lengths)), lengths)
    if kind == "words":
        return TermSequence(words, sentences)
    if kind == "word_pairs":
        terms = np.column_stack([words, words * _GOLDEN + np.roll(words, -1)])
        kept = np.ones(terms.shape, np.bool_)
        kept[np.cumsum(lengths[lengths > 0]) - 1, 1] = False
        return TermSequence(terms[kept], np.repeat(sentences, 1 + kept[:, 1]))
    bigrams = _bigrams(analysis)
    latin = np.fromiter(map(str.isascii, chain.from_iterable(analysis.words)), np.bool_, len(words))
    sentences = np.concatenate([bigrams.sentences, sentences[latin]])
    order = sentences.argsort(kind="stable")
    return TermSequence(np.concatenate([bigrams.terms, words[latin]])[order], sentences[order])


def _bigrams(analysis: Analysis) -> TermSequence:
    """Return each pair of adjacent Chinese characters, and each such character that stands alone."""
    starts, ends = np.array(analysis.spans).T
    codes = np.frombuffer(analysis.folded[: ends[-1]].encode("utf-32-le"), "<u4")
    codes = np.pad(codes * (((codes >= 0x3400) & (codes < 0xA000)) | (codes >= 0x20000)), 1)
    before, own, after = codes[:-2], codes[1:-1], codes[2:]
    at = np.flatnonzero((own > 0) & ((after > 0) | (before == 0)))
    sentences = starts.searchsorted(at, "right") - 1
    # An excerpt keeps the text of the sentences that it leaves out.
    inside = (sentences >= 0) & (at < ends[sentences])
    at = at[inside]
    mixed = ((own[at] << 16) + after[at]) * _GOLDEN
    return TermSequence(mixed ^ (mixed >> 15), sentences[inside])


class Postings(NamedTuple):
    terms: Hashes  # distinct and sorted
    counts: NDArray[np.uint8]
    places: NDArray[np.uint16]  # for each term in turn, as many as it counts, in rising order


def postings(sequence: Hashes, places: NDArray[np.uint16]) -> Postings:
    """Return a text's inverted index. Only the first `MAX_COUNT` occurrences of a term are kept."""
    keys = np.sort(sequence.astype(np.uint64) << 16 | places)
    terms = (keys >> 16).astype(np.uint32)
    firsts = np.flatnonzero(np.diff(terms, prepend=~terms[:1]))
    counts = np.diff(firsts, append=len(terms))
    kept = np.arange(len(keys)) - np.repeat(firsts, counts) < MAX_COUNT
    return Postings(terms[firsts], counts.clip(max=MAX_COUNT).astype(np.uint8), keys[kept].astype(np.uint16))


def term_tokens(terms: Hashes) -> str:
    """Return the terms as space-separated hexadecimal tokens, which no engine reads as query syntax."""
    return terms.astype(">u4").tobytes().hex(" ", 4)


def idf(table: NDArray[np.uint8], terms: Hashes) -> Floats:
    """Look up inverse document frequencies in a model's table, which holds hash buckets and no words."""
    return table.take(terms & np.uint32(len(table) - 1)) * np.float32(1 / IDF_STEPS)


def boost(table: NDArray[np.uint8], terms: Hashes) -> Floats:
    """Look up each term's query boost. It is low for 怎么办 or "my", which judgments do not repeat."""
    return table.take(terms & np.uint32(len(table) - 1)) * np.float32(1 / BOOST_STEPS)


def frequency_weights(counts: NDArray[np.uint8]) -> Floats:
    """Return nearly flat TF weights: judgments repeat themselves, so presence says more than count."""
    return _FREQUENCY_WEIGHTS.take(counts)


def term_weights(table: NDArray[np.uint8], terms: Hashes, counts: NDArray[np.uint8]) -> Floats:
    return frequency_weights(counts) * idf(table, terms) ** np.float32(1.5)


def overlaps(
    query: Hashes, candidates: Sequence[Hashes]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Find each term that a candidate shares with the sorted `query`.

    Returns three positions for each: of the candidate, of the term among all the candidates' terms laid end
    to end, and of the term in the query.
    """
    terms = np.concatenate(candidates)
    # Few terms are shared, so a small bitmap spares most of them the binary search.
    mask = np.zeros(1 << 18, np.bool_)
    mask[query >> 14] = True
    maybe = np.flatnonzero(mask.take(terms >> 14))
    place = np.searchsorted(query, terms[maybe]).clip(max=len(query) - 1)
    shared = query[place] == terms[maybe]
    ends = np.searchsorted(maybe[shared], np.cumsum([len(own) for own in candidates]))
    return np.repeat(np.arange(len(candidates)), np.diff(ends, prepend=0)), maybe[shared], place[shared]
