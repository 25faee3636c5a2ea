"""Dates as judgments, exports and users spell them, to ISO 8601. An ambiguous date is not read."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from typing import Literal

from legalretrieve_reranker.text.numerals import number_of

Order = Literal["day", "month"]

_MONTHS = "january february march april may june july august september october november december"
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_ORDINAL = r"(?i:st|nd|rd|th)?"
_ZEROS = "〇○◯零OoΟО0"
_GAP = r"\s{0,3}"
_SMALL = r"(?:\d \d|[\d一二三四五六七八九十元]{1,3})"

# These two find a whole date in running text. `iso_date` reads all that they find, and more.
CHINESE_DATE = (
    rf"[12一二](?: ?[\d{_ZEROS}一二三四五六七八九]){{3}}{_GAP}年{_GAP}{_SMALL}{_GAP}月{_GAP}{_SMALL}{_GAP}日"
)
ENGLISH_DATE = (
    rf"(?:\b{_MONTH}\.? \d\d?{_ORDINAL},? ?\d{{4}}"
    rf"|\b\d\d?{_ORDINAL} (?i:day of )?{_MONTH}\.?,? \d{{4}})\b"
)

_DASHES = str.maketrans("‐‑–—−", "-----")
_STAND_INS = str.maketrans(dict.fromkeys(_ZEROS.lower(), "0") | {"元": "1", "號": "号", " ": ""})
_NUMERALS = re.compile(r"[\d一二三四五六七八九十]+")
_TIME = re.compile(r"(?:t|,? (?:at )?|(?<=[日号]) ?| ?[上下]午 ?)\d\d?[:时]\d.*")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? (?:the )?| ?(?:星期|周).$")
_YEAR_FIRST = re.compile(r"(\d{4})(?: ?[-/.年] ?(\d\d?)(?: ?[-/.月] ?(\d\d?)[日号]?|月)?|年)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4})")
_DAY = rf"(?:(\d\d?){_ORDINAL}[-/., ]*(?:(?:day )?of )?)?"
_NAMED = re.compile(rf"{_DAY}([a-z]{{3,9}})[-/., ]*{_DAY}(\d{{4}})")


def iso_date(value: object, order: Order | None = None) -> str | None:
    """Return a day, month or year in ISO form, or None. `order` says what comes first in 01/02/2020."""
    text = _plain(value)
    if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return _checked(*found.groups())
    if found := _NAMED.fullmatch(text):
        before, name, after, year = found.groups()
        months = [str(at) for at, month in enumerate(_MONTHS.split(), 1) if month.startswith(name)]
        return _checked(year, months[0], before or after) if months and not (before and after) else None
    readings = _readings(text)
    distinct = set(readings.values())
    return distinct.pop() if len(distinct) == 1 else readings.get(order) if order else None


def is_ambiguous(value: object) -> bool:
    return len(set(_readings(_plain(value)).values())) > 1


def order_of(column: Iterable[object]) -> Order | None:
    """Return the order of the dates that can be read in one way only, if they agree."""
    orders = {next(iter(found)) for value in column if len(found := _readings(_plain(value))) == 1}
    return orders.pop() if len(orders) == 1 else None


def _plain(value: object) -> str:
    """Return the value in lower case and figures, without time and weekday."""
    if isinstance(value, float):  # a spreadsheet's 2020.1 may have been typed as 2020.10
        value = int(value) if value.is_integer() else ""
    text = " ".join(unicodedata.normalize("NFKC", str(value)[:80]).lower().translate(_DASHES).split())
    text = _WEEKDAY.sub("", _TIME.sub("", text)).strip("'.。")
    if "年" not in text:
        return text
    return _NUMERALS.sub(lambda found: _figures(found[0]), text.translate(_STAND_INS))


def _figures(numerals: str) -> str:
    """Return numerals as figures. Without 十 each character is a digit, and figures may mix in: 二0二一."""
    return str(number_of(numerals)) if "十" in numerals else "".join(str(number_of(one)) for one in numerals)


def _readings(text: str) -> dict[Order, str]:
    if not (found := _YEAR_LAST.fullmatch(text)):
        return {}
    first, second, year = found.groups()
    both: dict[Order, str | None] = {
        "day": _checked(year, second, first),
        "month": _checked(year, first, second),
    }
    return {order: reading for order, reading in both.items() if reading}


def _checked(*parts: str | None) -> str | None:
    numbers = [int(part) for part in parts if part]
    try:
        whole = date(*[*numbers, 1, 1][:3])
    except ValueError:
        return None
    return whole.isoformat()[: 1 + 3 * len(numbers)] if 1200 <= whole.year < 2200 else None
