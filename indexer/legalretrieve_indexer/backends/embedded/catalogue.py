"""One generation's cards and facets, in SQLite."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from legalretrieve_indexer.backends.base import Packed, decoding
from legalretrieve_indexer.backends.cards import UNKNOWN, Card
from legalretrieve_indexer.filtering.selection import Condition
from legalretrieve_reranker.details import Details

Entries = NDArray[np.int64]

# A case's entry is the key of its text followed by a serial number, so one column gives both.
KEY_SHIFT = 24
TABLES = {
    "cards": "(entry INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, authority INTEGER NOT NULL, card BLOB)",
    "facets": "(facet INTEGER PRIMARY KEY, field TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (field, value))",
    "postings": "(facet INTEGER, entry INTEGER, PRIMARY KEY (facet, entry), UNIQUE (entry, facet))"
    " WITHOUT ROWID",
}


class Catalogue:
    def __init__(self, database: sqlite3.Connection, number: int) -> None:
        self._database, self._run = database, database.execute
        self.cards, self._facets, self._postings = (f"{name}_{number:d}" for name in TABLES)

    def put(self, key: int, id: str, packed: Packed) -> None:
        first = key << KEY_SHIFT
        last = f"SELECT ifnull(max(entry) + 1, ?1) FROM {self.cards} WHERE entry >= ?1 AND entry < ?2"
        [entry] = self._run(last, (first, (key + 1) << KEY_SHIFT)).fetchone()
        row = entry, id, packed.authority, packed.card
        self._run(f"INSERT INTO {self.cards} VALUES (?, ?, ?, ?)", row)
        pairs = [(field, value) for field, values in packed.facets.items() for value in values]
        self._database.executemany(f"INSERT OR IGNORE INTO {self._facets} VALUES (NULL, ?, ?)", pairs)
        facet = f"SELECT facet, {entry:d} FROM {self._facets} WHERE field = ? AND value = ?"
        self._database.executemany(f"INSERT INTO {self._postings} {facet}", pairs)

    def delete(self, id: str) -> None:
        entry = self._run(f"SELECT entry FROM {self.cards} WHERE id = ?", (id,)).fetchone()
        facets = self._run(f"SELECT facet FROM {self._postings} WHERE entry = ?", entry).fetchall()
        for table in (self.cards, self._postings):
            self._run(f"DELETE FROM {table} WHERE entry = ?", entry)
        unused = f"NOT EXISTS (SELECT 1 FROM {self._postings} WHERE facet = ?1)"
        self._database.executemany(f"DELETE FROM {self._facets} WHERE facet = ?1 AND {unused}", facets)

    @decoding()
    def details(self, key: int) -> Details:
        """Return the details of any one case with this text."""
        query = f"SELECT card FROM {self.cards} WHERE entry >= ? ORDER BY entry LIMIT 1"
        return Card.from_bytes(self._run(query, (key << KEY_SHIFT,)).fetchone()[0]).details

    @decoding()
    def card(self, entry: int) -> Card:
        return Card.from_bytes(
            self._run(f"SELECT card FROM {self.cards} WHERE entry = ?", (entry,)).fetchone()[0]
        )

    def by_date(self) -> Iterator[int]:
        """Yield every entry, newest first, and then by id."""
        query = f"SELECT entry FROM {self._facets} CROSS JOIN {self._postings} USING (facet)"
        query += f" CROSS JOIN {self.cards} USING (entry) WHERE field = 'date' ORDER BY value DESC, id"
        with closing(self._run(query)) as rows:
            yield from (entry for (entry,) in rows)

    def counts(self, field: str, part: str, among: Entries | None = None) -> dict[str, int]:
        """Count the cases, or those `among` some, by each value of `field` that contains `part`."""
        summary = "count(*)" if among is None else "group_concat(entry)"
        query = f"SELECT value, (SELECT {summary} FROM {self._postings} WHERE facet = outer_facets.facet)"
        query += f" FROM {self._facets} AS outer_facets WHERE field = ? AND (?2 = '' OR instr(value, ?2))"
        rows = self._run(query, (field, part))
        if among is None:
            return dict(rows)
        return {value: count for value, listed in rows if (count := count_among(_entries(listed), among))}

    def meeting(self, condition: Condition) -> Entries:
        """Return the sorted entries of the cases that meet a condition."""
        # One string is several times quicker to hand over than a row for each case.
        facets, parameters = self._facets_of(condition)
        query = f"SELECT group_concat(entry) FROM {self._postings} WHERE facet IN ({facets})"
        [listed] = self._run(query, parameters).fetchone()
        entries = np.sort(_entries(listed))
        return entries[np.diff(entries, prepend=-1) > 0]

    def meets(self, entry: int, condition: Condition) -> bool:
        query = f"SELECT value FROM {self._postings} CROSS JOIN {self._facets} USING (facet)"
        own = self._run(f"{query} WHERE entry = ? AND field = ?", (entry, condition.field)).fetchall()
        return condition.holds(value for (value,) in own)

    def unknown(self, conditions: Sequence[Condition], met: Sequence[Entries], language: str) -> Entries:
        """Return the cases in a language that fail conditions only because they lack the field."""
        everyone = Condition("language", [language])
        lacking = [self._lacking(condition, everyone) for condition in conditions]
        possible = common([np.concatenate(either) for either in zip(met, lacking, strict=True)])
        found = np.setdiff1d(possible, common(met), assume_unique=True)
        return common([found, self.meeting(everyone)]) if len(found) else found

    def _lacking(self, condition: Condition, everyone: Condition) -> Entries:
        if condition.forced:
            return _entries(None)
        if condition.known:
            having = self.meeting(Condition(condition.field, [condition.known]))
            return np.setdiff1d(self.meeting(everyone), having, assume_unique=True)
        return self.meeting(Condition(condition.field, [UNKNOWN]))

    def _facets_of(self, condition: Condition) -> tuple[str, list[str]]:
        field, values, span = condition[:3]
        query = f"SELECT facet FROM {self._facets} WHERE field = ? AND value"
        listed = f"{query} IN ({','.join('?' * len(values))})"
        if span is None:
            return listed, [field, *values]
        return f"{listed} UNION ALL {query} BETWEEN ? AND ?", [field, *values, field, *span]


def _entries(listed: str | None) -> Entries:
    return np.fromstring(listed or "", np.int64, sep=",")


def count_among(entries: Entries, among: Entries | None) -> int:
    """Count the entries that are in the sorted `among`, for which None is every case."""
    if among is None:
        return len(entries)
    return int((among.searchsorted(entries, "right") - among.searchsorted(entries)).sum())


def common(sets: Sequence[Entries]) -> Entries:
    return reduce(lambda one, other: np.intersect1d(one, other, assume_unique=True), sets)
