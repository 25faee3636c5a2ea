"""A stream of cases into a backend, a bounded batch at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from legalretrieve_indexer.backend import Entry, Writer
from legalretrieve_indexer.cards import card_of
from legalretrieve_indexer.records import Record, record_of
from legalretrieve_indexer.results import Added
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.errors import Error, TextError
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import Analysis, analyse

if TYPE_CHECKING:
    from legalretrieve_reranker.model import Model

BATCH_CHARACTERS = 500_000
BATCH_CASES = 500

OnError = Callable[[Error], object] | None
Progress = Callable[[int], object] | None


def report(error: Error, on_error: OnError) -> None:
    if on_error is None:
        raise error
    on_error(error)


def add_cases(
    writer: Writer, model: "Model", cases: Iterable[Case], on_error: OnError, progress: Progress
) -> Added:
    counts: Counter[str] = Counter()

    def skip(error: Error) -> None:
        report(error, on_error)
        counts["skipped"] += 1

    def records() -> Iterator[Record]:
        for case in cases:
            try:
                record = record_of(case)
            except Error as error:
                skip(error)
                if progress:
                    progress(1)
            else:
                yield record

    for batch in batches(records()):
        known = writer.fingerprints([record.case.id for record in batch])
        changed = [record for record in batch if known.get(record.case.id) != record.fingerprint]
        counts["unchanged"] += len(batch) - len(changed)
        analysed = []
        try:
            for record in changed:
                try:
                    analysed.append((record, analyse_case(record.case, model)))
                except TextError as error:
                    skip(error)
                else:
                    counts["replaced" if record.case.id in known else "added"] += 1
        finally:
            if analysed:
                writer.put(entries_of(analysed, model))
        if progress:
            progress(len(batch))
    return Added(**counts)


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Batches with distinct ids. If `records` raises, the cases before that still come first."""
    batch: dict[str, Record] = {}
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


def analyse_case(case: Case, model: "Model") -> Analysis:
    analysis = analyse(case.text, f"case {case.id!r}")
    try:
        model.networks(analysis.language)
    except TextError as cause:
        raise TextError(f"cannot read case {case.id!r}: {cause}") from None
    return analysis


def entries_of(analysed: list[tuple[Record, Analysis]], model: "Model") -> list[Entry]:
    profiles = model.profiles([analysis for _, analysis in analysed])
    return [
        Entry(record, profile, card_of(record, describe(record.case, analysis)))
        for (record, analysis), profile in zip(analysed, profiles, strict=True)
    ]
