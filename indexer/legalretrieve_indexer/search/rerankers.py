"""The second stage: a score for each candidate. A ranker is a first stage and, perhaps, a reranker."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from legalretrieve_indexer.filtering.selection import EVERYTHING
from legalretrieve_indexer.search.query import Matches, Query, Ranker, Scope, SecondStage
from legalretrieve_indexer.search.retrieve import BM25, DENSE, HYBRID
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

if TYPE_CHECKING:
    pass


class Scores(NamedTuple):
    """Every text has a match, which gives its verdict. `reranked` is empty without a reranker."""

    matches: Matches
    reranked: Mapping[str, float]


NO_SCORES = Scores({}, {})


def score(scope: Scope, query: Query, digests: Iterable[str], known: Scores = NO_SCORES) -> Scores:
    """Return `known`, with the scores of those of `digests` that are new and in the query's language."""
    stored = scope.view.feature_sets(
        [digest for digest in dict.fromkeys(digests) if digest not in known.matches]
    )
    feature_sets = {
        digest: features for digest, features in stored.items() if features.language == query.language
    }
    matches = dict(
        zip(feature_sets, scope.model.match(query.features, list(feature_sets.values())), strict=True)
    )
    reranker = scope.ranker.reranker
    reranked = reranker.scores(scope, query, matches) if reranker and matches else {}
    return Scores({**known.matches, **matches}, {**known.reranked, **reranked})


def _iot_scores(scope: Scope, query: Query, matches: Matches) -> dict[str, float]:
    return {digest: match.score for digest, match in matches.items()}


def _iacn_scores(scope: Scope, query: Query, matches: Matches) -> dict[str, float]:
    from legalretrieve_reranker.iacn import Iacn

    stored = scope.view.representatives(list(matches), EVERYTHING)
    candidates = [(item.case.text, matches[digest].candidate) for digest, item in stored.items()]
    iacn = Iacn.of(scope.model.bundle, scope.model.device)
    return dict(zip(stored, iacn.scores(query.text, query.features, candidates), strict=True))


def _iacn_notices(query: Query, matches: Matches) -> list[Notice]:
    """Say how much of the query and of the scored texts IACN left unread."""
    from legalretrieve_reranker.iacn import partly_read

    notices = []
    if matches and (counts := partly_read(query.features)):
        notices.append(Notice("iacn_long_query", **counts))
    if long := sum(bool(partly_read(match.candidate)) for match in matches.values()):
        notices.append(Notice("iacn_long_candidates", count=long, total=len(matches)))
    return notices


_RANKERS = {
    "iot": Ranker(HYBRID, SecondStage(_iot_scores)),
    "hybrid": Ranker(HYBRID),
    "bm25": Ranker(BM25),
    "dense": Ranker(DENSE),
    "iacn": Ranker(HYBRID, SecondStage(_iacn_scores, _iacn_notices)),
}
OPTIONAL_RANKERS = ("iacn",)  # a model may lack their weights for a language
RANKERS = tuple(name for name in _RANKERS if name not in OPTIONAL_RANKERS)
RERANKERS = tuple(name for name, ranker in _RANKERS.items() if ranker.reranker)


def ranker_named(name: str) -> Ranker:
    if not isinstance(name, str) or name not in _RANKERS:
        raise Error(f"unknown ranker {name!r}: choose one of {', '.join(_RANKERS)}")
    return _RANKERS[name]
