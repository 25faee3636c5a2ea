"""A wrapper for any backend, which shows only the cases inside a confinement.

Every stage of a search reads through a `View`, so none of them needs to know. Each method is spelt out:
one that is added to the protocol must fail here, rather than pass through unfiltered.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from legalretrieve_indexer.backends.base import (
    AnalysedCase,
    Backend,
    CandidateLists,
    Mentions,
    Newest,
    Page,
    Put,
    Stored,
    Totals,
    Upkeep,
    View,
    Writer,
    best_first,
)
from legalretrieve_indexer.backends.cards import Card, Facets, card_of, facets_of
from legalretrieve_indexer.filtering.confinement import Confinement
from legalretrieve_indexer.filtering.phrases import Phrase
from legalretrieve_indexer.filtering.selection import EVERYTHING, Selection
from legalretrieve_indexer.ingest.batches import analysis_of
from legalretrieve_indexer.ingest.origins import Origin
from legalretrieve_indexer.ingest.records import CaseRecord, record_of
from legalretrieve_indexer.search.titles import CaseName
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import Floats, WeightedTerms
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model

# The engine's order among a few texts would tell which of their words is commoner outside.
LEAST_RETRIEVED = 100

ModelOf = Callable[[View], "Model"]


class ConfinedView:
    def __init__(self, whole: View, confinement: Confinement, model_of: ModelOf) -> None:
        self.generation, self.format = whole.generation, whole.format
        self._whole, self._narrow, self._model_of = whole, confinement.narrow, model_of
        self._features: dict[str, CaseFeatures] = {}

    def model_folder(self) -> Path:
        return self._whole.model_folder()

    def has_edits(self) -> bool:
        """Answer for the whole index, since the answer tells of no case."""
        return self._whole.has_edits()

    def totals(self, selection: Selection = EVERYTHING) -> dict[str, Totals]:
        return self._whole.totals(self._narrow(selection))

    def selected(self, ids: Sequence[str], selection: Selection = EVERYTHING) -> set[str]:
        return self._whole.selected(ids, self._narrow(selection))

    def cases(self, ids: Sequence[str], selection: Selection = EVERYTHING) -> dict[str, Stored]:
        return self._whole.cases(ids, self._narrow(selection))

    def fingerprints(self, ids: Sequence[str]) -> dict[str, str]:
        return self._whole.fingerprints(list(self.selected(ids)))

    def origins(self, ids: Sequence[str], digests: Sequence[str]) -> list[Origin]:
        return self._own(self._whole.origins(ids, digests))

    def origins_between(self, first: str, last: str) -> list[Origin]:
        return self._own(self._whole.origins_between(first, last))

    def page(self, after: str) -> Page:
        while page := self._whole.page(after):
            if own := self.selected(list(page)):
                return {id: case for id, case in page.items() if id in own}
            *_, after = page
        return {}

    def retrieve(
        self,
        language: str,
        terms: WeightedTerms | None,
        vector: Floats | None,
        limit: int,
        selection: Selection,
    ) -> CandidateLists:
        asked = max(limit, LEAST_RETRIEVED)
        found = self._whole.retrieve(language, terms, vector, asked, self._narrow(selection))
        return self._rescored(found, terms, limit)

    def look_up(
        self,
        language: str,
        terms: WeightedTerms | None,
        phrases: Sequence[Phrase],
        name: CaseName | None,
        limit: int,
        selection: Selection,
    ) -> Mentions:
        asked = max(limit, LEAST_RETRIEVED)
        found = self._whole.look_up(language, terms, phrases, name, asked, self._narrow(selection))
        return Mentions(found.titled, self._rescored(found.having, terms, limit))

    def feature_sets(self, digests: Sequence[str]) -> dict[str, CaseFeatures]:
        """Return features unfiltered, since each digest comes from an earlier answer of this view."""
        if unread := [digest for digest in digests if digest not in self._features]:
            self._features |= self._whole.feature_sets(unread)
        return {digest: self._features[digest] for digest in digests if digest in self._features}

    def representatives(self, digests: Sequence[str], selection: Selection) -> dict[str, Stored]:
        return self._whole.representatives(digests, self._narrow(selection))

    def cards(self, selection: Selection) -> list[Card]:
        return self._whole.cards(self._narrow(selection))

    def newest(self, selection: Selection, limit: int) -> Newest:
        return self._whole.newest(self._narrow(selection), limit)

    def linked_counts(
        self, asked: Sequence[list[str]], field: str = "link", selection: Selection = EVERYTHING
    ) -> list[int]:
        return self._whole.linked_counts(asked, field, self._narrow(selection))

    def counts(
        self, asked: Sequence[tuple[str, str]], selection: Selection = EVERYTHING
    ) -> list[dict[str, int]]:
        return self._whole.counts(asked, self._narrow(selection))

    @cached_property
    def _languages(self) -> dict[str, int]:
        return self.counts([("language", "")])[0]

    def _own(self, origins: list[Origin]) -> list[Origin]:
        own = self.selected([origin.id for origin in origins])
        return [origin for origin in origins if origin.id in own]

    def _rescored(self, found: CandidateLists, terms: WeightedTerms | None, limit: int) -> CandidateLists:
        """Score the words again with the model: an engine's BM25 tells how many cases outside have one."""
        words = found.words
        if terms is not None and (texts := self.feature_sets([digest for digest, _ in words])):
            scores = self._model_of(self).bm25(terms, list(texts.values()))
            words = best_first(zip(texts, scores, strict=True))
        return CandidateLists(words[:limit], found.dense[:limit], self._languages, found.unknown)


class ConfinedWriter(ConfinedView):
    def __init__(self, whole: Writer, confinement: Confinement, model_of: ModelOf) -> None:
        super().__init__(whole, confinement, model_of)
        self._writer, self._confinement = whole, confinement
        self._written: set[str] = set()  # a cluster does not find them until the write ends

    def selected(self, ids: Sequence[str], selection: Selection = EVERYTHING) -> set[str]:
        return super().selected(ids, selection) | (set() if selection else self._written.intersection(ids))

    def own_id(self, id: str) -> str:
        """Return the id to store under. Every new one is prefixed, or a prefix would betray a clash."""
        prefix = self._confinement.prefix
        while not (self.selected([id]) or (id.startswith(prefix) and not self._writer.fingerprints([id]))):
            id = prefix + id
        return id

    def adopt(self, record: CaseRecord) -> CaseRecord:
        """Return the record as it may be stored. Raise `Error` if its case would lie outside."""
        case = record.case
        if isinstance(analysis := analysis_of(case), Error):
            raise analysis
        case = replace(case, metadata=self._confinement.stamped(case.metadata))
        self._check(case, facets_of(card_of(record, describe(case, analysis)), case.metadata))
        return record_of(replace(case, id=self.own_id(case.id)))._replace(file=record.file)

    def put(self, entries: Sequence[AnalysedCase]) -> Upkeep | None:
        for record, packed in entries:
            self._check(record.case, packed.facets)
            if any(self.own_id(id) != id for id in (record.case.id, record.replaces) if id):
                raise Error("a confined index takes new cases only through add_uploads, which gives them ids")
        upkeep = self._writer.put(entries)
        self._written.update(record.case.id for record, _ in entries)
        return upkeep

    def delete(self, ids: Sequence[str]) -> int:
        """Delete the cases inside. An id may be given as it was sent, without its prefix."""
        stored = self.selected(ids)
        prefixed = [self._confinement.prefix + id for id in ids if id not in stored]
        return self._writer.delete(list(stored | self.selected(prefixed)))

    def _check(self, case: Case, facets: Facets) -> None:
        if not self._confinement.takes(facets, case.metadata):
            raise Error(Notice("outside_forced_filter", id=case.id))


class ConfinedBackend:
    """A confined backend. `opened` gives the whole one, or raises once that has been closed."""

    def __init__(self, opened: Callable[[], Backend], confinement: Confinement, model_of: ModelOf) -> None:
        self.name, self.where = opened().name, opened().where
        self._opened, self._confinement, self._model_of = opened, confinement, model_of

    @contextmanager
    def reading(self, frozen: bool = False) -> Iterator[ConfinedView]:
        with self._opened().reading(frozen) as view:
            yield ConfinedView(view, self._confinement, self._model_of)

    @contextmanager
    def writing(self) -> Iterator[ConfinedWriter]:
        with self._opened().writing() as writer:
            yield ConfinedWriter(writer, self._confinement, self._model_of)

    def rebuilding(self, bundle: Bundle) -> AbstractContextManager[Put]:
        raise Error("only the whole index can be rebuilt; run `legalretrieve reindex`")

    def faults(self) -> list[str]:
        raise Error("only the whole index can be checked; run `legalretrieve check`")

    def compact(self) -> None:
        self._opened().compact()

    def close(self) -> None:
        """Do nothing: the whole index stays open."""
