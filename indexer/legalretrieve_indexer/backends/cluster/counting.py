"""Counts of the cases that have some facet values, such as the links by which a case is cited."""

from collections.abc import Iterable, Sequence

from legalretrieve_indexer.backends.cards import Card, links
from legalretrieve_indexer.backends.cluster.dialects import Json
from legalretrieve_indexer.backends.cluster.requests import aggregating, buckets_in, filtered

# Each list is a clause, and a cluster may allow as few as 1,024 in a search.
LISTS_AT_ONCE = 250


def count_search(field: str, value_lists: Sequence[list[str]], filters: list[Json]) -> Json:
    """Return one search that counts, for each list, the cases that have any of its values."""

    def having(values: list[str]) -> Json:
        return {"terms": {f"facets.{field}": values}}

    every = [value for values in value_lists for value in values]
    buckets = {"filters": {"filters": list(map(having, value_lists))}}
    return aggregating(buckets) | filtered([having(every), *filters])


def list_counts(answer: Json) -> list[int]:
    """Read the answer to a `count_search`."""
    return [bucket["doc_count"] for bucket in buckets_in(answer)]


class CitationCounts:
    """A prefetch of how often the cases just read are cited, which spares a search its last round trip."""

    def __init__(self) -> None:
        self._pending: list[str] = []
        self._counts: dict[str, int] = {}

    def expect(self, cards: Iterable[Card]) -> None:
        self._pending += [link for card in cards for link in links("cites", card.details.keys)]
        del self._pending[LISTS_AT_ONCE:]

    def searches(self) -> list[Json]:
        """Return the search, if one is due, to send along with another."""
        return [count_search("link", [[link] for link in self._pending], [])] if self._pending else []

    def record(self, answer: Json) -> None:
        self._counts.update(zip(self._pending, list_counts(answer), strict=True))
        self._pending = []

    def count(self, wanted: list[str]) -> int | None:
        """Count the cases that have any of the links. Return None if the prefetched counts cannot tell."""
        counts = [count for link in wanted if (count := self._counts.get(link)) != 0]
        # One case may have two of the links, so their counts do not add up.
        return None if len(counts) > 1 else next(iter(counts), 0)
