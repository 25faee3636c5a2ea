"""Deduplicate a ranking of texts: copies become one judgment, and near-duplicates a series."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from legalretrieve_indexer.authority.copies import result_words
from legalretrieve_indexer.authority.links import Links, numbered_apart
from legalretrieve_indexer.authority.ranks import authority_rank
from legalretrieve_indexer.backends.base import Scored, Stored, View
from legalretrieve_indexer.backends.cards import Card
from legalretrieve_indexer.filtering.selection import Selection
from legalretrieve_indexer.results import MatchedBy
from legalretrieve_reranker.features.case_features import CaseFeatures

MIN_SHARED_TERMS = 0.85  # of those that either text has
MIN_COSINE = 0.9  # only spares most pairs the count
_SAME_IN_A_SERIES = ("court", "document_type", "disposition", "publication")


@dataclass(frozen=True, slots=True)
class DuplicateGroup:
    """A judgment and its copies. `candidate` is the ranked text's digest, which `shown` need not have."""

    candidate: str
    score: float
    shown: Stored
    copies: list[Card]
    series: list["DuplicateGroup"] = field(default_factory=list)
    matched_by: MatchedBy = "similarity"


def ids_of(groups: Iterable[DuplicateGroup]) -> set[str]:
    members = (member for group in groups for member in (group, *group.series))
    return {card.id for member in members for card in (member.shown.card, *member.copies)}


class CaseReader:
    """A cache of the selected case of each text, and of its links."""

    def __init__(self, view: View, selection: Selection) -> None:
        self._view, self._selection = view, selection
        self._stored: dict[str, Stored | None] = {}
        self.links = Links(view)

    def __contains__(self, digest: str) -> bool:
        return digest in self._stored

    def __getitem__(self, digest: str) -> Stored | None:
        self.load([digest])
        return self._stored[digest]

    def load(self, digests: Iterable[str]) -> None:
        if wanted := [digest for digest in dict.fromkeys(digests) if digest not in self._stored]:
            found = self._view.representatives(wanted, self._selection)
            self._stored |= {digest: found.get(digest) for digest in wanted}
            self.links.load([stored.card for stored in found.values()])


def deduplicate(
    cases: CaseReader,
    ranking: Scored,
    feature_sets: Mapping[str, CaseFeatures],
    k: int,
    taken: Iterable[str],
    accepts: Callable[[str], bool],
) -> list[DuplicateGroup]:
    """Return the first `k` judgments that have no id in `taken`, and a text that `accepts` takes.

    Cases are read only as far down the ranking as is needed.
    """
    heads: list[DuplicateGroup] = []
    near_duplicates: dict[str, list[DuplicateGroup]] = {}
    seen = set(taken)
    alike = _NearDuplicates(feature_sets)
    for at, (digest, score) in enumerate(ranking):
        if len(heads) == k and digest not in near_duplicates:
            continue
        if digest not in cases:
            rest = [other for other, _ in ranking[at:]]
            # Reading further ahead the further it has come keeps the round trips few.
            ahead = max(k - len(heads), at - k) if len(heads) < k else 0
            cases.load([*rest[:ahead], *(other for other in rest if other in near_duplicates)])
        stored = cases[digest]
        if stored is None or stored.card.id in seen or not accepts(stored.case.text):
            continue
        group = DuplicateGroup(digest, score, *_shown_and_copies(cases, stored, seen, accepts))
        head = next((head for head in near_duplicates.get(digest, ()) if _in_series(head, group)), None)
        if head:
            head.series.append(group)
        elif len(heads) < k:
            heads.append(group)
            for near_duplicate in alike.of(digest) if group.shown.card.details.number else ():
                near_duplicates.setdefault(near_duplicate, []).append(group)
        seen |= ids_of([group])
    return heads


def _shown_and_copies(
    cases: CaseReader, stored: Stored, taken: set[str], accepts: Callable[[str], bool]
) -> tuple[Stored, list[Card]]:
    """Show the copy with the highest authority that passes the filters."""
    copies = [copy for copy in cases.links.copies(stored.card) if copy.id not in taken]
    rank, language = authority_rank(stored.card.details), stored.card.details.language
    higher = [
        copy for copy in copies if authority_rank(copy.details) > rank and copy.details.language == language
    ]
    cases.load(copy.digest for copy in higher)
    passing = (found for copy in higher if (found := cases[copy.digest]) and found.card == copy)
    shown = next((found for found in passing if accepts(found.case.text)), stored)
    return shown, [copy for copy in (stored.card, *copies) if copy != shown.card]


class _NearDuplicates:
    def __init__(self, feature_sets: Mapping[str, CaseFeatures]) -> None:
        self._feature_sets = feature_sets
        self._digests = list(feature_sets)
        self._vectors = np.array([features.vector for features in feature_sets.values()])
        self._sizes = np.array([len(features.terms) for features in feature_sets.values()])

    def of(self, digest: str) -> list[str]:
        """Return the digests of the texts that have nearly the same terms."""
        if (features := self._feature_sets.get(digest)) is None:
            return []
        size, sizes = len(features.terms), self._sizes
        possible = np.minimum(size, sizes) >= MIN_SHARED_TERMS * np.maximum(size, sizes)
        near_duplicates = []
        for at in np.flatnonzero(possible & (self._vectors @ features.vector >= MIN_COSINE)).tolist():
            terms = self._feature_sets[self._digests[at]].terms
            shared = len(np.intersect1d(features.terms, terms, assume_unique=True))
            if shared >= MIN_SHARED_TERMS * (size + len(terms) - shared):
                near_duplicates.append(self._digests[at])
        return near_duplicates


def _in_series(head: DuplicateGroup, other: DuplicateGroup) -> bool:
    # One word can turn an outcome, so the ruling and the charges must agree too.
    a, b = head.shown.card.details, other.shown.card.details
    return (
        numbered_apart(head.shown.card, other.shown.card)
        and all(getattr(a, name) == getattr(b, name) for name in _SAME_IN_A_SERIES)
        and set(a.causes) == set(b.causes)
        and result_words(head.shown.case.text, a) == result_words(other.shown.case.text, b)
    )
