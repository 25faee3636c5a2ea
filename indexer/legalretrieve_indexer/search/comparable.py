"""The similar hits whose outcomes may be counted together.

A search lists whatever may be worth reading. A median must not mix drink-driving with fatal crashes.
"""

from collections import defaultdict
from typing import NamedTuple

from legalretrieve_indexer.filtering import spelling
from legalretrieve_indexer.results import Hit
from legalretrieve_indexer.search.causes import odds_of
from legalretrieve_reranker.details import Details

REFERENCE_RANK = 3  # the very best may be the query's own case
LEAST_ODDS = 1 / 4  # of that hit's
VOTERS = 10
LEAST_SHARE = 1 / 3


class Comparable(NamedTuple):
    """Hits that share a `cause`. `others` counts those that were left out for having another."""

    hits: list[Hit]
    cause: str | None = None
    others: int = 0


def comparable(hits: list[Hit], by_cause: bool) -> Comparable:
    """Keep the hits that are nearly as similar as the best, and of the cause that prevails among those."""
    least = LEAST_ODDS * min((odds_of(hit.score) for hit in hits[:REFERENCE_RANK]), default=0)
    close = [hit for hit in hits if odds_of(hit.score) >= least]
    leader = _prevailing(close[:VOTERS]) if by_cause else None
    if leader is None:
        return Comparable(close)
    kept = [hit for hit in close if hit.details and _is_of_a_kind(hit.details, leader)]
    return Comparable(kept, "、".join(leader.causes), len(close) - len(kept))


def _prevailing(hits: list[Hit]) -> Details | None:
    """Return the best case of the causes with most odds. Only Chinese judgments name theirs reliably."""
    odds: defaultdict[frozenset[str], float] = defaultdict(float)
    best: dict[frozenset[str], Details] = {}
    for hit in hits:
        if (details := hit.details) and details.causes and details.language == "zh":
            odds[_causes(details)] += odds_of(hit.score)
            best.setdefault(_causes(details), details)
    leading = max(odds, key=odds.__getitem__, default=None)
    if leading is None or odds[leading] < LEAST_SHARE * sum(odds_of(hit.score) for hit in hits):
        return None
    return best[leading]


def _is_of_a_kind(details: Details, leader: Details) -> bool:
    # A sentence for several crimes says little of one. A civil case that names no cause may have any.
    if leader.case_type == "criminal":
        return _causes(details) == _causes(leader)
    return details.case_type != "criminal" and not (
        details.causes and _causes(details).isdisjoint(_causes(leader))
    )


def _causes(details: Details) -> frozenset[str]:
    return frozenset(map(spelling.cause_key, details.causes))
