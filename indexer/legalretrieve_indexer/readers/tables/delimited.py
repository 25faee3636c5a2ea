"""The reader of CSV and TSV files."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from legalretrieve_indexer.readers.decoding import MAX_LINE_CHARACTERS, lines_of
from legalretrieve_indexer.readers.source import Row, Source
from legalretrieve_indexer.readers.tables.cells import HEADER_ROWS, Cells, names_of, under_header
from legalretrieve_indexer.readers.tables.columns import Columns
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

SEPARATORS = ",\t;|"
_ESCAPE = re.compile(r'\\([\\"])')


def read_csv(source: Source, columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = _lines(source)
    start = list(islice(lines, HEADER_ROWS))
    # The separator is the one that makes a header of some line.
    splits = (
        (mark, next(csv.reader([line[:5000]], delimiter=mark))) for line in start for mark in SEPARATORS
    )
    separator, header = max(
        splits,
        key=lambda split: (columns.plan(names_of(split[1])).recognised, len(split[1])),
        default=(",", []),
    )
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    lines = chain(start, lines)
    if _escapes_quotes(source, separator):
        lines = (_ESCAPE.sub(lambda found: found[1].replace('"', '""'), line) for line in lines)
    yield from under_header(_records(lines, separator, padded), columns, delimited=True)


def has_header(text: str, columns: Columns) -> bool:
    """Tell whether a text file is a table, as a spreadsheet saves one."""
    cells = text[:5000].partition("\n")[0].split("\t")
    return len(cells) > 1 and columns.plan(names_of(cells)).recognised > 1


def _lines(source: Source) -> Iterator[str]:
    for number, line in enumerate(lines_of(source), 1):
        if isinstance(line, Error):  # it may be inside quotes, so the next row cannot be found
            raise Error(Notice("rest_left_out", line=number, cause=line.message))
        yield line


def _escapes_quotes(source: Source, separator: str) -> bool:
    r"""Tell whether the first quotation mark inside a cell is written \", as databases do, or doubled."""
    inner = rf'[^"\n{separator}]'
    first = re.compile(rf'(?P<escaped>\\"(?:{inner}|{separator} ))|""(?<=[^"\\\n{separator}]""){inner}')
    marked = (line for line in lines_of(source) if isinstance(line, str) and ('\\"' in line or '""' in line))
    found = next(filter(None, map(first.search, marked)), None)
    return bool(found and found["escaped"])


def _records(lines: Iterable[str], separator: str, padded: bool) -> Iterator[Cells]:
    opens_a_cell = re.compile(rf'[^"]*[{separator}]"[^\s{separator}]|"[^"]*"[{separator}]\S')
    lines = iter(lines)
    read = quotes = 0

    def counted(line: str) -> str:
        nonlocal read, quotes
        read, quotes = read + 1, quotes + line.count('"')
        return line

    ahead: list[str] = []
    while True:
        place, quotes = Notice("line", number=read + 1), 0
        record = map(counted, chain(ahead, lines))
        ahead = []
        try:
            yield place, next(csv.reader(record, delimiter=separator, skipinitialspace=padded, strict=True))
        except StopIteration:
            return
        except csv.Error:
            # The rest of the broken cell must not pass for rows.
            while quotes % 2 and not ahead and (line := next(lines, "")):
                if opens_a_cell.match(line):
                    ahead = [line]
                else:
                    counted(line)
            yield place, Error(Notice("open_quotation", line=read))
