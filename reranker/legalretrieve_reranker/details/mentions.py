"""The records with which each language describes its measures."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from legalretrieve_reranker.details.records import MeasureName
from legalretrieve_reranker.text.language import Span


class QuantityMention(NamedTuple):
    """A figure in a text. A higher `rank` is surer: a total beats an item, and a blood test a breath test."""

    value: Fraction
    unit: str
    span: Span
    rank: int = 0


class Kind(NamedTuple):
    """A kind of measure, and how to find it.

    `about` is looked for in a judgment's charges and causes. If it names none, it is looked for in the words
    that match `matter`, or else in the whole text. Only sentences with one of the `clues` are read.
    `mentions` takes the text, a sentence, and whether the text is a story.
    """

    name: MeasureName
    about: str
    clues: str
    mentions: Callable[[str, Span, bool], Iterator[QuantityMention]]
    adds_up: bool = True  # so that one of several figures is only a part
    matter: re.Pattern[str] | None = None
