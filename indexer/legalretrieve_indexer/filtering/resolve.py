"""Resolve a user's filters, against the names stored in an index, into a `Selection`."""

import tomllib
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from legalretrieve_indexer.backends.base import View, has_outcomes
from legalretrieve_indexer.filtering import spelling
from legalretrieve_indexer.filtering.clauses import Clause
from legalretrieve_indexer.filtering.ranges import RANGE_FIELDS, key_span
from legalretrieve_indexer.filtering.selection import EVERYTHING, Condition, Selection
from legalretrieve_indexer.filters import CHOICES, NAMED_FIELDS, Filters
from legalretrieve_reranker.citator.civil_code import predecessors
from legalretrieve_reranker.details.courts import UnknownCourtError, is_name_of, typed_court
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

NAME_KEYS = {
    "court": spelling.court_key,
    "cause": spelling.cause_key,
    "jurisdiction": spelling.jurisdiction_key,
}
_CHARGES = ("cause_name", "罪")
_AFTER_ALL = "~"
_SINCE_FORMAT_2 = ("outcome", "penalty", "disposition", "figure", "part")


def selection_of(
    filters: Filters | None, view: View, *, whole_names: bool = False
) -> tuple[Selection, list[Notice]]:
    """Return the selection, and notices about names that were not found as typed.

    With `whole_names`, what a name selects does not depend on the other names in the index.
    """
    if filters is None:
        return EVERYTHING, []
    if not isinstance(filters, Filters):
        raise Error(f"filters must be a Filters, not {type(filters).__name__}")
    conditions, notices = _named(filters, view, whole_names)
    conditions += [Condition(name, list(values)) for name in CHOICES if (values := getattr(filters, name))]
    if filters.date_from or filters.date_to:
        since, until = str(filters.date_from or "0"), str(filters.date_to or "")
        # A case dated only by its year or month is kept if any day of that could be in the range.
        conditions.append(Condition("date", [since[:4], since[:7]], (since, until + _AFTER_ALL)))
    for name, values in filters.metadata.items():
        assert isinstance(values, tuple)
        keys = [spelling.metadata_key(name, value) for value in values]
        conditions.append(Condition("metadata", keys, known=spelling.metadata_key(name)))
    required, excluded = (
        tuple(map(Clause.of, given or ())) for given in (filters.required, filters.excluded)
    )
    for name in RANGE_FIELDS:
        if bounds := getattr(filters, name):
            conditions.append(Condition("figure", [], key_span(name, bounds), known=name))
    # A case whose reasoning or ruling was not found is counted as unknown, rather than silently failed.
    for part in dict.fromkeys(clause.part for clause in (*required, *excluded) if clause.part):
        conditions.append(Condition("part", [part], known=part))
    if not has_outcomes(view) and any(one.field in _SINCE_FORMAT_2 for one in conditions):
        raise Error(Notice("filter_needs_reindex"))
    return Selection(tuple(conditions), required, excluded), notices


def statute_values(typed: str) -> tuple[list[str], list[Notice]]:
    """Return a typed provision's keys. An article of the Civil Code adds those that it replaced."""
    keys, notices = spelling.typed_statute_keys(typed), []
    for article, replaced in predecessors().items():
        if spelling.statute_keys(article)[0] in keys:
            keys += [spelling.statute_keys(name)[0] for name in replaced]
            notices.append(Notice("replaced_articles", article=article, replaced="、".join(replaced)))
    return keys, notices


def charge_keys(causes: Iterable[str]) -> set[str]:
    return {key for name in causes if name.endswith("罪") for key in spelling.cause_keys(name)}


@cache
def _cause_kinds() -> dict[str, list[str]]:
    table = tomllib.loads(Path(__file__).with_name("cause_kinds.toml").read_text("utf-8"))
    return {spelling.name_key(cause): kinds.split() for cause, kinds in table.items()}


def _kinds_of(key: str) -> set[str]:
    """Return the names of the kinds of every cause that contains `key`, and of their kinds in turn."""
    # A kind leads on only by its whole name: 生命权 is no way into 生命权、健康权、身体权.
    table = _cause_kinds()
    waiting = [kind for cause, kinds in table.items() if key in cause and key not in kinds for kind in kinds]
    for kind in waiting:
        waiting += table.get(kind, [])
    return set(waiting)


def name_values(
    field: str, typed: str, stored: Collection[str], charges: Collection[str]
) -> tuple[list[str], list[Notice]]:
    """Return the stored keys that a typed name selects, and notices about it.

    A cause, or a court that no case has, is read as part of a name. Virginia is never West Virginia.
    """
    key, ending = NAME_KEYS[field](typed), typed.strip()
    if field == "jurisdiction":
        if key not in stored:
            return [key], [Notice("unknown_name", field=field, value=typed)]
        return [key], [Notice("federal_only")] if key == spelling.jurisdiction_key("United States") else []
    # 买卖合同纠纷 is a kind of 合同纠纷, but 合同诈骗罪 is a kind neither of that nor of 诈骗罪.
    barred = charges if ending.endswith("纠纷") else ()
    containing = [one for one in stored if key and key in one and (one == key or one not in barred)]
    if field == "cause" and key and (kinds := _kinds_of(key)):
        others = (one for one in stored if key not in one and one not in charges)
        if narrower := [one for one in others if any(kind in one for kind in kinds)]:
            return containing + narrower, [Notice("narrower_causes", value=typed)]
    has_kinds = field == "cause" and len(containing) > 1 and not ending.endswith("罪")
    if has_kinds or key not in containing:
        return containing, [
            Notice("partial_name" if containing else "unknown_name", field=field, value=typed)
        ]
    return [key], []


def _court_meant(typed: str, view: View) -> tuple[list[str], list[Notice]]:
    """Return the keys of the stored names of the court that a short name such as 9th Cir. stands for."""
    try:
        court = typed_court(typed)
    except UnknownCourtError as unknown:
        return [], [unknown.message] if unknown.choices and isinstance(unknown.message, Notice) else []
    [names] = view.counts([("court_name", "")])
    keys = [spelling.court_key(name) for name in names if name and is_name_of(court, name)]
    return keys, [Notice("court_read_as", value=typed, court=court.name)]


def _named(filters: Filters, view: View, whole_names: bool) -> tuple[list[Condition], list[Notice]]:
    typed = [(name, value) for name in NAMED_FIELDS for value in getattr(filters, name)]
    partial = {(name, value): NAME_KEYS[name](value) for name, value in typed if name in NAME_KEYS}
    # A cause's kinds need not contain its name.
    parts = {own: (own[0], "" if own[0] == "cause" else key) for own, key in partial.items() if key}
    asked = [*dict.fromkeys(parts.values()), *[_CHARGES] * bool(filters.cause)]
    stored = {} if whole_names else dict(zip(asked, view.counts(asked), strict=True))
    charges = charge_keys(stored.get(_CHARGES, ()))
    values: dict[str, list[str]] = {}
    all_notices = []
    for name, value in typed:
        if name == "statute":
            keys, notices = statute_values(value)
        elif whole_names:
            keys, notices = [partial[name, value]], []
        else:
            known = stored[parts[name, value]] if (name, value) in parts else ()
            keys, notices = name_values(name, value, known, charges)
        if name == "court" and partial[name, value] not in keys:
            meant, reading = _court_meant(value, view)
            if meant:
                notices = [*reading, *(notices if keys else ())]
            elif not keys:
                notices += reading
            keys += meant
        all_notices += notices
        values.setdefault(name, []).extend(filter(None, keys))
    return [Condition(name, keys) for name, keys in values.items()], all_notices
