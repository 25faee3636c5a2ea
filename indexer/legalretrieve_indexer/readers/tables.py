"""CSV, TSV, XLSX and Parquet."""

import csv
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date, datetime, time
from itertools import chain, islice
from typing import Any

from legalretrieve_indexer.readers.columns import Columns, no_text_column
from legalretrieve_indexer.readers.source import MAX_FILE_BYTES, Notice, Row, Source
from legalretrieve_indexer.readers.text import MAX_LINE_CHARACTERS, lines_of
from legalretrieve_reranker.errors import Error

HEADER_ROWS = 50  # titles and notes may come before the header
MAX_SHEET_ROWS = 1 << 20
MAX_ROW_GROUP_BYTES = 8 * MAX_FILE_BYTES
SEPARATORS = ",\t;|"

Cells = tuple[str, Sequence[Any] | Error]  # with their place


def read_csv(source: Source, columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = lines_of(source)
    start = list(islice(lines, HEADER_ROWS))
    # The separator is the one that makes a header of some line.
    splits = (
        (mark, next(csv.reader([line[:5000]], delimiter=mark))) for line in start for mark in SEPARATORS
    )
    separator, header = max(
        splits,
        key=lambda split: (columns.plan(_names(split[1])).recognised, len(split[1])),
        default=(",", []),
    )
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    yield from _under_header(_records(chain(start, lines), separator, padded), columns, strict=True)


def has_header(text: str, columns: Columns) -> bool:
    """Whether a text file is a table, as a spreadsheet saves one."""
    cells = text[:5000].partition("\n")[0].split("\t")
    return len(cells) > 1 and columns.plan(_names(cells)).recognised > 1


def read_xlsx(source: Source, columns: Columns) -> Iterator[Row | Notice]:
    from openpyxl import load_workbook

    with source.open() as file:
        with warnings.catch_warnings(action="ignore"):  # about styles
            workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        faults, read = {}, False
        with closing(workbook):
            for sheet in workbook.worksheets:
                name = f"sheet {sheet.title!r}"
                try:
                    for row in _under_header(_sheet_rows(sheet), columns, strict=False):
                        read = True
                        yield row._replace(sheet=name)
                except Error as cause:
                    faults[name] = cause
    for name, fault in faults.items():
        yield Notice(f"{name} was left out: {fault}") if read else Row(fault, "", name)


def read_parquet(source: Source, columns: Columns) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    with source.open() as file, ParquetFile(file) as table:
        if not columns.plan(tuple(names := table.schema_arrow.names)).recognised and "casebody" not in names:
            raise no_text_column(names)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if any(group.total_byte_size > MAX_ROW_GROUP_BYTES for group in groups):
            raise Error(f"a row group expands past the limit of {MAX_ROW_GROUP_BYTES:,} bytes")
        batches = table.iter_batches(batch_size=64, use_threads=False)
        for number, values in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield Row(_plain(values), f"row {number}")


def _records(lines: Iterable[str], separator: str, padded: bool) -> Iterator[Cells]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    while True:
        first = reader.line_num + 1
        try:
            yield f"line {first}", next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield (
                f"line {first}",
                Error(f"a quotation mark is not closed or doubled, up to line {reader.line_num}"),
            )


def _sheet_rows(sheet: Any) -> Iterator[Cells]:
    # Exporters often declare a wrong extent, which would cut the table short.
    sheet.reset_dimensions()
    rows = sheet.iter_rows(values_only=True)
    for start in range(1, MAX_SHEET_ROWS, 256):
        with warnings.catch_warnings(action="ignore"):  # about extensions, such as data validation
            some = list(islice(rows, 256))
        if not some:
            return
        for number, cells in enumerate(some, start):
            yield (
                f"row {number}",
                [_unescaped(cell) if isinstance(cell, str) else _plain(cell) for cell in cells],
            )


def _unescaped(cell: str) -> str:
    """The library leaves control characters as the format spells them."""
    return re.sub(r"_x000D_\n?|_x000[AB]_|\r\n?", "\n", cell)


def _under_header(records: Iterator[Cells], columns: Columns, strict: bool) -> Iterator[Row]:
    """With `strict`, a row longer than the header was split in the wrong places."""
    filled = ((place, cells) for place, cells in records if isinstance(cells, Error) or _width(cells))
    start = list(islice(filled, HEADER_ROWS))
    if not start:
        return
    headers = [() if isinstance(cells, Error) else _names(cells) for _, cells in start]
    at = max(range(len(start)), key=lambda at: columns.plan(headers[at]).recognised)
    names = headers[at]
    if not columns.plan(names).recognised:
        widest = max(headers[:5], key=len)
        raise no_text_column(widest)
    header = start[at][1]
    for place, cells in chain(start[at + 1 :], filled):
        if isinstance(cells, Error):
            yield Row(cells, place)
        elif strict and _width(cells) > len(names):
            yield Row(Error(f"{len(cells)} cells under {len(names)} columns; put the text in quotes"), place)
        elif cells != header:
            more = (f"column {number}" for number in range(len(names) + 1, _width(cells) + 1))
            yield Row(dict(zip((*names, *more), chain(cells, [None] * len(names)), strict=False)), place)


def _width(cells: Sequence[Any]) -> int:
    return next((at for at in range(len(cells), 0, -1) if str(cells[at - 1] or "").strip()), 0)


def _names(cells: Sequence[Any]) -> tuple[str, ...]:
    """Distinct names, so that no column hides another."""
    names, seen = [], Counter[str]()
    for number, cell in enumerate(cells, 1):
        name = str(cell or "").strip()[:100] or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return tuple(names)


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) and value.time() == time() else value).isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return value if isinstance(value, str | int | None) else str(value)
