"""A document in terms that both DOCX and HTML can set."""

from dataclasses import dataclass
from typing import Literal

from legalretrieve.presentation.summary import Chart

Style = Literal["title", "h1", "h2", "text", "label", "note", "warning", "quotation", "room", "bar"]


@dataclass(frozen=True, slots=True)
class Line:
    """A paragraph. `speaker` leads a quotation. The style `room` is for the lawyer to write in."""

    text: str
    style: Style = "text"
    speaker: str = ""


Cell = list[Line]


@dataclass(frozen=True, slots=True)
class Table:
    """`widths` are percentages. A row with one cell spans the table, and a cell of labels is shaded."""

    widths: tuple[int, ...]
    rows: list[list[Cell]]


Block = Line | Table | Chart
