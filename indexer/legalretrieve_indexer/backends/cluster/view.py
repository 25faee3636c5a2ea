"""Reading and writing one generation on a cluster.

A plain search takes four round trips: for the candidates, their features unless all are cached, the texts of
the hits, and the cases linked to these. A short query is first looked for word for word, in one more.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path

from legalretrieve_indexer.backends.base import (
    MAX_TITLES,
    AnalysedCase,
    CandidateLists,
    DamagedError,
    Mentions,
    Newest,
    Packed,
    Page,
    Scored,
    Stored,
    Totals,
)
from legalretrieve_indexer.backends.cards import Card
from legalretrieve_indexer.backends.cluster.connection import Connection, Json
from legalretrieve_indexer.backends.cluster.counting import (
    LISTS_AT_ONCE,
    CitationCounts,
    count_search,
    list_counts,
)
from legalretrieve_indexer.backends.cluster.dialects import DIALECTS, MAX_NEIGHBOURS
from legalretrieve_indexer.backends.cluster.documents import (
    CASE_FIELDS,
    ORIGIN_FIELDS,
    card_from,
    document_of,
    features_from,
    is_as_analysed,
    origin_from,
    record_from,
)
from legalretrieve_indexer.backends.cluster.edits import ANALYSED, EDITS_SEARCH, shows_edits
from legalretrieve_indexer.backends.cluster.filter_clauses import clauses_of, unknown_clauses
from legalretrieve_indexer.backends.cluster.layout import Layout
from legalretrieve_indexer.backends.cluster.model_files import ModelFiles
from legalretrieve_indexer.backends.cluster.phrase_checking import PhraseChecker
from legalretrieve_indexer.backends.cluster.requests import (
    MAX_VALUES,
    aggregating,
    buckets_in,
    counts_in,
    filtered,
    hits_in,
    none_of,
)
from legalretrieve_indexer.filtering.phrases import Phrase
from legalretrieve_indexer.filtering.selection import EVERYTHING, Selection
from legalretrieve_indexer.ingest.batches import analysed
from legalretrieve_indexer.ingest.origins import Origin
from legalretrieve_indexer.ingest.records import MAX_ID_BYTES
from legalretrieve_indexer.search.titles import CaseName
from legalretrieve_reranker.features.cache import FeatureCache
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import Floats, WeightedTerms, term_tokens

DOCUMENTS_AT_ONCE = 250
CARDS_AT_ONCE = 2000
# gzip cuts texts to a third, but for fewer bytes than this the cluster's time matters more.
COMPRESSED_FROM_BYTES = 400_000
CHARACTER_BYTES = {"zh": 3}

_NO_SOURCE: Json = {"_source": False, "stored_fields": "_none_", "track_total_hits": False}
_COLLAPSE_COPIES: Json = {"collapse": {"field": "digest"}}
_BY_ID: Json = {"sort": ["id"]}
_NEWEST_FIRST: Json = {"sort": [{"facets.date": "desc"}, "id"]}
_BY_SCORE: Json = {"sort": ["_score", "digest"]}
_CARD: Json = {"docvalue_fields": [{"field": "card"}]}
_CASE: Json = {
    "_source": {"includes": list(CASE_FIELDS)},
    "size": DOCUMENTS_AT_ONCE,
    "track_total_hits": False,
}
_LANGUAGES: Json = {"terms": {"field": "language"}}


class _NoCaseError(DamagedError):
    """A document that an edit has left without a text that can be analysed."""


class ClusterView:
    """A view of one generation, at the point in time `pit` if given. The cache `features` outlasts it."""

    def __init__(
        self,
        connection: Connection,
        layout: Layout,
        models: ModelFiles,
        features: FeatureCache,
        pit: Json | None = None,
    ) -> None:
        self.generation, self.format = layout.generation, layout.format
        self._connection, self._layout, self._models = connection, layout, models
        self._features, self._pit = features, pit
        self._alias, self._dialect = layout.alias, DIALECTS[layout.dialect]
        self._checker = PhraseChecker(partial(self.representatives, selection=EVERYTHING))
        self._has_edits: bool | None = None
        self._languages: dict[str, int] | None = None
        self._citations = CitationCounts()
        self._decoded: dict[str, Card] = {}

    def model_folder(self) -> Path:
        return self._models.folder(self._layout)

    def has_edits(self) -> bool:
        if self._has_edits is None:
            self._has_edits = shows_edits(*self._search([EDITS_SEARCH], "aggregations"))
        return self._has_edits

    def totals(self, selection: Selection = EVERYTHING) -> dict[str, Totals]:
        sums = {name: {"sum": {"field": name}} for name in ("sentence_count", "rationale_count")}
        body = aggregating(_LANGUAGES | {"aggregations": sums}) | filtered(clauses_of(selection))
        [answer] = self._search([body], "aggregations")
        return {
            bucket["key"]: Totals(bucket["doc_count"], *(round(bucket[name]["value"]) for name in sums))
            for bucket in buckets_in(answer)
        }

    def selected(self, ids: Sequence[str], selection: Selection = EVERYTHING) -> set[str]:
        return {hit["sort"][0] for some in _chunks(ids) for hit in self._all_hits(_with_ids(some, selection))}

    def cases(self, ids: Sequence[str], selection: Selection = EVERYTHING) -> dict[str, Stored]:
        hits = (hit for some in _chunks(ids) for hit in self._documents(_with_ids(some, selection) | _BY_ID))
        return {hit["_id"]: stored for hit in hits if (stored := self._stored(hit, selection))}

    def page(self, after: str) -> Page:
        # A document that has lost its id comes first, so that it is named and not passed over.
        lost = [] if after else [filtered([none_of({"exists": {"field": "id"}})])]
        bodies = [*lost, {"query": {"range": {"id": {"gt": after}}}} | _BY_ID]
        hits = (hit for answer in self._search([body | _CASE for body in bodies]) for hit in hits_in(answer))
        records = {hit["_id"]: record_from(hit["_id"], hit["_source"]) for hit in hits}
        return {id: record.case if record else None for id, record in records.items()}

    def retrieve(
        self,
        language: str,
        terms: WeightedTerms | None,
        vector: Floats | None,
        limit: int,
        selection: Selection,
    ) -> CandidateLists:
        return self._checker.candidates(
            partial(self._retrieved, language, terms, vector, selection), limit, selection
        )

    def _retrieved(
        self,
        language: str,
        terms: WeightedTerms | None,
        vector: Floats | None,
        selection: Selection,
        limit: int,
    ) -> CandidateLists:
        bodies = {}
        filters, neighbours = clauses_of(selection), min(2 * limit, MAX_NEIGHBOURS)
        if selection.conditions:
            bodies["unknown"] = aggregating(_LANGUAGES) | filtered(unknown_clauses(selection))
        if terms is not None:
            bodies["words"] = _ranking(_words_query(language, terms, filters), limit)
        dense_query = partial(self._dialect.search, f"vector_{language}", filters=filters)
        if vector is not None:
            bodies["dense"] = _ranking(dense_query(vector, neighbours), limit) | {"track_total_hits": True}
        answers, languages = self._first_stage(bodies, "hits.total")
        unknown = counts_in(answers.get("unknown", {}))
        words, dense = _scored(answers.get("words", {})), _scored(answers.get("dense", {}))
        # Native kNN counts copies of a text among its neighbours, so they may have crowded others out.
        is_short = self._dialect.approximate and len(dense) < limit
        if vector is not None and is_short and answers["dense"]["hits"]["total"]["value"] >= neighbours:
            [answer] = self._search([_ranking(dense_query(vector, MAX_NEIGHBOURS), limit)], "hits.hits.sort")
            dense = _scored(answer)
        dense = [(digest, score - 1) for digest, score in dense]
        return CandidateLists(words, dense, languages, unknown.get(language, 0))

    def look_up(
        self,
        language: str,
        terms: WeightedTerms | None,
        phrases: Sequence[Phrase],
        name: CaseName | None,
        limit: int,
        selection: Selection,
    ) -> Mentions:
        ask = cache(partial(self._mentions, language, terms, phrases, name, selection))
        having = self._checker.candidates(lambda size: ask(size).having, limit, selection)
        return Mentions(self._checker.cards(ask(limit).titled, selection), having)

    def _mentions(
        self,
        language: str,
        terms: WeightedTerms | None,
        phrases: Sequence[Phrase],
        name: CaseName | None,
        selection: Selection,
        limit: int,
    ) -> Mentions:
        bodies, having = {}, selection.having(phrases)
        if phrases:
            filters = [{"terms": {"language": [language]}}, *clauses_of(having)]
            query = filtered(filters) if terms is None else _words_query(language, terms, filters, 0)
            bodies["words"] = _ranking(query, limit)
            if selection.conditions:
                bodies["unknown"] = aggregating(_LANGUAGES) | filtered(unknown_clauses(having))
        if name and (clues := name.title_clues):
            order = {"sort": ["_score", "id"], "size": MAX_TITLES}
            bodies["titled"] = (
                _title_query(clues, [ANALYSED, *clauses_of(selection)]) | _NO_SOURCE | _CARD | order
            )
        answers, languages = self._first_stage(bodies, "hits.hits.fields")
        unknown = counts_in(answers.get("unknown", {})).get(language, 0)
        texts = CandidateLists(_scored(answers.get("words", {})), [], languages, unknown)
        return Mentions(list(map(self._card, hits_in(answers.get("titled", {})))), texts)

    def _first_stage(self, bodies: dict[str, Json], keep: str) -> tuple[dict[str, Json], dict[str, int]]:
        """Return the answers by name, and the cases by language. The first call also checks for edits."""
        if self._languages is None:
            bodies = bodies | {"languages": aggregating(_LANGUAGES), "edits": EDITS_SEARCH}
        found = self._search(list(bodies.values()), "hits.hits.sort", "aggregations", keep) if bodies else []
        answers = dict(zip(bodies, found, strict=True))
        if self._languages is None:
            self._languages = counts_in(answers["languages"])
            self._has_edits = self._has_edits or shows_edits(answers["edits"])
        return answers, self._languages

    def feature_sets(self, digests: Sequence[str]) -> dict[str, CaseFeatures]:
        """Fetch the features that are not cached. A text's features never change within a generation."""
        keys = [(self.generation, digest) for digest in digests]
        found = self._features.among(keys)
        for some in _chunks([digest for _, digest in dict.fromkeys(keys).keys() - found.keys()]):
            body = _texts(some, [ANALYSED]) | _NO_SOURCE | {"docvalue_fields": [{"field": "profile"}]}
            hits = hits_in(*self._search([body], "hits.hits.fields"))
            read = {(self.generation, hit["fields"]["digest"][0]): features_from(hit) for hit in hits}
            self._features.update(read)
            found |= read
        return {key[1]: found[key] for key in keys if key in found}

    def representatives(self, digests: Sequence[str], selection: Selection) -> dict[str, Stored]:
        order = {"sort": ["precedence", "id"]}
        passing = self._checker.passing(digests, selection)
        wanted = [digest for digest in digests if digest in passing]
        found = {}
        for some in _chunks(wanted):
            body = _texts(some, clauses_of(selection)) | order
            for hit in self._documents(body, self._text_bytes(some) >= COMPRESSED_FROM_BYTES):
                # One such document must not stop a search, whose notice tells of the edit.
                with suppress(_NoCaseError):
                    if stored := self._stored(hit, selection):
                        found[hit["_source"]["digest"]] = stored
        self._citations.expect(card for _, card in found.values())
        return found

    def cards(self, selection: Selection) -> list[Card]:
        found = self._all_hits(filtered(clauses_of(selection)) | _CARD)
        return self._checker.cards(list(map(self._card, found)), selection)

    def newest(self, selection: Selection, limit: int) -> Newest:
        body = filtered([ANALYSED, *clauses_of(selection)]) | _CARD
        found = map(card_from, self._all_hits(body, _NEWEST_FIRST))
        cards: list[Card] = []
        while len(cards) < limit and (some := list(islice(found, DOCUMENTS_AT_ONCE))):
            cards += self._checker.cards(some, selection)
        lacking = [aggregating(_LANGUAGES) | filtered(unknown_clauses(selection))]
        answers = self._search(lacking, "aggregations") if selection.conditions else []
        return Newest(cards[:limit], sum(sum(counts_in(answer).values()) for answer in answers))

    def counts(
        self, asked: Sequence[tuple[str, str]], selection: Selection = EVERYTHING
    ) -> list[dict[str, int]]:
        filters = filtered(clauses_of(selection))
        bodies = [aggregating({"terms": _values(field, part)}) | filters for field, part in asked]
        return [counts_in(answer) for answer in self._search(bodies, "aggregations")] if asked else []

    def linked_counts(
        self, asked: Sequence[list[str]], field: str = "link", selection: Selection = EVERYTHING
    ) -> list[int]:
        is_prefetched = field == "link" and not selection
        known = [self._citations.count(values) if is_prefetched else None for values in asked]
        unknown = [values for values, count in zip(asked, known, strict=True) if count is None]
        bodies = [
            count_search(field, unknown[at : at + LISTS_AT_ONCE], clauses_of(selection))
            for at in range(0, len(unknown), LISTS_AT_ONCE)
        ]
        answers = self._search(bodies, "aggregations") if bodies else []
        counts = (count for answer in answers for count in list_counts(answer))
        return [next(counts) if count is None else count for count in known]

    def fingerprints(self, ids: Sequence[str]) -> dict[str, str]:
        found = self._connection.documents(self._alias, ids, ",".join(CASE_FIELDS))
        return {
            id: source["fingerprint"] if is_as_analysed(record_from(id, source), source) else ""
            for id, source in found.items()
        }

    def origins(self, ids: Sequence[str], digests: Sequence[str]) -> list[Origin]:
        origins = []
        for some in _chunks(ids):
            for id, fields in self._connection.documents(self._alias, some, ",".join(ORIGIN_FIELDS)).items():
                source = fields.get("details", {}).get("source")
                origins.append(origin_from(id, fields.get("digest", ""), fields.get("file"), source))
        for some in _chunks(digests):
            origins += self._origins({"terms": {"digest": some}})
        return origins

    def origins_between(self, first: str, last: str) -> list[Origin]:
        ranges = [{"range": {field: {"gte": first, "lte": last}}} for field in ("file", "details.source")]
        return self._origins({"bool": {"should": ranges}})

    def with_origins(self, entries: Sequence[AnalysedCase]) -> list[AnalysedCase]:
        """Give each case that was analysed again the file that this generation has for it."""
        files = {
            origin.id: origin.file for origin in self.origins([entry.record.case.id for entry in entries], [])
        }
        return [
            each._replace(record=each.record._replace(file=files.get(each.record.case.id, "")))
            for each in entries
        ]

    def put(self, entries: Sequence[AnalysedCase]) -> None:
        operations = [("index", entry.record.case.id, document_of(entry, self._dialect)) for entry in entries]
        self._connection.bulk(self._alias, operations)
        # A request's items fail one by one, so the old selves go only once the new ones are in.
        self.delete([record.replaces for record, _ in entries if record.replaces != record.case.id])

    def delete(self, ids: Sequence[str]) -> int:
        # An id that no document can have would fail the whole request.
        possible = [id for id in ids if 0 < len(id.encode()) <= MAX_ID_BYTES]
        batches = ([("delete", id, None) for id in some] for some in _chunks(possible))
        return sum(self._connection.bulk(self._alias, batch).count("deleted") for batch in batches)

    def _search(self, bodies: list[Json], *keep: str, compressed: bool = False) -> list[Json]:
        if self._pit:
            bodies = [body | {"pit": self._pit} for body in bodies]
        return self._connection.search(None if self._pit else self._alias, bodies, keep, compressed)

    def _all_hits(self, body: Json, order: Json = _BY_ID) -> Iterator[Json]:
        body = body | _NO_SOURCE | order | {"size": CARDS_AT_ONCE}
        while True:
            bodies = [body, *self._citations.searches()]
            answer, *counted = self._search(bodies, "hits.hits.fields", "hits.hits.sort", "aggregations")
            if counted:
                self._citations.record(*counted)
            yield from (page := hits_in(answer))
            if len(page) < CARDS_AT_ONCE:
                return
            body["search_after"] = page[-1]["sort"]

    def _origins(self, clause: Json) -> list[Origin]:
        body = filtered([clause]) | {"docvalue_fields": [{"field": name} for name in ORIGIN_FIELDS]}
        return [
            origin_from(hit["sort"][0], *(hit["fields"].get(name, [None])[0] for name in ORIGIN_FIELDS))
            for hit in self._all_hits(body)
        ]

    def _documents(self, body: Json, compressed: bool = False) -> list[Json]:
        return hits_in(*self._search([_CASE | _CARD | body], compressed=compressed))

    def _text_bytes(self, digests: Sequence[str]) -> int:
        """Estimate the size of the texts whose features are cached, from where their sentences end."""
        cached = self._features.among((self.generation, digest) for digest in digests).values()
        return sum(int(one.spans.max(initial=0)) * CHARACTER_BYTES.get(one.language, 1) for one in cached)

    def _card(self, hit: Json) -> Card:
        """Decode a card once, though it comes with its text and again among the linked cases."""
        encoded = "".join(hit.get("fields", {}).get("card", ()))
        if encoded not in self._decoded:
            self._decoded[encoded] = card_from(hit)
        return self._decoded[encoded]

    def _stored(self, hit: Json, selection: Selection) -> Stored | None:
        """Read a hit. An edited case is analysed anew, since its stored offsets and facets are stale.

        Return None if it then no longer belongs to the selection.
        """
        record = record_from(hit["_id"], hit["_source"])
        if record and is_as_analysed(record, hit["_source"]) and "card" in hit.get("fields", ()):
            return Stored(record.case, self._card(hit))
        self._has_edits = True
        packed = analysed(self._models.loaded(self._layout), [record])[0] if record else None
        if record is None or not isinstance(packed, Packed):
            raise _NoCaseError(f"the stored case {hit['_id']!r}")
        entry = AnalysedCase(record, packed)
        self._features.update({(self.generation, record.digest): entry.features})
        meets = all(condition.holds(packed.facets[condition.field]) for condition in selection.conditions)
        is_selected = meets and selection.admits(record.case.text.encode(), entry.card.details)
        return Stored(record.case, entry.card) if is_selected else None


def _words_query(language: str, terms: WeightedTerms, filters: list[Json], least: int = 1) -> Json:
    """Return a BM25 query. Weights take few values, so one `match` for each keeps the request small."""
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
    return {"query": {"bool": {"should": clauses, "minimum_should_match": least, "filter": filters}}}


def _title_query(clues: list[list[str]], filters: list[Json]) -> Json:
    """Match titles that have a word of each clue. The analyser makes a token of each Chinese character."""
    every_token = {"operator": "and", "auto_generate_synonyms_phrase_query": False}
    groups = [
        {"bool": {"should": [{"match": {"title": {"query": word} | every_token}} for word in words]}}
        for words in clues
    ]
    return {"query": {"bool": {"must": groups, "filter": filters}}}


def _ranking(search: Json, limit: int) -> Json:
    return search | _NO_SOURCE | _COLLAPSE_COPIES | _BY_SCORE | {"size": limit}


def _with_ids(ids: list[str], selection: Selection) -> Json:
    return filtered([{"terms": {"id": ids}}, *clauses_of(selection)])


def _texts(digests: list[str], filters: list[Json]) -> Json:
    return filtered([{"terms": {"digest": digests}}, *filters]) | _COLLAPSE_COPIES | {"size": len(digests)}


def _values(field: str, part: str) -> Json:
    return {"field": f"facets.{field}", "size": MAX_VALUES} | ({"include": f".*{part}.*"} if part else {})


def _scored(answer: Json) -> Scored:
    return [(hit["sort"][1], hit["sort"][0]) for hit in hits_in(answer)]


def _chunks(items: Sequence[str]) -> Iterator[list[str]]:
    return (list(items[at : at + DOCUMENTS_AT_ONCE]) for at in range(0, len(items), DOCUMENTS_AT_ONCE))
