"""A retrieval benchmark, whatever layout it came in."""

from dataclasses import dataclass, field
from typing import Literal

from legalretrieve_reranker.records import Case

# Query id to case id to grade.
Qrels = dict[str, dict[str, int]]
# Query id to case ids, best first.
Rankings = dict[str, list[str]]


# Plain words; or English stems without stop words, perhaps with their pairs, and Chinese character bigrams.
Unit = Literal["words", "stems", "stems_and_pairs"]


@dataclass(frozen=True, slots=True)
class Bm25:
    """A baseline's setting. The default is the best that we know for short queries in either language."""

    unit: Unit = "stems"
    k1: float = 3.0
    b: float = 1.0
    repeats: bool = True  # whether a term counts as often as the query has it


@dataclass(frozen=True, slots=True)
class Protocol:
    """The rules of an evaluation: the queries, the cases that a ranker may return, and the measures.

    With `candidates`, a ranker reorders exactly those. Without, it searches the whole corpus, and each
    query's `excluded` cases are dropped from the answer.
    """

    name: str
    description: str
    measures: tuple[str, ...]
    queries: list[str]
    candidates: dict[str, list[str]] | None = None
    excluded: dict[str, set[str]] = field(default_factory=dict)
    baseline: Bm25 = Bm25()  # the strongest that we know for it


@dataclass(frozen=True, slots=True)
class Benchmark:
    """A corpus with judged queries. A ranker sees only the texts of `cases` and `queries`."""

    name: str
    cases: list[Case] = field(repr=False)
    queries: dict[str, str] = field(repr=False)
    qrels: Qrels = field(repr=False)
    protocols: list[Protocol] = field(repr=False)
    # Why any part of the corpus is missing from `cases`.
    unread: list[str] = field(default_factory=list)
