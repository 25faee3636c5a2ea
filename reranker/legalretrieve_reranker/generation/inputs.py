"""What the generators and the matcher read: sentences under IOT-Match's six special tokens."""

from collections.abc import Collection
from typing import NamedTuple

from legalretrieve_reranker.records import Comparison, Rationale, Sentence

# A: key circumstance, Y: legal element, Z: focus of dispute. I: aligned (pro), O: not aligned (con).
MARKS = ("[AI]", "[AO]", "[YI]", "[YO]", "[ZI]", "[ZO]")
_LETTERS: dict[Rationale, str] = {"circumstance": "A", "element": "Y", "dispute": "Z"}


class Marked(NamedTuple):
    mark: str | None  # None unless it is a rationale
    text: str


Side = list[Marked]


def marked(comparison: Comparison) -> tuple[Side, Side]:
    """Every sentence of A and of B."""
    return (
        _side(comparison.a, {alignment.a for alignment in comparison.alignments}),
        _side(comparison.b, {alignment.b for alignment in comparison.alignments}),
    )


def rationales(side: Side) -> Side:
    return [sentence for sentence in side if sentence.mark]


def _side(sentences: list[Sentence], aligned: Collection[int]) -> Side:
    return [
        Marked(f"[{_LETTERS[kind]}{'I' if at in aligned else 'O'}]" if kind else None, sentence.text)
        for at, sentence in enumerate(sentences)
        for kind in [sentence.rationale]
    ]
