"""A user's own query DSL, joined with the text that is searched for."""

from collections.abc import Mapping
from typing import Any

from legalretrieve_reranker.errors import Error

Json = dict[str, Any]

PLACEHOLDER = "{{query}}"
# These read their input as syntax or code, which a case's text must never be.
_PARSING = {"query_string", "simple_query_string", "regexp", "wildcard", "wrapper", "script"}
# Parts of a pasted request that say how many hits to show and how, which is ours to decide.
_PRESENTATION = {"size", "_source", "fields", "highlight", "track_total_hits"}


def clause_of(query: Mapping[str, Any]) -> Json:
    """The clause itself, whether it was given bare or in a whole search request."""
    if not isinstance(query, Mapping):
        raise Error(f"query must be a JSON object of the query DSL, not {type(query).__name__}")
    # No clause is called "query", so that key can only be the wrapper of a request.
    if "query" not in query:
        return dict(query)
    if others := sorted(query.keys() - {"query", *_PRESENTATION}):
        raise Error(f"the query DSL has {others[0]!r}, which cannot be used: put everything under 'query'")
    return clause_of(query["query"])


def filled(part: Any, text: str, parser: str = "") -> Any:
    """A copy with `text` for the placeholder. It goes into parsed strings, so it cannot add a clause."""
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
