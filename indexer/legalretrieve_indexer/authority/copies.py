"""The test of whether two cases that have one number are one judgment.

A court gives several rulings under a number: an interim order, the judgment, an opinion on rehearing.
"""

import re
from functools import cached_property

from legalretrieve_indexer.backends.base import Stored
from legalretrieve_reranker.details import Details
from legalretrieve_reranker.details.chinese import cues as chinese
from legalretrieve_reranker.details.english import cues as english
from legalretrieve_reranker.text.normalise import fold

SHINGLE_WORDS = 4
MIN_SHARED_SHINGLES = 0.85  # of the longer text's, which leaves room for a headnote or a scanner's errors
# Capitalised words are left out: two short orders may share a long caption and little else.
_WORD = re.compile(r"\b[a-z]+\b|\d+|[一-鿿]")


class Version:
    """One case's text, as it is compared with others."""

    def __init__(self, stored: Stored) -> None:
        self._text, self._details = stored.case.text, stored.card.details

    def agrees(self, other: "Version") -> bool:
        """Compare the rulings as well as the bulk of the texts, since one word can turn an outcome."""
        if self._result != other._result:
            return False
        ours, theirs = self._shingles, other._shingles
        return len(ours & theirs) >= MIN_SHARED_SHINGLES * max(len(ours), len(theirs), 1)

    @cached_property
    def _result(self) -> tuple[str | None, set[str]]:
        return self._details.disposition, result_words(self._text, self._details)

    @cached_property
    def _shingles(self) -> set[int]:
        words = _WORD.findall(fold(self._text))
        return set(map(hash, zip(*(words[at:] for at in range(SHINGLE_WORDS)), strict=False)))


def details_agree(one: Details, other: Details) -> bool:
    types_differ = one.document_type and other.document_type and one.document_type != other.document_type
    return not types_differ and days(one, other) == days(other, one)


def days(details: Details, other: Details) -> str:
    """Return a date, to the precision that both have."""
    return (details.date or "")[: len(other.date or "")]


_RESULTS = {"zh": re.compile(chinese.RESULT), "en": re.compile(english.RESULT)}


def result_words(text: str, details: Details) -> set[str]:
    """Return the deciding words of the ruling, or of the whole text if no ruling is known."""
    ruling = text[slice(*details.ruling)] if details.ruling else text
    return set(_RESULTS[details.language].findall(fold(ruling).lower()))
