"""The cases that pass some filters, with no query to compare them with."""

from legalretrieve_indexer.results import Results
from legalretrieve_indexer.search.lookup import distinct_cards, named_groups
from legalretrieve_indexer.search.pipeline import hits_of, results_of
from legalretrieve_indexer.search.query import Scope
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

COUNTED = 1000  # to count further, every text might have to be read


def listing(scope: Scope, k: int) -> Results:
    if not scope.selection:
        raise Error("give a filter to list cases by")
    limit = max(COUNTED, 2 * k)
    cards, unknown = scope.view.newest(scope.selection, limit)
    groups = named_groups(scope, distinct_cards(scope, cards, k), "filter")
    notices = [Notice("listed" if len(cards) < limit else "listed_many", count=len(cards))]
    last = [Notice("unknown_field", count=unknown)] if unknown else []
    return results_of(scope, hits_of(scope, groups), notices, last)
