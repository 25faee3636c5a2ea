"""Paging: the part of a search's hits that is asked for.

The candidates depend on `k` and `depth`, and never on `offset`, so the pages are cuts of one list.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from legalretrieve_indexer.results import Results
from legalretrieve_indexer.search.ranking import MAX_DEPTH
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Window:
    """The `k` hits from `offset` on, in a list that ends after `depth` hits at the latest."""

    k: int
    depth: int
    offset: int

    @classmethod
    def checked(cls, k: int, depth: int, offset: int = 0) -> Self:
        for name, value, least in ("k", k, 1), ("depth", depth, 1), ("offset", offset, 0):
            if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= MAX_DEPTH:
                raise Error(f"{name} must be a whole number from {least} to {MAX_DEPTH:,}, not {value!r}")
        return cls(k, max(k, depth), offset)

    @property
    def end(self) -> int:
        return min(self.offset + self.k, self.depth)

    @property
    def wanted(self) -> int:
        """The number of hits to look for. The last of them only shows that there is another page."""
        return self.end + 1

    def page(self, found: Sequence[T]) -> list[T]:
        return list(found[self.offset : self.end])

    def placed(self, results: Results, found: int, unread: bool = False) -> Results:
        """Say what follows a page, given how many hits were `found`, and whether candidates went `unread`."""
        results = replace(results, offset=self.offset)
        if found > self.end and self.end < self.depth:
            return replace(results, next_offset=self.end)
        if found > self.end or unread:
            return replace(results, notices=[*results.notices, Notice("depth_reached", depth=self.depth)])
        if 0 < found <= self.offset:
            return replace(results, notices=[*results.notices, Notice("past_the_end", count=found)])
        return results
