"""A user's own query DSL, joined with the text that is searched for and with filters."""

from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import accumulate
from typing import Any, Self

from legalretrieve_indexer.backends.cluster.dialects import Json
from legalretrieve_reranker.errors import Error

PLACEHOLDER = "{{query}}"
# These read their input as syntax or code, which a case's text must never be.
_PARSING = {"query_string", "simple_query_string", "regexp", "wildcard", "wrapper", "script"}
_STAGES = ("query", "knn", "retriever")
# Parts of a pasted request that say how many hits to show and how, which is ours to decide.
_IGNORED = {"size", "fields", "highlight", "track_total_hits"}


@dataclass(frozen=True, slots=True)
class SourceFilter:
    """The patterns of a request's `_source`. No `includes` at all, unlike None, lets nothing through."""

    includes: tuple[str, ...] | None = None
    excludes: tuple[str, ...] = ()

    @classmethod
    def of(cls, given: object) -> Self:
        if isinstance(given, bool):
            return cls(None if given else ())
        parts = given if isinstance(given, Mapping) else {"includes": given}
        if others := sorted(parts.keys() - {"includes", "excludes"}):
            raise Error(f"the query DSL's _source has {others[0]!r}; it takes 'includes' and 'excludes'")
        return cls(_patterns(parts.get("includes", [])) or None, _patterns(parts.get("excludes", [])))

    def shows(self, field: str) -> bool:
        included = self.includes is None or _covers(self.includes, field)
        return included and not _covers(self.excludes, field)

    def without(self, fields: list[str]) -> Json | bool:
        """Return the patterns as a request's `_source` that also excludes `fields`."""
        if self.includes == ():
            return False
        return {"includes": list(self.includes or ()), "excludes": [*self.excludes, *fields]}


@dataclass(frozen=True, slots=True)
class UserQuery:
    """A user's request. `stage` has its `query`, `knn` and `retriever`, as far as they were given."""

    stage: Json
    source: SourceFilter

    @classmethod
    def of(cls, given: Mapping[str, Any] | None, source: SourceFilter | None = None) -> Self:
        """Parse a bare clause or a whole search request. `source` holds unless it has a `_source`."""
        request = {} if given is None else _object(given)
        if request and not _is_request(request):
            request = {"query": request}
        if others := sorted(request.keys() - {*_STAGES, "_source", *_IGNORED}):
            raise Error(
                f"the query DSL has {others[0]!r}, which cannot be used: "
                "it may have 'query', 'knn', 'retriever' and '_source'"
            )
        stage = {name: request[name] for name in _STAGES if request.get(name, {}) != {}}
        for name, part in stage.items():
            for item in _listed(part) if name == "knn" else [part]:
                _object(item)
        if "retriever" in stage and (len(stage) > 1 or len(stage["retriever"]) > 1):
            raise Error("the query DSL may have one 'retriever', and no 'query' or 'knn' beside it")
        if "_source" in request:
            source = SourceFilter.of(request["_source"])
        return cls(stage, source or SourceFilter())

    @property
    def finds_candidates(self) -> bool:
        """Tell whether the query replaces the search by the text's words, rather than narrowing it."""
        return filled(self.stage, "") != self.stage or bool(self.stage.keys() - {"query"})


def filled(part: Any, text: str, parser: str = "") -> Any:
    """Put `text` for the placeholder, in a copy. It goes into parsed strings, so it cannot add a clause."""
    if isinstance(part, Mapping):
        return {key: filled(item, text, key if key in _PARSING else parser) for key, item in part.items()}
    if isinstance(part, list):
        return [filled(item, text, parser) for item in part]
    if not isinstance(part, str) or PLACEHOLDER not in part:
        return part
    if parser:
        raise Error(
            f"{PLACEHOLDER} cannot go in {parser!r}, which would read the text as syntax; use 'match'"
        )
    return part.replace(PLACEHOLDER, text)


def restricted(stage: Json, clauses: list[Json]) -> Json:
    """Restrict a first stage to the documents that meet `clauses`, before any vector search's cut."""
    if not clauses:
        return stage
    found: Json = {}
    if "query" in stage:
        found["query"] = _restricted_clause(stage["query"], clauses)
    if "knn" in stage:
        found["knn"] = [_with_filter(search, clauses) for search in _listed(stage["knn"])]
    if "retriever" in stage:
        [(kind, options)] = stage["retriever"].items()
        found["retriever"] = {kind: _with_filter(options, clauses)}
    return found


def _restricted_clause(clause: Json, clauses: list[Json]) -> Json:
    # OpenSearch takes a hybrid query only at the top.
    if isinstance(hybrid := clause.get("hybrid"), Mapping):
        queries = [_restricted_clause(_object(part), clauses) for part in _listed(hybrid.get("queries", []))]
        return {"hybrid": {**hybrid, "queries": queries}}
    return {"bool": {"must": [_prefiltered(clause, clauses)], "filter": clauses}}


def _prefiltered(part: Any, clauses: list[Json], key: str = "") -> Any:
    """Put the clauses inside each vector search, known by its shape: a field may be called `knn` too."""
    if isinstance(part, list):
        return [_prefiltered(item, clauses) for item in part]
    if not isinstance(part, Mapping) or key in ("must_not", "nested"):
        return part
    if key in ("knn", "neural"):
        if part.keys() & {"query_vector", "query_vector_builder"}:
            return _with_filter(part, clauses)
        if all(isinstance(one, Mapping) and one.keys() & {"vector", "query_text"} for one in part.values()):
            return {field: _with_filter(options, clauses) for field, options in part.items()}
    return {name: _prefiltered(item, clauses, name) for name, item in part.items()}


def _with_filter(options: object, clauses: list[Json]) -> Json:
    own = _object(options)
    return own | {"filter": {"bool": {"filter": [*_listed(own.get("filter", [])), *clauses]}}}


def _is_request(given: Json) -> bool:
    """Tell a request from a clause. `knn` may be either: OpenSearch's clause has one key, a field's name."""
    knn = given.get("knn")
    is_elastic_knn = isinstance(knn, list) or (isinstance(knn, Mapping) and len(knn) > 1)
    return is_elastic_knn or bool(given.keys() & {"query", "retriever", "_source"})


def _object(given: object) -> Json:
    if not isinstance(given, Mapping):
        raise Error(f"query must be a JSON object of the query DSL, not {type(given).__name__}")
    return dict(given)


def _listed(given: object) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _patterns(given: object) -> tuple[str, ...]:
    if not all(isinstance(pattern, str) for pattern in _listed(given)):
        raise Error("the query DSL's _source must name fields")
    return tuple(_listed(given))


def _covers(patterns: tuple[str, ...], field: str) -> bool:
    return any(fnmatchcase(path, pattern) for path in paths_to(field) for pattern in patterns)


def paths_to(field: str) -> list[str]:
    """List the objects that hold a field, and then the field."""
    return list(accumulate(field.split("."), "{}.{}".format))
