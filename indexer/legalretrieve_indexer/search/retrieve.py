"""The first stage: candidates from the backend's engines."""

from collections import defaultdict
from typing import NamedTuple

from legalretrieve_indexer.backends.base import CandidateLists, Scored, best_first
from legalretrieve_indexer.filtering.phrases import Phrase
from legalretrieve_indexer.search.query import FirstStage, Query, Scope

FUSION_OFFSET = 60


BM25, DENSE, HYBRID = FirstStage(True, False), FirstStage(False, True), FirstStage(True, True)


class Retrieved(NamedTuple):
    """Candidates, best first, and whether there may be more. The counts are those of `CandidateLists`."""

    ranking: Scored
    more: bool
    languages: dict[str, int]
    unknown: int


def retrieve(scope: Scope, query: Query, depth: int, size: int) -> Retrieved:
    """Return about `size` candidates, out of at least `depth` from each engine."""
    stage, vector = scope.ranker.first_stage, query.features.vector
    found = scope.view.retrieve(
        query.language,
        query.terms if stage.words else None,
        vector if stage.dense and vector.any() else None,
        max(size, depth),
        scope.selection,
    )
    if stage != HYBRID:
        ranking = (found.words or found.dense)[:size]
    else:
        fused = fuse(found, scope.model.dense_weight(query.features))
        # A reranker gets all that BM25 alone would have found, too.
        by_words = dict(found.words[:size] if scope.ranker.reranker else ())
        ranking = fused[:size] + [item for item in fused[size:] if item[0] in by_words]
    return Retrieved(ranking, len(ranking) >= size, found.languages, found.unknown)


def fuse(found: CandidateLists, dense_weight: float) -> Scored:
    """Merge the two engines' rankings by reciprocal rank fusion."""
    scores: defaultdict[str, float] = defaultdict(float)
    for ranking, weight in (found.words, 1), (found.dense, dense_weight):
        for rank, (digest, _) in enumerate(ranking, 1):
            scores[digest] += weight / (FUSION_OFFSET + rank)
    return best_first(scores.items())


def retrieve_phrase(scope: Scope, query: Query, phrase: Phrase, size: int) -> Retrieved:
    """Return up to `size` of the texts that have a phrase."""
    found = scope.view.look_up(query.language, query.terms, [phrase], None, size, scope.selection)
    return having_phrase(found.having, phrase, size)


def having_phrase(found: CandidateLists, phrase: Phrase, size: int) -> Retrieved:
    # Texts that share no term come last. They have Latin words only inside longer ones, so stop there.
    more = len(found.words) == size and (found.words[-1][1] > 0 or not phrase.normalised.isascii())
    return Retrieved(found.words, more, found.languages, found.unknown)
