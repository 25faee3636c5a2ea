"""Dates as people spell them, to ISO 8601. What could be read in two ways is not read."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from typing import Literal

Order = Literal["day", "month"]

_MONTHS = "january february march april may june july august september october november december"
_TIME = re.compile(r"(?:t|,? (?:at )?)\d\d?:\d\d.*")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"(\d{4})(?: ?[-/.年] ?(\d\d?)(?: ?[-/.月] ?(\d\d?) ?[日号]?| ?月)?| ?年)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4})")
_DAY = r"(?:(\d\d?)(?:st|nd|rd|th)?[-/., ]+(?:of )?)?"
_NAMED = re.compile(rf"{_DAY}([a-z]{{3,9}})[-/., ]+{_DAY}(\d{{4}})")
_DIGITS = str.maketrans("〇○零一二三四五六七八九‐‑–—", "000123456789----")


def iso_date(value: object, order: Order | None = None) -> str | None:
    """A day, month or year. `order` says what comes first in a date such as 01/02/2020."""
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
    """The order of the dates that can be read in one way only, if they agree."""
    orders = {next(iter(found)) for value in column if len(found := _readings(_plain(value))) == 1}
    return orders.pop() if len(orders) == 1 else None


def _plain(value: object) -> str:
    if isinstance(value, float):  # a spreadsheet's 2020.1 may have been typed as 2020.10
        value = int(value) if value.is_integer() else ""
    text = " ".join(unicodedata.normalize("NFKC", str(value)[:80]).lower().translate(_DIGITS).split())
    text = re.sub(r"(\d?)十(\d?)", lambda found: (found[1] or "1") + (found[2] or "0"), text)
    return _WEEKDAY.sub("", _TIME.sub("", text)).strip("'.")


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
