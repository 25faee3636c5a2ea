"""IACN's input: the sentences that it reads of a text, and their words as rows of its own table.

It depends on the text analysis alone, so retraining the default model changes no IACN score.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.iacn.rates import rate_words
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.text.analysis import Analysis, given_spans, language_module
from legalretrieve_reranker.text.language import Section, Span
from legalretrieve_reranker.text.normalise import fold

# In each round of reading, a section gets this many sentences. Other sections come last.
SHARES = {Section.FACTS: 3, Section.REASONING: 2, Section.RULING: 1}

# Either gives a text's language and sentences.
Outline = CaseFeatures | Analysis


@dataclass(frozen=True, slots=True)
class IacnInput:
    """The sentences that were read, and their known words end to end."""

    text: str
    spans: list[Span]
    lengths: list[int]  # words in each sentence
    rows: Rows


def partly_read(outline: Outline) -> dict[str, int]:
    """Return the counts `read` and `total` of a text's sentences, for a notice. Empty if it is read whole."""
    most, total = LANGUAGES[outline.language].iacn_sentences, len(outline.spans)
    return {"read": most, "total": total} if total > most else {}


def _sentences_read(text: str, outline: Outline) -> list[Span]:
    """Choose sentences from the start of each section, where the gist precedes the evidence."""
    spans = [(start, end) for start, end in np.asarray(outline.spans).tolist()]
    most = LANGUAGES[outline.language].iacn_sentences
    if len(spans) <= most:
        return spans
    seen: Counter[Section] = Counter()
    rounds = []
    for section in language_module(outline.language).sections(fold(text), spans):
        rounds.append(seen[section] // SHARES[section] if section in SHARES else len(spans))
        seen[section] += 1
    return [spans[at] for at in sorted(np.argsort(rounds, kind="stable")[:most])]


class Lexicon:
    """IACN's vocabulary. Words outside it (names, numbers, rare words) are skipped."""

    def __init__(self, language: str, vocabulary: list[str]) -> None:
        self.language = language
        self.vocabulary = vocabulary
        self._rows = {word: row for row, word in enumerate(vocabulary, 1)}

    def rows(self, sentences: Sequence[str]) -> list[list[int]]:
        """Return each sentence's known words."""
        folded, spans = fold("\n".join(sentences)), given_spans(sentences)
        words = language_module(self.language).words(folded, spans)
        if self.language == "zh":
            words = [own + rate_words(folded[slice(*span)]) for own, span in zip(words, spans, strict=True)]
        return [list(filter(None, map(self._rows.get, own))) for own in words]

    def read(self, text: str, outline: Outline) -> IacnInput:
        spans = _sentences_read(text, outline)
        rows = self.rows([text[start:end] for start, end in spans])
        return IacnInput(text, spans, list(map(len, rows)), np.fromiter(chain.from_iterable(rows), np.int64))
