"""A quantity in a text, and the arithmetic that both languages share."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

# Thousands set off by a space or an apostrophe, as in 250 000.
SPACED_FIGURES = r"[0-9]{1,3}+(?:(?:,?[ \u2009\u202f]|')[0-9]{3}(?![0-9])){1,4}+"
_PARTS_LINK = re.compile(r"[\s,]*(?:and\s+|零|又)?")


class Quantity(NamedTuple):
    span: tuple[int, int]
    kind: str
    value: Fraction
    unit: str  # the currency, the thing counted, or the base unit of the kind


class Unit(NamedTuple):
    kind: str
    size: Fraction
    base: str


def units(table: Mapping[str, str]) -> dict[str, Unit]:
    """Parse a table that has, for each kind, groups `size base spelling spelling` between semicolons."""
    groups = [(kind, group.split()) for kind, listed in table.items() for group in listed.split(";")]
    return {name: Unit(kind, Fraction(size), base) for kind, (size, base, *names) in groups for name in names}


def figures_value(figures: str) -> Fraction:
    return Fraction(re.sub("[^0-9.]", "", figures))


def any_of(names: Iterable[str]) -> str:
    """Return a pattern that matches the longest of the names."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


def joined_parts(text: str, found: Iterable[Quantity]) -> Iterator[Quantity]:
    """Join the parts of one quantity, such as three years and six months, or five dollars and ten cents."""
    last = None
    for part in found:
        if (
            last
            and last.kind == part.kind
            and (part.kind == "duration" or (text.endswith("cents", *part.span) and last.value >= 1))
            and last.unit == part.unit
            and part.value < last.value
            and _PARTS_LINK.fullmatch(text, last.span[1], part.span[0])
        ):
            last = Quantity((last.span[0], part.span[1]), last.kind, last.value + part.value, last.unit)
            continue
        if last:
            yield last
        last = part
    if last:
        yield last


def plain_number(value: Fraction) -> float:
    """Return a number that JSON can hold, and writes without a point if it is whole."""
    return int(value) if value.denominator == 1 else round(float(value), 4)
