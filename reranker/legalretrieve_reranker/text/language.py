"""The interface between the analysis and each language."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Protocol, get_args

from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.records import Voice as Voice
from legalretrieve_reranker.text.measures import Quantity

Span = tuple[int, int]
# The positions are stored in indexes. None means that the text does not show who speaks.
VOICES: tuple[Voice | None, ...] = (None, *get_args(Voice))


class Section(IntEnum):
    """The part of a judgment that a sentence is in.

    The numbers are stored in indexes and read by the tagger.
    """

    PARTIES = 0  # caption, parties, their earlier records, procedure
    FACTS = 1  # also all of a text with no recognisable sections
    REASONING = 2
    RULING = 3
    CLOSING = 4  # appeal rights, signatures, appended statutes


class Language(Protocol):
    """The functions of a language's package. Every `text` is folded, so its offsets are the original's."""

    def sentences(self, text: str) -> list[Span]:
        """Return ordered, disjoint spans without outer white space, which cover all other characters."""

    def sections(self, text: str, spans: Sequence[Span]) -> list[Section]:
        """Return the section of each sentence."""

    def words(self, text: str, spans: Sequence[Span]) -> list[list[str]]:
        """Return each sentence's search words in order: lower case, stemmed, and without stop words."""

    def basis(self, text: str, spans: Sequence[Span], sections: Sequence[Section]) -> list[Basis]:
        """Return the legal basis that the text states, each item once, kind by kind."""

    def voices(
        self, text: str, spans: Sequence[Span], sections: Sequence[Section], words: Sequence[Sequence[str]]
    ) -> list[Voice | None]:
        """Return who speaks in each sentence: "court" only for the deciding majority, None if unknown."""

    def quantities(self, text: str) -> Iterator[Quantity]:
        """Yield amounts, measures and counts in order; no dates, and no numbers of articles or cases."""
