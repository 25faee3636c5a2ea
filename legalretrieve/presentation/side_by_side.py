"""Two whole texts with their key sentences marked and linked, and the plan between them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

from legalretrieve_reranker.records import Comparison, Plan, Sentence

# A cell with less than this share of its row would be too pale to see.
FAINTEST = 0.01
MAX_CELLS = 4000


class Link(NamedTuple):
    kind: str  # "aligned", "undecided" or "conflict"
    tag: str


@dataclass(frozen=True)
class Stretch:
    """A run of a text. A key sentence has a `tag`, such as A3, by which `links` name its counterparts."""

    text: str
    sentence: Sentence | None = None
    tag: str = ""
    links: list[Link] = field(default_factory=list)
    unpaired: bool = False  # no counterpart was found in the whole other text


class Cell(NamedTuple):
    row: int
    column: int
    share: float
    kind: str  # of the link between its two sentences, if any


class HeatMap(NamedTuple):
    rows: list[Sentence]
    columns: list[Sentence]
    cells: list[Cell]


def marked_texts(found: Comparison, a: str, b: str) -> tuple[list[Stretch], list[Stretch]]:
    tags_a, tags_b = _tags("A", found.a), _tags("B", found.b)
    links: defaultdict[str, list[Link]] = defaultdict(list)
    for (at_a, at_b), kind in _kinds(found).items():
        links[tags_a[at_a]].append(Link(kind, tags_b[at_b]))
        links[tags_b[at_b]].append(Link(kind, tags_a[at_a]))

    def stretches(
        text: str, sentences: Sequence[Sentence], tags: dict[int, str], alone: list[int]
    ) -> list[Stretch]:
        runs, done, unpaired = [], 0, set(alone)
        for at, tag in tags.items():
            sentence = sentences[at]
            runs += [
                Stretch(text[done : sentence.start]),
                Stretch(sentence.text, sentence, tag, links[tag], at in unpaired),
            ]
            done = sentence.end
        return [*runs, Stretch(text[done:])]

    return stretches(a, found.a, tags_a, found.only_a), stretches(b, found.b, tags_b, found.only_b)


def heat_map(found: Comparison, plan: Plan) -> HeatMap:
    """Its columns are all of B's key sentences, some of which only a pair made key, and have no mass."""
    kinds, columns = _kinds(found), list(_tags("B", found.b))
    cells = []
    for row, masses in enumerate(plan.mass):
        total, sent = sum(masses) or 1, dict(zip(plan.b, masses, strict=True))
        cells += [
            Cell(row, column, sent.get(at, 0) / total, kind)
            for column, at in enumerate(columns)
            if (kind := kinds.get((plan.a[row], at), "")) or sent.get(at, 0) >= FAINTEST * total
        ]
    # Outlined cells are drawn last, so that no neighbour covers their edge.
    drawn = nlargest(MAX_CELLS, cells, key=lambda cell: (bool(cell.kind), cell.share))[::-1]
    return HeatMap([found.a[at] for at in plan.a], [found.b[at] for at in columns], drawn)


def _tags(side: str, sentences: Sequence[Sentence]) -> dict[int, str]:
    key = (at for at, sentence in enumerate(sentences) if sentence.rationale)
    return {at: f"{side}{number}" for number, at in enumerate(key, 1)}


def _kinds(found: Comparison) -> dict[tuple[int, int], str]:
    kinds = {True: "aligned", None: "undecided", False: "conflict"}
    return {(pair.a, pair.b): kinds[pair.agrees] for pair in (*found.conflicts, *found.alignments)}
