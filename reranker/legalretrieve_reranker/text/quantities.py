"""Amounts and quantities that differ between two sentences, as exact quotations."""

import re
from fractions import Fraction
from typing import NamedTuple

from legalretrieve_reranker.text.analysis import language_module
from legalretrieve_reranker.text.folding import fold

_RANGE_BEFORE = re.compile(r"[0-9一二两三四五六七八九十百千万] ?(?:[-–~至到]|to) ?$")
_RANGE_AFTER = re.compile(r"[-–~]\d| to \W?[\d.]{1,9} (?:[mb]illion|thousand|lakh|crore)")


class Difference(NamedTuple):
    """Quantities of one kind, each of which only sentence `a`, or only sentence `b`, states."""

    kind: str  # money, weight, length, area, duration, age, percentage, concentration or count
    a: tuple[str, ...]
    b: tuple[str, ...]


def differing_quantities(language: str, a: str, b: str) -> list[Difference]:
    """A kind differs when each sentence gives a value that the other lacks; counts, of the same thing."""
    ours, theirs = _stated(language, a), _stated(language, b)
    differences = []
    for topic, values in ours.items():
        others = theirs.get(topic, {})
        only_a = tuple(quotation for value, quotation in values.items() if value not in others)
        only_b = tuple(quotation for value, quotation in others.items() if value not in values)
        if only_a and only_b:
            differences.append(Difference(topic[0], only_a, only_b))
    return differences


def _stated(language: str, sentence: str) -> dict[tuple[str, str], dict[tuple[Fraction, str], str]]:
    """The first quotation of each value, by what it measures."""
    found: dict[tuple[str, str], dict[tuple[Fraction, str], str]] = {}
    folded = fold(sentence)
    for (start, end), kind, value, unit in language_module(language).quantities(folded):
        if _ends_a_range(folded, start, end):
            continue
        topic = kind, unit if kind == "count" else ""
        found.setdefault(topic, {}).setdefault((value, unit), sentence[start:end])
    return found


def _ends_a_range(text: str, start: int, end: int) -> bool:
    """Quoted alone, the $5 of "$5-10 million" or the 5万元 of 3至5万元 would be a wrong amount."""
    if text[end - 1].isdigit() and _RANGE_AFTER.match(text, end):
        return True
    return text[start].isalnum() and bool(_RANGE_BEFORE.search(text, max(start - 5, 0), start))
