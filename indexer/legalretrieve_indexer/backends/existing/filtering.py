"""Filters as clauses on an existing index's fields. One that cannot be applied is an error."""

from collections.abc import Callable, Iterator
from math import isfinite
from typing import NamedTuple

from legalretrieve_indexer.backends.cluster.dialects import Json
from legalretrieve_indexer.backends.cluster.requests import any_of, none_of
from legalretrieve_indexer.backends.existing.fields import METADATA, Kind, UserFields
from legalretrieve_indexer.backends.existing.query import SourceFilter
from legalretrieve_indexer.filtering.clauses import Clause
from legalretrieve_indexer.filtering.phrases import Phrase
from legalretrieve_indexer.filtering.ranges import RANGE_FIELDS
from legalretrieve_indexer.filtering.selection import Selection
from legalretrieve_indexer.filters import CHOICES, NAMED_FIELDS, Filters
from legalretrieve_reranker.details import term
from legalretrieve_reranker.errors import Error

_DATE_UNITS = "yMd"


class Restriction(NamedTuple):
    """A filter's clauses. A document passes by `met`, and fails `known` if it lacks the field."""

    met: Json
    known: Json | None = None


def restrictions(
    filters: Filters, fields: UserFields, source: SourceFilter, values_of: Callable[[str], list[str]]
) -> Iterator[Restriction]:
    """Translate each filter. `values_of` gives the distinct values of a field."""
    for name in NAMED_FIELDS:
        if values := getattr(filters, name):
            field, _ = fields.filtered(name, source)
            equal = [{"term": {field: {"value": one.strip(), "case_insensitive": True}}} for one in values]
            yield _on(field, any_of(equal))
    for name in CHOICES:
        if values := getattr(filters, name):
            field, _ = fields.filtered(name, source)
            # The index may say 二审 where the filter says appeal.
            meanings = {stored: meant for stored in values_of(field) if (meant := term(name, stored))}
            wanted = [stored for stored, meant in meanings.items() if meant in values]
            yield Restriction({"terms": {field: wanted}}, {"terms": {field: list(meanings)}})
    for name in RANGE_FIELDS:
        if bounds := getattr(filters, name):
            yield _between(fields.filtered(name, source)[0], *bounds)
    if filters.date_from or filters.date_to:
        yield _dated(str(filters.date_from or ""), str(filters.date_to or ""), fields, source)
    for key, given in filters.metadata.items():
        assert isinstance(given, tuple)
        field, kind = fields.filtered(METADATA + key, source)
        yield _on(field, {"terms": {field: [_value(key, kind, one) for one in given]}})
    # The field's analyser may take other words for a phrase's own, so it is never trusted to exclude.
    for clause in phrases_of(filters).required:
        fields.require_words()
        yield Restriction(_having(fields.text, clause.groups[0]))


def phrases_of(filters: Filters) -> Selection:
    """Return the phrase filters, for checking the texts that come back."""
    required, excluded = (tuple(map(Clause.of, own or ())) for own in (filters.required, filters.excluded))
    phrases = Selection((), required, excluded)
    if phrases.is_placed:
        raise Error("a phrase filter with /s, /N or a part cannot be applied to a cluster index of your own")
    return phrases


def left_out_as_unknown(asked: list[Restriction]) -> list[Json]:
    """Match the documents that fail some restrictions, and only those whose field they lack."""
    possible = [any_of([met, none_of(known)]) if known else met for met, known in asked]
    return [*possible, any_of([none_of(known) for _, known in asked if known])]


def _on(field: str, met: Json) -> Restriction:
    return Restriction(met, {"exists": {"field": field}})


def _between(field: str, low: object, high: object, **options: str) -> Restriction:
    ends = {name: end for name, end in (("gte", low), ("lte", high)) if end is not None}
    return _on(field, {"range": {field: ends | options}})


def _dated(since: str, until: str, fields: UserFields, source: SourceFilter) -> Restriction:
    if fields.has("year") and not fields.has("date"):
        if "-" in since + until:
            raise Error("the index has years and no dates, so filter by whole years")
        years = (int(end) if end else None for end in (since, until))
        return _between(fields.filtered("year", source)[0], *years)
    # Rounding makes an end that lacks its day or month take in all of it.
    ends = (f"{end}||/{_DATE_UNITS[end.count('-')]}" if end else None for end in (since, until))
    return _between(fields.filtered("date", source)[0], *ends, format="strict_date_optional_time")


def _value(key: str, kind: Kind | None, given: object) -> object:
    written = str(given).lower() if isinstance(given, bool) or kind == "boolean" else str(given)
    if (kind == "boolean" and written not in ("true", "false")) or (
        kind == "number" and not _is_number(written)
    ):
        raise Error(f"the filter metadata {key!r} takes a {kind}")
    return written


def _is_number(written: str) -> bool:
    try:
        return isfinite(float(written))
    except ValueError:
        return False


def _having(field: str, phrases: tuple[Phrase, ...]) -> Json:
    forms = dict.fromkeys(form for phrase in phrases for form in (phrase.typed, phrase.normalised))
    return any_of([{"match_phrase": {field: {"query": form, "zero_terms_query": "all"}}} for form in forms])
