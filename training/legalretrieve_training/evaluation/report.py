"""The results of an evaluation."""

from dataclasses import dataclass

BASELINE = "BM25 baseline"


@dataclass(frozen=True, slots=True)
class Figure:
    """A mean over queries, and the 95% paired bootstrap interval of its lead over the baseline."""

    mean: float
    lead: tuple[float, float] | None


@dataclass(frozen=True, slots=True)
class ScoreTable:
    """One protocol's figures, by ranker and measure. `depth` is None where all candidates are ranked."""

    protocol: str
    description: str
    queries: int
    depth: int | None
    rankers: dict[str, dict[str, Figure]]


@dataclass(frozen=True, slots=True)
class Evaluation:
    benchmark: str
    cases: int
    model: str
    tables: list[ScoreTable]
    notices: list[str]
