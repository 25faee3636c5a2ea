"""Analyse and store a stream of cases, a bounded batch at a time."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from legalretrieve_indexer.authority.overruling import overrulings_in
from legalretrieve_indexer.authority.parties import party_keys
from legalretrieve_indexer.backends.base import AnalysedCase, Packed, Put, Upkeep, Writer
from legalretrieve_indexer.backends.cards import Card, card_of
from legalretrieve_indexer.ingest.records import CaseRecord, record_of
from legalretrieve_indexer.results import Added
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.errors import Error, TextError
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_reranker.workers import Job, Workers

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model

BATCH_CHARACTERS = 500_000
BATCH_CASES = 500
CASE_OVERHEAD = 700  # the characters that take as long to analyse as any case takes apart from its text
UPKEEP_CASES = 1000  # which bounds what a crash leaves to catch up on

OnError = Callable[[Error], object] | None
Progress = Callable[[int], object] | None


class _PendingBatch(NamedTuple):
    ids: set[str]
    known: dict[str, str]  # the fingerprints stored under them
    changed: list[CaseRecord]
    outcomes: Job[list[Packed | TextError]]  # of the changed records


class _EntrySink:
    """A sink that stores entries, and has the workers do the backend's upkeep, one round at a time."""

    def __init__(self, put: Put, workers: Workers) -> None:
        self._put, self._workers = put, workers
        self._upkeep: Upkeep | None = None
        self._round: Job[None] | None = None
        self._lag = 0

    def put(self, entries: Sequence[AnalysedCase]) -> None:
        self._upkeep = self._put(entries)
        self._lag += len(entries)
        if self._round and not self._round.is_under_way:
            self._join()
        if self._upkeep and self._lag >= UPKEEP_CASES and not self._round:
            self._round, self._lag = self._workers.run(self._upkeep), 0

    def finish(self) -> None:
        self._join()
        if self._upkeep and self._workers.ready:
            self._workers.run(self._upkeep)()

    def _join(self) -> None:
        if self._round:
            self._round()
        self._round = None


def report(error: Error, on_error: OnError) -> None:
    if on_error is None:
        raise error
    on_error(error)


def add_cases(
    writer: Writer,
    workers: Workers,
    cases: Iterable[Case | CaseRecord],
    on_error: OnError,
    progress: Progress,
) -> Added:
    counts: Counter[str] = Counter()

    def skip(error: Error) -> None:
        report(error, on_error)
        counts["skipped"] += 1

    def records() -> Iterator[CaseRecord]:
        for case in cases:
            try:
                record = case if isinstance(case, CaseRecord) else record_of(case)
            except Error as error:
                skip(error)
                if progress:
                    progress(1)
            else:
                yield record

    sink = _EntrySink(writer.put, workers)
    for batch in _prefetched(workers, records(), writer.fingerprints):
        counts["unchanged"] += len(batch.ids) - len(batch.changed)
        entries = []
        try:
            for record, outcome in zip(batch.changed, batch.outcomes() if batch.changed else (), strict=True):
                if isinstance(outcome, TextError):
                    skip(outcome)
                else:
                    entries.append(AnalysedCase(record, outcome))
                    counts["replaced" if record.old_id(batch.known) else "added"] += 1
        finally:
            if entries:
                sink.put(entries)
        if progress:
            progress(len(batch.ids))
    sink.finish()
    return Added(**counts)


def rebuild(put: Put, workers: Workers, cases: Iterable[Case], progress: Progress) -> None:
    """Hand every case to `put`, or raise."""
    sink = _EntrySink(put, workers)
    for batch in _prefetched(workers, map(record_of, cases), lambda ids: {}):
        entries = []
        for record, outcome in zip(batch.changed, batch.outcomes(), strict=True):
            if isinstance(outcome, TextError):
                raise outcome
            entries.append(AnalysedCase(record, outcome))
        sink.put(entries)
        if progress:
            progress(len(entries))
    sink.finish()


def _prefetched(
    workers: Workers, records: Iterable[CaseRecord], fingerprints: Callable[[Sequence[str]], dict[str, str]]
) -> Iterator[_PendingBatch]:
    """Yield batches in order, while the workers are busy with the next few."""
    waiting: deque[_PendingBatch] = deque()
    try:
        for batch in batches(records):
            ids = {record.case.id for record in batch}
            # What is stored under an id is only known once the batches that have it are written.
            while any(earlier.ids & ids for earlier in waiting):
                yield waiting.popleft()
            known = fingerprints(list(ids))
            changed = [record for record in batch if record.changes(known)]
            characters = sum(CASE_OVERHEAD + len(record.case.text) for record in changed)
            waiting.append(_PendingBatch(ids, known, changed, workers.submit(analysed, changed, characters)))
            while len(waiting) * BATCH_CHARACTERS > workers.backlog:
                yield waiting.popleft()
    except Exception:
        yield from waiting
        raise
    yield from waiting


def batches(records: Iterable[CaseRecord]) -> Iterator[list[CaseRecord]]:
    """Yield batches with distinct ids. If `records` raises, the cases before that still come first."""
    batch: dict[str, CaseRecord] = {}
    characters = 0
    try:
        for record in records:
            if characters >= BATCH_CHARACTERS or len(batch) >= BATCH_CASES or record.case.id in batch:
                yield list(batch.values())
                batch, characters = {}, 0
            batch[record.case.id] = record
            characters += len(record.case.text) + len(record.case.title) + len(record.metadata)
    except Exception:
        if batch:
            yield list(batch.values())
        raise
    if batch:
        yield list(batch.values())


def _card(record: CaseRecord, analysis: Analysis) -> Card:
    card = card_of(record, describe(record.case, analysis))
    if analysis.language != "en":
        return card
    parties = party_keys(record.case, card.details.jurisdiction)
    return card._replace(parties=parties, overrulings=overrulings_in(analysis))


def analysed(model: "Model", records: list[CaseRecord]) -> list[Packed | TextError]:
    analyses = [_analysis(record.case, model) for record in records]
    feature_sets = iter(model.feature_sets([found for found in analyses if isinstance(found, Analysis)]))
    return [
        Packed.of(record, next(feature_sets), _card(record, found)) if isinstance(found, Analysis) else found
        for record, found in zip(records, analyses, strict=True)
    ]


def analysis_of(case: Case) -> Analysis | TextError:
    try:
        return analyse(case.text, Notice("the_case", id=case.id))
    except TextError as error:
        return error


def _analysis(case: Case, model: "Model") -> Analysis | TextError:
    if isinstance(analysis := analysis_of(case), TextError):
        return analysis
    try:
        model.parameters(analysis.language)
    except TextError as cause:
        return TextError(f"cannot read case {case.id!r}: {cause}")
    return analysis
