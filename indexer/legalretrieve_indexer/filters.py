"""The filters of a search, checked and put into one form."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from legalretrieve_indexer.filtering.clauses import Clause, has_syntax
from legalretrieve_indexer.filtering.phrases import normalise, unquoted
from legalretrieve_indexer.filtering.ranges import RANGE_FIELDS, Range, bounds_of
from legalretrieve_reranker.details import records, term
from legalretrieve_reranker.details.dates import iso_date
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

MAX_VALUES = 20  # with the query's terms, all filters stay within a cluster's limit on clauses
MAX_CHARACTERS = 500
NAMED_FIELDS = ("jurisdiction", "court", "cause", "statute")
CHOICES = {
    "case_type": get_args(records.CaseType),
    "level": get_args(records.Level),
    "procedure": get_args(records.Procedure),
    "document_type": get_args(records.DocumentType),
    "publication": get_args(records.Publication),
    "outcome": (*get_args(records.Outcome), "convicted", "acquitted", "probation"),
    "penalty": get_args(records.Penalty),
    "disposition": get_args(records.Disposition),
}

OneOrMore = str | Sequence[str] | None
Date = str | int | datetime.date | None
Scalar = str | int | float | bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    """The conditions on a search. A case must pass every filter given, by any one of its values.

    It must have all the `required` phrases and none of the `excluded`. Both dates are inclusive, and may lack
    the day or the month. A range is `(low, high)` or `"low..high"`, inclusive; an end may be open. Blank
    values are dropped. Once made, values and ranges are tuples and dates are ISO strings.

    Raises `Error` for an unknown choice, a date, range or phrase that cannot be read, more than 20 values in
    a filter, or a value of over 500 characters.
    """

    jurisdiction: OneOrMore = ()
    court: OneOrMore = ()
    level: OneOrMore = ()
    case_type: OneOrMore = ()
    document_type: OneOrMore = ()
    procedure: OneOrMore = ()
    publication: OneOrMore = ()
    date_from: Date = None
    date_to: Date = None
    cause: OneOrMore = ()
    statute: OneOrMore = ()
    metadata: Mapping[str, Scalar | Sequence[Scalar]] = field(default_factory=dict)
    required: OneOrMore = ()
    excluded: OneOrMore = ()
    outcome: OneOrMore = ()
    penalty: OneOrMore = ()
    disposition: OneOrMore = ()
    award: Range = None
    months: Range = None
    fine: Range = None
    blood_alcohol: Range = None
    amount: Range = None
    principal: Range = None
    drug_weight: Range = None
    disability_grade: Range = None

    def __post_init__(self) -> None:
        since, until = _date("date_from", self.date_from), _date("date_to", self.date_to)
        if since and until and since[: len(until)] > until:
            raise Error(Notice("dates_reversed", since=since, until=until))
        checked: dict[str, object] = {
            "date_from": since,
            "date_to": until,
            "metadata": _metadata(self.metadata),
            **{name: _values(name, getattr(self, name)) for name in NAMED_FIELDS},
            **{name: _phrases(name, getattr(self, name)) for name in ("required", "excluded")},
            **{name: _terms(name, getattr(self, name)) for name in CHOICES},
            **{name: bounds_of(name, getattr(self, name)) for name in RANGE_FIELDS},
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)


def _values(name: str, given: object, kinds: tuple[type, ...] = (str,)) -> tuple[object, ...]:
    if given is None:
        return ()
    values = given if isinstance(given, list | tuple | set | frozenset) else [given]
    if len(values) > MAX_VALUES:
        raise Error(Notice("too_many_values", field=name, count=len(values), limit=MAX_VALUES))
    for value in values:
        if not isinstance(value, kinds):
            raise Error(f"the filter {name} takes text or a list of texts, not {type(value).__name__}")
        if len(str(value)) > MAX_CHARACTERS:
            raise Error(Notice("value_too_long", field=name, limit=MAX_CHARACTERS))
    return tuple(dict.fromkeys(value for value in values if normalise(str(value))))


def _phrases(name: str, given: object) -> tuple[object, ...]:
    """Drop quotation marks, unless they keep words from being read as syntax."""
    typed = [str(value) for value in _values(name, given)]
    found = _values(name, [value if has_syntax(unquoted(value)) else unquoted(value) for value in typed])
    if (size := sum(Clause.of(str(value)).size for value in found)) > MAX_VALUES:
        raise Error(Notice("too_many_phrases", field=name, count=size, limit=MAX_VALUES))
    return found


def _terms(name: str, given: object) -> tuple[str, ...]:
    found = []
    for value in _values(name, given):
        if (meant := term(name, str(value))) is None:
            raise Error(f"unknown {name} {value!r}: choose from {', '.join(CHOICES[name])}")
        found.append(meant)
    return tuple(dict.fromkeys(found))


def _date(name: str, given: object) -> str | None:
    written = "" if given is None else str(given).strip()
    if not written:
        return None
    if (found := iso_date(written)) is None:
        raise Error(Notice("unclear_date", field=name))
    return found


def _metadata(given: object) -> dict[str, tuple[object, ...]]:
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise Error("the filter metadata must be a mapping whose keys are strings")
    if len(given) > MAX_VALUES:
        raise Error(Notice("too_many_keys", count=len(given), limit=MAX_VALUES))
    found = {name: _values(f"metadata {name[:40]!r}", given[name], (str, int, float)) for name in given}
    return {name: values for name, values in found.items() if values}
