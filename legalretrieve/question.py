"""One search, as the command line, the service and the report all put it."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from legalretrieve_indexer import CaseIndex, ExistingIndex, Filters, Outcomes, Results
from legalretrieve_indexer.outcomes import OUTCOME_CASES
from legalretrieve_reranker.errors import Error

Index = CaseIndex | ExistingIndex


@dataclass(frozen=True, slots=True)
class Question:
    """The arguments of `CaseIndex.search`, or with `like` those of `CaseIndex.like`.

    With neither a text nor `like`, the cases that pass the filters are listed. `query_dsl` is for an
    `ExistingIndex`, and retrieves its candidates. Raises `Error` if both a text and `like` are given, or
    neither and no filter.
    """

    text: str | None = field(default=None, repr=False)
    _: KW_ONLY
    like: str | None = None
    k: int = 10
    depth: int = 100
    offset: int = 0
    ranker: str = "iot"
    filters: Filters = field(default_factory=Filters)
    court: str | None = None
    query_dsl: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if (self.text is not None and self.like is not None) or (
            self.is_listing and self.filters == Filters()
        ):
            raise Error("give one query: a text, or in `like` the id of a stored case; or filters to list by")

    @property
    def is_listing(self) -> bool:
        """Whether there is no query, so that cases are only listed by the filters."""
        return self.text is None and self.like is None

    def check(self, index: Index) -> None:
        """Raise `Error` for an option that this kind of index would otherwise ignore."""
        if isinstance(index, ExistingIndex):
            given = {
                "like": self.like is not None,
                "ranker": self.ranker != "iot",
                "filters without a query": self.is_listing,
                "court": bool(self.court),
            }
            if names := [name for name, used in given.items() if used]:
                raise Error(f"{names[0]}: does not apply to a cluster index of your own")
            index.check_filters(self.filters)
        elif self.query_dsl is not None:
            raise Error("query_dsl: applies only to a cluster index of your own")

    def ask(self, index: Index, explain: bool = True) -> Results:
        """Put the question to an index. `explain` and the errors are as in `CaseIndex.search`."""
        self.check(index)
        if isinstance(index, ExistingIndex):
            return index.search(
                self.text_in(index), self.k, self.depth, self.query_dsl, explain, self.filters, self.offset
            )
        if self.is_listing:
            return index.browse(self.filters, self.k, self.court, self.offset)
        options = self.k, self.depth, self.ranker, explain, self.filters, self.court, self.offset
        if self.like is not None:
            return index.like(self.like, *options)
        return index.search(self.text_in(index), *options)

    def outcomes(self, index: CaseIndex, k: int = OUTCOME_CASES) -> Outcomes:
        """Call `CaseIndex.outcomes`. A summary needs more cases than a page, so it has its own `k`."""
        return index.outcomes(self.text, k, self.depth, self.filters, like=self.like)

    def text_in(self, index: Index) -> str:
        """Return the text to search with. A `like` that is not stored raises `Error`."""
        if self.like is not None and isinstance(index, CaseIndex):
            return index.get(self.like).text
        return self.text or ""
