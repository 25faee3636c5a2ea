"""A cache of the features of recently used texts."""

from collections.abc import Hashable, Iterable, Mapping
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

from legalretrieve_reranker.features.case_features import CaseFeatures

Key = TypeVar("Key", bound=Hashable)

CACHE_BYTES = 256 << 20
OVERHEAD_BYTES = 2048


class FeatureCache:
    """An LRU cache of `CACHE_BYTES`, safe across threads. A key must identify the text and the model."""

    def __init__(self) -> None:
        self._held: LRUCache[Any, CaseFeatures] = LRUCache(
            CACHE_BYTES, lambda one: one.nbytes + OVERHEAD_BYTES
        )
        self._lock = Lock()

    def among(self, keys: Iterable[Key]) -> dict[Key, CaseFeatures]:
        """Return the features of those keys that are cached."""
        with self._lock:
            return {key: self._held[key] for key in keys if key in self._held}

    def update(self, features: Mapping[Key, CaseFeatures]) -> None:
        with self._lock:
            self._held.update(features)

    def clear(self) -> None:
        with self._lock:
            self._held.clear()
