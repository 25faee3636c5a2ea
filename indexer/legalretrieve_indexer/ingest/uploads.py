"""Cases and files that were sent, rather than read from this machine's disk."""

from collections.abc import Iterable, Iterator

from legalretrieve_indexer.backends.base import View
from legalretrieve_indexer.backends.confined import ConfinedWriter
from legalretrieve_indexer.ingest.batches import OnError
from legalretrieve_indexer.ingest.importing import Import
from legalretrieve_indexer.ingest.origins import UPLOADS
from legalretrieve_indexer.ingest.records import CaseRecord
from legalretrieve_indexer.readers.files import OnNotice, Upload, located_cases
from legalretrieve_indexer.readers.own_outputs import own_output
from legalretrieve_indexer.readers.source import FileNotice, Located, Source
from legalretrieve_indexer.readers.tables.columns import Fields
from legalretrieve_indexer.results import Added, Received, Uploaded
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.workers import Workers


class UploadImport(Import):
    """One run: hand `records` to the index, and then ask for the `receipt`."""

    def __init__(
        self,
        view: View,
        items: Iterable[Case | Upload],
        fields: Fields | None,
        replace: bool,
        on_error: OnError,
        on_notice: OnNotice,
    ) -> None:
        super().__init__(view, [], fields, None, replace, on_error, on_notice)
        # An upload cannot be a stored case's file in a new place.
        self._reconciler.is_missing = lambda file: False
        if isinstance(view, ConfinedWriter):
            self._reconciler.own_id = view.own_id
        self._items = list(items)
        self._handed: list[tuple[str, str]] = []  # each record's id and fingerprint

    def records(self, workers: Workers | None = None) -> Iterator[CaseRecord]:
        for record in super().records(workers):
            self._handed.append((record.case.id, record.fingerprint))
            yield record

    def receipt(self, added: Added) -> Uploaded:
        counts = self.result(added)
        stored = self._view.fingerprints([id for id, _ in self._handed])
        # With no folder to compare, the reconciler keeps the order in which the cases were found.
        places = zip(self._handed, self._places.values(), strict=True)
        cases = [Received(id, place) for (id, fingerprint), place in places if stored.get(id) == fingerprint]
        return Uploaded(counts.added, counts.replaced, counts.unchanged, counts.skipped, cases)

    def _record(self, file: str, found: Located) -> CaseRecord:
        try:
            record = super()._record(file, found)
            return self._view.adopt(record) if isinstance(self._view, ConfinedWriter) else record
        except Error as cause:
            raise Error(Notice("placed", place=found.place, cause=cause.message)) from None

    def _located(self, workers: Workers | None) -> Iterator[tuple[str, Located]]:
        cases = (item for item in self._items if not isinstance(item, Upload))
        for at, case in enumerate(cases):
            # Each is a file of its own. In one file, a text under another id is a row that was renumbered.
            yield f"{UPLOADS}/{getattr(case, 'id', '')}", Located(case, f"cases[{at}]")
        files = (_unless_our_own(item) for item in self._items if isinstance(item, Upload))
        yield from located_cases(files, self._fields, self._skip, self._on_notice)


def _unless_our_own(upload: Upload) -> Source | FileNotice:
    """Keep out reports and matters, which hold a client's facts and lie beside the judgments."""
    source = upload.source(UPLOADS)
    notice = own_output(source, but_exports="/" not in upload.name)
    return FileNotice(notice) if notice else source
