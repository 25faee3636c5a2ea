"""Retrieve, score and deduplicate, going deeper until there are enough hits."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from legalretrieve_indexer.backends.base import Scored, best_first
from legalretrieve_indexer.search.causes import Vote, vote
from legalretrieve_indexer.search.dedupe import DuplicateGroup, deduplicate
from legalretrieve_indexer.search.query import Query, Scope
from legalretrieve_indexer.search.rerankers import NO_SCORES, Scores, score
from legalretrieve_indexer.search.retrieve import Retrieved

MAX_DEPTH = 10_000  # a cluster's result window


class RankedGroups(NamedTuple):
    groups: list[DuplicateGroup]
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
    limit: int | None = None,
) -> RankedGroups:
    """Return the best `limit` judgments, or `k`, that have no id in `taken`.

    `candidates` retrieves as many as it is asked for. Only `k` makes the search go deeper, so a higher
    `limit` gives the same list, continued. `scores` are those known already. With `voting`, the candidates
    also vote for the likely causes.
    """
    size, limit = depth, limit or k
    while True:
        retrieved = candidates(size)
        digests = [digest for digest, _ in retrieved.ranking]
        scores = score(scope, query, digests if scope.ranker.reranker else digests[:k], scores)
        feature_sets = {digest: match.candidate for digest, match in scores.matches.items()}
        # A series must be whole on the page that shows it, so it takes in candidates that are not scored.
        if unscored := [digest for digest in digests if digest not in feature_sets]:
            feature_sets |= scope.view.feature_sets(unscored)
        ranking = _ordered(scope, [item for item in retrieved.ranking if item[0] in feature_sets], scores)
        votes = vote(scores.matches) if voting else []
        # The cases that vouch for the likely causes come with the first hits, to spare a round trip.
        scope.cases.load([*(digest for digest, _ in ranking[:limit]), *(one.witness for one in votes)])
        distinct = partial(
            deduplicate, scope.cases, feature_sets=feature_sets, k=limit, taken=taken, accepts=accepts
        )
        groups, scores = _as_shown(scope, query, ranking, scores, distinct)
        short = len(groups) < k and retrieved.more
        if not short or size == MAX_DEPTH:
            return RankedGroups(groups, scores, retrieved, votes, short)
        size = min(2 * size, MAX_DEPTH)


def _ordered(scope: Scope, candidates: Scored, scores: Scores) -> Scored:
    if scope.ranker.reranker:
        reranked = scores.reranked
        return best_first((digest, reranked[digest]) for digest, _ in candidates if digest in reranked)
    return [(digest, max(value, 0.0)) for digest, value in candidates]


def _as_shown(
    scope: Scope,
    query: Query,
    ranking: Scored,
    scores: Scores,
    distinct: Callable[[Scored], list[DuplicateGroup]],
) -> tuple[list[DuplicateGroup], Scores]:
    """Deduplicate, and score each copy that is shown for its authority from its own text.

    Such a copy may fall in the ranking. It never rises, or it might pass hits of an earlier page.
    """
    while True:
        groups = distinct(ranking)
        members = [member for group in groups for member in (group, *group.series)]
        scores = score(scope, query, (member.shown.card.digest for member in members), scores)
        fallen = {
            digest: own
            for member in members
            if (own := _rescored(member, scores).score) < member.score
            for digest in (member.candidate, *(copy.digest for copy in member.copies))
        }
        if not fallen:
            return [_rescored(group, scores) for group in groups], scores
        ranking = best_first((digest, min(value, fallen.get(digest, value))) for digest, value in ranking)


def _rescored(group: DuplicateGroup, scores: Scores) -> DuplicateGroup:
    series = [_rescored(member, scores) for member in group.series]
    return replace(group, score=scores.reranked.get(group.shown.card.digest, group.score), series=series)
