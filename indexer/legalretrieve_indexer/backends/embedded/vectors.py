"""One language's case vectors, in FAISS: a snapshot on disk, and in memory those that came after it."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock

import faiss
import numpy as np

from legalretrieve_indexer.backends.embedded import snapshots
from legalretrieve_indexer.backends.embedded.store import Mask, Store
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.terms import Floats

GPU_MOST_RESULTS = 2048


class VectorIndex:
    """A dense index. Until the next snapshot it may return removed texts, whose keys find nothing."""

    def __init__(self, language: str, dimensions: int, may_use_gpu: bool) -> None:
        self._language = language
        self._snapshot: faiss.IndexIVFFlat | None = None
        self._recent = faiss.IndexIDMap(faiss.IndexFlatIP(dimensions))
        self._use_gpu = may_use_gpu and faiss.get_num_gpus() > 0
        self._gpu_copy: faiss.Index | None = None
        self._base = self._applied = 0  # the last change in the snapshot, and in both parts
        self._lock = Lock()  # FAISS must not be searched while it changes

    def catch_up(self, store: Store, latest_snapshot: Callable[[], tuple[int, Path] | None]) -> None:
        with self._lock:
            if self._applied >= (sequence := store.sequence()):
                return
            # A GPU searches all vectors exactly, so it needs no snapshot.
            if not self._use_gpu and (latest := latest_snapshot()) and latest[0] > self._base:
                self._adopt(*latest)
            for changes in snapshots.changes_after(store, self._language, self._applied):
                snapshots.apply(changes, self._recent)
                self._applied, self._gpu_copy = changes.sequence, None
            self._applied = sequence

    def best(self, vector: Floats, allowed: Mask | None, limit: int) -> list[tuple[int, float]]:
        selector = options = None
        if allowed is not None:
            bits = np.packbits(allowed, bitorder="little")
            # FAISS's stubs lack the forms that its Python wrappers add.
            selector = faiss.IDSelectorBitmap(bits)  # type: ignore[call-arg, arg-type]
            options = faiss.SearchParameters(sel=selector)  # type: ignore[call-arg]
        with self._lock:
            # FAISS on a GPU can neither filter nor remove, so it gets a copy, made again after a change.
            on_gpu = self._use_gpu and allowed is None and limit <= GPU_MOST_RESULTS and self._recent.ntotal
            answers = [
                (self._on_gpu() if on_gpu else self._recent).search(vector[None], limit, params=options)
            ]
            snapshot = self._snapshot
        if snapshot is not None:
            answers.append(snapshots.search(snapshot, vector, selector, limit))
        scores, keys = (np.concatenate(parts, axis=None) for parts in zip(*answers, strict=True))
        order = np.argsort(-scores, kind="stable")
        found = order[keys[order] >= 0][:limit]  # -1 pads an answer that is short
        return list(zip(keys[found].tolist(), scores[found].tolist(), strict=True))

    def _adopt(self, sequence: int, path: Path) -> None:
        try:
            self._snapshot = snapshots.load(path)
        except Error:
            if path.exists():
                raise
            return  # a writer has just replaced it, and the store has every vector
        self._recent.reset()
        self._base = self._applied = sequence

    def _on_gpu(self) -> faiss.Index:
        if self._gpu_copy is None:
            self._gpu_copy = faiss.index_cpu_to_all_gpus(self._recent, ngpu=1)
        return self._gpu_copy
