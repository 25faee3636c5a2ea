"""What a language supplies to the analysis."""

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
    """Where a sentence stands in a judgment. The numbers are stored in indexes and read by the tagger."""

    PARTIES = 0  # caption, parties, their earlier records, procedure
    FACTS = 1  # also all of a text with no recognisable sections
    REASONING = 2
    RULING = 3
    CLOSING = 4  # appeal rights, signatures, appended statutes


class Language(Protocol):
    """Met by one module a language. Every `text` is folded, so its offsets are the original's."""

    def sentences(self, text: str) -> list[Span]:
        """Ordered, disjoint spans without outer white space, which cover all other characters."""

    def sections(self, text: str, spans: Sequence[Span]) -> list[Section]:
        """The section of each sentence."""

    def words(self, text: str, spans: Sequence[Span]) -> list[list[str]]:
        """Each sentence's search words in order: lower case, stemmed, without punctuation or stop words."""

    def basis(self, text: str, spans: Sequence[Span], sections: Sequence[Section]) -> list[Basis]:
        """The legal basis that the text states, each item once, kind by kind."""

    def voices(
        self, text: str, spans: Sequence[Span], sections: Sequence[Section], words: Sequence[Sequence[str]]
    ) -> list[Voice | None]:
        """Whose statement each sentence is: "court" only for the deciding majority, None if unknown."""

    def quantities(self, text: str) -> Iterator[Quantity]:
        """Amounts, measures and counts in order; no dates, and no numbers of articles or cases."""
