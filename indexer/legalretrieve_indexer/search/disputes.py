"""The disputes that are like a query, each once, and as its latest stored instance left it."""

from collections.abc import Collection
from functools import partial

from legalretrieve_indexer.backends.base import has_outcomes
from legalretrieve_indexer.outcomes import Outcomes, is_readable, summary_of
from legalretrieve_indexer.results import Hit, Related
from legalretrieve_indexer.search.comparable import comparable
from legalretrieve_indexer.search.dedupe import DuplicateGroup
from legalretrieve_indexer.search.notices import about_index, about_ranking
from legalretrieve_indexer.search.pipeline import hit_of
from legalretrieve_indexer.search.query import Query, Scope
from legalretrieve_indexer.search.ranking import ranked_groups
from legalretrieve_indexer.search.retrieve import retrieve
from legalretrieve_reranker.notices import Notice


def outcomes(scope: Scope, text: str, k: int, depth: int, own: Collection[str] = ()) -> Outcomes:
    """Summarise the similar disputes, without the cases `own` (the query's) and their other instances."""
    query = Query.of(scope.model, text)
    if not has_outcomes(scope.view):
        return Outcomes(query.language, [Notice("no_outcomes_stored"), *scope.notices])
    ranked = ranked_groups(scope, query, partial(retrieve, scope, query, depth), k, depth, own)
    matches = ranked.scores.matches
    hits = [
        hit_of(scope, group)
        for group in ranked.groups
        if (match := matches.get(group.shown.card.digest)) and match.similar
    ]
    is_chosen = any(condition.field == "cause" for condition in scope.selection.conditions)
    similar, cause, others = comparable(hits, by_cause=not is_chosen)
    disputes: list[Hit] = []
    seen = set(own)
    for hit in similar:
        instances = {hit.id, *hit.duplicates, *(other.id for other in hit.related)}
        if seen.isdisjoint(instances):
            disputes.append(hit)
        seen |= instances
    folded = len(similar) - len(disputes) + sum(len(hit.series) for hit in similar)
    notices = [Notice("one_cause", cause=cause, count=others)] if cause and others else []
    ended = _as_they_ended(scope, disputes)
    notices += [*about_index(scope), *about_ranking(scope, query, ranked)]
    return summary_of(query.language, ended, folded, query.measures, notices)


def _as_they_ended(scope: Scope, hits: list[Hit]) -> list[Hit]:
    """Replace each hit by its deciding later instance, which keeps the hit's score."""
    later = {hit.id: other.id for hit in hits if (other := _last_word(hit))}
    stored = scope.view.cases(list(later.values()))
    scope.cases.links.load([card for _, card in stored.values()])
    return [
        hit_of(scope, DuplicateGroup(last.card.digest, hit.score, last, []))
        if (last := stored.get(later.get(hit.id, "")))
        else hit
        for hit in hits
    ]


def _last_word(hit: Hit) -> Related | None:
    """Return the latest instance that changed the result, or that tells one which the hit does not."""
    later = [other for other in hit.related if other.relation == "later"]
    changing = [one for one in later if one.details.disposition not in ("affirmed", "withdrawn", "dismissed")]
    telling = [] if is_readable(hit.details) else [one for one in later if is_readable(one.details)]
    return max((changing or telling)[::-1], key=lambda one: one.details.date or "", default=None)
