"""Reading and writing one generation on a cluster. A search takes three round trips."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from legalretrieve_indexer.backend import Entry, Nominations, Scored, Totals
from legalretrieve_indexer.cluster.connection import Connection, Json
from legalretrieve_indexer.cluster.dialects import DIALECTS, MAX_NEIGHBOURS
from legalretrieve_indexer.cluster.documents import case_from, document_of, profile_from
from legalretrieve_indexer.cluster.layout import Layout
from legalretrieve_indexer.records import MAX_ID_BYTES
from legalretrieve_reranker.profile import Profile
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.terms import Floats, WeightedTerms, term_tokens

DOCUMENTS_AT_ONCE = 250
IDS_AT_ONCE = 2000

_NO_SOURCE: Json = {"_source": False, "stored_fields": "_none_", "track_total_hits": False}
_ONE_A_TEXT: Json = {"collapse": {"field": "digest"}}
_BY_ID: Json = {"sort": ["id"]}
_BY_SCORE: Json = {"sort": ["_score", "digest"]}
_LANGUAGES: Json = {"terms": {"field": "language"}}


class ClusterView:
    def __init__(
        self, connection: Connection, layout: Layout, model_folder: Callable[[Layout], Path]
    ) -> None:
        self.generation = layout.generation
        self._connection, self._layout, self._model_folder = connection, layout, model_folder
        self._alias, self._dialect = layout.alias, DIALECTS[layout.dialect]

    def model_folder(self) -> Path:
        return self._model_folder(self._layout)

    def totals(self) -> dict[str, Totals]:
        sums = {name: {"sum": {"field": name}} for name in ("sentence_count", "rationale_count")}
        [answer] = self._search([_summary(_LANGUAGES | {"aggregations": sums})], "aggregations")
        return {
            bucket["key"]: Totals(bucket["doc_count"], *(round(bucket[name]["value"]) for name in sums))
            for bucket in _buckets(answer)
        }

    def cases(self, ids: Sequence[str]) -> dict[str, Case]:
        cases = (case for some in _chunks(ids) for case in self._cases({"terms": {"id": some}}))
        return {case.id: case for case in cases}

    def page(self, after: str) -> list[Case]:
        return self._cases({"range": {"id": {"gt": after}}})

    def nominate(
        self, language: str, terms: WeightedTerms | None, vector: Floats | None, limit: int
    ) -> Nominations:
        bodies = {"languages": _summary(_LANGUAGES)}
        neighbours = min(2 * limit, MAX_NEIGHBOURS)
        if terms is not None:
            bodies["words"] = _ranking(_words_query(language, terms), limit)
        if vector is not None:
            bodies["dense"] = self._dense(language, vector, neighbours, limit)
        found = self._search(list(bodies.values()), "hits.hits.sort", "aggregations")
        answers = dict(zip(bodies, found, strict=True))
        languages = {bucket["key"]: bucket["doc_count"] for bucket in _buckets(answers["languages"])}
        words, dense = _scored(answers.get("words", {})), _scored(answers.get("dense", {}))
        # Native kNN counts copies of a text among its neighbours, so they may have crowded others out.
        crowded = len(dense) < limit and languages.get(language, 0) > neighbours
        if vector is not None and self._dialect.approximate and crowded:
            [answer] = self._search([self._dense(language, vector, MAX_NEIGHBOURS, limit)], "hits.hits.sort")
            dense = _scored(answer)
        return Nominations(words, [(digest, score - 1) for digest, score in dense], languages)

    def profiles(self, digests: Sequence[str]) -> dict[str, Profile]:
        profiles = {}
        for some in _chunks(digests):
            body = _texts(some) | _NO_SOURCE | _ONE_A_TEXT | {"docvalue_fields": [{"field": "profile"}]}
            for hit in _hits(*self._search([body], "hits.hits.fields")):
                profiles[hit["fields"]["digest"][0]] = profile_from(hit["fields"]["profile"][0])
        return profiles

    def copies(self, digests: Sequence[str]) -> dict[str, tuple[Case, list[str]]]:
        copies: dict[str, tuple[Case, list[str]]] = {}
        for some in _chunks(digests):
            # Unfiltered, the source is copied; filtered, the server must parse it, which takes longer.
            firsts = _texts(some) | _ONE_A_TEXT | _BY_ID
            ids = _texts(some) | _NO_SOURCE | _BY_ID | {"docvalue_fields": [{"field": "digest"}]}
            ids["size"] = IDS_AT_ONCE
            cases, named = self._search([firsts, ids])
            copies |= {hit["fields"]["digest"][0]: (case_from(hit["_source"]), []) for hit in _hits(cases)}
            for hit in self._all_pages(ids, _hits(named)):
                copy = copies.get(hit["fields"]["digest"][0])
                if copy and hit["sort"][0] != copy[0].id:
                    copy[1].append(hit["sort"][0])
        return copies

    def fingerprints(self, ids: Sequence[str]) -> dict[str, str]:
        found = self._connection.documents(self._alias, ids, "fingerprint")
        return {id: source["fingerprint"] for id, source in found.items()}

    def put(self, entries: Sequence[Entry]) -> None:
        operations = [("index", entry[0].case.id, document_of(entry, self._dialect)) for entry in entries]
        self._connection.bulk(self._alias, operations)

    def delete(self, ids: Sequence[str]) -> int:
        # An id that no document can have would fail the whole request.
        possible = [id for id in ids if 0 < len(id.encode()) <= MAX_ID_BYTES]
        batches = ([("delete", id, None) for id in some] for some in _chunks(possible))
        return sum(self._connection.bulk(self._alias, batch).count("deleted") for batch in batches)

    def _search(self, bodies: list[Json], *keep: str) -> list[Json]:
        return self._connection.search(self._alias, bodies, keep)

    def _cases(self, query: Json) -> list[Case]:
        body = {"query": query, "size": DOCUMENTS_AT_ONCE, "track_total_hits": False} | _BY_ID
        return [case_from(hit["_source"]) for hit in _hits(*self._search([body]))]

    def _dense(self, language: str, vector: Floats, neighbours: int, limit: int) -> Json:
        return _ranking(self._dialect.search(f"vector_{language}", language, vector, neighbours), limit)

    def _all_pages(self, body: Json, page: list[Json]) -> Iterator[Json]:
        yield from page
        while len(page) == body["size"]:
            after = {"search_after": page[-1]["sort"]}
            page = _hits(*self._search([body | after]))
            yield from page


def _words_query(language: str, terms: WeightedTerms) -> Json:
    """Weights take few values, so one `match` for each keeps the request small."""
    clauses = [
        {
            "match": {
                f"terms_{language}": {
                    "query": term_tokens(terms.terms[terms.weights == boost]),
                    "boost": boost,
                }
            }
        }
        for boost in sorted(set(terms.weights.tolist()))
    ]
    return {"query": {"bool": {"should": clauses}}}


def _ranking(search: Json, limit: int) -> Json:
    return search | _NO_SOURCE | _ONE_A_TEXT | _BY_SCORE | {"size": limit}


def _texts(digests: list[str]) -> Json:
    return {"query": {"terms": {"digest": digests}}, "size": len(digests), "track_total_hits": False}


def _summary(aggregation: Json) -> Json:
    return {"size": 0, "track_total_hits": False, "aggregations": {"languages": aggregation}}


def _buckets(answer: Json) -> list[Json]:
    return list(answer.get("aggregations", {}).get("languages", {}).get("buckets", ()))


def _hits(answer: Json) -> list[Json]:
    return list(answer.get("hits", {}).get("hits", ()))


def _scored(answer: Json) -> Scored:
    return [(hit["sort"][1], hit["sort"][0]) for hit in _hits(answer)]


def _chunks(items: Sequence[str]) -> Iterator[list[str]]:
    return (list(items[at : at + DOCUMENTS_AT_ONCE]) for at in range(0, len(items), DOCUMENTS_AT_ONCE))
