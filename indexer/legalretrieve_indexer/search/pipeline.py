"""From a query to an answer: look up, rank, explain, and say what the user should know."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from legalretrieve_indexer.authority.citation import CitedCase
from legalretrieve_indexer.authority.grouping import checked_court, groups_of
from legalretrieve_indexer.backends.base import FORMAT, Stored, View
from legalretrieve_indexer.filtering.resolve import selection_of
from legalretrieve_indexer.filters import Filters
from legalretrieve_indexer.results import FullText, Hit, Results
from legalretrieve_indexer.search.causes import likely_causes
from legalretrieve_indexer.search.dedupe import CaseReader, DuplicateGroup, ids_of
from legalretrieve_indexer.search.listing import ListedPage, by_article, newest, with_copies
from legalretrieve_indexer.search.lookup import LookedUp, by_number, by_words
from legalretrieve_indexer.search.notices import (
    about_index,
    about_look_up,
    about_ranking,
    nothing_similar,
    why_nothing,
)
from legalretrieve_indexer.search.query import Matches, Query, Scope
from legalretrieve_indexer.search.ranking import ranked_groups
from legalretrieve_indexer.search.references import reference_in
from legalretrieve_indexer.search.rerankers import NO_SCORES, ranker_named, score
from legalretrieve_indexer.search.retrieve import retrieve
from legalretrieve_indexer.search.window import Window
from legalretrieve_reranker.details import Measure
from legalretrieve_reranker.errors import Error, TextError
from legalretrieve_reranker.model.bundle import EARLIER_RELEASES
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Comparison
from legalretrieve_reranker.text.analysis import ANALYSER_VERSION

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model


def scope_of(
    view: View, model: "Model", ranker: str, explain: bool, filters: Filters | None, court: str | None
) -> Scope:
    stages, own = ranker_named(ranker), checked_court(court)
    selection, notices = selection_of(filters, view)
    if view.format < FORMAT or view.generation.model in EARLIER_RELEASES:
        notices.append(Notice("earlier_format"))
    elif view.generation.analyser != ANALYSER_VERSION:
        notices.append(Notice("other_analyser"))
    return Scope(view, model, stages, selection, CaseReader(view, selection), explain, own, tuple(notices))


def search(scope: Scope, text: str, window: Window) -> Results:
    if isinstance(text, str) and (reference := reference_in(text)):
        groups, notice = by_number(scope, reference, window.wanted)
        if groups:
            return window.placed(
                results_of(scope, hits_of(scope, window.page(groups)), [notice]), len(groups)
            )
        if reference.certain or (notice.code == "number_filtered_out" and not reference.is_mere_figure):
            return _without_its_case(scope, text, reference.rest, notice, window)

    if citing := by_article(scope, text, window):
        return _listed(scope, window, citing)

    query = Query.of(scope.model, text)
    exact = by_words(scope, query, query.text, window)
    is_named = any(group.matched_by == "title" for group in exact.groups)
    if is_named or exact.has_unread or len(exact.groups) >= window.wanted:
        return _looked_up(scope, query, window, exact, [])
    voting = not (exact.groups or query.features.form == "judgment")
    return _similar(scope, query, window, exact, ids_of(exact.groups), voting)


def like(scope: Scope, stored: Stored, window: Window) -> Results:
    query = Query.of(scope.model, stored.case.text)
    return _similar(scope, query, window, LookedUp([]), own_ids(scope, stored))


def listing(scope: Scope, window: Window) -> Results:
    if not scope.selection:
        raise Error("give a filter to list cases by")
    return _listed(scope, window, newest(scope, window, "filter"))


def by_id(scope: Scope, cases: list[Stored]) -> Results:
    return results_of(scope, hits_of(scope, with_copies(scope, cases)), [])


def _listed(scope: Scope, window: Window, cases: ListedPage) -> Results:
    return window.placed(results_of(scope, hits_of(scope, cases.page), cases.first, cases.last), cases.found)


def own_ids(scope: Scope, stored: Stored) -> set[str]:
    """Return the ids of a stored case and its copies."""
    scope.cases.links.load([stored.card])
    return {card.id for card in (stored.card, *scope.cases.links.copies(stored.card))}


def full_text(scope: Scope, stored: Stored) -> FullText:
    from legalretrieve_reranker.scoring.explanation import quotations

    case, card = stored
    if (features := scope.view.feature_sets([card.digest]).get(card.digest)) is None:
        raise Error(f"the case {card.id!r} was changed while it was being read; try again")
    return FullText(by_id(scope, [stored]).hits[0], quotations(features, CitedCase(case, card.details)))


def rerank(scope: Scope, text: str, cases: Sequence[Stored]) -> Results:
    query = Query.of(scope.model, text)
    matches, scores = score(scope, query, (card.digest for _, card in cases))
    scope.cases.links.load([card for _, card in cases])
    groups = [DuplicateGroup(item.card.digest, scores.get(item.card.digest, 0.0), item, []) for item in cases]
    groups.sort(key=lambda group: (-group.score, group.candidate))
    hits = _hits(scope, query, groups, matches)
    reason = "weak" if scores else "none_in_language"
    verdict = nothing_similar(hits, matches.values(), reason, language=query.language)
    foreign = sum(group.candidate not in scores for group in groups)
    notices = [Notice("scored_zero", count=foreign, language=query.language)] if foreign else []
    if reranker := scope.ranker.reranker:
        notices += reranker.notices(query, matches)
    return replace(results_of(scope, hits, verdict, notices), measures=query.measures)


def _without_its_case(scope: Scope, text: str, named: str, notice: Notice, window: Window) -> Results:
    """Answer a number that no case has. A case may still have the name beside it, or quote it."""
    try:
        query = Query.of(scope.model, text)
    except TextError:  # a number need have no word of any language
        pass
    else:
        if (exact := by_words(scope, query, named, window)).groups:
            return _looked_up(scope, query, window, exact, [notice])
    return window.placed(results_of(scope, [], [*nothing_similar([], [], "only_a_number"), notice]), 0)


def _looked_up(scope: Scope, query: Query, window: Window, exact: LookedUp, first: list[Notice]) -> Results:
    page, ranked = window.page(exact.groups), exact.ranked
    hits = _hits(scope, query, page, ranked.scores.matches if ranked else {})
    notices = about_ranking(scope, query, ranked) if ranked and ranked.groups else []
    found = results_of(scope, hits, first + about_look_up(page), notices)
    return window.placed(replace(found, measures=query.measures), len(exact.groups), exact.has_unread)


def _similar(
    scope: Scope, query: Query, window: Window, exact: LookedUp, taken: set[str], voting: bool = False
) -> Results:
    """Return the cases that were looked up, and then the most similar that have no id in `taken`."""
    k, limit = window.k - len(exact.groups), window.wanted - len(exact.groups)
    candidates = partial(retrieve, scope, query, window.depth)
    known = exact.ranked.scores if exact.ranked else NO_SCORES
    ranked = ranked_groups(
        scope, query, candidates, k, window.depth, taken, known, voting=voting, limit=limit
    )
    groups, matches = exact.groups + ranked.groups, ranked.scores.matches
    # A page of weak hits must not deny the similar ones of earlier pages.
    so_far, page = groups[: window.end], window.page(groups)
    shown = (matches.get(group.shown.card.digest) for group in so_far)
    verdict = nothing_similar(so_far, shown, why_nothing(scope, query, ranked), language=query.language)
    causes = [] if verdict else likely_causes(ranked.votes, scope.cases)
    hits = _hits(scope, query, page, matches)
    found = results_of(scope, hits, verdict + about_look_up(page), about_ranking(scope, query, ranked))
    found = replace(found, causes=causes, measures=query.measures)
    return window.placed(found, len(groups), ranked.retrieved.more)


def _hits(scope: Scope, query: Query, groups: list[DuplicateGroup], matches: Matches) -> list[Hit]:
    explained = {
        at: match
        for at, group in enumerate(groups)
        if scope.explain and group.matched_by != "title" and (match := matches.get(group.shown.card.digest))
    }
    sources = [CitedCase(groups[at].shown.case, groups[at].shown.card.details) for at in explained]
    found = scope.model.explain(list(explained.values()), query.text, sources)
    return hits_of(scope, groups, dict(zip(explained, found, strict=True)), query.measures)


def hits_of(
    scope: Scope,
    groups: list[DuplicateGroup],
    explained: Mapping[int, Comparison] = {},
    asked: tuple[Measure, ...] = (),
) -> list[Hit]:
    """Return hits with citation counts. `explained` is by position; `asked` are the query's measures."""
    counts = scope.cases.links.cited_by(one.shown.card for group in groups for one in (group, *group.series))

    def counted(hit: Hit) -> Hit:
        return replace(hit, cited_by=counts.get(hit.id), asked=asked, series=list(map(counted, hit.series)))

    return [counted(hit_of(scope, group, explained.get(at))) for at, group in enumerate(groups)]


def hit_of(scope: Scope, group: DuplicateGroup, explanation: Comparison | None = None) -> Hit:
    case, card = group.shown
    flags, related = scope.cases.links.standing(card)
    return Hit(
        id=case.id,
        score=group.score,
        case=case,
        duplicates=sorted(copy.id for copy in group.copies),
        explanation=explanation,
        details=card.details,
        flags=flags,
        related=related,
        series=[hit_of(scope, member) for member in group.series],
        matched_by=group.matched_by,
    )


def results_of(
    scope: Scope,
    hits: list[Hit],
    first: list[Notice],
    last: Sequence[Notice] = (),
) -> Results:
    notices = [*first, *about_index(scope), *last]
    return Results(hits, notices, groups_of(hits, scope.court), court=scope.court)
