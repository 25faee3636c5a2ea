"""The texts that pass a selection. Grams rule most out; the rest are read only when retrieved."""

from collections.abc import Callable, Hashable, Iterable
from threading import Lock

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from legalretrieve_indexer.backends.embedded.catalogue import KEY_SHIFT, common
from legalretrieve_indexer.backends.embedded.store import Mask, Store
from legalretrieve_indexer.backends.embedded.words import WordSnapshot
from legalretrieve_indexer.filtering.clauses import Clause
from legalretrieve_indexer.filtering.phrases import Phrase
from legalretrieve_indexer.filtering.selection import Selection

REMEMBERED_FILTERS = 16


class MaskCache:
    """The masks of recent phrase filters, since a user keeps a filter for many queries."""

    def __init__(self) -> None:
        self._masks: LRUCache[Hashable, tuple[Mask, Mask]] = LRUCache(REMEMBERED_FILTERS)
        self._lock = Lock()

    def of(self, key: Hashable, first: Callable[[], tuple[Mask, Mask]]) -> tuple[Mask, Mask]:
        with self._lock:
            masks = self._masks.get(key)
        masks = masks or first()
        with self._lock:
            return self._masks.setdefault(key, masks)


class FilterMask:
    """A selection's mask, by key. `allowed` is false for every text that is known to fail."""

    def __init__(
        self,
        store: Store,
        words: WordSnapshot | None,
        language: str,
        selection: Selection,
        cache: MaskCache,
    ) -> None:
        self._store, self._words, self._selection = store, words, selection
        self._size = store.last_key() + 1
        # Other searches share these two, and only ever clear their items.
        self._possible, self._unread = cache.of(
            (language, store.sequence(), self._size, selection.phrases_key), self._by_grams
        )

        self.allowed, self.unknown = self._possible.copy(), 0
        if conditions := selection.conditions:
            met = [store.catalogue.meeting(condition) for condition in conditions]
            self.allowed &= self._mask(common(met) >> KEY_SHIFT)
            lacking = store.catalogue.unknown(conditions, met, language) >> KEY_SHIFT
            self._read(lacking[self._unread[lacking] & self._possible[lacking]].tolist())
            self.unknown = int(self._possible[lacking].sum())

    def passing(self, found: list[tuple[int, float]], limit: int) -> list[tuple[int, float]]:
        """Return the first `limit` of the scored texts that pass, and any that tie with the last."""
        kept: list[tuple[int, float]] = []
        for key, score in found:
            if len(kept) >= limit and score < kept[-1][1]:
                break
            if self.passes(key):
                kept.append((key, score))
        return kept

    def passes(self, key: int) -> bool:
        if self._unread[key]:
            self._read([key])
        self.allowed[key] &= self._possible[key]
        return bool(self.allowed[key])

    def _read(self, keys: Iterable[int]) -> None:
        for key in keys:
            if not self._store.admits(key, self._selection):
                self._possible[key] = self.allowed[key] = False
            self._unread[key] = False

    def _by_grams(self) -> tuple[Mask, Mask]:
        """Return the texts that may pass the phrase filters, and those that must be read to tell."""
        possible, unread = np.ones(self._size, np.bool_), np.zeros(self._size, np.bool_)
        for clause in self._selection.required:
            certain, doubtful = self._meeting(clause)
            possible &= certain | doubtful
            unread |= doubtful
        for clause in self._selection.excluded:
            certain, doubtful = self._meeting(clause)
            possible &= ~certain
            unread |= doubtful
        return possible, unread

    def _meeting(self, clause: Clause) -> tuple[Mask, Mask]:
        """Return the texts that meet a clause for certain, and those that must be read to tell."""
        certain, possible = np.full(self._size, not clause.is_placed), np.ones(self._size, np.bool_)
        for group in clause.groups:
            has, may_have = np.any([self._having(phrase) for phrase in group], axis=0)
            certain &= has
            possible &= has | may_have
        return certain, possible & ~certain

    def _having(self, phrase: Phrase) -> tuple[Mask, Mask]:
        """Return the texts that have a phrase for certain, and those that must be read to tell."""
        none = np.zeros(self._size, np.bool_)
        keys = self._words.having_grams(phrase) if self._words else None
        if self._words is None or keys is None:
            return none, ~none
        found = self._mask(np.array(keys, np.int64))
        # A running writer's latest texts have no grams yet.
        recent = self._mask(np.array(self._store.changed_keys(self._words.sequence), np.int64))
        return (found, recent) if phrase.is_gram else (none, found | recent)

    def _mask(self, keys: NDArray[np.int64]) -> Mask:
        mask = np.zeros(self._size, np.bool_)
        mask[keys[keys < self._size]] = True
        return mask
