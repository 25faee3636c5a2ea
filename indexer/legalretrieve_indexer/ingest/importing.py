"""Import files and folders into an index that may have seen them before."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from os import PathLike

from legalretrieve_indexer.backends.base import View
from legalretrieve_indexer.ingest.batches import OnError, Progress, analysis_of, batches, report
from legalretrieve_indexer.ingest.origins import full_name
from legalretrieve_indexer.ingest.reconcile import Reconciler
from legalretrieve_indexer.ingest.records import CaseRecord, in_shard, record_of
from legalretrieve_indexer.readers.files import OnNotice, checked_paths, id_taken, located_cases, sources_in
from legalretrieve_indexer.readers.source import Located
from legalretrieve_indexer.readers.tables.columns import Fields
from legalretrieve_indexer.results import Added, Change, Imported
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.workers import Workers


class Import:
    """One run: hand `records` to the index, and then ask for the `result`."""

    def __init__(
        self,
        view: View,
        paths: Sequence[str | PathLike[str]],
        fields: Fields | None,
        shard: tuple[int, int] | None,
        replace: bool,
        on_error: OnError,
        on_notice: OnNotice,
    ) -> None:
        self._view, self._paths, self._fields, self._shard = view, checked_paths(paths), fields, shard
        self._on_error, self._on_notice = on_error, on_notice
        self._skipped = 0
        self._changes: list[Change] = []
        self._places: dict[tuple[str, str, str], str] = {}  # of the cases found, by id, digest and title
        # A path that is not there may be a drive that is not mounted, so nothing under it counts as gone.
        roots = [full_name(path) for path in self._paths if os.access(path, os.F_OK)]
        self._reconciler = Reconciler(view, roots, overwrite=replace)

    def records(self, workers: Workers | None = None) -> Iterator[CaseRecord]:
        shard = self._shard
        return self._reconciler.records(
            self._found(workers), lambda id: shard is None or in_shard(id, *shard)
        )

    def rehearse(self, progress: Progress) -> Added:
        """Count what storing `records` would do, and store nothing."""
        counts: Counter[str] = Counter()
        for batch in batches(self.records()):
            known = self._view.fingerprints([record.case.id for record in batch])
            for record in batch:
                if not record.changes(known):
                    counts["unchanged"] += 1
                    continue
                if isinstance(refusal := analysis_of(record.case), Error):
                    self._skip(refusal)
                    continue
                old = record.old_id(known)
                counts["replaced" if old else "added"] += 1
                self._changes.append(Change(record.case.id, record.file, old))
            if progress:
                progress(len(batch))
        return Added(**counts)

    def result(self, added: Added) -> Imported:
        reconciler = self._reconciler
        for old, file in reconciler.revised:
            self._on_notice(Notice("revised", id=old.id, old=old.file or "no file", file=file))
        for file, ids in reconciler.clashes.items():
            more = Notice("cases_in_all", count=len(ids)) if len(ids) > 1 else ""
            self._on_notice(
                Notice("id_changed", file=file, id=ids[0].rpartition("~")[0], new=ids[0], more=more)
            )
        gone, unsure = defaultdict(list), Counter[str]()
        # A worker cannot tell what the others have found.
        for id, file, _ in sorted(reconciler.unclaimed.values()) if not self._shard else ():
            if reconciler.read.get(file) is False:
                unsure[file] += 1
            elif file in reconciler.read or reconciler.is_missing(file):
                gone[file].append(id)
        for file, count in unsure.items():
            self._on_notice(Notice("read_in_part", file=file, count=count))
        counts = added.added, added.replaced, added.unchanged, added.skipped + self._skipped
        return Imported(*counts, gone=dict(sorted(gone.items())), changes=self._changes)

    def _located(self, workers: Workers | None) -> Iterator[tuple[str, Located]]:
        sources, read = sources_in(self._paths), self._reconciler.read.__setitem__
        return located_cases(sources, self._fields, self._skip, self._on_notice, read, workers)

    def _record(self, file: str, found: Located) -> CaseRecord:
        return record_of(found.case)._replace(file=file)

    def _found(self, workers: Workers | None) -> Iterator[CaseRecord]:
        seen = self._places
        for file, found in self._located(workers):
            try:
                record = self._record(file, found)
                if (key := (found.case.id, record.digest, found.case.title)) in seen:
                    raise id_taken(found, seen[key])
            except Error as error:
                self._skip(error)
            else:
                seen[key] = found.place
                yield record

    def _skip(self, error: Error) -> None:
        report(error, self._on_error)
        self._skipped += 1
