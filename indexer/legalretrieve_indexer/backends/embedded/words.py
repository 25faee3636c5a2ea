"""One language's BM25 index and phrase grams, in tantivy, derived from the store."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, cast

import numpy as np
import tantivy
from filelock import FileLock
from tantivy import Occur, Query

from legalretrieve_indexer.backends.base import document_tokens
from legalretrieve_indexer.backends.embedded.store import Mask, Store, native_name, unpacked
from legalretrieve_indexer.filtering.phrases import Phrase, grams, phrase_form
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import WeightedTerms, term_tokens

WRITER_BYTES = 128_000_000
MAX_GRAMS = 32  # of a phrase; more would rule out hardly another text

_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_integer_field("key", indexed=True, fast=True)
    .add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    .add_text_field("grams", tokenizer_name="whitespace", index_option="basic")
    .build()
)


class WordSnapshot(NamedTuple):
    """The index as it was after change number `sequence`."""

    sequence: int
    searcher: tantivy.Searcher

    def best(self, terms: WeightedTerms, allowed: Mask | None, limit: int) -> list[tuple[int, float]]:
        clauses = [
            (Occur.Should, Query.boost_query(Query.term_query(_SCHEMA, "terms", token, "freq"), weight))
            for token, weight in zip(term_tokens(terms.terms).split(), terms.weights.tolist(), strict=True)
        ]
        query = Query.boolean_query(clauses)
        if allowed is None:
            return self._search(query, limit)
        keys = np.flatnonzero(allowed)
        # Handing over many keys costs more than asking for more texts and dropping some.
        deeper = 2 * limit * len(allowed) // max(len(keys), 1)
        if deeper < len(keys):
            found = self._search(query, deeper)
            kept = [(key, score) for key, score in found if key < len(allowed) and allowed[key]]
            if len(kept) >= limit or len(found) < deeper:
                return kept[:limit]
        among = Query.const_score_query(Query.term_set_query(_SCHEMA, "key", keys.tolist()), 0.0)
        return self._search(Query.boolean_query([(Occur.Must, query), (Occur.Must, among)]), limit)

    def having_grams(self, phrase: Phrase) -> list[int] | None:
        """Return the keys of the texts that may have a phrase, or None if it is too short to tell."""
        tokens = term_tokens(phrase.grams()[-MAX_GRAMS:]).split()
        if not tokens:
            return None
        clauses = [(Occur.Must, Query.term_query(_SCHEMA, "grams", token, "basic")) for token in tokens]
        return [key for key, _ in self._search(Query.boolean_query(clauses), self.searcher.num_docs + 1)]

    def _search(self, query: Query, limit: int) -> list[tuple[int, float]]:
        hits = self.searcher.search(query, limit).hits
        keys = cast(list[int], self.searcher.fast_field_values("key", [address for _, address in hits]))
        return [(key, score) for key, (score, _) in zip(keys, hits, strict=True)]


class WordIndex:
    """A tantivy index, with a file that names its last change. Replaying a change does no harm."""

    def __init__(self, folder: Path, language: str) -> None:
        self._folder, self._language = folder, language
        self._marker = folder / "sequence"
        self._loaded: WordSnapshot | None = None

    def applied(self) -> int:
        if not (self._marker.exists() and (self._folder / "meta.json").exists()):
            return 0
        marked = self._marker.read_bytes()
        return int(marked) if marked.isdigit() else 0

    def catch_up(self, store: Store) -> None:
        self._folder.mkdir(exist_ok=True)
        with FileLock(self._folder / "lock"), self._translating():
            applied, latest = self.applied(), store.sequence()
            if applied >= latest:
                return
            if not applied:
                # It would vouch for the empty index that is about to replace a lost one.
                self._marker.unlink(missing_ok=True)
            index = _open(self._folder)
            changes = store.changed_texts(self._language, applied)
            if first := changes.fetchone():
                with index.writer(WRITER_BYTES, num_threads=1) as writer:
                    # A killed commit leaves files under the very names that its replay needs.
                    writer.garbage_collect_files()
                    for key, data, text in chain([first], changes):
                        writer.delete_documents_by_term("key", key)
                        if data is not None:
                            writer.add_document(_document(key, data, text))
                    writer.commit()  # leaving the block commits too, but hides a failure such as a full disk
            draft = self._marker.with_suffix(".new")
            draft.write_text(str(latest), "ascii")
            draft.replace(self._marker)

    def current(self, store: Store, writer_at_work: Callable[[], bool]) -> WordSnapshot | None:
        """Return a snapshot with the store's changes, but for those of a running writer."""
        latest, loaded = store.sequence(), self._loaded
        if loaded is None or loaded.sequence < latest:
            if self.applied() < latest and not writer_at_work():
                self.catch_up(store)
            applied = self.applied()
            if applied and (loaded is None or loaded.sequence != applied):
                with self._translating():
                    loaded = self._loaded = WordSnapshot(applied, self._searcher())
        return loaded

    def _searcher(self) -> tantivy.Searcher:
        if os.access(self._folder, os.W_OK):
            return _open(self._folder).searcher()
        # Even to read, tantivy writes a lock file. A searcher has mapped its files, so the links can go.
        with TemporaryDirectory() as links:
            for path in self._folder.glob("[!.]*"):
                Path(links, path.name).symlink_to(path)
            return _open(Path(links)).searcher()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except ValueError as cause:
            reason = " ".join(str(cause).split())
            remedy = "unless the disk is full, run `legalretrieve check`"
            raise Error(f"cannot use {self._folder} ({reason}); {remedy}") from cause


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index(_SCHEMA, native_name(folder))
    index.config_reader("manual")
    return index


def _document(key: int, features: bytes, text: bytes) -> tantivy.Document:
    document = tantivy.Document()
    document.add_integer("key", key)
    document.add_text("terms", document_tokens(CaseFeatures.from_bytes(features)))
    document.add_text("grams", term_tokens(grams(phrase_form(unpacked(text).decode()))))
    return document
