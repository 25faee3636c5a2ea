"""The first stage in an existing index: the requests, and their hits as cases."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Self

from legalretrieve_indexer.backends.cluster.dialects import Json
from legalretrieve_indexer.backends.cluster.failures import RefusedError
from legalretrieve_indexer.backends.cluster.requests import (
    MAX_VALUES,
    aggregating,
    any_of,
    counts_in,
    filtered,
    hits_in,
)
from legalretrieve_indexer.backends.existing.fields import UserFields, without_vectors
from legalretrieve_indexer.backends.existing.filtering import left_out_as_unknown, phrases_of, restrictions
from legalretrieve_indexer.backends.existing.query import (
    PLACEHOLDER,
    SourceFilter,
    UserQuery,
    filled,
    restricted,
)
from legalretrieve_indexer.filters import Filters
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import MAX_QUERY_TERMS
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case

if TYPE_CHECKING:
    from legalretrieve_indexer.backends.cluster.connection import Connection

MIN_FILLED_CHARACTERS = 50
_TOO_MANY_CLAUSES = re.compile("too_many_(nested_)?clauses|maxClauseCount")
# `more_like_this` reads 5,000 tokens of each text that it is given, and drops the rest without a word.
_PIECE = re.compile(r".{1,1000}(?:\s|[。；]|\Z)|.{1,1000}", re.DOTALL)


class Retriever:
    """The retriever of an existing index. `text` and `names` are as for `UserFields`."""

    def __init__(self, connection: "Connection", text: str, names: Mapping[str, str]) -> None:
        self.connection = connection
        capabilities = connection.request("GET", connection.index, "_field_caps", fields="*")
        self.fields = UserFields(connection.where, capabilities, text, names)
        self._takes_whole_texts = self._allows_more_like_this()
        self._bounds: list[Json] = []

    def among(self, ids: Sequence[str]) -> Self:
        """Return a retriever of the cases with these ids alone. An id may start with its index's name."""
        narrowed = copy(self)
        pooled = [(index, own) for index, _, own in (id.partition("/") for id in ids) if own]
        narrowed._bounds = [any_of([{"ids": {"values": list(ids)}}, *_documents(pooled)])]
        return narrowed

    def check(self, query: UserQuery, filters: Filters) -> None:
        """Raise if the query or a filter cannot work on these fields. The cluster is not asked."""
        if not isinstance(filters, Filters):
            raise Error(f"filters must be a Filters, not {type(filters).__name__}")
        if not query.finds_candidates:
            self.fields.require_words()
        list(restrictions(filters, self.fields, query.source, lambda field: []))

    def find(
        self,
        text: str,
        features: CaseFeatures,
        query: UserQuery,
        depth: int,
        filters: Filters,
        forced: Sequence[Filters],
    ) -> tuple[list[Case], list[Notice]]:
        """Find up to `depth` documents that pass `filters` and `forced`. No notice looks beyond `forced`."""
        on_fields = partial(restrictions, fields=self.fields, source=query.source, values_of=self._values)
        asked, bounds = list(on_fields(filters)), [met for own in forced for met, _ in on_fields(own)]
        clauses = [*self._bounds, *bounds, *(met for met, _ in asked)]
        fetch = partial(self._fetch, source=query.source, clauses=clauses, depth=depth)
        notices = []
        if query.finds_candidates or not self._takes_whole_texts:
            match = {"match": {self.fields.text: {"query": PLACEHOLDER}}}
            stage, sent = query.stage if query.finds_candidates else _narrowed(match, query), text
            # Only the cluster knows how many clauses a text makes, so shorten it until it is taken.
            while True:
                try:
                    hits = fetch(filled(stage, sent))
                    break
                except RefusedError as error:
                    if len(sent) <= MIN_FILLED_CHARACTERS or not _TOO_MANY_CLAUSES.search(str(error)):
                        raise
                    sent = _key_sentences(text, features, len(sent) // 2)
            if sent != text:
                notices.append(Notice("query_shortened", sent=len(sent), total=len(text)))
        else:
            hits = fetch(_narrowed(self._like(text), query))
            if len(features.terms) > MAX_QUERY_TERMS:
                notices.append(Notice("words_chosen", limit=MAX_QUERY_TERMS))
        if any(known for _, known in asked) and self._has_any([*bounds, *left_out_as_unknown(asked)]):
            notices.append(Notice("missing_field"))

        is_pooled = len(self.fields.indices) > 1 or len({hit["_index"] for hit in hits}) > 1
        cases, phrases = [self._case(hit, is_pooled) for hit in hits], phrases_of(filters)
        passing = [case for case in cases if phrases.admits(case.text.encode(errors="replace"), None)]
        if len(passing) < len(cases) and len(hits) == depth:
            notices.append(Notice("failed_phrases", count=len(cases) - len(passing)))
        return passing, notices

    def _allows_more_like_this(self) -> bool:
        """Try the query, since Elasticsearch reports as `text` some types of field that it refuses."""
        try:
            self._search({"query": self._like("a"), "size": 0})
        except RefusedError as error:
            if error.status != 400:
                raise
            return False
        return True

    def _like(self, text: str) -> Json:
        """Return a `more_like_this`, which unlike `match` takes a whole judgment within the clause limit."""
        any_word = {"min_term_freq": 1, "min_doc_freq": 1, "minimum_should_match": 1}
        options = {"fields": [self.fields.text], "like": _PIECE.findall(text)}
        return {"more_like_this": options | any_word | {"max_query_terms": MAX_QUERY_TERMS}}

    def _fetch(self, stage: Json, source: SourceFilter, clauses: list[Json], depth: int) -> list[Json]:
        fields = self.fields
        shown = {
            "fields": [{"field": field} for field in (fields.text, fields.title) if field],
            "_source": source.without([fields.text, *fields.vectors]),
        }
        hits = hits_in(self._search(restricted(stage, clauses) | shown | {"size": depth}))
        return self._passing(hits, clauses) if hits and clauses and "retriever" in stage else hits

    def _passing(self, hits: list[Json], clauses: list[Json]) -> list[Json]:
        """Filter the hits again, since some retrievers add documents of their own choice."""
        own = _documents((hit["_index"], hit["_id"]) for hit in hits)
        body = filtered([any_of(own), *clauses]) | {"_source": False, "size": len(hits)}
        passing = {(hit["_index"], hit["_id"]) for hit in hits_in(self._search(body))}
        return [hit for hit in hits if (hit["_index"], hit["_id"]) in passing]

    def _has_any(self, clauses: list[Json]) -> bool:
        return bool(hits_in(self._search(filtered(clauses) | {"_source": False, "size": 1})))

    def _values(self, field: str) -> list[str]:
        return list(counts_in(self._search(aggregating({"terms": {"field": field, "size": MAX_VALUES}}))))

    def _search(self, body: Json) -> Json:
        return self.connection.search(self.connection.index, [body | {"track_total_hits": False}])[0]

    def _case(self, hit: Json, is_pooled: bool) -> Case:
        def written(field: str) -> str:
            return "\n".join(one for one in hit.get("fields", {}).get(field, ()) if isinstance(one, str))

        source = without_vectors(hit.get("_source", {}))
        title = written(self.fields.title) if self.fields.title else source.get("title")
        return Case(
            # An index's name has no slash, so no two documents get the same id.
            f"{hit['_index']}/{hit['_id']}" if is_pooled else hit["_id"],
            written(self.fields.text),
            title if isinstance(title, str) else "",
            source | {"_index": hit["_index"], "_id": hit["_id"]},
        )


def _documents(places: Iterable[tuple[str, str]]) -> list[Json]:
    """Return a clause for each index, given pairs of an index and an id."""
    ids = defaultdict(list)
    for index, id in places:
        ids[index].append(id)
    return [
        {"bool": {"filter": [{"terms": {"_index": [index]}}, {"ids": {"values": own}}]}}
        for index, own in ids.items()
    ]


def _narrowed(words: Json, query: UserQuery) -> Json:
    clause = query.stage.get("query")
    return {"query": {"bool": {"must": [clause], "should": [words]}} if clause else words}


def _key_sentences(text: str, features: CaseFeatures, length: int) -> str:
    """Pick up to `length` characters from all parts of the text, since the holding comes last."""
    sentences = [text[start:end] for start, end in features.spans[features.labels > 0]] or [text]
    step = -(-sum(len(sentence) + 1 for sentence in sentences) // length)
    return "\n".join(sentences[::-step][::-1])[-length:]
