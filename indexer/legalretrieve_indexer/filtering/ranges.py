"""Ranges of an award, a sentence or another figure: as users write them, and as facets hold them."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, get_args

from legalretrieve_reranker.details import Details
from legalretrieve_reranker.details.records import MeasureName
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.text.measures import plain_number
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_reranker.text.numerals import NUMERAL, number_of

RANGE_FIELDS: tuple[str, ...] = ("award", "months", "fine", *get_args(MeasureName))
Range = str | float | Sequence[float | None] | None
Bounds = tuple[float | None, float | None]

_LARGEST = 10**15
_NUMBER = rf"(?:\d{{1,15}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,6}})?|\.\d{{1,6}})[千万亿]?|{NUMERAL}{{1,16}}"
_RANGE = re.compile(rf"(?P<low>{_NUMBER})? ?(?:(?P<to>\.\.|[-–~至到]|to) ?(?P<high>{_NUMBER})?)?")
_UNIT = re.compile(r"[$£€¥₹](?=\d)| ?(?:元|个月|months?|级|克|mg/100ml)(?= ?(?:$|\.\.|[-–~至到]|to))")
_MONTHS_OF = {"death": _LARGEST, "reprieve": _LARGEST, "life": _LARGEST, "fine": 0, "exempt": 0}
_PERCENT_AS_MG = 1000


def bounds_of(name: str, given: object) -> Bounds | None:
    """Read `(low, high)`, `"low..high"` or one number. Either end may be left open."""
    if given is None or (isinstance(given, str) and not given.strip()):
        return None
    ends: Sequence[Any] = given if isinstance(given, list | tuple) else [given, given]
    if isinstance(given, str):
        ends = _written(given)
    if len(ends) != 2 or not all(end is None or _is_figure(end) for end in ends):
        raise Error(Notice("not_a_range", field=name))
    if name == "blood_alcohol":
        # American courts give a percentage, such as 0.08.
        ends = [round(end * _PERCENT_AS_MG, 3) if end and end < 1 else end for end in ends]
    low, high = ends
    if low is not None and high is not None and low > high:
        raise Error(Notice("range_reversed", field=name, low=low, high=high))
    return None if low is None and high is None else (low, high)


def figure_keys(details: Details) -> Iterator[str]:
    """Yield a key for each figure. A bare name marks a figure that is known, or known not to apply."""
    people = details.defendants
    if details.award is not None:
        yield _key("award", details.award)
    if details.award is not None or details.outcome == "denied" or (people and not details.outcome):
        yield "award"
    for one in people:
        months = _MONTHS_OF.get(one.penalty or "", one.months)
        yield from (
            _key(name, value) for name, value in (("months", months), ("fine", one.fine)) if value is not None
        )
    is_civil = not people and details.case_type in ("civil", "administrative")
    if is_civil or (people and all(one.penalty or not one.convicted for one in people)):
        yield from ("months", "fine")
    for measure in details.measures:
        yield from (measure.name, _key(measure.name, measure.value))


def key_span(name: str, bounds: Bounds) -> tuple[str, str]:
    low, high = bounds
    return _key(name, low or 0), _key(name, _LARGEST if high is None else high)


def _key(name: str, value: float) -> str:
    """Return a key that sorts as its figure does."""
    return f"{name} {min(value, _LARGEST):021.4f}"


def _written(given: str) -> Sequence[float | None]:
    found = _RANGE.fullmatch(_UNIT.sub("", fold(given).strip()))
    if not found or (found["to"] == "-" and not found["low"]):
        return ()
    low, high = found["low"], found["high"] if found["to"] else found["low"]
    # In 3至5万, the unit is that of both ends.
    if (
        low
        and high
        and high[-1] in "万亿"
        and _number(low + high[-1]) <= _number(high)
        and low[-1] not in "千万亿"
    ):
        low += high[-1]
    return [_number(end) if end else None for end in (low, high)]


def _number(written: str) -> float:
    return plain_number(
        Fraction(number_of("0" * written.startswith(".") + written.replace(",", ""), spoken=True))
    )


def _is_figure(end: object) -> bool:
    return isinstance(end, int | float) and not isinstance(end, bool) and 0 <= end <= _LARGEST
