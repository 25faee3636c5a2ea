"""A language's case vectors as they were after one change: a FAISS file that is mapped, not read."""

import os
from collections.abc import Iterator
from contextlib import suppress
from math import isqrt
from pathlib import Path
from typing import NamedTuple

import faiss
import numpy as np
from numpy.typing import NDArray

from legalretrieve_indexer.backends.embedded.store import Store, native_name
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.terms import Floats

ROWS_AT_ONCE = 8192
# A search reads the clusters nearest to the query: at least this many vectors, and this share of all.
LEAST_READ = 40_000
SHARE_READ = 0.06
READ_PER_RESULT = 100
# Clusters are found again once the collection calls for this many times as many.
OUTGROWN = 1.5
SAMPLE_PER_CLUSTER = 40


class Changes(NamedTuple):
    sequence: int  # of the last of them
    removed: NDArray[np.int64]
    added: NDArray[np.int64]
    vectors: Floats  # of the added keys


def changes_after(store: Store, language: str, sequence: int) -> Iterator[Changes]:
    cursor = store.changed_vectors(language, sequence)
    while rows := cursor.fetchmany(ROWS_AT_ONCE):
        added = {key: vector for _, key, vector in rows if vector is not None}
        vectors = np.frombuffer(b"".join(added.values()), "<f4")
        yield Changes(
            rows[-1][0],
            np.array([key for _, key, vector in rows if vector is None], np.int64),
            np.array(list(added), np.int64),
            vectors.reshape(len(added), len(vectors) // max(len(added), 1)),
        )


def apply(changes: Changes, index: faiss.Index) -> None:
    # FAISS's stubs lack the forms that its Python wrappers add.
    if len(changes.removed):
        index.remove_ids(changes.removed)  # type: ignore[arg-type]
    if len(changes.added):
        index.add_with_ids(changes.vectors, changes.added)


def load(path: Path, flags: int = faiss.IO_FLAG_MMAP_IFC) -> faiss.IndexIVFFlat:
    try:
        index = faiss.read_index(native_name(path), flags)
    except RuntimeError as cause:
        raise Error(f"cannot use {path}; run `legalretrieve check`") from cause
    assert isinstance(index, faiss.IndexIVFFlat)
    return index


def search(
    index: faiss.IndexIVFFlat, vector: Floats, selector: faiss.IDSelector | None, limit: int
) -> tuple[Floats, NDArray[np.int64]]:
    """Search the nearest clusters, or all under a filter, whose cases may lie in distant ones."""
    share = max(SHARE_READ, max(LEAST_READ, READ_PER_RESULT * limit) / max(index.ntotal, 1))
    probes = index.nlist if selector else min(index.nlist, int(share * index.nlist) + 1)
    options = faiss.SearchParametersIVF(nprobe=probes, sel=selector)  # type: ignore[call-arg]
    scores, keys = index.search(vector[None], limit, params=options)
    if keys[0, -1] < 0 and probes < index.nlist:  # a short answer must mean that there are no more
        options.nprobe = index.nlist
        scores, keys = index.search(vector[None], limit, params=options)
    return scores, keys


def write(store: Store, language: str, path: Path, earlier: tuple[int, Path] | None) -> None:
    """Write the store's vectors, by updating an `earlier` snapshot if its clusters still serve."""
    cases = store.totals()[language].cases
    clusters, after, index = isqrt(cases) if cases > LEAST_READ else 1, 0, None
    if earlier:
        with suppress(Error):
            if clusters < OUTGROWN * load(earlier[1]).nlist:
                after, index = earlier[0], load(earlier[1], 0)
    if index is None:
        index = _clustered(store, language, clusters, cases)
    for changes in changes_after(store, language, after):
        apply(changes, index)
    draft = path.with_name(f"vectors-{language}.new")
    with draft.open("wb") as file:
        faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))  # type: ignore[attr-defined]
        file.flush()
        os.fsync(file)
    draft.replace(path)


def _clustered(store: Store, language: str, clusters: int, cases: int) -> faiss.IndexIVFFlat:
    """Return an empty index, with centroids from an even sample."""
    step = max(1, cases // (SAMPLE_PER_CLUSTER * clusters))
    parts = [changes.vectors[::step].copy() for changes in changes_after(store, language, 0)]
    sample = np.concatenate([part for part in parts if len(part)])
    dimensions = sample.shape[1]
    # Copies count as cases but share a vector, so there may be fewer vectors than clusters.
    index = faiss.IndexIVFFlat(
        faiss.IndexFlatIP(dimensions), dimensions, min(clusters, len(sample)), faiss.METRIC_INNER_PRODUCT
    )
    index.cp.min_points_per_centroid = 1
    index.train(sample)
    return index
