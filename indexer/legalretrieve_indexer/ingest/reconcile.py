"""Decide which stored case, if any, each case read from a file replaces, and under which id."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import PurePath

from legalretrieve_indexer.backends.base import View, origins_within
from legalretrieve_indexer.ingest import batches as ingest
from legalretrieve_indexer.ingest.origins import Origin, file_named_in, is_missing, is_upload
from legalretrieve_indexer.ingest.records import CaseRecord, digest_of
from legalretrieve_indexer.ingest.revisions import Lookalikes, is_revision
from legalretrieve_reranker.records import Case

# New and changed cases wait until the files have shown which stored ones they no longer hold.
HELD_CHARACTERS = 50_000_000
CASES_AT_ONCE = 250
MAX_NEIGHBOURS = 10_000  # or a loader that deletes each chunk would read all earlier ones every time
_MADE_ID = re.compile(r"(?s)(.*)@[0-9a-f]{8,16}(?:-\d+)?")  # by the readers
_CLASH_MARK = re.compile(r"~[0-9a-f]{8}$")


class Reconciler:
    """One run over `roots`. A stored case is claimed by at most one case, and never by an unrelated one.

    With `overwrite`, an id is proof enough.
    """

    def __init__(self, view: View, roots: Sequence[str], *, overwrite: bool) -> None:
        self.unclaimed = {origin.id: origin for root in roots for origin in origins_within(view, root)}
        self.read: dict[str, bool] = {}  # the files that are done, and whether all of each could be read
        self.clashes: defaultdict[str, list[str]] = defaultdict(list)  # the ids that we made, by file
        self.revised: list[tuple[Origin, str]] = []  # replaced by another text, and from which other file
        self.is_missing: Callable[[str], bool] = cache(is_missing)
        self.own_id: Callable[[str], str] = lambda id: id  # what becomes of an id that we make
        self._view, self._roots, self._overwrite = view, set(roots), overwrite
        self._taken: set[str] = set()
        self._lookalikes = Lookalikes()
        self._vacated: dict[str, Origin] = {}  # those in `_lookalikes`
        # Places that cases have moved from, those of named files, and those that have been looked at.
        self._left, self._beside, self._listed = (set[tuple[str, str]]() for _ in range(3))
        self._cases: dict[str, Case] = {}

    def records(self, found: Iterable[CaseRecord], ours: Callable[[str], bool]) -> Iterator[CaseRecord]:
        """Yield `found` as it is to be stored. Ids that are not `ours` are left to other workers."""
        held: list[CaseRecord] = []
        characters = 0
        for record in found:
            id = record.case.id
            if self.unclaimed.get(id) == (id, record.file, record.digest):
                self._take(id)
                if ours(id):
                    yield record
            elif ours(id):
                held.append(record)
                characters += ingest.CASE_OVERHEAD + len(record.case.text)
            if characters >= (HELD_CHARACTERS if self.unclaimed else ingest.BATCH_CHARACTERS):
                yield from self._settled(held)
                held, characters = [], 0
        yield from self._settled(held)

    def _settled(self, held: list[CaseRecord]) -> Iterator[CaseRecord]:
        ids = {record.case.id for record in held}
        found = self._view.origins(list(ids), list({record.digest for record in held}))
        stored = {origin.id: origin for origin in found}
        olds = self._predecessors(held, ids, stored)
        for at, record in enumerate(held):
            old = olds.get(at)
            id = self._id(record, old, stored)
            self._take(id)
            # Written again even if it is unchanged, so that its new origin is stored.
            moved = old and old.file != record.file and self._has_moved(old, record)
            if old and old.file != record.file and old.digest != record.digest:
                self.revised.append((old, record.file))
            replaces = old.id if old and (moved or old.id != id) else ""
            yield record._replace(case=replace(record.case, id=id), replaces=replaces)
        self._cases.clear()

    def _predecessors(
        self, held: list[CaseRecord], ids: set[str], stored: dict[str, Origin]
    ) -> dict[int, Origin]:
        """Return the stored case that each record replaces, by position. The surest tests go first."""
        by_id, by_text = defaultdict(list), defaultdict(list)
        for origin in (self.unclaimed | stored).values():
            if origin.id not in self._taken:
                by_id[_unmarked(origin.id)].append(origin)
                by_text[origin.digest].append(origin)
        olds: dict[int, Origin] = {}

        def match(
            candidates: Callable[[CaseRecord], Iterable[Origin]], fits: Callable[[CaseRecord, Origin], bool]
        ) -> None:
            waiting = [at for at in range(len(held)) if at not in olds]
            for start in range(0, len(waiting), CASES_AT_ONCE):
                offered = {at: list(candidates(held[at])) for at in waiting[start : start + CASES_AT_ONCE]}
                self._load([origin.id for some in offered.values() for origin in some])
                for at, some in offered.items():
                    record = held[at]
                    for old in sorted(some, key=lambda origin: (origin.file != record.file, origin.id)):
                        if old.id not in self._taken and old.id in self._cases and fits(record, old):
                            olds[at] = old
                            self._take(old.id)
                            break

        def named(record: CaseRecord) -> list[Origin]:
            return by_id.get(_unmarked(record.case.id), [])

        def left_by(record: CaseRecord, origins: Iterable[Origin]) -> Iterator[Origin]:
            # Different given ids mean different cases, unless the rows were numbered anew.
            for old in origins:
                given = _label(record.case.id) is None and _label(old.id) is None
                renumbered = record.case.id in stored or _unmarked(old.id) in ids
                own = (old.file, old.digest) == (record.file, record.digest)
                if old.id not in self._taken and (own or self._is_vacated(old)) and (renumbered or not given):
                    yield old

        def linked(record: CaseRecord, old: Origin) -> bool:
            same_file = old.file == record.file or self._is_vacated(old)
            # Any number of people upload a judgment.docx.
            same_file &= not is_upload(record.file)
            return is_revision(self._cases[old.id], record.case, linked=same_file)

        def unlinked(record: CaseRecord, old: Origin) -> bool:
            return is_revision(self._cases[old.id], record.case, linked=False)

        if self._overwrite:
            match(lambda record: [old for old in named(record) if old.id == record.case.id], lambda *_: True)
        match(lambda record: [old for old in named(record) if old.digest == record.digest], unlinked)
        match(lambda record: left_by(record, by_text.get(record.digest, ())), unlinked)
        match(named, linked)
        left = {_place(file) for file in {old.file for old in olds.values()} if self.is_missing(file)}
        self._listed -= left - self._left
        self._left |= left
        self._beside |= set(map(_place, {record.file for record in held} & self._roots))
        if len(olds) < len(held):
            self._sketch_vacated()
        if self._vacated:
            match(lambda r: left_by(r, map(self._vacated.__getitem__, self._lookalikes.of(r.case))), unlinked)
        return olds

    def _sketch_vacated(self) -> None:
        """Sketch the cases whose files dropped them, also where others moved from or by a named file."""
        origins = list(self.unclaimed.values())
        for place in (self._left | self._beside) - self._listed:
            folder, suffix = place
            near = origins_within(self._view, folder)
            near = [each for each in near if each.file.endswith(suffix) and self.is_missing(each.file)]
            if place in self._left or len(near) <= MAX_NEIGHBOURS:
                origins += near
            self._listed.add(place)
        fresh = {
            each.id: each for each in origins if not (each.id in self._vacated or each.id in self._taken)
        }
        ids = [id for id, origin in fresh.items() if self._is_vacated(origin)]
        for start in range(0, len(ids), CASES_AT_ONCE):
            for id, (case, _) in self._view.cases(ids[start : start + CASES_AT_ONCE]).items():
                self._vacated[id] = fresh[id]
                self._lookalikes.add(case)

    def _id(self, record: CaseRecord, old: Origin | None, stored: dict[str, Origin]) -> str:
        """Choose the id. A case keeps its own while in its file, unless a name in it may be redacted."""
        id = record.case.id
        free = id not in stored and id not in self._taken
        if old:
            stays = (old.file == record.file or not free) and _label(old.id) == _label(id)
            if stays or _unmarked(old.id) == id:
                return old.id
        if free:
            return id
        mark = record.fingerprint
        while True:
            id = self.own_id(f"{_unmarked(record.case.id).encode()[:480].decode(errors='ignore')}~{mark[:8]}")
            if id not in self._taken and not self._view.origins([id], []):
                self.clashes[record.file].append(id)
                return id
            mark = digest_of(mark)

    def _has_moved(self, old: Origin, record: CaseRecord) -> bool:
        # A case in an export still comes from its own file, for as long as that holds it.
        return self._is_vacated(old) or file_named_in(record.case.metadata) == record.file

    def _is_vacated(self, origin: Origin) -> bool:
        """Tell whether the file of an unclaimed case has stopped giving it."""
        return origin.file in self.read or self.is_missing(origin.file)

    def _load(self, ids: list[str]) -> None:
        self._cases = {id: stored.case for id, stored in self._view.cases(list(set(ids))).items()}

    def _take(self, id: str) -> None:
        self._taken.add(id)
        self.unclaimed.pop(id, None)


def _unmarked(id: str) -> str:
    return _CLASH_MARK.sub("", id)


def _label(id: str) -> str | None:
    """Return the name, number or title in an id that a reader made, or None for a given id."""
    made = _MADE_ID.fullmatch(_unmarked(id))
    return made[1] if made else None


def _place(file: str) -> tuple[str, str]:
    """Return a file's folder and suffix."""
    return file.rpartition("/")[0] or "/", PurePath(file).suffix
