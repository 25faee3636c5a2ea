"""A generation's store together with the indexes derived from it."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from legalretrieve_indexer.backends.base import (
    AnalysedCase,
    CandidateLists,
    Generation,
    Mentions,
    Newest,
    Scored,
    Upkeep,
    best_first,
)
from legalretrieve_indexer.backends.embedded.catalogue import KEY_SHIFT, common
from legalretrieve_indexer.backends.embedded.filter_mask import FilterMask, MaskCache
from legalretrieve_indexer.backends.embedded.store import Store, connect, read_transaction
from legalretrieve_indexer.backends.embedded.words import WordIndex
from legalretrieve_indexer.filtering.phrases import Phrase
from legalretrieve_indexer.filtering.selection import Condition, Selection
from legalretrieve_indexer.search.titles import CaseName
from legalretrieve_reranker.features.terms import Floats, WeightedTerms
from legalretrieve_reranker.languages import LANGUAGES

if TYPE_CHECKING:
    from legalretrieve_indexer.backends.embedded.vectors import VectorIndex

# A write ends with a snapshot of the vectors after this many changes, which bounds what opening reads.
SNAPSHOT_AFTER = 4000
SPARE_CANDIDATES = 16


class Derived:
    """A generation's folder and indexes, shared by all its views."""

    def __init__(
        self, root: Path, generation: Generation, writer_at_work: Callable[[], bool], may_use_gpu: bool
    ) -> None:
        self.generation = generation
        self.writer_at_work = writer_at_work
        self.folder = root / f"generation-{generation.number}"
        self.model = self.folder / "model"
        self.words = {code: WordIndex(self.folder / f"words-{code}", code) for code in LANGUAGES}
        self.mask_cache = MaskCache()
        self._may_use_gpu = may_use_gpu
        self._vectors: dict[str, VectorIndex] = {}

    def vectors(self, language: str, dimensions: int) -> "VectorIndex":
        from legalretrieve_indexer.backends.embedded.vectors import VectorIndex

        if language not in self._vectors:
            self._vectors.setdefault(language, VectorIndex(language, dimensions, self._may_use_gpu))
        return self._vectors[language]

    def snapshots(self, language: str) -> dict[int, Path]:
        """Return the files of vectors, by the last change in each."""
        paths = self.folder.glob(f"vectors-{language}-*.faiss")
        return {int(number): path for path in paths if (number := path.stem.rpartition("-")[2]).isdecimal()}


class EmbeddedView(Store):
    def __init__(self, database: sqlite3.Connection, derived: Derived) -> None:
        super().__init__(database, derived.generation)
        self._derived = derived

    def model_folder(self) -> Path:
        return self._derived.model

    def has_edits(self) -> bool:
        return False

    def retrieve(
        self,
        language: str,
        terms: WeightedTerms | None,
        vector: Floats | None,
        limit: int,
        selection: Selection,
    ) -> CandidateLists:
        languages = {code: total.cases for code, total in self.totals().items()}
        if language not in languages:
            return CandidateLists([], [], languages, 0)
        index, words, dense = None, [], []
        if terms is not None or selection.required or selection.excluded:
            index = self._derived.words[language].current(self, self._derived.writer_at_work)
        mask = FilterMask(self, index, language, selection, self._derived.mask_cache) if selection else None
        allowed = mask.allowed if mask else None
        if index and terms is not None:
            words = self._best(partial(index.best, terms, allowed), limit, mask)
        if vector is not None:
            vectors = self._derived.vectors(language, len(vector))
            vectors.catch_up(self, partial(self._latest_snapshot, language))
            dense = self._best(partial(vectors.best, vector, allowed), limit, mask)
        return CandidateLists(words, dense, languages, mask.unknown if mask else 0)

    def look_up(
        self,
        language: str,
        terms: WeightedTerms | None,
        phrases: Sequence[Phrase],
        name: CaseName | None,
        limit: int,
        selection: Selection,
    ) -> Mentions:
        titled = self.titled(name, selection) if name else []
        languages = {code: total.cases for code, total in self.totals().items()}
        if not phrases or language not in languages:
            return Mentions(titled, CandidateLists([], [], languages, 0))
        index = self._derived.words[language].current(self, self._derived.writer_at_work)
        mask = FilterMask(self, index, language, selection.having(phrases), self._derived.mask_cache)
        texts = []
        if index and terms is not None and mask.allowed.any():
            texts = self._best(partial(index.best, terms, mask.allowed), limit, mask)
        if len(texts) < limit:
            # A name may be cut into other terms in a case than in the query.
            digests = self.digests_in(language, np.flatnonzero(mask.allowed).tolist())
            ranked = {digest for digest, _ in texts}
            rest = sorted((key for key in digests if digests[key] not in ranked), key=digests.__getitem__)
            texts += [(digests[key], 0.0) for key in islice(filter(mask.passes, rest), limit - len(texts))]
        return Mentions(titled, CandidateLists(texts, [], languages, mask.unknown))

    def newest(self, selection: Selection, limit: int) -> Newest:
        met = [self.catalogue.meeting(condition) for condition in selection.conditions]
        masks: dict[int, FilterMask] = {}  # by entry
        unknown = 0
        for language in self.totals():
            index = self._derived.words[language].current(self, self._derived.writer_at_work)
            mask = FilterMask(self, index, language, selection, self._derived.mask_cache)
            entries = common([self.catalogue.meeting(Condition("language", [language])), *met])
            masks |= dict.fromkeys(entries[mask.allowed[entries >> KEY_SHIFT]].tolist(), mask)
            unknown += mask.unknown
        dated = (entry for entry in self.catalogue.by_date() if entry in masks)
        passing = (entry for entry in islice(dated, len(masks)) if masks[entry].passes(entry >> KEY_SHIFT))
        return Newest([self.catalogue.card(entry) for entry in islice(passing, limit)], unknown)

    def put(self, entries: Sequence[AnalysedCase]) -> Upkeep:
        self.insert(entries)
        return self._upkeep()

    def put_derived(self, entries: Sequence[AnalysedCase]) -> Upkeep:
        self.insert_derived(entries)
        return self._upkeep()

    def catch_up(self) -> None:
        for language, words in self._derived.words.items():
            if words.applied() < self.sequence():
                words.catch_up(self)
            self._renew_snapshot(language)

    def _upkeep(self) -> Upkeep:
        return partial(_index_words, self._derived.folder.parent, self.generation)

    def _latest_snapshot(self, language: str) -> tuple[int, Path] | None:
        sequence = self.sequence()
        return max(
            (item for item in self._derived.snapshots(language).items() if item[0] <= sequence), default=None
        )

    def _renew_snapshot(self, language: str) -> None:
        sequence, kept = self.sequence(), self._latest_snapshot(language)
        if language not in self.totals():
            kept = None
        elif sequence - (kept[0] if kept else 0) >= SNAPSHOT_AFTER:
            from legalretrieve_indexer.backends.embedded import snapshots

            path = self._derived.folder / f"vectors-{language}-{sequence}.faiss"
            snapshots.write(self, language, path, kept)
            kept = sequence, path
        for item in self._derived.snapshots(language).items():
            if item != kept:
                with suppress(PermissionError):  # Windows keeps a file that a reader has mapped
                    item[1].unlink()

    def _best(
        self, search: Callable[[int], list[tuple[int, float]]], limit: int, mask: FilterMask | None
    ) -> Scored:
        """Return the best `limit`. Engines cut ties by order of insertion, so read past any at the cut."""
        asked = limit + SPARE_CANDIDATES
        while True:
            found = search(asked)
            passing = mask.passing(found, limit) if mask else found
            digests = self.digests([key for key, _ in passing])
            best = best_first((digests[key], score) for key, score in passing if key in digests)[:limit]
            if len(found) < asked or (len(best) == limit and found[-1][1] < best[-1][1]):
                return best
            asked *= 4


def _index_words(root: Path, generation: Generation) -> None:
    with closing(connect(root, frozen=False)) as database, read_transaction(database):
        for words in Derived(root, generation, lambda: True, may_use_gpu=False).words.values():
            words.catch_up(Store(database, generation))
