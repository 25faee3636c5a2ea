"""Choose which quotations of a comparison to show, and in which order."""

from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from legalretrieve.presentation.wording import Wording
from legalretrieve_indexer import Hit, Results
from legalretrieve_reranker.records import (
    Alignment,
    Comparison,
    Quantities,
    Quotation,
    Rationale,
    Sentence,
    starts_in,
)

# What a court disputed or held sets a case apart more than a circumstance does.
MOST_TELLING = ("dispute", "element", "circumstance")
# In UTF-8, this says about as much in either language.
FULL_SENTENCE_BYTES = 120


@dataclass(frozen=True)
class Point:
    """A sentence of B with those of A that rest on it, or a sentence with no counterpart."""

    a: list[Sentence]
    b: Quotation | None
    quantities: list[Quantities] = field(default_factory=list)


class OutlineSection(NamedTuple):
    kind: str  # "conflict", a type of rationale, "undecided", "unpaired", or "more" for pairs left out
    heading: str
    points: list[Point]


def outline(
    found: Comparison,
    words: Wording,
    pairs: int | None = None,
    unpaired: int | None = None,
    sides: tuple[str, str] = ("query", "case"),
) -> list[OutlineSection]:
    """List possible opposites, then the surest `pairs` by type, then the most telling `unpaired`."""

    def heading(key: str, shown: int, total: int) -> str:
        return words("some_of", words(key), shown, total) if shown < total else words(key)

    sections = []
    if conflicts := found.conflicts[: pairs or None]:
        title = heading("section.conflict", len(conflicts), len(found.conflicts))
        sections.append(OutlineSection("conflict", title, _points(found, conflicts)))
    surest = found.alignments[:pairs]
    for kind in get_args(Rationale):
        if alike := [pair for pair in surest if pair.agrees and found.a[pair.a].rationale == kind]:
            sections.append(OutlineSection(kind, words(f"section.{kind}"), _points(found, alike)))
    if undecided := [pair for pair in surest if not pair.agrees and not _repeats_passage(found, pair)]:
        sections.append(OutlineSection("undecided", words("section.undecided"), _points(found, undecided)))
    if rest := len(found.alignments) - len(surest):
        sections.append(OutlineSection("more", words("comparison.more_pairs", rest), []))
    alone = (
        [Point([found.a[at]], None) for at in found.only_a],
        [Point([], found.b[at]) for at in found.only_b],
    )
    for side, points in zip(sides, alone, strict=True):
        if shown := points if unpaired is None else sorted(points, key=_telling_first)[:unpaired]:
            sections.append(
                OutlineSection("unpaired", heading(f"section.only_{side}", len(shown), len(points)), shown)
            )
    return sections


def _repeats_passage(found: Comparison, pair: Alignment) -> bool:
    """Tell whether a pair is only a question beside its answer, which is shown already."""
    return len(found.a) == 1 and starts_in(found.b[pair.b], found.passage)


def _points(found: Comparison, pairs: list[Alignment]) -> list[Point]:
    """Group pairs so that a sentence of B is quoted once, however many of A rest on it."""
    resting: dict[int, list[Alignment]] = {pair.b: [] for pair in pairs}
    for pair in sorted(pairs, key=lambda pair: pair.a):
        resting[pair.b].append(pair)
    return [
        Point(
            [found.a[pair.a] for pair in same], found.b[b], [one for pair in same for one in pair.quantities]
        )
        for b, same in resting.items()
    ]


def is_whole_sentence(sentence: Sentence) -> bool:
    return sentence.text.rstrip("\"'”’)） ").endswith(tuple(".?!;。？！；"))


def _telling_first(point: Point) -> tuple[bool, bool, int, int]:
    """Sort whole sentences before headings, the court's before any claim, and the fuller first."""
    sentence = point.b or point.a[0]
    return (
        not is_whole_sentence(sentence),
        sentence.voice not in ("court", None),
        MOST_TELLING.index(sentence.rationale),
        -min(len(sentence.text.encode(errors="replace")), FULL_SENTENCE_BYTES),
    )


def grouped(
    results: Results, language: str, by_authority: bool = True, *, looked_up_first: bool = False
) -> list[tuple[str, list[tuple[int, Hit]]]]:
    """Put hits under headings, each with its rank by similarity. Ungrouped, the heading is empty.

    With `looked_up_first`, those found by a number, title or phrase lead, as the search's notice says.
    """
    ranked = list(enumerate(results.hits, results.offset + 1))
    if not by_authority:
        return [("", ranked)]
    leads = [looked_up_first and hit.matched_by in ("number", "title", "phrase") for hit in results.hits]
    return [
        (group.label[language], hits)
        for is_leading in (True, False)
        for group in results.groups
        if (hits := [ranked[at] for at in group.hits if leads[at] == is_leading])
    ]
