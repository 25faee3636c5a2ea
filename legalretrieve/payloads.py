"""The JSON shapes that `--json` prints and the service returns. `dataclasses.asdict` makes them plain."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from legalretrieve_reranker.records import Alignment, Comparison, Sentence, SharedBasis, Verdict

if TYPE_CHECKING:
    from legalretrieve_indexer import Hit, Results


@dataclass(frozen=True, slots=True)
class ComparisonPayload:
    """Why B is or is not like A. `alignments`, `only_a` and `only_b` hold positions in `a` and `b`."""

    language: str
    verdict: Verdict
    score: float
    parts: dict[str, float]
    summary: str
    shared_basis: list[SharedBasis]
    a: list[Sentence]
    b: list[Sentence]
    alignments: list[Alignment]
    only_a: list[int]
    only_b: list[int]

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        return cls(**{field.name: getattr(comparison, field.name) for field in fields(cls)})


@dataclass(frozen=True, slots=True)
class HitPayload:
    """A case that was found. In its explanation, A is the query and B the case."""

    id: str
    score: float
    title: str
    metadata: dict[str, Any]
    duplicates: list[str]
    explanation: ComparisonPayload | None

    @classmethod
    def of(cls, hit: "Hit") -> Self:
        explanation = None if hit.explanation is None else ComparisonPayload.of(hit.explanation)
        return cls(
            hit.id, hit.score, hit.case.title, dict(hit.case.metadata), list(hit.duplicates), explanation
        )


@dataclass(frozen=True, slots=True)
class ResultsPayload:
    """Hits, best first, and what the user should know about them."""

    hits: list[HitPayload]
    notices: list[str]

    @classmethod
    def of(cls, results: "Results") -> Self:
        return cls([HitPayload.of(hit) for hit in results.hits], list(results.notices))
