"""What an index hands back."""

from dataclasses import dataclass

from legalretrieve_reranker.records import Case, Comparison


@dataclass(frozen=True, slots=True)
class Added:
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    skipped: int = 0


@dataclass(frozen=True, slots=True)
class Hit:
    """`duplicates` names the other cases that have exactly this text."""

    id: str
    score: float
    case: Case
    duplicates: list[str]
    explanation: Comparison | None


@dataclass(frozen=True, slots=True)
class Results:
    """Hits, best first, and what the user should know about them, a line each."""

    hits: list[Hit]
    notices: list[str]


@dataclass(frozen=True, slots=True)
class Info:
    """`languages` counts cases by language code; `model` is the digest of the index's own bundle."""

    where: str
    backend: str
    format: int
    cases: int
    languages: dict[str, int]
    sentences: int
    rationales: int
    model: str
    analyser: int
