"""Check that a generation's word and vector indexes hold just what the store says."""

import json
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import tantivy

from legalretrieve_indexer.backends.embedded.store import Store
from legalretrieve_indexer.backends.embedded.view import Derived, EmbeddedView
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.languages import LANGUAGES

Vectors = dict[int, tuple[int, int]]  # by key: the change that brought it, and its checksum


def derived_faults(view: EmbeddedView, derived: Derived) -> Iterator[str]:
    """Yield each fault. Only the writer may call this, since it applies what a crash left over."""
    vectors = {language: _stored_vectors(view, language) for language in LANGUAGES}
    cases, keys = view.census()
    if keys != set().union(*vectors.values()) or cases != sum(each.cases for each in view.totals().values()):
        yield "the stored vectors or counts do not fit the cases"
    for language, settings in LANGUAGES.items():
        if not _words_agree(view, derived, language, set(vectors[language])):
            yield f"the {settings.name} word index is damaged"
        if not all(_holds(path, at, vectors[language]) for at, path in derived.snapshots(language).items()):
            yield f"the {settings.name} vector index is damaged"


def _stored_vectors(store: Store, language: str) -> Vectors:
    rows = store.changed_vectors(language, 0)
    return {key: (sequence, zlib.crc32(vector)) for sequence, key, vector in rows if vector is not None}


def _words_agree(store: Store, derived: Derived, language: str, keys: set[int]) -> bool:
    index = derived.words[language]
    # First, since tantivy may panic on damaged segments.
    if not _checksums_match(derived.folder / f"words-{language}"):
        return False
    try:
        index.catch_up(store)
        words = index.current(store, lambda: False)
    except Error:
        return False
    if words is None:
        return not keys
    searcher = words.searcher
    hits = searcher.search(tantivy.Query.all_query(), searcher.num_docs + 1).hits
    found = searcher.fast_field_values("key", [address for _, address in hits])
    return words.sequence == store.sequence() and len(found) == len(keys) and set(found) == keys


def _checksums_match(folder: Path) -> bool:
    """Verify the CRC that ends each file of a segment, which tantivy's Python binding never checks."""
    if not (folder / "meta.json").exists():
        return True
    try:
        for segment in json.loads((folder / "meta.json").read_bytes())["segments"]:
            stem, deletes = segment["segment_id"].replace("-", ""), segment["deletes"]
            # Another list of deletions may be the half-written one of a killed commit.
            paths = [path for path in folder.glob(f"{stem}.*") if path.suffix != ".del"]
            for path in paths + ([folder / f"{stem}.{deletes['opstamp']}.del"] if deletes else []):
                data = memoryview(path.read_bytes())
                [length] = struct.unpack("<I", data[-8:-4])
                if zlib.crc32(data[: -8 - length]) != json.loads(bytes(data[-8 - length : -8]))["crc"]:
                    return False
    except (FileNotFoundError, ValueError, KeyError, TypeError, struct.error):
        return False
    return True


def _holds(path: Path, sequence: int, vectors: Vectors) -> bool:
    """Tell whether a snapshot has every vector that had arrived by its `sequence`."""
    from faiss.contrib.inspect_tools import get_invlist

    from legalretrieve_indexer.backends.embedded import snapshots

    try:
        index = snapshots.load(path, 0)
    except Error:
        return False
    found: dict[int, int] = {}
    for cluster in range(index.nlist):
        keys, codes = get_invlist(index.invlists, cluster)  # type: ignore[no-untyped-call]
        found.update(zip(keys.tolist(), map(zlib.crc32, codes), strict=True))
    return all(found.get(key) == checksum for key, (at, checksum) in vectors.items() if at <= sequence)
