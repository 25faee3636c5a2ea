"""Rows to cases, whichever format they came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain
from typing import Any

from legalretrieve_indexer.ingest.records import digest_of, record_of
from legalretrieve_indexer.readers.documents.html import without_markup
from legalretrieve_indexer.readers.source import FileNotice, Found, Located, Row, Source
from legalretrieve_indexer.readers.tables.columns import FIELDS, ColumnPlan, Columns, key_of, no_text_column
from legalretrieve_indexer.readers.tables.us_opinions import is_published, published_case
from legalretrieve_reranker.details.dates import Order, is_ambiguous, iso_date, order_of
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice, in_series
from legalretrieve_reranker.records import Case

RowReader = Callable[[Source, Columns], Iterator[Row | FileNotice]]

CELL_LIMIT = 32_767
FULL_CELL = 30_000  # exports that spread a text over columns cut it here, or at the limit
_EXPORTED = {"id": str, "text": str, "title": str, "metadata": dict}
_MISSING = {"", "-", "--", "—", "n/a", "#n/a", "na", "nan", "null", "none", "\\n", "无"}


class CaseTable:
    """The cases in one file of rows."""

    def __init__(self, source: Source, read: RowReader, columns: Columns) -> None:
        self._source, self._columns = source, columns
        self._rows = partial(read, source, columns)
        self._ids: Counter[str] = Counter()
        self._warnings: dict[str, tuple[str, int]] = {}

    def __iter__(self) -> Iterator[Found]:
        for row in self._rows():
            if isinstance(row, FileNotice):
                yield FileNotice(Notice("placed", place=self._source.place, cause=row.message))
                continue
            place = self._place(row)
            try:
                yield Located(record_of(self._case(row)).case, place)
            except Error as cause:
                yield Error(Notice("placed", place=place, cause=cause.message))
        for message, count in self._warnings.values():
            yield FileNotice(Notice("rows_in_all", text=message, count=count) if count > 1 else message)

    def _case(self, row: Row) -> Case:
        values = row.values
        if isinstance(values, Error):
            raise values
        if _is_exported(values):
            return Case(**values)
        case, notice = published_case(values) if is_published(values) else self._plain_case(values, row)
        if notice:
            self._warn(notice, row, notice)
        found = case.metadata
        label = str(
            found.get("number") or "".join(map(str, _listed(found.get("citations"))[:1])) or case.title
        )
        # A row is named by its position only as a last resort, or moving rows would change their cases.
        where = (self._source.path, row.sheet, "" if case.id or label else row.place)
        metadata = {"source": ", ".join(filter(None, where))} | dict(found)
        return Case(case.id or self._new_id(case, label, row), case.text, case.title, metadata)

    def _plain_case(self, values: dict[str, Any], row: Row) -> tuple[Case, str]:
        plan = self._columns.plan(tuple(values))
        text, runs = _text(values, plan)
        for run in runs:
            if _is_cut([values[name] for name in run]):
                message = Notice("cell_cut", column=run[0], limit=CELL_LIMIT)
                self._warn("cut", row, message)
        document = without_markup(text)
        if not document.text.strip():
            raise Error(Notice("blank_column", column=runs[0][0]))
        found: dict[str, Any] = {field: _field(values[name], name) for field, name in plan.single.items()}
        id = found.pop("id", "")
        found = {
            field: without_markup(value).text if isinstance(value, str) else value
            for field, value in found.items()
        }
        title = str(found.pop("title", ""))
        if not isinstance(id, str):
            raise Error(Notice("not_a_scalar", column=plan.single["id"]))
        if id and isinstance(values[plan.single["id"]], str):
            id = values[plan.single["id"]]
        cited = (_field(each, name) for name in plan.citations for each in _listed(values[name]))
        found["citations"] = list(dict.fromkeys(filter(None, map(str, cited))))
        if spelled := found.get("date"):
            found["date"] = self._date(values[plan.single["date"]], row)
            found["date (as given)"] = None if found["date"] else spelled
        metadata = {field: value for field, value in found.items() if value}
        used = {*chain(*runs), *plan.single.values(), *plan.citations}
        for name, value in values.items():
            if name not in used and value is not None and value != "":
                self._keep(name, value, metadata)
                if name != "metadata" and len(str(value)) > (len(text) if plan.text else 0) + 500:
                    self._warn(name, row, Notice("long_column", column=name))
        return Case(id, document.text, title, {**metadata, **document.metadata}), document.notice

    def _keep(self, name: str, value: Any, metadata: dict[str, Any]) -> None:
        if name.strip().lower() == "metadata" and isinstance(value, dict):
            if clashes := [key for key in value if metadata.get(key, value[key]) != value[key]]:
                raise Error(Notice("two_values", key=clashes[0]))
            metadata |= value
        else:
            reserved = name in ("source", "pages", *FIELDS) or name in metadata
            metadata[f"{name} (as given)" if reserved else name] = value

    def _date(self, value: object, row: Row) -> str | None:
        ambiguous = is_ambiguous(value)
        date = iso_date(value, self._orders.get(row.sheet) if ambiguous else None)
        if date is None:
            fault = Notice("ambiguous_date" if ambiguous else "strange_date")
            message = Notice("date_unused", date=str(value)[:30], fault=fault)
            self._warn(fault, row, message)
        return date

    @cached_property
    def _orders(self) -> dict[str, Order | None]:
        """The order of day and month, by sheet. It takes a second pass, so only ambiguous dates ask."""
        spellings: dict[str, set[str]] = {}
        for row in self._rows():
            if isinstance(row, Row) and isinstance(row.values, dict):
                name = self._columns.plan(tuple(row.values)).single.get("date", "")
                spellings.setdefault(row.sheet, set()).add(str(row.values.get(name))[:80])
        return {sheet: order_of(column) for sheet, column in spellings.items()}

    def _new_id(self, case: Case, label: str, row: Row) -> str:
        """Make an id that a corrected text keeps, and that another decision or file does not share."""
        marks = [case.metadata.get(field) for field in ("court", "date", "document_type")]
        identity = [self._source.path, row.sheet, label or case.text, case.title, marks]
        id = f"{label[:80] or 'row'}@{digest_of(repr(identity))[: 8 if label else 16]}"
        self._ids[id] += 1
        return id if self._ids[id] == 1 else f"{id}-{self._ids[id]}"

    def _warn(self, kind: str, row: Row, message: str) -> None:
        first, count = self._warnings.get(kind, (Notice("placed", place=self._place(row), cause=message), 0))
        self._warnings[kind] = first, count + 1

    def _place(self, row: Row) -> str:
        return in_series([self._source.place, row.sheet, row.place])


def _is_exported(values: dict[str, Any]) -> bool:
    """Tell whether a row is a whole case, to be kept exactly as it is."""
    typed = all(isinstance(value, _EXPORTED.get(key, ())) for key, value in values.items())
    return typed and "metadata" in values and all(values.get(key, "").strip() for key in ("id", "text"))


def _text(values: dict[str, Any], plan: ColumnPlan) -> tuple[str, list[list[str]]]:
    """Return the whole text, or failing that the parts, with the columns that they came from."""
    if not plan.recognised:
        raise no_text_column(values)
    for runs in (plan.text, plan.parts):
        texts = [_in_series([_passage(values[name], name) for name in run]) for run in runs]
        if runs is plan.parts:
            texts = [_with_line_breaks(text, run[0]) for text, run in zip(texts, runs, strict=True)]
        if text := "\n".join(text for text in texts if text.strip().lower() not in _MISSING):
            return text, runs
    raise Error(Notice("blank_column", column=(plan.text or plan.parts)[0][0]))


def _is_cut(cells: list[Any]) -> bool:
    # Spreadsheets count UTF-16 units and perhaps two for a line break, and some stop a few short.
    last = next((cell for cell in reversed(cells) if isinstance(cell, str) and len(cell) > len("null")), "")
    if not FULL_CELL < len(last) <= CELL_LIMIT:
        return False
    units = len(last.encode("utf-16-le", "surrogatepass")) // 2
    margin = 0 if last.rstrip().endswith((".", "。")) else 10
    return any(0 <= CELL_LIMIT - size <= margin for size in (units, units + last.count("\n")))


def _passage(value: object, name: str) -> str:
    paragraphs: list[Any] = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(paragraph, str) for paragraph in paragraphs):
        raise Error(Notice("not_text", column=name))
    return "\n".join(paragraphs)


def _in_series(cells: list[str]) -> str:
    """Join cells, which may be cut even within a number. One that is not full and ends a sentence was not."""
    pieces = cells[:1]
    for cell in cells[1:]:
        if cell.lower() not in ("", "nan", "null"):
            ended = len(pieces[-1]) < FULL_CELL and re.fullmatch(r"[.?!][A-Z]", pieces[-1][-1:] + cell[0])
            pieces += "\n" if ended else "", cell
    return "".join(pieces)


def _with_line_breaks(text: str, name: str) -> str:
    """Restore the line breaks, which exports of a judgment in parts write as 、."""
    if "\n" in text:
        return text
    return re.sub("、" if key_of(name) in ("头部", "结尾") else "(?<=[。；：:？！])、", "\n", text)


def _field(value: Any, name: str) -> Any:
    if isinstance(value, dict):
        value = next((value[key] for key in ("name", "cite", "$oid", "$date") if key in value), None)
        if value is None:
            raise Error(Notice("not_a_scalar", column=name))
    if isinstance(value, bool):
        return value
    if isinstance(value, list):
        return "; ".join(str(_field(item, name)) for item in value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # data frames turn 7 into 7.0
    text = "" if value is None else str(value).strip()
    return "" if text.lower() in _MISSING else text


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else value.split(";") if isinstance(value, str) else [value or ""]
