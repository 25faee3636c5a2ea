"""Retrieve, score and deduplicate, going deeper until there are enough hits."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from legalretrieve_indexer.backends.base import Scored, best_first
from legalretrieve_indexer.search.causes import Vote, vote
from legalretrieve_indexer.search.dedupe import Copies, deduplicate
from legalretrieve_indexer.search.query import Query, Scope
from legalretrieve_indexer.search.rerankers import NO_SCORES, Scores, score
from legalretrieve_indexer.search.retrieve import Retrieved

MAX_DEPTH = 10_000  # a cluster's result window


class RankedGroups(NamedTuple):
    groups: list[Copies]
    scores: Scores
    retrieved: Retrieved  # in the last round
    votes: list[Vote]
    exhausted: bool  # whether it stopped short at `MAX_DEPTH`


def ranked_groups(
    scope: Scope,
    query: Query,
    candidates: Callable[[int], Retrieved],
    k: int,
    depth: int,
    taken: Collection[str] = (),
    scores: Scores = NO_SCORES,
    accepts: Callable[[str], bool] = lambda text: True,
    voting: bool = False,
) -> RankedGroups:
    """The best `k` judgments that have no id in `taken`. `candidates` gives as many as it is asked for.

    `scores` are those known already. With `voting`, the candidates also vote for the likely causes.
    """
    size = depth if scope.ranker.reranker else k
    while True:
        retrieved = candidates(size)
        scores = score(scope, query, (digest for digest, _ in retrieved.ranking), scores)
        ranking = _ordered(scope, retrieved.ranking, scores)
        votes = vote(scores.matches) if voting else []
        # The cases that vouch for the likely causes come with the first hits, to spare a round trip.
        scope.cases.load([*(digest for digest, _ in ranking[:k]), *(one.witness for one in votes)])
        feature_sets = {digest: match.candidate for digest, match in scores.matches.items()}
        groups = deduplicate(scope.cases, ranking, feature_sets, k, taken, accepts)
        short = len(groups) < k and retrieved.more
        if not short or size == MAX_DEPTH:
            break
        size = min(2 * size, MAX_DEPTH)

    # A copy that is shown for its authority is scored, and quoted, from its own text.
    shown = [member.shown.card.digest for group in groups for member in (group, *group.series)]
    scores = score(scope, query, shown, scores)
    if scope.ranker.reranker:
        groups = sorted((_rescored(group, scores) for group in groups), key=lambda group: -group.score)
    return RankedGroups(groups, scores, retrieved, votes, short)


def _ordered(scope: Scope, candidates: Scored, scores: Scores) -> Scored:
    if scope.ranker.reranker:
        reranked = scores.reranked
        return best_first((digest, reranked[digest]) for digest, _ in candidates if digest in reranked)
    return [(digest, max(value, 0.0)) for digest, value in candidates if digest in scores.matches]


def _rescored(group: Copies, scores: Scores) -> Copies:
    series = [_rescored(member, scores) for member in group.series]
    return replace(group, score=scores.reranked.get(group.shown.card.digest, group.score), series=series)
