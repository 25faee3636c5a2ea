"""Judgments in the compact form that training reads."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.features.terms import Hashes, word_hashes
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.data.names import NameEvidence


@dataclass(frozen=True)
class Judgment:
    text: str
    words: Hashes
    lengths: NDArray[np.int64]  # words in each sentence
    sections: NDArray[np.uint8]
    basis: list[Basis]


@dataclass
class Corpus:
    """The judgments of one language."""

    language: str
    judgments: list[Judgment] = field(default_factory=list)
    word_frequency: Counter[str] = field(default_factory=Counter)  # judgments that hold each word
    names: NameEvidence = field(default_factory=NameEvidence)
    rejected: int = 0


def read_corpus(language: str, texts: Iterable[str]) -> Corpus:
    """Analyse each distinct text. Those that are blank or in another language are counted and left out."""
    corpus = Corpus(language)
    for text in dict.fromkeys(texts):
        try:
            analysis = analyse(text)
        except TextError:
            analysis = None
        if analysis is None or analysis.language != language:
            corpus.rejected += 1
            continue
        sections = np.array(analysis.sections, np.uint8)
        corpus.judgments.append(Judgment(text, *word_hashes(analysis), sections, analysis.basis))
        corpus.word_frequency.update(set(chain.from_iterable(analysis.words)))
        corpus.names.observe(text, analysis)
    return corpus
