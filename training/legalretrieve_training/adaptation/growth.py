"""A copy of a model with a collection's words, legal basis and IDFs added to its own."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.features.case_features import MAX_ROWS
from legalretrieve_reranker.features.terms import IDF_STEPS
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.records import Basis
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.data.names import COMMON
from legalretrieve_training.stages import statistics

MAX_NEW_WORDS, MAX_NEW_LABELS = 6000, 600
# A word or label that only a few judgments hold could identify them.
FEWEST_HOLDERS = 5
# The starting model's IDFs count as this many judgments, which steadies those of a small collection.
PRIOR_JUDGMENTS = 300


def grown(start: LanguageParameters, corpus: Corpus) -> LanguageParameters:
    """Return the enlarged copy. Known words and labels keep their weights, and new ones start at zero."""
    vocabulary = start.encoder.vocabulary + _new_words(start, corpus)
    labels = start.labels + _new_labels(start, corpus)
    usual = (PRIOR_JUDGMENTS * start.settings.usual_terms + sum(own.size for own in corpus.judgments)) / (
        PRIOR_JUDGMENTS + len(corpus.judgments)
    )
    settings = replace(start.settings, usual_terms=usual)
    parameters = LanguageParameters(vocabulary, labels, _idfs(start.idfs, corpus), start.widths, settings)
    weights = parameters.state_dict()
    for name, known in start.state_dict().items():
        weights[name].zero_()[tuple(map(slice, known.shape))] = known
    parameters.heads, parameters.boosts = dict(start.heads), start.boosts
    return parameters.eval()


def _new_words(start: LanguageParameters, corpus: Corpus) -> list[str]:
    known = set(start.encoder.vocabulary)
    return [
        word
        for word in statistics.choose_vocabulary(corpus)
        if word not in known
        and corpus.word_frequency[word] >= FEWEST_HOLDERS
        and not _regular_name(corpus, word)
    ][: min(MAX_NEW_WORDS, MAX_ROWS - 1 - len(known))]


def _regular_name(corpus: Corpus, word: str) -> bool:
    """Tell whether a word is the name of a regular, such as a court's judge or a firm's client.

    Such names recur often enough to pass for words. An unknown single character is most often a surname.
    """
    if corpus.language != "zh":
        return False
    names, frequency = corpus.names, min(corpus.word_frequency[word], COMMON - 1)
    as_name = names.after_title[word] + names.after_surname[word]
    return len(word) == 1 or as_name > 0.1 * frequency or names.may_be_name("zh", word, frequency)


def _new_labels(start: LanguageParameters, corpus: Corpus) -> list[Basis]:
    known = set(start.labels)
    holders = Counter(item for judgment in corpus.judgments for item in judgment.basis)
    chosen = statistics.choose_labels(corpus)
    return [item for item in chosen if item not in known and holders[item] >= FEWEST_HOLDERS][:MAX_NEW_LABELS]


def _idfs(known: NDArray[np.uint8], corpus: Corpus) -> NDArray[np.uint8]:
    shares, size = np.exp(known.astype(np.float64) / -IDF_STEPS), len(corpus.judgments)
    # As in the recipe, a term seen once is as rare as one never seen, which later cases will bring.
    holders = statistics.bucket_frequencies(corpus, len(known)) - 1
    blended = (holders + PRIOR_JUDGMENTS * shares) / (size + PRIOR_JUDGMENTS)
    return statistics.in_steps(-np.log(blended.clip(min=min(shares.min(), 0.5 / size))))
