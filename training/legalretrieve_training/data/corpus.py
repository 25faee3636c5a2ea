"""Judgments in the compact form that training reads."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.features.terms import Hashes, TermKind, term_sequence, word_hashes
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.text.analysis import Analysis, analyse, language_module
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data.names import NameEvidence
from legalretrieve_training.data.sources import Key, SourceText
from legalretrieve_training.languages import TRAINING


@dataclass(frozen=True)
class Judgment:
    source: SourceText
    words: Hashes
    lengths: NDArray[np.int64]  # words in each sentence
    sections: NDArray[np.uint8]
    basis: list[Basis]
    terms: Hashes  # distinct and sorted
    size: int  # its terms, with repeats

    @property
    def text(self) -> str:
        return self.source.text


@dataclass
class Corpus:
    """The judgments of one language."""

    language: str
    kind: TermKind
    judgments: list[Judgment] = field(default_factory=list)
    positions: dict[Key, int] = field(default_factory=dict)
    word_frequency: Counter[str] = field(default_factory=Counter)  # judgments that hold each word
    names: NameEvidence = field(default_factory=NameEvidence)
    rejected: int = 0

    def without(self, positions: Container[int]) -> Self:
        """Return a copy in which some judgments are blank, so that the others keep their positions."""
        none = np.zeros(0, np.uint32)
        blank = Judgment(SourceText(""), none, np.zeros(0, np.int64), np.zeros(0, np.uint8), [], none, 0)
        return replace(
            self, judgments=[blank if at in positions else own for at, own in enumerate(self.judgments)]
        )


def read_corpus(language: str, texts: Iterable[SourceText | str], kind: TermKind | None = None) -> Corpus:
    """Analyse each distinct text. Those that are blank or in another language are counted and left out."""
    corpus, seen = Corpus(language, kind or TRAINING[language].terms), set[str]()
    for source in (SourceText(text) if isinstance(text, str) else text for text in texts):
        if source.text in seen:
            continue
        seen.add(source.text)
        if (analysis := analysed(language, source.text)) is None:
            corpus.rejected += 1
            continue
        if source.key:
            corpus.positions.setdefault(source.key, len(corpus.judgments))
        words, lengths = word_hashes(analysis)
        terms = term_sequence(corpus.kind, analysis, words, lengths).terms
        sections, basis = np.array(analysis.sections, np.uint8), _basis(source, analysis)
        corpus.judgments.append(
            Judgment(source, words, lengths, sections, basis, np.unique(terms), len(terms))
        )
        corpus.word_frequency.update(set(chain.from_iterable(analysis.words)))
        corpus.names.observe(source.text, analysis)
    return corpus


def analysed(language: str, text: str) -> Analysis | None:
    """Return the text's analysis, or None if it is blank or in another language."""
    try:
        analysis = analyse(text)
    except TextError:
        return None
    return analysis if analysis.language == language else None


def words_of(language: str, text: str) -> list[str]:
    """Return a text's words, whatever language it seems to be in: a few keywords may not tell."""
    return language_module(language).words(fold(text), [(0, len(text))])[0]


def _basis(source: SourceText, analysis: Analysis) -> list[Basis]:
    """Return the stated legal basis, adding the publisher's listed cause if an excerpt states none."""
    listed = source.fields.get("cause") or ""
    if listed.endswith("纠纷") and not any(item.kind in ("charge", "cause") for item in analysis.basis):
        return [Basis("cause", listed), *analysis.basis]
    return analysis.basis
