"""The protocols that a storage engine must meet. Engines store and retrieve; they never score."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol, Self

import numpy as np

from legalretrieve_indexer.authority.ranks import authority_rank
from legalretrieve_indexer.backends.cards import Card, Facets, facets_of
from legalretrieve_indexer.filtering.phrases import Phrase
from legalretrieve_indexer.filtering.selection import EVERYTHING, Selection
from legalretrieve_indexer.ingest.origins import Origin, is_within
from legalretrieve_indexer.ingest.records import CaseRecord
from legalretrieve_indexer.search.titles import CaseName
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import Floats, WeightedTerms, term_tokens
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import ANALYSER_VERSION

FORMAT = 2
MAX_TITLES = 100
UNSOUND_MODEL = "the index's copy of the model is damaged"

Scored = list[tuple[str, float]]  # digests of texts, each with a score
Page = dict[str, Case | None]  # by id, with None for a case that is damaged


# Derived work that a write has left over. Any process may do it, or else the end of the write does.
Upkeep = Callable[[], None]


class Packed(NamedTuple):
    """The stored form of all that is derived from a case. Workers make it, to spare the storing process."""

    features: bytes
    card: bytes
    facets: Facets
    authority: int

    @classmethod
    def of(cls, record: CaseRecord, features: CaseFeatures, card: Card) -> Self:
        facets = facets_of(card, record.case.metadata)
        return cls(features.to_bytes(), card.to_bytes(), facets, authority_rank(card.details))


class AnalysedCase(NamedTuple):
    record: CaseRecord
    packed: Packed

    @property
    def features(self) -> CaseFeatures:
        return CaseFeatures.from_bytes(self.packed.features)

    @property
    def card(self) -> Card:
        return Card.from_bytes(self.packed.card)


Put = Callable[[Sequence[AnalysedCase]], Upkeep | None]


class Stored(NamedTuple):
    case: Case
    card: Card


class Generation(NamedTuple):
    """The model digest and analyser version that everything derived was made with."""

    number: int
    model: str
    analyser: int


class Totals(NamedTuple):
    cases: int
    sentences: int
    rationales: int


class CandidateLists(NamedTuple):
    """Distinct texts in `best_first` order by BM25 and by inner product, and the cases in each language.

    `unknown` counts the cases that the selection leaves out only for want of a field.
    """

    words: Scored
    dense: Scored
    languages: dict[str, int]
    unknown: int


class Mentions(NamedTuple):
    """Cases whose title may fit a name; and, as `having.words`, the texts that have some phrases."""

    titled: list[Card]
    having: CandidateLists


class Newest(NamedTuple):
    """Cases by date, with the undated last, and then by id. `unknown` is as in `CandidateLists`."""

    cards: list[Card]
    unknown: int


class SupersededError(Error):
    """A view's generation was replaced while it was in use. A new view will work."""

    def __init__(self) -> None:
        super().__init__("the index was rebuilt or deleted meanwhile; try again")


class NoIndexError(Error):
    def __init__(self, where: str) -> None:
        super().__init__(f"there is no index at {where}; create one with `legalretrieve index`")


class DamagedError(Error):
    """Stored bytes that are not those that were written."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is damaged; run `legalretrieve check`")


class View(Protocol):
    """One generation of an index. Ids and digests that it does not hold are left out of answers.

    Where a selection may be left out, it has no phrases.
    """

    @property
    def generation(self) -> Generation: ...

    @property
    def format(self) -> int:
        """The index format of the release that built the generation."""

    def model_folder(self) -> Path: ...

    def has_edits(self) -> bool:
        """Tell whether a case is known to have been edited in the engine itself since its analysis."""

    def totals(self, selection: Selection = EVERYTHING) -> dict[str, Totals]:
        """Count the selected cases, sentences and rationales, by language."""

    def selected(self, ids: Sequence[str], selection: Selection = EVERYTHING) -> set[str]: ...

    def cases(self, ids: Sequence[str], selection: Selection = EVERYTHING) -> dict[str, Stored]: ...

    def fingerprints(self, ids: Sequence[str]) -> dict[str, str]:
        """Return each case's fingerprint, which is blank if it was edited in the engine itself."""

    def origins(self, ids: Sequence[str], digests: Sequence[str]) -> list[Origin]:
        """Return the origins of the cases that have one of the ids or one of the texts."""

    def origins_between(self, first: str, last: str) -> list[Origin]:
        """Return the origins whose files sort between two names, and perhaps others."""

    def page(self, after: str) -> Page:
        """Return the next few cases in the order of their ids, reading nothing that is derived."""

    def retrieve(
        self,
        language: str,
        terms: WeightedTerms | None,
        vector: Floats | None,
        limit: int,
        selection: Selection,
    ) -> CandidateLists: ...

    def look_up(
        self,
        language: str,
        terms: WeightedTerms | None,
        phrases: Sequence[Phrase],
        name: CaseName | None,
        limit: int,
        selection: Selection,
    ) -> Mentions:
        """Find the texts with all the phrases, if any are given: by BM25, then those with no term at 0.

        Also find up to `MAX_TITLES` cases, in any language, whose titles have the name's clues, shortest
        first.
        """

    def feature_sets(self, digests: Sequence[str]) -> dict[str, CaseFeatures]: ...

    def representatives(self, digests: Sequence[str], selection: Selection) -> dict[str, Stored]:
        """Return for each text the selected case with the highest authority, and then the first id."""

    def cards(self, selection: Selection) -> list[Card]:
        """Return every case of a selection that has a condition, in the order of the ids."""

    def newest(self, selection: Selection, limit: int) -> Newest:
        """Return the newest `limit` selected cases, in any language."""

    def linked_counts(
        self, asked: Sequence[list[str]], field: str = "link", selection: Selection = EVERYTHING
    ) -> list[int]:
        """Count, for each list of links or of another facet's values, the cases that have any of them."""

    def counts(
        self, asked: Sequence[tuple[str, str]], selection: Selection = EVERYTHING
    ) -> list[dict[str, int]]:
        """Count, for each facet field and substring, the cases by each value that contains it."""


class Writer(View, Protocol):
    def put(self, entries: Sequence[AnalysedCase]) -> Upkeep | None:
        """Add or replace cases with distinct ids, durably. What a record `replaces` never goes first."""

    def delete(self, ids: Sequence[str]) -> int: ...


class Backend(Protocol):
    name: str
    where: str

    def reading(self, frozen: bool = False) -> AbstractContextManager[View]:
        """Open a view. A `frozen` one shows no write that comes after it was opened."""

    def writing(self) -> AbstractContextManager[Writer]:
        """Open a writer. Its changes are searchable once the block is left, however it is left."""

    def rebuilding(self, bundle: Bundle) -> AbstractContextManager[Put]:
        """Shut writers out, take every case's new features, and switch atomically if the block succeeds."""

    def faults(self) -> list[str]:
        """List what is wrong in the engine's own derived structures. A rebuild mends all of it."""

    def compact(self) -> None:
        """Wipe what is left of removed cases, as far as that needs no rebuild."""

    def close(self) -> None: ...


@contextmanager
def decoding() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as cause:
        raise DamagedError("a stored case or its analysis") from cause


def generation_of(number: int, bundle: Bundle) -> Generation:
    return Generation(number, bundle.digest, ANALYSER_VERSION)


def holds_model(folder: Path, generation: Generation) -> bool:
    try:
        return Bundle(folder).digest == generation.model
    except Error:
        return False


def best_first(scored: Iterable[tuple[str, float]]) -> Scored:
    """Sort by score. Ties fall by digest, so that neither ids nor the order of insertion matter."""
    return sorted(scored, key=lambda item: (-item[1], item[0]))


def document_tokens(features: CaseFeatures) -> str:
    """Return the text that a BM25 engine indexes: each term as often as the case has it."""
    return term_tokens(np.repeat(features.terms, features.counts))


def check_format(where: str, found: int) -> None:
    if not 1 <= found <= FORMAT:
        raise Error(
            f"the index at {where} has format {found}, and this release reads 1 to {FORMAT}; "
            "upgrade legalretrieve"
        )


def is_outdated(where: str, generation: Generation) -> bool:
    """Tell whether an earlier analyser made the generation. Raise `Error` if a later one did."""
    if generation.analyser > ANALYSER_VERSION:
        raise Error(f"the index at {where} was made by a later analyser; upgrade legalretrieve to add to it")
    return generation.analyser < ANALYSER_VERSION


def origins_within(view: View, root: str) -> list[Origin]:
    """Return the origins of the cases from a file, or from anywhere in a folder."""
    found = view.origins_between(root, root + chr(0x10FFFF))
    return [origin for origin in found if is_within(origin.file, root)]


def has_outcomes(view: View) -> bool:
    return view.format > 1
