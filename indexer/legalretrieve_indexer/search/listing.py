"""Cases that are listed, not compared: by filter, by id, or by an article of a Chinese statute."""

import re
from dataclasses import replace
from typing import NamedTuple

from legalretrieve_indexer.backends.base import Stored
from legalretrieve_indexer.filtering.resolve import statute_values
from legalretrieve_indexer.filtering.selection import Condition, Selection
from legalretrieve_indexer.results import MatchedBy
from legalretrieve_indexer.search.dedupe import DuplicateGroup
from legalretrieve_indexer.search.lookup import NAMED_SCORE, distinct_cards, named_groups
from legalretrieve_indexer.search.query import Scope
from legalretrieve_indexer.search.window import Window
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_reranker.text.numerals import NUMERAL

COUNTED = 1000  # to count further, every text might have to be read
MAX_ARTICLE_LENGTH = 100
_ARTICLE = re.compile(
    rf"\W*(?P<law>[^,;。]{{2,60}}?)》? ?第? ?(?P<number>\d{{1,4}}|{NUMERAL}{{1,8}}) ?条"
    rf"(?P<added>之{NUMERAL})?\W*"
)


class ListedPage(NamedTuple):
    """A page of the `found` judgments, and the notices that go before and after all others."""

    page: list[DuplicateGroup]
    found: int
    first: list[Notice]
    last: list[Notice]


def newest(scope: Scope, window: Window, matched_by: MatchedBy) -> ListedPage:
    limit = max(COUNTED, 2 * window.wanted)
    while True:
        cards, unknown = scope.view.newest(scope.selection, limit)
        distinct = distinct_cards(scope, cards, window.wanted)
        if len(distinct) == window.wanted or len(cards) < limit:
            break
        limit *= 2  # most were copies
    first = [Notice("listed" if len(cards) < limit else "listed_many", count=len(cards))]
    last = [Notice("unknown_field", count=unknown)] if unknown else []
    return ListedPage(named_groups(scope, window.page(distinct), matched_by), len(distinct), first, last)


def with_copies(scope: Scope, cases: list[Stored]) -> list[DuplicateGroup]:
    links = scope.cases.links
    links.load([card for _, card in cases])
    return [
        DuplicateGroup(one.card.digest, NAMED_SCORE, one, links.copies(one.card), matched_by="id")
        for one in cases
    ]


def by_article(scope: Scope, text: str, window: Window) -> ListedPage | None:
    """List the cases that cite an article, if the text is one and nothing more."""
    is_short = isinstance(text, str) and len(text) <= MAX_ARTICLE_LENGTH
    if not (scope.ranker.reranker and is_short and (found := _ARTICLE.fullmatch(fold(text)))):
        return None
    # In brackets, a question that ends in an article is the name of no statute.
    law = f"《{found['law'].replace('《', '')}》"
    keys, notices = statute_values(f"{law}第{found['number']}条{found['added'] or ''}")
    selection = replace(scope.selection, conditions=(*scope.selection.conditions, Condition("statute", keys)))
    cases = newest(replace(scope, selection=selection), window, "statute")
    if cases.found:
        return cases._replace(first=[*cases.first, *notices])
    statute = Selection((Condition("statute", statute_values(law)[0]),))
    if notices or scope.view.newest(statute, 1)[0]:
        return cases._replace(first=[Notice("article_not_cited"), *notices])
    return None
