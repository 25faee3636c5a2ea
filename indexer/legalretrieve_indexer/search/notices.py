"""The choice of notices for an answer. Their words are in the reranker's `notices.toml`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from legalretrieve_indexer.results import Hit
from legalretrieve_indexer.search.dedupe import DuplicateGroup
from legalretrieve_indexer.search.query import Query, Scope
from legalretrieve_indexer.search.ranking import MAX_DEPTH, RankedGroups
from legalretrieve_reranker.notices import Notice

if TYPE_CHECKING:
    from legalretrieve_reranker.scoring.scorer import Match


def nothing_similar(
    hits: Sequence[Hit | DuplicateGroup], matches: Iterable["Match | None"], reason: str, **values: str
) -> list[Notice]:
    """Return the notice if no hit was looked up and all the hits' `matches` are mismatches."""
    if any(hit.matched_by != "similarity" for hit in hits) or any(one and one.similar for one in matches):
        return []
    return [Notice("nothing_similar", reason=reason, **values)]


def why_nothing(scope: Scope, query: Query, ranked: RankedGroups) -> str:
    """Return the reason to give if a ranking has nothing similar."""
    languages = ranked.retrieved.languages
    if not languages:
        return "empty"
    if query.language not in languages:
        return "none_in_language"
    if ranked.scores.matches:
        return "weak" if ranked.groups else "no_other"
    if not scope.selection:
        return "no_known_word"
    by_vector = scope.ranker.first_stage.dense and query.features.vector.any()
    return "none_passes" if by_vector else "no_known_word_filtered"


def about_index(scope: Scope) -> list[Notice]:
    """Return the index's notices. Call it after reading the cases, which may show that one was edited."""
    return [*scope.notices, *([Notice("edited_on_cluster")] if scope.view.has_edits() else [])]


def about_look_up(groups: Iterable[DuplicateGroup]) -> list[Notice]:
    counts = Counter(group.matched_by for group in groups)
    titles, phrases = counts["title"], counts["phrase"]
    notices = [Notice("found_by_title", count=titles)] if titles else []
    if phrases:
        notices.append(Notice("also_mentioned" if titles else "found_by_phrase", count=phrases))
    return notices


def about_ranking(scope: Scope, query: Query, ranked: RankedGroups) -> list[Notice]:
    """Return notices of what the ranking did not read, and of the cases that it left out."""
    notices = [Notice("depth_exhausted", depth=MAX_DEPTH)] if ranked.exhausted else []
    if reranker := scope.ranker.reranker:
        notices += reranker.notices(query, ranked.scores.matches)
    total = len(query.features.terms)
    if scope.ranker.first_stage.words and query.terms and (chosen := len(query.terms.terms)) < total:
        notices.append(Notice("long_query", chosen=chosen, total=total))
    if unknown := ranked.retrieved.unknown:
        notices.append(Notice("unknown_field", count=unknown))
    return notices + [
        Notice("other_language", count=count, other=other, language=query.language)
        for other, count in ranked.retrieved.languages.items()
        if other != query.language
    ]
