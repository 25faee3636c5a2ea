"""From a ranking of texts to distinct judgments: copies become one, and near-identical ones a series."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from legalretrieve_indexer.backend import Scored, Stored, View
from legalretrieve_indexer.cards import Card
from legalretrieve_indexer.links import Links, numbered_apart
from legalretrieve_indexer.selection import Selection
from legalretrieve_reranker.details import authority_rank, result_words
from legalretrieve_reranker.features.profile import Profile

MIN_SHARED_TERMS = 0.85  # of those that either text has
MIN_COSINE = 0.9  # only spares most pairs the count
_SAME_IN_A_SERIES = ("court", "document_type", "disposition", "publication")


@dataclass(slots=True)
class Judgment:
    """`nominee` is the digest of the text that was ranked, which `shown` need not have."""

    nominee: str
    score: float
    shown: Stored
    copies: list[Card]
    series: list["Judgment"] = field(default_factory=list)


class Folding:
    """It reads only as far down a ranking as it must, and keeps what it has read."""

    def __init__(self, view: View, links: Links, selection: Selection) -> None:
        self._view, self._links, self._selection = view, links, selection
        self._stored: dict[str, Stored | None] = {}

    def fold(
        self, ranking: Scored, profiles: Mapping[str, Profile], k: int, taken: set[str]
    ) -> list[Judgment]:
        """The first `k` judgments that have no id in `taken`."""
        heads: list[Judgment] = []
        twins: dict[str, list[Judgment]] = {}
        taken = set(taken)
        alike = _Likeness(profiles)
        for at, (digest, score) in enumerate(ranking):
            if len(heads) == k and digest not in twins:
                continue
            if digest not in self._stored:
                rest = [other for other, _ in ranking[at:]]
                self._load([*rest[: k - len(heads)], *(other for other in rest if other in twins)])
            stored = self._stored[digest]
            if stored is None or stored.card.id in taken:
                continue
            judgment = self._judgment(digest, score, stored, taken)
            card = judgment.shown.card
            head = next((head for head in twins.get(digest, ()) if _in_series(head, judgment)), None)
            if head:
                head.series.append(judgment)
            elif len(heads) < k:
                heads.append(judgment)
                for twin in alike.twins(digest) if card.details.number else ():
                    twins.setdefault(twin, []).append(judgment)
            taken.update(copy.id for copy in (card, *judgment.copies))
        return heads

    def _judgment(self, digest: str, score: float, stored: Stored, taken: set[str]) -> Judgment:
        """Show the copy with the highest authority that passes the filters."""
        copies = [copy for copy in self._links.copies(stored.card) if copy.id not in taken]
        rank, language = authority_rank(stored.card.details), stored.card.details.language
        higher = [
            copy
            for copy in copies
            if authority_rank(copy.details) > rank and copy.details.language == language
        ]
        self._load(copy.digest for copy in higher)
        passing = (found for copy in higher if (found := self._stored[copy.digest]) and found.card == copy)
        shown = next(passing, stored)
        return Judgment(digest, score, shown, [copy for copy in (stored.card, *copies) if copy != shown.card])

    def _load(self, digests: Iterable[str]) -> None:
        if wanted := [digest for digest in dict.fromkeys(digests) if digest not in self._stored]:
            found = self._view.representatives(wanted, self._selection)
            self._stored |= {digest: found.get(digest) for digest in wanted}
            self._links.load([stored.card for stored in found.values()])


class _Likeness:
    def __init__(self, profiles: Mapping[str, Profile]) -> None:
        self._profiles = profiles
        self._digests = list(profiles)
        self._vectors = np.array([profile.vector for profile in profiles.values()])
        self._sizes = np.array([len(profile.terms) for profile in profiles.values()])

    def twins(self, digest: str) -> list[str]:
        """The texts that have nearly the same terms."""
        if (profile := self._profiles.get(digest)) is None:
            return []
        size, sizes = len(profile.terms), self._sizes
        possible = np.minimum(size, sizes) >= MIN_SHARED_TERMS * np.maximum(size, sizes)
        twins = []
        for at in np.flatnonzero(possible & (self._vectors @ profile.vector >= MIN_COSINE)).tolist():
            terms = self._profiles[self._digests[at]].terms
            shared = len(np.intersect1d(profile.terms, terms, assume_unique=True))
            if shared >= MIN_SHARED_TERMS * (size + len(terms) - shared):
                twins.append(self._digests[at])
        return twins


def _in_series(head: Judgment, other: Judgment) -> bool:
    """One word can turn an outcome, so the ruling and the charges must agree too."""
    a, b = head.shown.card.details, other.shown.card.details
    return (
        numbered_apart(head.shown.card, other.shown.card)
        and all(getattr(a, name) == getattr(b, name) for name in _SAME_IN_A_SERIES)
        and set(a.causes) == set(b.causes)
        and result_words(head.shown.case.text, a) == result_words(other.shown.case.text, b)
    )
