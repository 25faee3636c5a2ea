"""Rerank and explain the hits of an index that someone else built. Nothing is written to it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from legalretrieve_indexer.authority.citation import CitedCase
from legalretrieve_indexer.authority.grouping import groups_of
from legalretrieve_indexer.authority.standing import standing_flags
from legalretrieve_indexer.backends.base import best_first
from legalretrieve_indexer.backends.cluster.failures import RefusedError
from legalretrieve_indexer.backends.cluster.user_query import clause_of, filled
from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_indexer.results import Hit, Results
from legalretrieve_indexer.search.notices import nothing_similar
from legalretrieve_indexer.search.pipeline import checked_depth
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import MAX_QUERY_TERMS
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS, analyse, joined

if TYPE_CHECKING:
    from legalretrieve_indexer.backends.cluster.connection import Connection, Json
    from legalretrieve_reranker.model.model import Model
    from legalretrieve_reranker.reranker import Reranker

MIN_FILLED_CHARACTERS = 50
_TOO_MANY_CLAUSES = re.compile("too_many_(nested_)?clauses|maxClauseCount")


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
        from legalretrieve_indexer.backends.cluster.connection import Connection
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
        """The `k` best of `depth` candidates, which the cluster picks by the weightiest words of `text`.

        `query`, in the cluster's own query language, narrows that search. If it has the placeholder
        `{{query}}`, which stands for `text`, it replaces that search.
        """
        depth = checked_depth(k, depth)
        clause = None if query is None else clause_of(query)
        [features] = self.model.feature_sets([analyse(text, Notice("the_query"))])
        text = joined(text)
        if clause is None or filled(clause, "") == clause:
            cases, said = self._by_words(text, features, clause, depth)
        else:
            cases, said = self._by_template(text, features, clause, depth)

        copies: dict[str, list[Case]] = {}
        for case in sorted(cases, key=lambda case: case.id):
            if case.text.strip() and len(case.text) <= MAX_CHARACTERS:
                copies.setdefault(digest_of(case.text), []).append(case)
        digests = list(copies)
        found = self._reranker.match(features, [copies[digest][0].text for digest in digests])
        matches = {digests[at]: match for at, match in found.items()}
        best = best_first((digest, match.score) for digest, match in matches.items())[:k]
        hits = []
        for digest, score in best:
            case, *others = copies[digest]
            hits.append(Hit(case.id, score, case, [other.id for other in others], None))
        if explain:
            hits = list(map(_described, hits))
            sources = [CitedCase(hit.case, hit.details) for hit in hits]
            explanations = self.model.explain([matches[digest] for digest, _ in best], text, sources)
            hits = [replace(hit, explanation=one) for hit, one in zip(hits, explanations, strict=True)]

        if blank := sum(not case.text.strip() for case in cases):
            said.append(Notice("without_text", count=blank, field=self._field))
        if foreign := len(cases) - blank - sum(len(copies[digest]) for digest in matches):
            said.append(Notice("not_comparable", count=foreign, language=features.language))
        reason = "weak" if matches else "none_in_language" if cases else "no_candidate"
        verdict = nothing_similar(
            hits, (matches[digest] for digest, _ in best), reason, language=features.language
        )
        return Results(hits, verdict + said, groups_of(hits, None))

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"ExistingIndex({self._connection.where!r}, field={self._field!r})"

    def _by_words(
        self, text: str, features: "CaseFeatures", clause: "Json | None", depth: int
    ) -> tuple[list[Case], list[Notice]]:
        """Unlike `match`, `more_like_this` takes a whole judgment within the clause limit."""
        any_word = {"min_term_freq": 1, "min_doc_freq": 1, "minimum_should_match": 1}
        options = {"fields": [self._field], "like": text, "max_query_terms": MAX_QUERY_TERMS}
        like = {"more_like_this": options | any_word}
        cases = self._fetch({"bool": {"must": [clause], "should": [like]}} if clause else like, depth)
        terms = len(features.terms)
        return cases, [
            Notice("long_query", chosen=MAX_QUERY_TERMS, total=terms)
        ] if terms > MAX_QUERY_TERMS else []

    def _by_template(
        self, text: str, features: "CaseFeatures", clause: "Json", depth: int
    ) -> tuple[list[Case], list[Notice]]:
        """Only the cluster knows how many clauses a text makes, so shorten it until it is taken."""
        key_sentences = "\n".join(text[start:end] for start, end in features.spans[features.labels > 0])
        sent = text
        while True:
            try:
                cases = self._fetch(filled(clause, sent), depth)
            except RefusedError as error:
                if len(sent) <= MIN_FILLED_CHARACTERS or not _TOO_MANY_CLAUSES.search(str(error)):
                    raise
                sent = key_sentences[: len(sent) // 2]
            else:
                return cases, [] if sent == text else [
                    Notice("query_shortened", sent=len(sent), total=len(text))
                ]

    def _fetch(self, query: "Json", depth: int) -> list[Case]:
        body = {
            "query": query,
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


def _described(hit: Hit) -> Hit:
    details = describe(hit.case, analyse(hit.case.text))
    return replace(hit, details=details, flags=standing_flags(details))
