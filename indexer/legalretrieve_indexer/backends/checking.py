"""Check that an index's cases are whole, and that what was derived from them still fits."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from legalretrieve_indexer.backends.base import DamagedError, Page, View, holds_model
from legalretrieve_indexer.ingest.batches import Progress
from legalretrieve_indexer.ingest.records import CaseRecord, digest_of, record_of
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import SHIPPED

UNSOUND_ANALYSIS = "the stored analysis of some cases is missing or damaged"
LOST_MODEL = "the index's model is lost; run `legalretrieve reindex`, with --model if it was your own"


class Examination(NamedTuple):
    cases: int
    damaged: list[str]  # ids
    edited: set[str]  # the ids of those that were changed in the engine itself
    faults: list[str]  # in what is derived


def examine(view: View, progress: Progress) -> Examination:
    cases, damaged, edited, analysed = 0, [], set[str](), True
    for page in _pages(view):
        cases += len(page)
        damaged += [id for id, case in page.items() if case is None]
        whole = [id for id, case in page.items() if case]
        edited.update(id for id, fingerprint in view.fingerprints(whole).items() if not fingerprint)
        analysed = analysed and _analysed(view, [id for id in whole if id not in edited])
        if progress:
            progress(len(page))
    return Examination(cases, damaged, edited, [] if analysed else [UNSOUND_ANALYSIS])


def own_model(view: View) -> Path | None:
    """Return a folder with the very model that made the index: its own copy, or else the shipped one."""
    with suppress(DamagedError):
        if holds_model(folder := view.model_folder(), view.generation):
            return folder
    return SHIPPED if holds_model(SHIPPED, view.generation) else None


def edited_records(view: View, ids: set[str]) -> Iterator[CaseRecord]:
    """Yield the cases `ids` as they now stand, each with the file that it came from."""
    for page in _pages(view):
        cases = {id: case for id, case in page.items() if case and id in ids}
        for id, file, _ in view.origins(list(cases), []):
            yield record_of(cases[id])._replace(file=file)


def damaged_case(id: str) -> Error:
    return Error(f"the stored case {id!r} is damaged; remove it, and index its file again")


def _pages(view: View) -> Iterator[Page]:
    after = ""
    while page := view.page(after):
        yield page
        *_, after = page


def _analysed(view: View, ids: list[str]) -> bool:
    """Tell whether each case has its own card, and features whose sentences lie in its text."""
    with suppress(DamagedError, KeyError):
        stored = view.cases(ids)
        feature_sets = view.feature_sets(list({card.digest for _, card in stored.values()}))
        for id in ids:
            case, card = stored[id]
            edges = feature_sets[card.digest].spans.ravel().tolist()
            edges = [0, *edges, len(case.text)]
            if (card.id, card.digest) != (id, digest_of(case.text)) or edges != sorted(edges):
                return False
        return True
    return False
