"""The causes of action or charges that a story is likely to be about, by a vote of the candidates."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from legalretrieve_indexer.filtering import spelling
from legalretrieve_indexer.results import Cause
from legalretrieve_indexer.search.dedupe import CaseReader
from legalretrieve_indexer.search.query import Matches

MAX_CAUSES = 3
VOTERS = 30  # the rest have little of the weight, and their causes take time to read
MIN_SHARE = 0.05
MAX_ODDS = 1e6


class Vote(NamedTuple):
    cause: Cause
    witness: str  # the digest of the best candidate that states it


def likely_causes(votes: Iterable[Vote], cases: CaseReader) -> list[Cause]:
    """Return the causes that a filter would find: a case's metadata may differ from its text."""
    return [
        cause
        for cause, witness in votes
        if (stored := cases[witness])
        and any(
            spelling.cause_key(cause.name) in spelling.cause_keys(own) for own in stored.card.details.causes
        )
    ]


def odds_of(score: float) -> float:
    return score / max(1 - score, 1 / MAX_ODDS)


def vote(matches: Matches) -> list[Vote]:
    """Divide each candidate's odds among the causes that it states, if any candidate is similar."""
    if not any(match.similar for match in matches.values()):
        return []
    weights: defaultdict[tuple[str, Literal["cause", "charge"]], float] = defaultdict(float)
    best: dict[str, str] = {}
    for digest, match in sorted(matches.items(), key=lambda item: (-item[1].score, item[0]))[:VOTERS]:
        stated = [item for item in match.candidate.basis if item.kind in ("cause", "charge")]
        odds = odds_of(match.score)
        for item in stated:
            weights[item.name, "cause" if item.kind == "cause" else "charge"] += odds / len(stated)
            if match.similar:
                best.setdefault(item.name, digest)
    total = sum(weights.values())
    return [
        Vote(Cause(name, kind, weight / total), best[name])
        for (name, kind), weight in sorted(weights.items(), key=lambda item: -item[1])
        if name in best and weight > MIN_SHARE * total
    ][:MAX_CAUSES]
