"""Amounts and quantities, in figures or numerals."""

import re
from collections.abc import Iterator
from fractions import Fraction

from legalretrieve_reranker.text.chinese import cues
from legalretrieve_reranker.text.measures import (
    SPACED_FIGURES,
    Quantity,
    any_of,
    figures_value,
    joined_parts,
    units,
)

_DIGITS = {
    digit: value
    for row in ("零一二三四五六七八九", "〇壹贰叁肆伍陆柒捌玖")
    for value, digit in enumerate(row)
} | {"两": 2}
_POWERS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_MYRIADS = {"万": 10**4, "亿": 10**8}
_NUMERAL = f"[{''.join([*_DIGITS, *_POWERS, *_MYRIADS])}]"
_WHOLE = r"[0-9]{1,15}+(?:,[0-9]{3}(?![0-9])){0,5}+"
_FIGURES = rf"(?>{SPACED_FIGURES}|{_WHOLE})(?:\.[0-9]{{1,8}}+)?+"
_PIECE = re.compile(f"{_FIGURES}|{_NUMERAL}")
_UNITS = units(cues.UNITS)
_QUANTITY = re.compile(
    rf"(?<![第某0-9.a-z])(?<!{_NUMERAL})(?P<percent>百分之)?"
    rf"(?P<number>半|(?![万亿])(?:{_FIGURES}|(?!千[克米]){_NUMERAL}|[余多](?=[万亿])){{1,16}}+)[余多]? ?"
    rf"(?(percent)|(?:(?P<unit>{any_of(_UNITS)})(?P<half>(?<=年)半)?|(?<=[万亿])(?![一-鿿]))(?![a-z]))",
    re.IGNORECASE,
)
_MONTH_FOLLOWS = re.compile(r"[0-9一二三四五六七八九十]{1,2}月|[初底末度]")
_TERM_BEFORE = re.compile(r"(?:拘留|期限|期|刑|役)为?$")
_IDIOM = re.compile("一起|一部分|一把|一回|一头|一日|[一两]人民|十分")
_LONGEST_TERM = 100  # in years; anything more is a date


def quantities(text: str) -> Iterator[Quantity]:
    return joined_parts(text, _parts(text))


def _parts(text: str) -> Iterator[Quantity]:
    for match in _QUANTITY.finditer(text):
        name = "%" if match["percent"] else (match["unit"] or "元").lower()
        unit, value = _UNITS.get(name), _value(match["number"])
        if unit and not (_is_date(text, match, value) or _IDIOM.match(text, match.start())):
            yield Quantity(
                match.span(), unit.kind, (value + Fraction(bool(match["half"]), 2)) * unit.size, unit.base
            )


def _is_date(text: str, match: re.Match[str], value: Fraction) -> bool:
    if match["unit"] == "年":
        return value > _LONGEST_TERM or bool(_MONTH_FOLLOWS.match(text, match.end()))
    if match["unit"] == "日":
        before = text[max(match.start() - 4, 0) : match.start()]
        return before.endswith("月") or not (
            text.startswith("内", match.end()) or _TERM_BEFORE.search(before)
        )
    return False


def _value(number: str) -> Fraction:
    if number == "半":
        return Fraction(1, 2)
    total = group = digits = Fraction(0)
    last_place = 10
    for piece in _PIECE.findall(number):
        if piece in _MYRIADS:
            last_place = _MYRIADS[piece]
            total, group, digits = total + (group + digits) * last_place, Fraction(0), Fraction(0)
        elif piece in _POWERS:
            last_place = _POWERS[piece]
            group, digits = group + (digits or 1) * last_place, Fraction(0)
        elif piece in _DIGITS:
            digits = 10 * digits + _DIGITS[piece]
            last_place = last_place if _DIGITS[piece] else 10
        else:
            digits = figures_value(piece)
    # 三万五 is 35,000, and 三万零五 is 30,005.
    return total + group + digits * (last_place // 10 if digits < 10 else 1)
