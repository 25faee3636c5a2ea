"""A document in terms that both DOCX and HTML can set."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from legalretrieve.presentation.summary import Chart
from legalretrieve_reranker.text.language import Span

Style = Literal[
    "title",
    "subtitle",
    "h1",
    "h2",
    "h3",
    "annex",  # a heading that starts a page
    "body",
    "text",  # in a table
    "label",
    "note",
    "warning",
    "quotation",
    "room",  # for the lawyer to write in
    "signature",
    "bar",
]
LABELLED_WIDTHS = (18, 82)


@dataclass(frozen=True, slots=True)
class Line:
    """A paragraph. `speaker` leads a quotation. `marks` are the spans of `text` to set off, in order."""

    text: str
    style: Style = "text"
    speaker: str = ""
    marks: tuple[Span, ...] = ()

    def runs(self) -> Iterator[tuple[str, bool]]:
        """Yield each stretch of the text, and whether it is marked."""
        edges = [0, *(edge for span in self.marks for edge in span), len(self.text)]
        for at in range(len(edges) - 1):
            if run := self.text[edges[at] : edges[at + 1]]:
                yield run, bool(at % 2)


Cell = list[Line]


@dataclass(frozen=True, slots=True)
class Table:
    """A table whose `widths` are percentages. With `has_head`, its first row is repeated on each page.

    A row's last cell spans the columns left, and a cell of labels is shaded.
    """

    widths: tuple[int, ...]
    rows: list[list[Cell]]
    has_head: bool = False


Block = Line | Table | Chart


def lines(texts: Iterable[str | None], style: Style = "text") -> Cell:
    """Make a line of each text that is not blank."""
    return [Line(text, style) for text in texts if text and text.strip()]


def labels(*names: str) -> list[Cell]:
    return [[Line(name, "label")] for name in names]


def labelled(rows: Iterable[tuple[str, Cell]]) -> Table:
    """Make a table with a row for each cell that has anything in it."""
    return Table(LABELLED_WIDTHS, [[*labels(name), cell] for name, cell in rows if cell])
