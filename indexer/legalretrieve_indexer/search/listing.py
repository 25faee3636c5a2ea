"""The cases that pass some filters, or that are named by id, with no query to compare them with."""

from typing import NamedTuple

from legalretrieve_indexer.backends.base import Stored
from legalretrieve_indexer.results import MatchedBy
from legalretrieve_indexer.search.dedupe import Copies
from legalretrieve_indexer.search.lookup import NAMED_SCORE, distinct_cards, named_groups
from legalretrieve_indexer.search.query import Scope
from legalretrieve_indexer.search.window import Window
from legalretrieve_reranker.notices import Notice

COUNTED = 1000  # to count further, every text might have to be read


class Newest(NamedTuple):
    """A page of the `found` judgments, and the notices that go before and after all others."""

    page: list[Copies]
    found: int
    first: list[Notice]
    last: list[Notice]


def newest(scope: Scope, window: Window, matched_by: MatchedBy) -> Newest:
    limit = max(COUNTED, 2 * window.wanted)
    while True:
        cards, unknown = scope.view.newest(scope.selection, limit)
        distinct = distinct_cards(scope, cards, window.wanted)
        if len(distinct) == window.wanted or len(cards) < limit:
            break
        limit *= 2  # most were copies
    first = [Notice("listed" if len(cards) < limit else "listed_many", count=len(cards))]
    last = [Notice("unknown_field", count=unknown)] if unknown else []
    return Newest(named_groups(scope, window.page(distinct), matched_by), len(distinct), first, last)


def with_copies(scope: Scope, cases: list[Stored]) -> list[Copies]:
    links = scope.cases.links
    links.load([card for _, card in cases])
    return [
        Copies(one.card.digest, NAMED_SCORE, one, links.copies(one.card), matched_by="id") for one in cases
    ]
