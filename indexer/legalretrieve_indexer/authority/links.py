"""Copies of a judgment and the other instances of its dispute. Nothing is resolved until it is asked for."""

from collections.abc import Callable, Iterable

from legalretrieve_indexer.authority.citation import without_folder
from legalretrieve_indexer.authority.copies import Version, days, details_agree
from legalretrieve_indexer.authority.hierarchy import may_overrule
from legalretrieve_indexer.authority.instances import follows, probable_extent
from legalretrieve_indexer.authority.ranks import authority_rank
from legalretrieve_indexer.authority.standing import (
    overruled_flag,
    probably_set_aside_flag,
    retried_flag,
    set_aside_flag,
    standing_flags,
)
from legalretrieve_indexer.backends.base import View
from legalretrieve_indexer.backends.cards import Card, links
from legalretrieve_indexer.filtering.selection import EVERYTHING
from legalretrieve_indexer.results import Related, Relation
from legalretrieve_reranker.details import Details, Flag, Review, is_reviewed_court
from legalretrieve_reranker.details.records import Extent

MAX_HOPS = 4  # from a copy to a first instance, its appeal and a retrial
LINKS_AT_ONCE = 900

Instances = list[tuple[Card, Extent | None]]
Step = Callable[[list[Card]], Instances]
Standing = tuple[list[Flag], list[Related]]


class Links:
    """The part of the collection that is linked to some cards."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._cards: dict[str, list[Card]] = {}
        self._standings: dict[tuple[str, Details], Standing] = {}
        self._copies: dict[str, list[Card]] = {}  # by id, among the cards fetched so far
        self._texts: dict[str, Version] = {}

    def load(self, cards: Iterable[Card]) -> None:
        cards = list(cards)
        for _ in range(MAX_HOPS):
            wanted = {link for card in cards for link in _sought(card)} - self._cards.keys()
            # A namesake, or a case that tells of an overruling, leads no further.
            ends = {link for card in cards for link in _ends(card)} - self._cards.keys()
            fetched = self._fetch(sorted(wanted | ends))
            matched = self._matched(cards, "earlier") + self._matched(cards, "later")
            cards = [card for card in fetched if not wanted.isdisjoint(card.links())]
            cards += {card.id: card for card, _ in matched}.values()

    def copies(self, card: Card) -> list[Card]:
        """Return other cases that are the same judgment, highest authority first."""
        if card.id not in self._copies:
            self._copies[card.id] = self._copies_of(card)
        return list(self._copies[card.id])

    def standing(self, card: Card) -> Standing:
        """Work out a case's standing once for all the copies that `rerank` may be given."""
        if (key := (card.marks[0], card.details)) not in self._standings:
            self._standings[key] = self._standing(card)
        flags, related = self._standings[key]
        return list(flags), list(related)

    def citing(self, card: Card) -> list[Card]:
        self.load([card])
        own, wanted = self._versions(card), links("cites", self.keys(card))
        return list({other.id: other for other in self._fetch(wanted) if other not in own}.values())

    def cited(self, card: Card) -> list[Card]:
        self.load([card])
        own, wanted = self._versions(card), links("is", _unique(card.details.cited_keys))
        return list({other.id: other for other in self._fetch(wanted) if other not in own}.values())

    def keys(self, card: Card) -> list[str]:
        """Return the keys by which others cite the case, or a copy."""
        return sorted({key for copy in self._versions(card) for key in _unique(copy.details.keys)})

    def cited_by(self, cards: Iterable[Card]) -> dict[str, int]:
        """Count the citing cases, by id, for the cases that can be cited."""
        asked = {card.id: links("cites", keys) for card in cards if (keys := self.keys(card))}
        return dict(zip(asked, self._view.linked_counts(list(asked.values())), strict=True))

    def _copies_of(self, card: Card) -> list[Card]:
        found, pending = {card.id: card}, [card]
        compared: set[tuple[str, ...]] = set()
        while pending:
            known = pending.pop()
            if (marks := tuple(known.marks)) not in compared:
                compared.add(marks)
                others = {other.id: other for other in self._having(known.marks) if other.id not in found}
                pending += (same := self._same_judgment(known, list(others.values())))
                found |= {other.id: other for other in same}
        del found[card.id]
        return sorted(found.values(), key=lambda other: (-authority_rank(other.details), other.id))

    def _same_judgment(self, card: Card, others: list[Card]) -> list[Card]:
        """Find copies among the cases that share a mark with `card`. Read texts only if it is a number."""
        same = [other for other in others if other.marks[0] == card.marks[0]]
        numbered = [
            other
            for other in others
            if other.marks[0] != card.marks[0] and details_agree(card.details, other.details)
        ]
        if numbered and (unread := [one.id for one in (card, *numbered) if one.id not in self._texts]):
            self._texts |= {id: Version(stored) for id, stored in self._view.cases(unread).items()}
        # On a cluster, a case may have been removed since its card was read.
        ours, read = self._texts.get(card.id), (other for other in numbered if other.id in self._texts)
        return same + [other for other in read if ours and ours.agrees(self._texts[other.id])]

    def _standing(self, card: Card) -> Standing:
        own = self._versions(card)
        flags = [flag for details in {copy.details: None for copy in own} for flag in standing_flags(details)]
        later = self._later(own)
        set_aside = [set_aside_flag(_name(other), extent) for other, extent in later if extent]
        retried = [retried_flag(_name(other)) for other, _ in later if _retried(card.details, other.details)]
        probable = [
            probably_set_aside_flag(_name(other), extent)
            for other, extent in self._matched(own, "later")
            if extent
        ]
        flags += (set_aside or retried[:1] or probable[:1]) + self._overruled(card)
        earlier = self._related(own, "earlier", self._earlier)
        related = earlier + self._related(own, "later", self._later)
        return list({flag.message["en"]: flag for flag in flags}.values()), related

    def _versions(self, card: Card) -> list[Card]:
        """Return the card and its copies, but for any that has the same words under another number."""
        return [card, *(copy for copy in self.copies(card) if not numbered_apart(card, copy))]

    def _overruled(self, card: Card) -> list[Flag]:
        """Flag an overruling by the first court with the power; else by the first case that tells of it."""
        keys = self.keys(card)
        said = [
            (not one.is_own, other.details.date or "", _name(other))
            for other in self._having(links("overrules", keys))
            for one in other.overrulings
            if one.key in keys and (not one.is_own or may_overrule(other.details, card.details))
        ]
        return [overruled_flag(name, not is_reported) for is_reported, _, name in sorted(said)[:1]]

    def _related(self, own: list[Card], relation: Relation, named: Step) -> list[Related]:
        sure = _chain(own, named)
        ids = {card.id for card, _ in sure}
        found = _chain(own, lambda cards: named(cards) + self._matched(cards, relation))
        return [
            *(Related(*_shown(card), relation, extent) for card, extent in sure),
            *(Related(*_shown(card), relation, extent, True) for card, extent in found if card.id not in ids),
        ]

    def _matched(self, cards: list[Card], relation: Relation) -> Instances:
        """Return the instances in one direction that no heading names, found by their parties."""
        found: Instances = []
        for card in cards:
            for other in self._having(links("parties", card.parties)):
                later, earlier = (other, card) if relation == "later" else (card, other)
                if follows(later, earlier):
                    found.append((other, probable_extent(later.details, earlier.details)))
        return found

    def _later(self, cards: list[Card]) -> Instances:
        return [
            (other, review.set_aside)
            for card in cards
            for other in self._having(links("reviews", _unique(card.details.keys)))
            for review in other.details.reviews
            if review.key in card.details.keys and _could_review(other.details, review, card.details)
        ]

    def _earlier(self, cards: list[Card]) -> Instances:
        return [
            (other, review.set_aside)
            for card in cards
            for review in card.details.reviews
            for other in self._having(links("is", _unique([review.key])))
            if _could_review(card.details, review, other.details)
        ]

    def _having(self, wanted: list[str]) -> list[Card]:
        return [card for link in wanted for card in self._cards.get(link, ())]

    def _fetch(self, wanted: list[str]) -> list[Card]:
        fetched = []
        for start in range(0, len(wanted), LINKS_AT_ONCE):
            found: dict[str, list[Card]] = {link: [] for link in wanted[start : start + LINKS_AT_ONCE]}
            for card in self._view.cards(EVERYTHING.linked(found)):
                fetched.append(card)
                for link in found.keys() & card.links():
                    found[link].append(card)
            self._cards |= found
            self._copies.clear()
        return fetched


def numbered_apart(one: Card, other: Card) -> bool:
    numbers = one.details.number, other.details.number
    same = numbers[0] == numbers[1] or set(one.marks[1:]) & set(other.marks[1:])
    return all(numbers) and not same and set(one.details.keys).isdisjoint(other.details.keys)


def _sought(card: Card) -> list[str]:
    own, reviewed = _unique(card.details.keys), _unique(card.details.reviewed_keys)
    return [*card.marks, *links("reviews", own), *links("is", reviewed)]


def _ends(card: Card) -> list[str]:
    return [*links("overrules", _unique(card.details.keys)), *links("parties", card.parties)]


def _unique(keys: Iterable[str]) -> list[str]:
    """Keep the keys that name one case only: docket numbers repeat from court to court."""
    return [key for key in keys if not key.startswith("no ")]


def _could_review(later: Details, review: Review, earlier: Details) -> bool:
    return days(later, earlier) >= days(earlier, later) and is_reviewed_court(later, review, earlier)


def _retried(earlier: Details, later: Details) -> bool:
    """Tell whether `later` is a second trial of the case, or reviews one."""
    if earlier.procedure != "first_instance" or earlier.language != "zh" or not earlier.keys:
        return False
    trials = [_trial_order(key) for key in later.reviewed_keys if "初" in key or "重" in key]
    first = min(map(_trial_order, earlier.keys))
    return later.procedure == "first_instance" or any(trial > first for trial in trials)


def _trial_order(key: str) -> tuple[str, bool]:
    """Order trials by number. A Chinese one starts with its year, and 重 marks a second trial."""
    return key[1:5], "重" in key


def _chain(own: list[Card], step: Step) -> Instances:
    """List the instances in one direction, nearest first. Only the nearest can set aside, or be."""
    seen, chain, cards = {card.id for card in own}, [], own
    while cards:
        direct, found, cards = cards is own, step(cards), []
        for card, extent in sorted(found, key=lambda item: (item[0].id, not item[1])):
            if card.id not in seen:
                seen.add(card.id)
                cards.append(card)
                chain.append((card, extent if direct else None))
    return chain


def _name(card: Card) -> str:
    """Name a case for a reader. A docket number says little outside China."""
    details = card.details
    names = (*details.citations[:1], details.number)
    return next(
        filter(None, names[:: -1 if details.language == "zh" else 1]), without_folder(card.title or card.id)
    )


def _shown(card: Card) -> tuple[str, str, Details]:
    return card.id, card.title, card.details
