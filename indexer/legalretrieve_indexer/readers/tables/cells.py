"""Rows of cells to rows of named values, by the header above them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from itertools import chain, islice, pairwise
from typing import Any

from legalretrieve_indexer.readers.source import Row
from legalretrieve_indexer.readers.tables.columns import ColumnPlan, Columns, no_text_column
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

HEADER_ROWS = 50  # titles and notes may come before the header
LONGEST_NAME = 100
_PROSE = re.compile(r"(?s).{40}|.*[.。]$")
_SENTENCE_GOES_ON = re.compile(r"(?s) [a-z]+ .*|.{4,}。\s*")

Cells = tuple[str, Sequence[Any] | Error]  # with their place


def under_header(records: Iterator[Cells], columns: Columns, delimited: bool) -> Iterator[Row]:
    """Name each row's cells by the last header. If `delimited`, look for rows split in the wrong places."""
    filled = ((place, cells) for place, cells in records if isinstance(cells, Error) or _width(cells))
    start = list(islice(filled, HEADER_ROWS))
    if not start:
        return
    rows = [() if isinstance(cells, Error) else cells for _, cells in start]
    at = _first_header(rows, columns)
    names = names_of(rows[at])
    # Some programs end every row but the header with a separator.
    spare = max(
        min((len(cells) - len(names) for cells in rows[at + 1 :] if len(cells) >= len(names)), default=0), 0
    )
    for place, cells in chain(start[at + 1 :], filled):
        if isinstance(cells, Error):
            yield Row(cells, place)
        elif _is_header(cells, columns) or (_is_short(cells) and names_of(cells) == names):
            names = names_of(cells)
        else:
            more = (f"column {number}" for number in range(len(names) + 1, _width(cells) + 1))
            values = dict(zip((*names, *more), chain(cells, [None] * len(names)), strict=False))
            if delimited and (_width(cells) > len(names) or len(cells) > len(names) + spare):
                yield Row(Error(Notice("too_many_cells", cells=len(cells), columns=len(names))), place)
            elif delimited and (name := _spilled_into(values, columns.plan(names))):
                yield Row(Error(Notice("text_runs_on", column=name)), place)
            else:
                yield Row(values, place)


def _first_header(rows: list[Sequence[Any]], columns: Columns) -> int:
    """Find the row that names the most columns, unless an earlier one already heads some cases."""
    scores = [columns.plan(names_of(cells)).recognised for cells in rows]
    best = scores.index(max(scores))
    if not scores[best]:
        raise no_text_column(names_of(max(rows[:5], key=len)))
    earlier = (at for at in range(best) if scores[at] and _width(rows[at]) > 1 and _is_short(rows[at]))
    return next((at for at in earlier if at + 1 < best and _has_prose(rows[at + 1])), best)


def _is_header(cells: Sequence[Any], columns: Columns) -> bool:
    # A case may have "Judgment" or "Charge" in a cell, but it also has a text.
    if not _is_short(cells):
        return False
    named = columns.plan(names_of(cells)).named
    return named > 1 and (named > _width(cells) / 2 or not _has_prose(cells))


def _is_short(cells: Sequence[Any]) -> bool:
    return all(len(str(cell)) <= LONGEST_NAME for cell in cells)


def _has_prose(cells: Sequence[Any]) -> bool:
    return any(_PROSE.match(str(cell)) and not str(cell).lower().endswith("no.") for cell in cells)


def _spilled_into(values: dict[str, Any], plan: ColumnPlan) -> str | None:
    """Return the column after the text, if it has the end of a sentence that a separator cut."""
    for text, name in pairwise(values):
        if [text] in plan.text and name in (*plan.single.values(), *plan.citations):
            unfinished = (values[text] or "")[-1:].isalnum()
            return name if unfinished and _SENTENCE_GOES_ON.fullmatch(values[name] or "") else None
    return None


def _width(cells: Sequence[Any]) -> int:
    return next((at for at in range(len(cells), 0, -1) if str(cells[at - 1] or "").strip()), 0)


def names_of(cells: Sequence[Any]) -> tuple[str, ...]:
    """Return distinct names, so that no column hides another."""
    names, seen = [], Counter[str]()
    for number, cell in enumerate(cells, 1):
        name = str(cell or "").strip()[:LONGEST_NAME] or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return tuple(names)


def plain(value: Any) -> Any:
    """Convert a value to one that JSON can hold."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) and value.time() == time() else value).isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return value if isinstance(value, str | int | None) else str(value)
