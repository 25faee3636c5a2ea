"""One language's case vectors, in FAISS, read from the store and kept in memory."""

from threading import Lock

import faiss
import numpy as np

from legalretrieve_indexer.embedded.store import Mask, Store
from legalretrieve_reranker.terms import Floats

ROWS_AT_ONCE = 8192
GPU_MOST_RESULTS = 2048


class VectorIndex:
    def __init__(self, language: str, dimensions: int, may_use_gpu: bool) -> None:
        self._language = language
        self._index = faiss.IndexIDMap(faiss.IndexFlatIP(dimensions))
        self._use_gpu = may_use_gpu and faiss.get_num_gpus() > 0
        self._gpu_copy: faiss.Index | None = None
        self._applied = 0
        self._lock = Lock()  # FAISS must not be searched while it changes

    def catch_up(self, store: Store) -> None:
        with self._lock:
            changes = store.changed_vectors(self._language, self._applied)
            while rows := changes.fetchmany(ROWS_AT_ONCE):
                if removed := [key for _, key, vector in rows if vector is None]:
                    self._index.remove_ids(np.array(removed, np.int64))  # type: ignore[arg-type]
                if added := {key: vector for _, key, vector in rows if vector is not None}:
                    vectors = np.frombuffer(b"".join(added.values()), "<f4").reshape(len(added), -1)
                    self._index.add_with_ids(vectors, np.array(list(added), np.int64))
                self._applied, self._gpu_copy = rows[-1][0], None
            self._applied = max(self._applied, store.sequence())

    def best(self, vector: Floats, allowed: Mask | None, limit: int) -> list[tuple[int, float]]:
        options = None
        if allowed is not None:
            bits = np.packbits(allowed, bitorder="little")
            # FAISS's stubs lack the forms that its Python wrappers add.
            options = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bits))  # type: ignore[call-arg, arg-type]
        with self._lock:
            # FAISS on a GPU can neither filter nor remove, so it gets a copy, made again after a change.
            on_gpu = self._use_gpu and allowed is None and limit <= GPU_MOST_RESULTS and self._index.ntotal
            index = self._on_gpu() if on_gpu else self._index
            scores, keys = index.search(vector[None], limit, params=options)
        found = keys >= 0  # -1 pads an answer that is short
        return list(zip(keys[found].tolist(), scores[found].tolist(), strict=True))

    def _on_gpu(self) -> faiss.Index:
        if self._gpu_copy is None:
            self._gpu_copy = faiss.index_cpu_to_all_gpus(self._index, ngpu=1)
        return self._gpu_copy
