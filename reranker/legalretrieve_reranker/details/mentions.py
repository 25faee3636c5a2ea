"""What each language supplies for reading measures."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from legalretrieve_reranker.details.records import MeasureName
from legalretrieve_reranker.text.language import Span


class QuantityMention(NamedTuple):
    """A higher `rank` is surer: a total rather than one item, or a blood test rather than a breath test."""

    value: Fraction
    unit: str
    span: Span
    rank: int = 0


class Kind(NamedTuple):
    """`about` is looked for in a judgment's charges and causes, and in the text of one that names none.

    Only sentences with one of the `clues` are read.
    """

    name: MeasureName
    about: str
    clues: str
    mentions: Callable[
        [str, Span, bool], Iterator[QuantityMention]
    ]  # from the text, a sentence, and if it is a story
    adds_up: bool = True  # so that one of several figures is only a part
