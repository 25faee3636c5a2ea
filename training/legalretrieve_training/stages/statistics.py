"""What a model freezes from its corpus: vocabulary, legal-basis labels and term idfs."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.features.terms import IDF_STEPS, hash_basis, running_terms
from legalretrieve_reranker.records import Basis
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.data.descriptions import descriptions

MAX_WORDS = {"zh": 26_000, "en": 12_000}
IDF_BUCKETS = {"zh": 1 << 20, "en": 1 << 22}
MAX_LABELS = 1500


def choose_vocabulary(corpus: Corpus) -> list[str]:
    """The commonest words that are neither names nor numbers."""
    fewest = min(5, 1 + len(corpus.judgments) // 100)
    ranked = sorted(corpus.word_frequency.items(), key=lambda item: (-item[1], item[0]))
    words = [
        word
        for word, frequency in ranked
        if frequency >= fewest
        and word.isalpha()
        and not corpus.names.may_be_name(corpus.language, word, frequency)
    ]
    return words[: MAX_WORDS[corpus.language]]


def choose_labels(corpus: Corpus) -> list[Basis]:
    """The charges, causes and statutes that are stated often enough to learn, and the described causes."""
    fewest = min(3, 1 + len(corpus.judgments) // 100)
    counts = Counter(item for judgment in corpus.judgments for item in judgment.basis if item.kind != "case")
    common = [item for item, count in counts.most_common(MAX_LABELS) if count >= fewest]
    return list(dict.fromkeys([*common, *descriptions(corpus.language)]))


def bucket_frequencies(corpus: Corpus, buckets: int) -> NDArray[np.float64]:
    """How many judgments hold each hash bucket's commonest term; at least 1."""
    held = [
        np.union1d(running_terms(corpus.language, item.words, item.lengths), hash_basis(item.basis))
        for item in corpus.judgments
    ]
    terms, frequencies = np.unique(np.concatenate(held), return_counts=True)
    table = np.ones(buckets)
    np.maximum.at(table, terms % len(table), frequencies)
    return table


def in_steps(idfs: NDArray[np.float64]) -> NDArray[np.uint8]:
    return (idfs * IDF_STEPS).round().clip(1, 255).astype(np.uint8)


def idf_table(corpus: Corpus) -> NDArray[np.uint8]:
    """Inverse document frequencies by hash bucket."""
    frequencies = bucket_frequencies(corpus, IDF_BUCKETS[corpus.language])
    return in_steps(np.log((len(corpus.judgments) + 1) / (frequencies - 0.5)))
