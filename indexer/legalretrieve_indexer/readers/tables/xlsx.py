"""Workbooks as they show: with merged cells filled down, and without what is hidden or struck out."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from legalretrieve_indexer.readers.source import FileNotice, Row, Source
from legalretrieve_indexer.readers.tables.cells import Cells, plain, under_header
from legalretrieve_indexer.readers.tables.columns import Columns
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice, some_of

MAX_COLUMNS = 1 << 14
_LAYOUT = ("{*}row", "{*}col", "{*}mergeCell", "{*}autoFilter")
_ON = ("1", "true")


def read_xlsx(source: Source, columns: Columns) -> Iterator[Row | FileNotice]:
    from openpyxl import load_workbook

    with source.open() as file:
        with warnings.catch_warnings(action="ignore"):  # about styles
            workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False, rich_text=True)
        faults, read = {}, False
        with closing(workbook):
            for worksheet in workbook.worksheets:
                name = Notice("sheet", name=worksheet.title)
                if worksheet.sheet_state != "visible":
                    faults[name] = Error(Notice("hidden_sheet"))
                    continue
                sheet = _Sheet(worksheet)
                try:
                    for row in under_header(sheet.rows(), columns, delimited=False):
                        read = True
                        yield row._replace(sheet=name)
                except Error as cause:
                    faults[name] = cause
                for what, places in sheet.notes.items():
                    note = Notice("remark", text=what, remark=some_of(list(places), 5))
                    yield FileNotice(Notice("placed", place=name, cause=note))
    for name, fault in faults.items():
        yield (
            FileNotice(Notice("sheet_left_out", sheet=name, cause=fault.message))
            if read
            else Row(fault, "", name)
        )


class _Sheet:
    """A sheet, read from openpyxl's parser, since its streaming sheet drops all but the values."""

    def __init__(self, worksheet: Any) -> None:
        self._worksheet = worksheet
        book = worksheet.parent
        self._struck_styles = {
            at for at, style in enumerate(book._cell_styles) if book._fonts[style.fontId].strike
        }
        self._hidden_rows: set[int] = set()
        self._filtered: list[range] = []
        self._hidden_columns: set[int] = set()
        self._merged_to: dict[int, dict[int, int]] = defaultdict(dict)  # last row, by first row and column
        self.notes: dict[str, dict[str, None]] = defaultdict(dict)

    def rows(self) -> Iterator[Cells]:
        from openpyxl.utils import get_column_letter

        self._read_layout()
        merged: dict[int, tuple[int, Any]] = {}  # last row and value, by column
        for number, cells in self._parsed():
            values = {cell["column"]: self._shown(cell) for cell in cells if cell["value"] is not None}
            merged |= {
                column: (last, values.get(column)) for column, last in self._merged_to.get(number, {}).items()
            }
            if not values:
                continue
            if number in self._hidden_rows:
                # A filter is left on from the last look at a sheet, and is no wish to keep rows out.
                if not any(number in rows for rows in self._filtered):
                    self.notes[Notice("hidden_rows")][str(number)] = None
                    continue
                self.notes[Notice("filtered_rows")][str(number)] = None
            values |= {column: value for column, (last, value) in merged.items() if number <= last}
            for column in sorted(self._hidden_columns & values.keys()):
                self.notes[Notice("hidden_columns")][get_column_letter(column)] = None
                del values[column]
            yield (
                Notice("row", number=number),
                [values.get(column) for column in range(1, max(values, default=0) + 1)],
            )

    def _read_layout(self) -> None:
        """Read the layout in a pass of its own, since merged cells are listed after the rows."""
        from lxml import etree
        from openpyxl.utils import range_boundaries

        number = 0
        with self._worksheet._get_source() as file:
            for _, element in etree.iterparse(file, tag=_LAYOUT, resolve_entities=False):
                hidden = element.get("hidden") in _ON or "0" in (element.get("ht"), element.get("width"))
                if element.tag.endswith("row"):
                    number = int(float(element.get("r", number + 1)))
                    self._hidden_rows.update([number] * hidden)
                elif element.tag.endswith("mergeCell"):
                    column, first, _, last = range_boundaries(element.get("ref"))
                    self._merged_to[first or 1][column or 1] = last or 1
                elif element.tag.endswith("autoFilter") and element.find("{*}filterColumn") is not None:
                    _, first, _, last = range_boundaries(element.get("ref"))
                    self._filtered.append(range(first or 1, (last or number) + 1))
                elif hidden:
                    span = slice(int(element.get("min")), int(element.get("max")) + 1)
                    self._hidden_columns.update(range(MAX_COLUMNS + 1)[span])
                element.clear()

    def _parsed(self) -> Iterator[tuple[int, list[dict[str, Any]]]]:
        from openpyxl.worksheet._reader import WorkSheetParser

        sheet, book = self._worksheet, self._worksheet.parent
        with sheet._get_source() as file:
            formats = book._date_formats, book._timedelta_formats
            rows = WorkSheetParser(
                file, sheet._shared_strings, True, book.epoch, *formats, rich_text=True
            ).parse()
            while True:
                with warnings.catch_warnings(action="ignore"):  # about extensions, such as data validation
                    some = list(islice(rows, 256))
                if not some:
                    return
                yield from some

    def _shown(self, cell: dict[str, Any]) -> Any:
        """Return a cell's value without struck-out runs. A plain string run has the cell's own font."""
        value = cell["value"]
        runs = value if isinstance(value, list) else [value]
        struck = cell["style_id"] in self._struck_styles
        kept = [run for run in runs if not (run.font.strike if hasattr(run, "font") else struck)]
        if len(kept) < len(runs):
            self.notes[Notice("struck_cells")][Notice("row", number=cell["row"])] = None
        if not isinstance(value, list | str):
            return plain(value) if kept else None
        # The library leaves control characters as the format spells them.
        return re.sub(r"_x000D_\n?|_x000[AB]_|\r\n?", "\n", "".join(map(str, kept)))
