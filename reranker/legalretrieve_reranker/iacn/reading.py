"""What IACN reads of a text: which sentences, and their words as rows of its own table.

It depends on the text analysis alone, so retraining the default model changes no IACN score.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.iacn.rates import rate_words
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.text.analysis import Analysis, language_module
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
    """For a notice, how many sentences are `read` out of the `total`. Empty if the text is read whole."""
    most, total = LANGUAGES[outline.language].iacn_sentences, len(outline.spans)
    return {"read": most, "total": total} if total > most else {}


def _sentences_read(text: str, outline: Outline) -> list[Span]:
    """A judgment opens each section with the gist, and goes on to pages of evidence or authority."""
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
    """Words that are not in the vocabulary (names, numbers, rare words) are skipped."""

    def __init__(self, language: str, vocabulary: list[str]) -> None:
        self.language = language
        self.vocabulary = vocabulary
        self._rows = {word: row for row, word in enumerate(vocabulary, 1)}

    def rows(self, sentences: Sequence[str]) -> list[list[int]]:
        """Each sentence's known words."""
        folded = fold("\n".join(sentences))
        starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
        spans = [(start, start + len(sentence)) for start, sentence in zip(starts, sentences, strict=False)]
        words = language_module(self.language).words(folded, spans)
        if self.language == "zh":
            words = [own + rate_words(folded[slice(*span)]) for own, span in zip(words, spans, strict=True)]
        return [list(filter(None, map(self._rows.get, own))) for own in words]

    def read(self, text: str, outline: Outline) -> IacnInput:
        spans = _sentences_read(text, outline)
        rows = self.rows([text[start:end] for start, end in spans])
        return IacnInput(text, spans, list(map(len, rows)), np.fromiter(chain.from_iterable(rows), np.int64))
