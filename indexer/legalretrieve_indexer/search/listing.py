"""The cases that pass some filters, with no query to compare them with."""

from legalretrieve_indexer.results import Results
from legalretrieve_indexer.search.lookup import distinct_cards, named_groups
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
