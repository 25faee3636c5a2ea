"""Amounts and quantities, in figures or words."""

import re
from collections.abc import Iterator
from fractions import Fraction

from legalretrieve_reranker.text.english import cues
from legalretrieve_reranker.text.measures import (
    SPACED_FIGURES,
    Quantity,
    any_of,
    figures_value,
    joined_parts,
    units,
)

_NUMBERS = {word: value for value, word in enumerate(cues.SMALL_NUMBERS.split())} | {
    word: 10 * tens for tens, word in enumerate(cues.TENS.split(), 2)
}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "mm": 10**6, "cr": 10**7, "b": 10**9, "bn": 10**9}
_CURRENCIES = units({"money": cues.CURRENCIES})
_UNITS = units(cues.UNITS)
_WHOLE = r"[0-9]{1,15}+(?:,[0-9]{2,3}(?![0-9])){0,5}+"
_FIGURES = rf"(?>{SPACED_FIGURES}|{_WHOLE})(?:\.[0-9]{{1,8}}+)?+"
_SCALE = rf"(?:{any_of(cues.SCALES)})s?\b"
_WORD = rf"(?:{any_of(_NUMBERS)})\b"
_PIECE = re.compile(rf"{_FIGURES}|{any_of([*_NUMBERS, *cues.SCALES])}")
_QUANTITY = re.compile(
    rf"(?<![\w./§-])(?:(?P<currency>{any_of(_CURRENCIES)})\s?)?"
    rf"(?P<number>(?:{_FIGURES}|{_WORD})(?:\s{_SCALE}(?:\s(?:and\s)?{_WORD})?|(?<=ty)[\s-]{_WORD}){{0,10}}+)"
    rf"(?(currency)(?P<short>{any_of(_SHORT_SCALES)})?(?![a-z])|(?:\s\([0-9]{{1,6}}\))?[\s-]?(?:(?P<unit>{any_of(_UNITS)}|per\scent)(?![a-z])"
    r"(?P<age>[\s-]old\b|\sof\sage\b)?|(?<=\s)(?P<plural>(?-i:[a-z]{2,20}s|men|women|people|children))\b))",
    re.IGNORECASE | re.ASCII,
)
_NUMBERED = re.compile(rf"(?:\b(?:{cues.NUMBERED})\.?|§)\s+$", re.VERBOSE | re.IGNORECASE)
_YEAR = re.compile(r"(?:1[789]|20)[0-9]{2}")
_LONGEST_LABEL = 14


def quantities(text: str) -> Iterator[Quantity]:
    return joined_parts(text, _parts(text))


def _parts(text: str) -> Iterator[Quantity]:
    for match in _QUANTITY.finditer(text):
        value = _value(match["number"].lower()) * _SHORT_SCALES.get((match["short"] or "").lower(), 1)
        if plural := match["plural"]:
            named = _NUMBERED.search(text, max(match.start() - _LONGEST_LABEL, 0), match.start())
            if not (named or plural in cues.NOT_PLURALS or _YEAR.fullmatch(match["number"])):
                yield Quantity(match.span(), "count", value, plural)
            continue
        currency = match["currency"]
        unit = _CURRENCIES[currency.lower()] if currency else _UNITS["-".join(match["unit"].lower().split())]
        yield Quantity(match.span(), "age" if match["age"] else unit.kind, value * unit.size, unit.base)


def _value(number: str) -> Fraction:
    total = group = Fraction(0)
    for piece in _PIECE.findall(number):
        if piece == "hundred":
            group *= 100
        elif piece in cues.SCALES:
            total, group = total + group * cues.SCALES[piece], Fraction(0)
        else:
            group += _NUMBERS[piece] if piece in _NUMBERS else figures_value(piece)
    return total + group
