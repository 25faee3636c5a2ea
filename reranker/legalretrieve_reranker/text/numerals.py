"""Chinese numerals, alone or mixed with figures, to numbers."""

import re
from fractions import Fraction

_DIGITS = {
    digit: value
    for row in ("零一二三四五六七八九", "〇壹贰叁肆伍陆柒捌玖")
    for value, digit in enumerate(row)
} | {"两": 2}
_POWERS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_MYRIADS = {"万": 10**4, "亿": 10**8}

DIGIT = f"[{''.join(_DIGITS)}]"
NUMERAL = f"[{''.join([*_DIGITS, *_POWERS, *_MYRIADS])}]"
_PIECE = re.compile(rf"\d+(?:\.\d+)?|点{DIGIT}+|{NUMERAL}")


def number_of(written: str, spoken: bool = False) -> int | Fraction:
    """Return the value of 二百六十四, 二〇二一, 三点五 or 1万2000. Other characters are passed over.

    If `spoken`, a last digit takes the next lower place: 三万五 is 35,000, and 三万零五 is 30,005.
    """
    total: int | Fraction = 0
    group: int | Fraction = 0
    digits: int | Fraction = 0
    last_place = 10
    for piece in _PIECE.findall(written):
        if piece in _DIGITS:
            digits = 10 * digits + _DIGITS[piece]
            last_place = last_place if _DIGITS[piece] else 10
        elif piece in _POWERS:
            last_place = _POWERS[piece]
            group, digits = group + (digits or 1) * last_place, 0
        elif piece in _MYRIADS:
            last_place = _MYRIADS[piece]
            lower = total % last_place  # the 一万 of 一万亿
            total, group, digits = total - lower + (lower + group + digits) * last_place, 0, 0
        elif piece.startswith("点"):
            digits += Fraction(number_of(piece[1:]), 10 ** (len(piece) - 1))
        else:
            digits = int(piece) if piece.isdecimal() else Fraction(piece)
    return total + group + digits * (last_place // 10 if spoken and digits < 10 else 1)
