"""The cases that pass some filters, or that are named by id, with no query to compare them with."""

from legalretrieve_indexer.authority.citation import CitedCase
from legalretrieve_indexer.backends.base import Stored
from legalretrieve_indexer.results import FullText, Results
from legalretrieve_indexer.search.dedupe import Copies
from legalretrieve_indexer.search.lookup import NAMED_SCORE, distinct_cards, named_groups
from legalretrieve_indexer.search.pipeline import hits_of, results_of
from legalretrieve_indexer.search.query import Scope
from legalretrieve_indexer.search.window import Window
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

COUNTED = 1000  # to count further, every text might have to be read


def listing(scope: Scope, window: Window) -> Results:
    if not scope.selection:
        raise Error("give a filter to list cases by")
    limit = max(COUNTED, 2 * window.wanted)
    while True:
        cards, unknown = scope.view.newest(scope.selection, limit)
        distinct = distinct_cards(scope, cards, window.wanted)
        if len(distinct) == window.wanted or len(cards) < limit:
            break
        limit *= 2  # most were copies
    hits = hits_of(scope, named_groups(scope, window.page(distinct), "filter"))
    notices = [Notice("listed" if len(cards) < limit else "listed_many", count=len(cards))]
    last = [Notice("unknown_field", count=unknown)] if unknown else []
    return window.placed(results_of(scope, hits, notices, last), len(distinct))


def by_id(scope: Scope, cases: list[Stored]) -> Results:
    links = scope.cases.links
    links.load([card for _, card in cases])
    groups = [
        Copies(one.card.digest, NAMED_SCORE, one, links.copies(one.card), matched_by="id") for one in cases
    ]
    return results_of(scope, hits_of(scope, groups), [])


def full_text(scope: Scope, stored: Stored) -> FullText:
    from legalretrieve_reranker.scoring.explanation import quotations

    case, card = stored
    if (features := scope.view.feature_sets([card.digest]).get(card.digest)) is None:
        raise Error(f"the case {card.id!r} was changed while it was being read; try again")
    return FullText(by_id(scope, [stored]).hits[0], quotations(features, CitedCase(case, card.details)))
