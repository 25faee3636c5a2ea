"""Cases whose sentences have rationale labels, and pairs of them with alignments."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.features.tagger import RATIONALES
from legalretrieve_reranker.text.analysis import Analysis, Text, analyse, joined
from legalretrieve_reranker.text.language import Section

UNLABELLED = -100
NONE, CIRCUMSTANCE, ELEMENT, DISPUTE = range(len(RATIONALES))
DISPUTE_CUE = re.compile(
    r"争议|焦点|辩护(?:人|意见)|辩[称解]|抗辩|上诉(?:理由|意见)|不予(?:采纳|采信|支持)|是否"
)


@dataclass(frozen=True, eq=False)
class Tagged:
    """A case with a position in `RATIONALES`, or `UNLABELLED`, for each sentence."""

    analysis: Analysis
    labels: NDArray[np.int64]
    text: str = field(default="", repr=False)  # the spans' text; cases made by the recipe omit it

    @property
    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in self.analysis.spans]


Stance = Literal["found", "denied", "mentioned"]


class PointMention(NamedTuple):
    """A sentence that speaks of a point, and what the court makes of the point there."""

    at: int
    point: str
    stance: Stance


@dataclass(frozen=True, eq=False)
class Pair:
    """Two cases, with any labels that they have. A label that was not given is None.

    `alignments` are sentence positions. `grade` is 0 for a mismatch, 1 for partial and 2 for a match.
    `explanation` is a text, or the points that it states. `points` has A's mentions and B's.
    """

    a: Tagged
    b: Tagged
    alignments: list[tuple[int, int]] | None = None
    grade: int | None = None
    ids: tuple[str, ...] = ()
    explanation: str | list[str] | None = field(default=None, repr=False)
    points: tuple[list[PointMention], list[PointMention]] | None = field(default=None, repr=False)


def typed(
    text: Text,
    rationales: Collection[int] | None,
    types: Mapping[int, int] | None = None,
    name: str = "the text",
) -> Tagged:
    """Analyse a text and label its rationales.

    A rationale that `types` lacks is a dispute if its words say so. Otherwise it is an element in the
    reasoning, and a circumstance elsewhere.
    """
    analysis = analyse(text, name)
    labels = np.full(len(analysis.spans), UNLABELLED if rationales is None else NONE)
    for at in rationales or ():
        if types and at in types:
            labels[at] = types[at]
        elif DISPUTE_CUE.search(text[at]):
            labels[at] = DISPUTE
        else:
            labels[at] = ELEMENT if analysis.sections[at] == Section.REASONING else CIRCUMSTANCE
    return Tagged(analysis, labels, joined(text))
