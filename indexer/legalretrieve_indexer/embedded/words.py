"""One language's BM25 index, in tantivy, derived from the store."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import cast

import tantivy
from filelock import FileLock
from tantivy import Occur, Query

from legalretrieve_indexer.backend import document_tokens
from legalretrieve_indexer.embedded.store import Store
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.profile import Profile
from legalretrieve_reranker.terms import WeightedTerms, term_tokens

WRITER_BYTES = 128_000_000

_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_integer_field("key", indexed=True, fast=True)
    .add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    .build()
)


class WordIndex:
    """A file beside the segments names the last change in them. Replaying a change does no harm."""

    def __init__(self, folder: Path, language: str) -> None:
        self._folder, self._language = folder, language
        self._marker = folder / "sequence"
        self._loaded: tuple[int, tantivy.Searcher] | None = None

    def applied(self) -> int:
        if not (self._marker.exists() and (self._folder / "meta.json").exists()):
            return 0
        return int(self._marker.read_bytes() or 0)

    def catch_up(self, store: Store) -> None:
        self._folder.mkdir(exist_ok=True)
        with FileLock(self._folder / "lock"), self._translating():
            applied, latest = self.applied(), store.sequence()
            if applied >= latest:
                return
            index = self._open()
            changes = store.changed_profiles(self._language, applied)
            if first := changes.fetchone():
                with index.writer(WRITER_BYTES, num_threads=1) as writer:
                    for _, key, data in chain([first], changes):
                        writer.delete_documents_by_term("key", key)
                        if data is not None:
                            document = tantivy.Document()
                            document.add_integer("key", key)
                            document.add_text("terms", document_tokens(Profile.from_bytes(data)))
                            writer.add_document(document)
            draft = self._marker.with_suffix(".new")
            draft.write_text(str(latest), "ascii")
            draft.replace(self._marker)

    def searcher(self, store: Store, writer_at_work: Callable[[], bool]) -> tantivy.Searcher | None:
        """A searcher that has the store's changes, but for those that a running writer has yet to finish."""
        latest, loaded = store.sequence(), self._loaded
        if loaded is None or loaded[0] < latest:
            if self.applied() < latest and not writer_at_work():
                self.catch_up(store)
            applied = self.applied()
            if applied and (loaded is None or loaded[0] != applied):
                with self._translating():
                    loaded = self._loaded = applied, self._open().searcher()
        return loaded[1] if loaded else None

    def _open(self) -> tantivy.Index:
        index = tantivy.Index(_SCHEMA, str(self._folder))
        index.config_reader("manual")
        return index

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except ValueError as cause:
            reason = " ".join(str(cause).split())
            raise Error(f"cannot use {self._folder} ({reason}); delete it and it is made again") from cause


def best_by_words(searcher: tantivy.Searcher, terms: WeightedTerms, limit: int) -> list[tuple[int, float]]:
    clauses = [
        (Occur.Should, Query.boost_query(Query.term_query(_SCHEMA, "terms", token, "freq"), weight))
        for token, weight in zip(term_tokens(terms.terms).split(), terms.weights.tolist(), strict=True)
    ]
    hits = searcher.search(Query.boolean_query(clauses), limit).hits
    keys = cast(list[int], searcher.fast_field_values("key", [address for _, address in hits]))
    return [(key, score) for key, (score, _) in zip(keys, hits, strict=True)]
