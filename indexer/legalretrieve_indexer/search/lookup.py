"""Cases that a query names, by number, title or party, or in which it stands word for word."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from legalretrieve_indexer.authority.ranks import authority_rank
from legalretrieve_indexer.backends.cards import Card, links
from legalretrieve_indexer.filtering.phrases import as_name
from legalretrieve_indexer.filtering.selection import EVERYTHING
from legalretrieve_indexer.results import MatchedBy
from legalretrieve_indexer.search.dedupe import DuplicateGroup, ids_of
from legalretrieve_indexer.search.query import Query, Scope
from legalretrieve_indexer.search.ranking import RankedGroups, ranked_groups
from legalretrieve_indexer.search.references import Reference
from legalretrieve_indexer.search.retrieve import Retrieved, having_phrase, retrieve_phrase
from legalretrieve_indexer.search.titles import CaseName, Fit, name_in
from legalretrieve_indexer.search.window import Window
from legalretrieve_reranker.notices import Notice

NAMED_SCORE = 1.0
HEADINGS_READ = 50  # of the texts that have a caption's words, best first by BM25
MENTIONS_READ = 10  # of the best texts that have a name, whose headings may show it to be a party's


class LookedUp(NamedTuple):
    """Cases by title, then by phrase. `ranked` is the ranking of the latter, if they were looked for."""

    groups: list[DuplicateGroup]
    ranked: RankedGroups | None = None

    @property
    def has_unread(self) -> bool:
        """Whether more cases may have the words than the depth let in."""
        return bool(self.groups and self.ranked and self.ranked.retrieved.more)


def by_number(scope: Scope, reference: Reference, k: int) -> tuple[list[DuplicateGroup], Notice]:
    """Return the cases that have the number, and a notice of them or of their absence."""
    wanted = links("is", reference.keys)
    cards = scope.view.cards(scope.selection.linked(wanted))
    if not cards:
        filtered = scope.selection and scope.view.cards(EVERYTHING.linked(wanted))
        return [], Notice("number_filtered_out" if filtered else "number_not_stored")
    # Docket numbers repeat from court to court, and then a party's name tells which is meant.
    name = name_in(reference.rest)
    fits = [(card, name.fit(card) if name else Fit.NONE) for card in cards]
    distinct = _distinct(scope, [item for item in fits if item[1] or not reference.is_mere_figure])
    return named_groups(scope, distinct[:k], "number"), Notice("found_by_number", count=len(distinct))


def by_words(scope: Scope, query: Query, named: str, window: Window) -> LookedUp:
    """Return the cases whose title or party is `named`, then those that have a short query word for word.

    Similarity alone would pass over a name.
    """
    name, phrase = name_in(named), as_name(query.text) if query.has_content else None
    if name and not (query.has_content or name.is_caption):
        name = None
    if not scope.ranker.reranker or not (name or phrase):
        return LookedUp([])
    phrases, depth = [phrase] if phrase else [], window.depth
    found = scope.view.look_up(query.language, query.terms, phrases, name, depth, scope.selection)
    if name and name.is_cause_of(found.titled) and not any(name.is_title(card) for card in found.titled):
        name = None
    titled = _by_title(scope, query, name, found.titled, window.wanted) if name else []
    if phrase is None or len(titled) == window.wanted:
        return LookedUp(titled)

    def candidates(size: int) -> Retrieved:
        if size == depth:
            return having_phrase(found.having, phrase, size)
        return retrieve_phrase(scope, query, phrase, size)

    k, limit = window.k - len(titled), max(window.wanted - len(titled), MENTIONS_READ)
    ranked = ranked_groups(
        scope, query, candidates, k, depth, ids_of(titled), accepts=phrase.stands_in, limit=limit
    )
    mentions = []
    for at, group in enumerate(ranked.groups):
        if name and at < MENTIONS_READ and name.fit(group.shown.card, group.shown.case.text) >= Fit.PART:
            titled.append(replace(group, score=NAMED_SCORE, matched_by="title"))
        else:
            mentions.append(replace(group, matched_by="phrase"))
    return LookedUp(titled + mentions, ranked)


def _by_title(scope: Scope, query: Query, name: CaseName, titled: list[Card], k: int) -> list[DuplicateGroup]:
    fits = {card.id: (card, name.fit(card)) for card in titled}
    if name.is_caption and (clues := name.text_clues):
        # A case may have no title, or only its file's name, or a shorter title than the caption in its text.
        found = scope.view.look_up(query.language, query.terms, clues, None, HEADINGS_READ, scope.selection)
        texts = scope.view.representatives([digest for digest, _ in found.having.words], scope.selection)
        fits |= {card.id: (card, name.fit(card, case.text)) for case, card in texts.values()}
    # A long caption has the names of many other cases in it.
    least = Fit.PART if any(fit >= Fit.PART for _, fit in fits.values()) else Fit.LONGER
    return named_groups(
        scope, _distinct(scope, [item for item in fits.values() if item[1] >= least])[:k], "title"
    )


def _distinct(scope: Scope, fits: Sequence[tuple[Card, Fit]]) -> list[tuple[Card, list[Card]]]:
    """Return each judgment once, by fit and then by authority."""
    ordered = sorted(fits, key=lambda item: (-item[1], -authority_rank(item[0].details), item[0].id))
    return distinct_cards(scope, [card for card, _ in ordered], len(ordered))


def distinct_cards(scope: Scope, cards: list[Card], k: int) -> list[tuple[Card, list[Card]]]:
    """Return the first `k` judgments, each once, with its copies."""
    distinct: list[tuple[Card, list[Card]]] = []
    taken: set[str] = set()
    for at, card in enumerate(cards):
        if len(distinct) == k:
            break
        if at % k == 0:
            scope.cases.links.load(cards[at : at + k])
        if card.id not in taken:
            distinct.append((card, copies := scope.cases.links.copies(card)))
            taken.update(copy.id for copy in copies)
    return distinct


def named_groups(
    scope: Scope, distinct: list[tuple[Card, list[Card]]], matched_by: MatchedBy
) -> list[DuplicateGroup]:
    stored = scope.view.cases([card.id for card, _ in distinct])
    return [
        DuplicateGroup(card.digest, NAMED_SCORE, stored[card.id], copies, matched_by=matched_by)
        for card, copies in distinct
        if card.id in stored
    ]
