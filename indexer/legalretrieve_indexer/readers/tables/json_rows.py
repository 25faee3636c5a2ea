"""The readers of JSON and JSON Lines files."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from legalretrieve_indexer.readers.decoding import decode, lines_of
from legalretrieve_indexer.readers.source import FileNotice, Row, Source
from legalretrieve_indexer.readers.tables.columns import Columns
from legalretrieve_indexer.readers.tables.us_opinions import is_published
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice, in_series

MAX_NESTING = 100
_WRAPPERS = ("cases", "results", "data", "items", "records", "rows", "documents", "judgments", "list")
_VALUE = re.compile(r"[^\s\ufeff]")


def read_json_lines(source: Source, columns: Columns) -> Iterator[Row | FileNotice]:
    for number, line in enumerate(lines_of(source), 1):
        if isinstance(line, Error):
            yield Row(line, Notice("line", number=number))
            continue
        if number == 1 and line.strip() in ("[", "{"):  # indented JSON under this suffix
            yield from read_json(source, columns)
            return
        try:
            values = list(_values(line.rstrip(), "column {0.colno}"))
        except Error as cause:
            yield Row(cause, Notice("line", number=number))
        else:
            for value in values:
                yield from _rows(value, Notice("line", number=number), columns)


def read_json(source: Source, columns: Columns) -> Iterator[Row | FileNotice]:
    """Read one value, or several in a row: JSON Lines often goes by this suffix."""
    values = _values(decode(source.read()), "line {0.lineno}, column {0.colno}")
    for number, value in enumerate(values, 1):
        yield from _rows(value, f"value {number}" if number > 1 else "", columns)


def _values(text: str, position: str) -> Iterator[Any]:
    # Data frames write NaN for a missing value.
    decoder = json.JSONDecoder(parse_constant=lambda _: None, object_pairs_hook=_object, strict=False)
    too_deep = Error(Notice("json_too_deep", limit=MAX_NESTING))
    end = 0
    while start := _VALUE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as cause:
            raise Error(
                Notice("damaged_json", position=position.format(cause), detail=cause.msg.removesuffix(" at"))
            ) from None
        except (ValueError, RecursionError):
            raise too_deep from None
        level = [value]
        for _ in range(MAX_NESTING):
            inner = (each.values() if isinstance(each, dict) else each for each in filter(_is_nested, level))
            if not (level := list(filter(_is_nested, chain.from_iterable(inner)))):
                break
        else:
            raise too_deep
        yield value


def _is_nested(value: object) -> bool:
    return isinstance(value, dict | list)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and (twice := [key for key, value in pairs if found[key] != value]):
        raise Error(Notice("key_twice", key=twice[0][:40]))
    return found


def _rows(value: Any, place: str, columns: Columns) -> Iterator[Row | FileNotice]:
    """Yield a case, or every case in the lists and objects around them."""
    if isinstance(value, list) and any(map(_is_nested, value)):
        for number, item in enumerate(value, 1):
            yield from _rows(item, in_series([place, Notice("item", number=number)]), columns)
    elif not isinstance(value, dict):
        if value != []:
            yield Row(_not_an_object(), place)
    elif _is_case(value, columns):
        yield Row(value, place)
    elif _is_by_id(value, columns):
        for key, each in value.items():
            named = "id" in columns.plan(tuple(each)).single
            yield Row(each if named else {"id": key} | each, in_series([place, Notice("key", key=key[:40])]))
    else:
        lists = [key for key, each in value.items() if isinstance(each, list) and _has_objects(each)]
        parts = [key for key, each in value.items() if _holds_cases(each, columns)]
        # With no case anywhere, the likeliest rows get the error that names their keys.
        parts = parts or [
            key for key in value if (key in _WRAPPERS or len(value) == 1) and _has_objects(value[key])
        ]
        if not parts:
            yield Row(value, place)
            return
        for key in parts:
            yield from _rows(
                value[key], in_series([place, Notice("key", key=key[:40])]) if parts[1:] else place, columns
            )
        for key in lists:
            if key not in parts:
                yield FileNotice(in_series([place, Notice("list_left_out", key=key[:40])]))


def _is_case(value: dict[str, Any], columns: Columns) -> bool:
    """Tell a case from a page of results, which may have a "content" or "body" of its own."""
    if is_published(value):
        return True
    plan = columns.plan(tuple(value))
    wrappers = [*_WRAPPERS, *(run[0] for run in plan.text)]
    lists = (value[key] for key in wrappers if isinstance(value.get(key), list))
    return bool(plan.recognised) and not any(_holds_cases(each, columns) for each in lists)


def _holds_cases(value: Any, columns: Columns) -> bool:
    if isinstance(value, dict):
        has_text = is_published(value) or columns.plan(tuple(value)).recognised > 0
        return has_text or any(_holds_cases(each, columns) for each in value.values())
    return isinstance(value, list) and any(_holds_cases(each, columns) for each in value)


def _is_by_id(value: dict[str, Any], columns: Columns) -> bool:
    """Tell whether the object's keys are the ids of cases."""
    if not value or not all(isinstance(each, dict) for each in value.values()) or value.keys() & _WRAPPERS:
        return False
    return all(_is_case(each, columns) for each in value.values() if _holds_cases(each, columns))


def _has_objects(value: Any) -> bool:
    return isinstance(value, dict) or (
        isinstance(value, list) and any(isinstance(each, dict) for each in value)
    )


def _not_an_object() -> Error:
    return Error(Notice("not_an_object"))
