"""Labelled cases and pairs, and the rule that gives an untyped rationale its type."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.tagger import RATIONALES
from legalretrieve_reranker.text.analysis import Analysis, analyse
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


@dataclass(frozen=True, eq=False)
class Pair:
    """`alignments` are sentence positions; None if unlabelled. `grade`: 0 mismatch, 1 partial, 2 match."""

    a: Tagged
    b: Tagged
    alignments: list[tuple[int, int]] | None = None
    grade: int | None = None
    ids: tuple[str, ...] = ()


def typed(sentences: list[str], rationales: Collection[int] | None) -> Tagged:
    """A dispute if its words say so, else an element in the reasoning and a circumstance elsewhere."""
    analysis = analyse(sentences)
    labels = np.full(len(sentences), UNLABELLED if rationales is None else NONE)
    for at in rationales or ():
        if DISPUTE_CUE.search(sentences[at]):
            labels[at] = DISPUTE
        else:
            labels[at] = ELEMENT if analysis.sections[at] == Section.REASONING else CIRCUMSTANCE
    return Tagged(analysis, labels)
