"""The statistics that a model keeps of its corpus: vocabulary, legal-basis labels, IDFs and boosts."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.features.terms import (
    BOOST_STEPS,
    IDF_STEPS,
    hash_basis,
    hash_words,
    term_sequence,
    word_hashes,
)
from legalretrieve_reranker.records import Basis
from legalretrieve_training.data.corpus import Corpus, analysed, words_of
from legalretrieve_training.data.written import Example

MAX_WORDS = 36_000
BUCKETS = 1 << 22
MAX_LABELS = 1800
# Queries are few, and their words are the ones that users type.
JUDGMENTS_A_QUERY = 10
# A term's own record is blended with that of its kind, which counts as this many queries.
PRIOR_QUERIES = 2


def choose_vocabulary(corpus: Corpus, queries: Iterable[str] = ()) -> list[str]:
    """Return the commonest words that are neither names nor numbers. The `queries` name nobody."""
    fewest = min(4, 1 + len(corpus.judgments) // 100)
    typed = Counter(word for query in queries for word in set(words_of(corpus.language, query)))
    counts = corpus.word_frequency + Counter(
        {word: JUDGMENTS_A_QUERY * count for word, count in typed.items()}
    )

    def may_be_name(word: str) -> bool:
        frequency = corpus.word_frequency[word]
        return (
            typed[word] < 2 and frequency > 0 and corpus.names.may_be_name(corpus.language, word, frequency)
        )

    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    return [word for word in ranked if counts[word] >= fewest and word.isalpha() and not may_be_name(word)][
        :MAX_WORDS
    ]


def choose_labels(corpus: Corpus) -> list[Basis]:
    """Return the charges, causes and statutes that are stated often enough to learn."""
    fewest = min(3, 1 + len(corpus.judgments) // 100)
    counts = Counter(item for judgment in corpus.judgments for item in judgment.basis if item.kind != "case")
    # Statutes are many, and must not crowd out a rare charge.
    common = [item for item, count in counts.most_common() if count >= fewest]
    return sorted(common, key=lambda item: item.kind == "statute")[:MAX_LABELS]


def bucket_frequencies(corpus: Corpus, buckets: int) -> NDArray[np.float64]:
    """Return the document frequency of each hash bucket's commonest term or word, at least 1."""
    held = [np.union1d(item.terms, hash_basis(item.basis)) for item in corpus.judgments]
    terms, frequencies = np.unique(np.concatenate(held), return_counts=True)
    table = np.ones(buckets)
    np.maximum.at(table, terms % len(table), frequencies)
    # Where terms are bigrams, the word tables and the judge still ask for the IDF of words.
    words = corpus.word_frequency
    np.maximum.at(table, hash_words(words) % len(table), list(words.values()))
    return table


def in_steps(idfs: NDArray[np.float64]) -> NDArray[np.uint8]:
    return (idfs * IDF_STEPS).round().clip(1, 255).astype(np.uint8)


def idf_table(corpus: Corpus) -> NDArray[np.uint8]:
    """Return inverse document frequencies by hash bucket."""
    frequencies = bucket_frequencies(corpus, BUCKETS)
    return in_steps(np.log((len(corpus.judgments) + 1) / (frequencies - 0.5)))


def boost_table(corpus: Corpus, idfs: NDArray[np.uint8], examples: Iterable[Example]) -> NDArray[np.uint8]:
    """Return relevance weights (Robertson and Spärck Jones) as multiples of the IDF, by hash bucket.

    IDF alone prizes a client's everyday words, since no court uses them. So the weight also depends on p,
    the probability that a term of a query stands in the judgment that answers it.
    """
    asked, found = np.zeros((2, len(idfs)))
    for example in examples:
        for analysis in filter(None, (analysed(corpus.language, text) for text in example.asks)):
            terms = np.unique(term_sequence(corpus.kind, analysis, *word_hashes(analysis)).terms)
            asked[terms % len(idfs)] += 1
            found[terms % len(idfs)] += np.isin(terms, corpus.judgments[example.judgment].terms, True)
    if not asked.any():
        return np.full(1, BOOST_STEPS, np.uint8)
    # A word recurs far more often than a pair of words does.
    kinds = np.zeros(len(idfs), np.int64)
    kinds[hash_words(corpus.word_frequency) % len(idfs)] = corpus.kind == "word_pairs"
    prior = (np.bincount(kinds, found) + 1) / (np.bincount(kinds, asked) + 2)
    p, idf = (found + PRIOR_QUERIES * prior[kinds]) / (asked + PRIOR_QUERIES), idfs / IDF_STEPS
    weights = np.sqrt(p) * np.log1p(p / (1.02 - p) * np.expm1(idf))
    boosts: NDArray[np.uint8] = (weights / idf * BOOST_STEPS).round().clip(1, 255).astype(np.uint8)
    return boosts
