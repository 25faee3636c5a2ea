"""Whole texts with their speakers and paired sentences marked, and the plan between two of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

from legalretrieve_reranker.records import Comparison, Plan, Sentence, starts_in

# A cell with less than this share of its row would be too pale to see.
FAINTEST = 0.01
MAX_ROWS, MAX_COLUMNS = 20, 30  # so that a cell can be seen and clicked


class Link(NamedTuple):
    kind: str  # "aligned", "undecided" or "conflict"
    tag: str


@dataclass(frozen=True)
class Stretch:
    """A sentence, or what lies between two. `links` name its counterparts by their `tag`, such as A3."""

    text: str
    sentence: Sentence | None = None
    tag: str = ""
    links: list[Link] = field(default_factory=list)
    new_voice: bool = False  # the sentence before it has another speaker
    in_passage: bool = False


class Cell(NamedTuple):
    row: int
    column: int
    share: float
    kind: str  # of the link between its two sentences, if any


class HeatMap(NamedTuple):
    """A plan whose `rows` and `columns` are tags, and which `is_partial` if it omits key sentences."""

    rows: list[str]
    columns: list[str]
    cells: list[Cell]
    is_partial: bool


def marked_text(
    text: str,
    sentences: Sequence[Sentence],
    tags: Mapping[int, str] = {},
    links: Mapping[str, list[Link]] = {},
    passage: Sentence | None = None,
) -> list[Stretch]:
    """Divide the whole text into stretches, in order. `tags` are by the sentence's position."""
    runs, done, voice = [], 0, None
    for at, sentence in enumerate(sentences):
        tag, is_answer = tags.get(at, ""), starts_in(sentence, passage)
        runs += [
            Stretch(text[done : sentence.start]),
            Stretch(sentence.text, sentence, tag, links.get(tag, []), sentence.voice != voice, is_answer),
        ]
        done, voice = sentence.end, sentence.voice
    return [run for run in (*runs, Stretch(text[done:])) if run.text]


def marked_texts(found: Comparison, a: str, b: str) -> tuple[list[Stretch], list[Stretch]]:
    tags_a, tags_b = _tags("A", found.a), _tags("B", found.b)
    links: defaultdict[str, list[Link]] = defaultdict(list)
    for (at_a, at_b), kind in _kinds(found).items():
        links[tags_a[at_a]].append(Link(kind, tags_b[at_b]))
        links[tags_b[at_b]].append(Link(kind, tags_a[at_a]))
    return marked_text(a, found.a, tags_a, links), marked_text(b, found.b, tags_b, links, found.passage)


def heat_map(found: Comparison, plan: Plan) -> HeatMap:
    """Map a plan, keeping of long texts the paired sentences and then those with the most mass."""
    kinds, tags_a, tags_b = _kinds(found), _tags("A", found.a), _tags("B", found.b)
    paired_a = {a for a, _ in kinds}
    masses = dict(zip(plan.a, plan.mass, strict=True))
    rows = sorted(nlargest(MAX_ROWS, masses, key=lambda a: (a in paired_a, sum(masses[a]))))
    paired_b = {b for a, b in kinds if a in rows}
    shares: defaultdict[tuple[int, int], float] = defaultdict(float)
    for a in rows:
        total = sum(masses[a]) or 1
        shares.update({(a, b): mass / total for b, mass in zip(plan.b, masses[a], strict=True)})
    # Some of B's sentences are key only because a pair made them so, and have no mass.
    columns = sorted(
        nlargest(MAX_COLUMNS, tags_b, key=lambda b: (b in paired_b, sum(shares[a, b] for a in rows)))
    )
    cells = [
        Cell(row, column, shares[a, b], kinds.get((a, b), ""))
        for row, a in enumerate(rows)
        for column, b in enumerate(columns)
        if (a, b) in kinds or shares[a, b] >= FAINTEST
    ]
    # Outlined cells are drawn last, so that no neighbour covers their edge.
    cells.sort(key=lambda cell: bool(cell.kind))
    is_partial = len(rows) < len(masses) or len(columns) < len(tags_b)
    return HeatMap([tags_a[a] for a in rows], [tags_b[b] for b in columns], cells, is_partial)


def _tags(side: str, sentences: Sequence[Sentence]) -> dict[int, str]:
    key = (at for at, sentence in enumerate(sentences) if sentence.rationale)
    return {at: f"{side}{number}" for number, at in enumerate(key, 1)}


def _kinds(found: Comparison) -> dict[tuple[int, int], str]:
    kinds = {True: "aligned", None: "undecided", False: "conflict"}
    return {(pair.a, pair.b): kinds[pair.agrees] for pair in (*found.conflicts, *found.alignments)}
