"""The SQLite database: the cases, and each generation's features, cards and log of changes."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import lz4.block
import numpy as np
from numpy.typing import NDArray

from legalretrieve_indexer.backends.base import (
    FORMAT,
    MAX_TITLES,
    AnalysedCase,
    DamagedError,
    Generation,
    Page,
    Stored,
    Totals,
    decoding,
)
from legalretrieve_indexer.backends.cards import Card
from legalretrieve_indexer.backends.embedded import catalogue
from legalretrieve_indexer.backends.embedded.catalogue import (
    KEY_SHIFT,
    Catalogue,
    Entries,
    common,
    count_among,
)
from legalretrieve_indexer.filtering.selection import EVERYTHING, Condition, Selection
from legalretrieve_indexer.ingest.origins import Origin, file_named_in, file_of
from legalretrieve_indexer.ingest.records import is_intact
from legalretrieve_indexer.search.titles import CaseName
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.records import Case

Mask = NDArray[np.bool_]  # by key

DATABASE = "legalretrieve.sqlite"
PAGE_CASES = 64
MAX_PARAMETERS = 999
TITLES_READ = 500

# Identical texts share one key. Keys are never reused, so a stale one can only find nothing.
# Texts are in LZ4, which halves them and unpacks fast enough for phrase filters to read hundreds a search.
_SOURCE_TABLES = (
    "manifest (generation INTEGER NOT NULL, model TEXT NOT NULL, analyser INTEGER NOT NULL)",
    "digests (key INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE)",
    "texts (key INTEGER PRIMARY KEY, text BLOB NOT NULL)",
    "cases (id TEXT PRIMARY KEY, key INTEGER NOT NULL, fingerprint TEXT, title TEXT, metadata TEXT)",
)
# Format 1 has no table of origins until it is written to.
_ORIGINS_BY_METADATA = "(SELECT id, file_named_in(metadata) AS file FROM cases)"
# `changes` keeps the last event of each key: its arrival, or with no vector its removal.
_GENERATION_TABLES = {
    "profiles": "(key INTEGER PRIMARY KEY, profile BLOB NOT NULL)",
    "changes": "(sequence INTEGER PRIMARY KEY AUTOINCREMENT, key INTEGER NOT NULL UNIQUE,"
    " language TEXT NOT NULL, sentences INTEGER, rationales INTEGER, vector BLOB)",
    "totals": "(language TEXT PRIMARY KEY, cases INTEGER, sentences INTEGER, rationales INTEGER)",
    **catalogue.TABLES,
}


def native_name(path: Path) -> str:
    """Return a path's name for tantivy and FAISS, which spell it in UTF-8 whatever the locale."""
    try:
        return os.fsencode(path).decode()
    except UnicodeError:
        raise Error(
            f"cannot keep an index at {path}: its path is not in UTF-8; choose an ASCII one"
        ) from None


def is_frozen(folder: Path) -> bool:
    """Tell whether the folder is read-only and nobody else has it open. SQLite cannot make a log there."""
    return not os.access(folder, os.W_OK) and not (folder / f"{DATABASE}-wal").exists()


def identity(folder: Path, frozen: bool) -> tuple[int, ...]:
    """Return a value that changes when another database takes this one's place.

    An open connection keeps the file's number from being used again, but a frozen one is not kept open.
    """
    status = (folder / DATABASE).stat()
    return status.st_dev, status.st_ino, status.st_mtime_ns if frozen else 0


def connect(folder: Path, frozen: bool) -> sqlite3.Connection:
    uri = f"{(folder / DATABASE).as_uri()}?{'mode=ro&immutable=1' if frozen else 'mode=rw'}"
    database = sqlite3.connect(uri, timeout=30, isolation_level=None, check_same_thread=False, uri=True)
    database.create_function("file_named_in", 1, _file_named_in)
    database.execute("PRAGMA synchronous = FULL")
    database.execute("PRAGMA secure_delete = ON")  # the default differs between builds
    database.execute("PRAGMA journal_size_limit = 67108864")
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


@contextmanager
def read_transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Let all reads see one state. Roll back, since a commit fails after a damaged page was read."""
    database.execute("BEGIN")
    try:
        yield
    finally:
        database.rollback()


def format_of(database: sqlite3.Connection) -> int:
    """Return the index's format, or 0 until `initialise` has finished."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def initialise(database: sqlite3.Connection, generation: Generation) -> None:
    database.execute("PRAGMA page_size = 16384")  # a case's features are read a page at a time
    database.execute("PRAGMA journal_mode = WAL")
    with transaction(database):
        for table in _SOURCE_TABLES:
            database.execute(f"CREATE TABLE {table}")
        database.execute("CREATE INDEX cases_by_key ON cases (key, id)")
        database.execute("INSERT INTO manifest VALUES (?, ?, ?)", generation)
        Store(database, generation).create_tables()
        database.execute(f"PRAGMA user_version = {FORMAT}")


def current_generation(database: sqlite3.Connection) -> Generation:
    return Generation(*database.execute("SELECT generation, model, analyser FROM manifest").fetchone())


class Store:
    """One generation's tables, through one connection."""

    def __init__(self, database: sqlite3.Connection, generation: Generation) -> None:
        self.generation = generation
        self._database = database
        self._run = database.execute
        self._tables = [f"{name}_{generation.number:d}" for name in _GENERATION_TABLES]
        self._feature_sets, self._changes, self._totals, *_ = self._tables
        self.catalogue = Catalogue(database, generation.number)

    @property
    def format(self) -> int:
        return format_of(self._database)

    def create_tables(self) -> None:
        self.drop_tables()
        for table, columns in zip(self._tables, _GENERATION_TABLES.values(), strict=True):
            self._run(f"CREATE TABLE {table} {columns}")

    def drop_tables(self) -> None:
        for table in self._tables:
            self._run(f"DROP TABLE IF EXISTS {table}")

    def take_over_from(self, old: "Store") -> None:
        with transaction(self._database):
            self._run("UPDATE manifest SET generation = ?, model = ?, analyser = ?", self.generation)
            self._run(f"PRAGMA user_version = {FORMAT}")
            old.drop_tables()

    def totals(self, selection: Selection = EVERYTHING) -> dict[str, Totals]:
        if (entries := self._meeting(selection)) is not None:
            keys = (entries >> KEY_SHIFT).tolist()
            query = "SELECT language, count(*), sum(sentences), sum(rationales) FROM json_each(?) AS chosen"
            query += f" CROSS JOIN {self._changes} AS texts ON texts.key = chosen.value GROUP BY language"
            rows = self._run(query, (json.dumps(keys),))
        else:
            rows = self._run(f"SELECT * FROM {self._totals} WHERE cases > 0")
        return {language: Totals(*counts) for language, *counts in rows}

    def selected(self, ids: Sequence[str], selection: Selection = EVERYTHING) -> set[str]:
        rows = self._among(f"SELECT id, entry FROM {self.catalogue.cards} WHERE id", ids)
        return {id for id, entry in rows if self._selects(entry, selection)}

    @decoding()
    def cases(self, ids: Sequence[str], selection: Selection = EVERYTHING) -> dict[str, Stored]:
        ids = list(self.selected(ids, selection)) if selection else ids
        query = f"SELECT card, id, text, title, metadata FROM cases JOIN {self.catalogue.cards} USING (id)"
        rows = self._among(f"{query} JOIN texts USING (key) WHERE id", ids)
        return {row[0]: Stored(_case(*row), Card.from_bytes(card)) for card, *row in rows}

    def page(self, after: str) -> Page:
        rows = self._run(f"SELECT id FROM cases WHERE id > ? ORDER BY id LIMIT {PAGE_CASES}", (after,))
        return {id: self._intact(id) for (id,) in rows.fetchall()}

    def census(self) -> tuple[int, set[int]]:
        """Return the number of cases, and the keys of their texts."""
        keys = [key for (key,) in self._run("SELECT key FROM cases")]
        return len(keys), set(keys)

    def fingerprints(self, ids: Sequence[str]) -> dict[str, str]:
        return dict(self._among("SELECT id, fingerprint FROM cases WHERE id", ids))

    def origins(self, ids: Sequence[str], digests: Sequence[str]) -> list[Origin]:
        query = self._origins_query()
        rows = [*self._among(f"{query} WHERE id", ids), *self._among(f"{query} WHERE digest", digests)]
        return list(map(Origin._make, rows))

    def origins_between(self, first: str, last: str) -> list[Origin]:
        rows = self._run(f"{self._origins_query()} WHERE file BETWEEN ? AND ?", (first, last))
        return list(map(Origin._make, rows))

    def record_origins(self) -> None:
        """Create the table of origins if it is missing. Call it before the first write."""
        if not self._has_origins():
            with transaction(self._database):
                self._run("CREATE TABLE origins (id TEXT PRIMARY KEY, file TEXT NOT NULL) WITHOUT ROWID")
                self._run(f"INSERT INTO origins SELECT * FROM {_ORIGINS_BY_METADATA}")
                self._run("CREATE INDEX origins_by_file ON origins (file)")

    def digests(self, keys: Sequence[int]) -> dict[int, str]:
        return dict(self._among("SELECT key, digest FROM digests WHERE key", keys))

    def digests_in(self, language: str, keys: Sequence[int]) -> dict[int, str]:
        query = f"SELECT key, digest, language FROM digests JOIN {self._changes} USING (key) WHERE key"
        return {key: digest for key, digest, own in self._among(query, keys) if own == language}

    @decoding()
    def titled(self, name: CaseName, selection: Selection) -> list[Card]:
        """Return the selected cases whose titles fit a name, shortest first."""
        if not (clues := name.title_clues):
            return []
        having = " AND ".join(f"({' OR '.join(['title LIKE ?'] * len(words))})" for words in clues)
        query = f"SELECT id, title FROM cases WHERE {having} ORDER BY length(title), id"
        rows = self._run(query, [_pattern(word) for words in clues for word in words]).fetchall()
        entry = f"SELECT entry, card FROM {self.catalogue.cards} WHERE id = ?"
        found = ((title, self._run(entry, (id,)).fetchone()) for id, title in rows)
        selected = ((title, row[1]) for title, row in found if row and self._selects(row[0], selection))
        # LIKE also finds a word inside a longer one.
        fitting = (card for title, card in islice(selected, TITLES_READ) if name.may_fit(title))
        return [Card.from_bytes(card) for card in islice(fitting, MAX_TITLES)]

    @decoding()
    def feature_sets(self, digests: Sequence[str]) -> dict[str, CaseFeatures]:
        query = f"SELECT digest, profile FROM digests JOIN {self._feature_sets} USING (key) WHERE digest"
        return {digest: CaseFeatures.from_bytes(data) for digest, data in self._among(query, digests)}

    def representatives(self, digests: Sequence[str], selection: Selection) -> dict[str, Stored]:
        query = f"SELECT -authority, id, digest, entry FROM digests JOIN {self.catalogue.cards}"
        query += f" ON entry >= key << {KEY_SHIFT} AND entry < (key + 1) << {KEY_SHIFT} WHERE digest"
        ids: dict[str, str] = {}
        for _, id, digest, entry in sorted(self._among(query, digests)):
            if digest not in ids and self._selects(entry, selection):
                ids[digest] = id
        return {stored.card.digest: stored for stored in self.cases(list(ids.values())).values()}

    @decoding()
    def cards(self, selection: Selection) -> list[Card]:
        first, *others = selection.conditions
        rest = replace(selection, conditions=tuple(others))
        entries = [entry for entry in self.catalogue.meeting(first).tolist() if self._selects(entry, rest)]
        rows = self._among(f"SELECT id, card FROM {self.catalogue.cards} WHERE entry", entries)
        return [Card.from_bytes(card) for _, card in sorted(rows)]

    def linked_counts(
        self, asked: Sequence[list[str]], field: str = "link", selection: Selection = EVERYTHING
    ) -> list[int]:
        among = self._meeting(selection) if asked else None
        return [count_among(self.catalogue.meeting(Condition(field, values)), among) for values in asked]

    def counts(
        self, asked: Sequence[tuple[str, str]], selection: Selection = EVERYTHING
    ) -> list[dict[str, int]]:
        among = self._meeting(selection) if asked else None
        return [self.catalogue.counts(field, part, among) for field, part in asked]

    def admits(self, key: int, selection: Selection) -> bool:
        """Tell whether a text passes the phrase filters."""
        if not (selection.required or selection.excluded):
            return True
        row = self._run("SELECT text FROM texts WHERE key = ?", (key,)).fetchone()
        if row is None:
            return False
        return selection.admits(
            unpacked(row[0]), self.catalogue.details(key) if selection.is_placed else None
        )

    def last_key(self) -> int:
        return int(self._run("SELECT ifnull(max(key), 0) FROM digests").fetchone()[0])

    def changed_keys(self, after: int) -> list[int]:
        return [key for (key,) in self._run(f"SELECT key FROM {self._changes} WHERE sequence > ?", (after,))]

    def sequence(self) -> int:
        """Return the number of the last change."""
        return int(self._run(f"SELECT ifnull(max(sequence), 0) FROM {self._changes}").fetchone()[0])

    def changed_vectors(self, language: str, after: int) -> sqlite3.Cursor:
        """Return rows of sequence, key and vector, which is None for a removal."""
        query = f"SELECT sequence, key, vector FROM {self._changes} WHERE sequence > ? AND language = ?"
        return self._run(f"{query} ORDER BY sequence", (after, language))

    def changed_texts(self, language: str, after: int) -> sqlite3.Cursor:
        """Return rows of key, features and packed text. The features are None for a removal."""
        query = f"SELECT key, profile, text FROM {self._changes} LEFT JOIN {self._feature_sets} USING (key)"
        query += " LEFT JOIN texts USING (key) WHERE sequence > ? AND language = ? ORDER BY sequence"
        return self._run(query, (after, language))

    def insert(self, entries: Sequence[AnalysedCase]) -> None:
        with transaction(self._database):
            for entry in entries:
                record, case = entry.record, entry.record.case
                self._delete(case.id)
                if record.replaces:
                    self._delete(record.replaces)
                self._run("INSERT OR IGNORE INTO digests (digest) VALUES (?)", (record.digest,))
                key = self._key(record.digest)
                self._run(
                    "INSERT OR IGNORE INTO texts VALUES (?, ?)", (key, lz4.block.compress(case.text.encode()))
                )
                row = case.id, key, record.fingerprint, case.title, record.metadata
                self._run("INSERT INTO cases VALUES (?, ?, ?, ?, ?)", row)
                self._run("INSERT INTO origins VALUES (?, ?)", (case.id, file_of(record)))
                self._put_derived(key, entry)

    def insert_derived(self, entries: Sequence[AnalysedCase]) -> None:
        """Fill a new generation with cases that are stored already."""
        with transaction(self._database):
            for entry in entries:
                self._put_derived(self._key(entry.record.digest), entry)

    def delete(self, ids: Sequence[str]) -> int:
        with transaction(self._database):
            return sum(map(self._delete, ids))

    def _intact(self, id: str) -> Case | None:
        """Read one case alone, so that a damaged page of the database costs only the cases on it."""
        query = "SELECT fingerprint, text, title, metadata FROM cases JOIN texts USING (key) WHERE id = ?"
        try:
            with decoding():
                fingerprint, *row = self._run(query, (id,)).fetchone()
                case = _case(id, *row)
        except (DamagedError, sqlite3.DatabaseError):
            return None
        return case if is_intact(case, fingerprint) else None

    def _has_origins(self) -> bool:
        return bool(self._run("SELECT 1 FROM sqlite_master WHERE name = 'origins'").fetchone())

    def _origins_query(self) -> str:
        table = "origins" if self._has_origins() else _ORIGINS_BY_METADATA
        return f"SELECT id, file, digest FROM {table} JOIN cases USING (id) JOIN digests USING (key)"

    def _key(self, digest: str) -> int:
        return int(self._run("SELECT key FROM digests WHERE digest = ?", (digest,)).fetchone()[0])

    def _meeting(self, selection: Selection) -> Entries | None:
        """Return the entries that meet the conditions, or None for every case."""
        return common([self.catalogue.meeting(one) for one in selection.conditions]) if selection else None

    def _selects(self, entry: int, selection: Selection) -> bool:
        met = all(self.catalogue.meets(entry, condition) for condition in selection.conditions)
        return met and self.admits(entry >> KEY_SHIFT, selection)

    def _put_derived(self, key: int, entry: AnalysedCase) -> None:
        features = entry.features
        self.catalogue.put(key, entry.record.case.id, entry.packed)
        if self._run(
            f"INSERT OR IGNORE INTO {self._feature_sets} VALUES (?, ?)", (key, entry.packed.features)
        ).rowcount:
            sizes = len(features.spans), int((features.labels > 0).sum())
            row = key, features.language, *sizes, features.vector.astype("<f4").tobytes()
            self._run(f"INSERT INTO {self._changes} VALUES (NULL, ?, ?, ?, ?, ?)", row)
        self._tally(key, 1)

    def _delete(self, id: str) -> bool:
        key = self._run("SELECT key FROM cases WHERE id = ?", (id,)).fetchone()
        if key is None:
            return False
        for table in ("cases", "origins"):
            self._run(f"DELETE FROM {table} WHERE id = ?", (id,))
        self.catalogue.delete(id)
        self._tally(key[0], -1)
        if not self._run("SELECT 1 FROM cases WHERE key = ?", key).fetchone():
            for table in ("digests", "texts", self._feature_sets):
                self._run(f"DELETE FROM {table} WHERE key = ?", key)
            last = f"SELECT key, language FROM {self._changes} WHERE key = ?"
            self._run(f"REPLACE INTO {self._changes} (key, language) {last}", key)
        return True

    def _tally(self, key: int, sign: int) -> None:
        self._run(
            f"INSERT INTO {self._totals} SELECT language, :sign, :sign * sentences, :sign * rationales"
            f" FROM {self._changes} WHERE key = :key ON CONFLICT (language) DO UPDATE SET"
            " cases = cases + excluded.cases, sentences = sentences + excluded.sentences,"
            " rationales = rationales + excluded.rationales",
            {"key": key, "sign": sign},
        )

    def _among(self, query: str, values: Sequence[object]) -> Iterator[Any]:
        for start in range(0, len(values), MAX_PARAMETERS):
            some = values[start : start + MAX_PARAMETERS]
            yield from self._run(f"{query} IN ({','.join('?' * len(some))})", some).fetchall()


def unpacked(text: bytes) -> bytes:
    try:
        return bytes(lz4.block.decompress(text))
    except (lz4.block.LZ4BlockError, ValueError) as cause:
        raise DamagedError("a stored text") from cause


def _file_named_in(metadata: str) -> str:
    # A damaged case must not keep `remove` from starting.
    with suppress(DamagedError), decoding():
        return file_named_in(json.loads(metadata))
    return ""


def _pattern(word: str) -> str:
    """Return a LIKE pattern. LIKE folds only ASCII case; anything may part two Chinese characters."""
    return "%" + re.sub("[\u3400-\u9fff]", r"\g<0>%", re.sub("[\x80-\u33ff]", "_", word)) + "%"


def _case(id: str, text: bytes, title: str, metadata: str) -> Case:
    return Case(id, unpacked(text).decode(), title, json.loads(metadata))
