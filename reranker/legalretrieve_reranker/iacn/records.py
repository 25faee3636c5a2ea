"""The answer to a triplet."""

from dataclasses import dataclass
from typing import Literal

from legalretrieve_reranker.notices import Notice


@dataclass(frozen=True, slots=True)
class Passage:
    """An exact quotation, `original[start:end] == text`, and its share of all that its element gathered."""

    start: int
    end: int
    text: str
    weight: float


@dataclass(frozen=True, slots=True)
class Element:
    """One element capsule of a pair: what it adds to the logit, and the weightiest passages on each side."""

    contribution: float
    anchor: list[Passage]
    candidate: list[Passage]


@dataclass(frozen=True, slots=True)
class ElementMatch:
    """A against B, or A against C. `matrix[j][k]` is the cosine of A's element j and the other's element k.

    `score == sigmoid(baseline + sum(element.contribution for element in elements))`.
    """

    score: float
    baseline: float
    matrix: list[list[float]]
    elements: list[Element]


@dataclass(frozen=True, slots=True)
class Triplet:
    """The answer to which of B and C is closer to A, with its `probability`, from 0.5 to 1.

    `notices` names each text that was not read whole, and says so if B and C tie.
    """

    language: str
    closer: Literal["b", "c"]
    probability: float
    b: ElementMatch
    c: ElementMatch
    notices: list[Notice]
