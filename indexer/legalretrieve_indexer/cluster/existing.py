"""Rerank and explain the hits of an index that someone else built. Nothing is written to it."""

from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from legalretrieve_indexer import notices
from legalretrieve_indexer.backend import best_first
from legalretrieve_indexer.records import digest_of
from legalretrieve_indexer.results import Hit, Results
from legalretrieve_indexer.search import checked_depth
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS, analyse, joined

if TYPE_CHECKING:
    from legalretrieve_indexer.cluster.connection import Connection, Json
    from legalretrieve_reranker.model import Model
    from legalretrieve_reranker.reranker import Reranker


class ExistingIndex:
    """Safe across threads. Get one from `ExistingIndex.open`."""

    def __init__(self, connection: "Connection", field: str, reranker: "Reranker") -> None:
        self._connection, self._field, self._reranker = connection, field, reranker

    @classmethod
    def open(
        cls,
        url: str,
        *,
        field: str,
        client: Any = None,
        model: "str | PathLike[str] | Model | None" = None,
        device: str = "auto",
    ) -> Self:
        """`field` holds the judgments' text. With `client`, `url` is the index's name."""
        from legalretrieve_indexer.cluster.connection import Connection
        from legalretrieve_reranker.reranker import Reranker

        connection = Connection(url, client)
        try:
            found = connection.request("GET", connection.index, "_field_caps", fields=field)
            if not found["fields"].get(field, {}).keys() - {"object", "nested"}:
                raise Error(f"the index at {connection.where} has no text field {field!r}")
            return cls(connection, field, Reranker(model, device))
        except BaseException:
            connection.close()
            raise

    @property
    def model(self) -> "Model":
        return self._reranker.model

    def search(
        self,
        text: str,
        k: int = 10,
        depth: int = 100,
        query: Mapping[str, Any] | None = None,
        explain: bool = True,
    ) -> Results:
        """The `k` best of the first `depth` hits of `query`, a clause of the cluster's own query language.

        Without `query`, the cluster picks candidates by the weightiest words of `text`.
        """
        from legalretrieve_reranker.terms import MAX_QUERY_TERMS

        depth = checked_depth(k, depth)
        if query is not None and not isinstance(query, Mapping):
            raise Error(f"query must be a JSON object of the query DSL, not {type(query).__name__}")
        [profile] = self.model.profiles([analyse(text, "the query")])
        text = joined(text)
        said = []
        if query is None:
            query = self._like(text, MAX_QUERY_TERMS)
            if len(profile.terms) > MAX_QUERY_TERMS:
                said.append(notices.long_query(MAX_QUERY_TERMS, len(profile.terms)))
        cases = self._fetch(query, depth)

        copies: dict[str, list[Case]] = {}
        for case in sorted(cases, key=lambda case: case.id):
            if case.text.strip() and len(case.text) <= MAX_CHARACTERS:
                copies.setdefault(digest_of(case.text), []).append(case)
        digests = list(copies)
        found = self._reranker.match(profile, [copies[digest][0].text for digest in digests])
        matches = {digests[at]: match for at, match in found.items()}
        hits = []
        for digest, score in best_first((digest, match.score) for digest, match in matches.items())[:k]:
            case, *others = copies[digest]
            explanation = self.model.explain(matches[digest], text, case.text) if explain else None
            hits.append(Hit(case.id, score, case, [other.id for other in others], explanation))

        if blank := sum(not case.text.strip() for case in cases):
            said.append(notices.without_text(blank, self._field))
        if foreign := len(cases) - blank - sum(len(copies[digest]) for digest in matches):
            said.append(notices.not_comparable(foreign, profile.language))
        if not any(match.similar for match in matches.values()):
            reason = notices.WEAK if matches else notices.none_in(profile.language)
            said.insert(0, notices.nothing_similar(reason if cases else notices.NO_CANDIDATE))
        return Results(hits, said)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"ExistingIndex({self._connection.where!r}, field={self._field!r})"

    def _like(self, text: str, terms: int) -> "Json":
        """Unlike `match`, this takes a whole judgment within the clause limit."""
        any_word = {"min_term_freq": 1, "min_doc_freq": 1, "minimum_should_match": 1}
        return {
            "more_like_this": {"fields": [self._field], "like": text, "max_query_terms": terms} | any_word
        }

    def _fetch(self, query: Mapping[str, Any], depth: int) -> list[Case]:
        body = {
            # No clause is called "query", so that key can only be the wrapper of a pasted request.
            "query": query["query"] if list(query) == ["query"] else dict(query),
            "size": depth,
            "track_total_hits": False,
            "fields": [{"field": self._field}],
            "_source": {"excludes": [self._field]},
        }
        [answer] = self._connection.search(self._connection.index, [body])
        cases = []
        for hit in answer["hits"]["hits"]:
            values = hit.get("fields", {}).get(self._field, ())
            text = "\n".join(value for value in values if isinstance(value, str))
            source = hit.get("_source", {})
            title = source["title"] if isinstance(source.get("title"), str) else ""
            cases.append(Case(hit["_id"], text, title, source | {"_index": hit["_index"]}))
        return cases
