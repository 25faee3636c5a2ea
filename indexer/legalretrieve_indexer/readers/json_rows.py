"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from legalretrieve_indexer.readers.columns import Columns
from legalretrieve_indexer.readers.source import Row, Source
from legalretrieve_indexer.readers.text import decode, lines_of
from legalretrieve_reranker.errors import Error

MAX_NESTING = 100
_WRAPPERS = ("cases", "results", "data", "items", "records", "rows", "documents", "judgments", "list")
_VALUE = re.compile(r"[^\s\ufeff]")


def read_json_lines(source: Source, columns: Columns) -> Iterator[Row]:
    for number, line in enumerate(lines_of(source), 1):
        if number == 1 and line.strip() in ("[", "{"):  # indented JSON under this suffix
            yield from read_json(source, columns)
            return
        try:
            values = list(_values(line.rstrip(), "column {0.colno}"))
        except Error as cause:
            yield Row(cause, f"line {number}")
        else:
            for value in values:
                yield from _rows(value, f"line {number}", columns)


def read_json(source: Source, columns: Columns) -> Iterator[Row]:
    """One value, or several in a row: JSON Lines often goes by this suffix."""
    values = _values(decode(source.read()), "line {0.lineno}, column {0.colno}")
    for number, value in enumerate(values, 1):
        yield from _rows(value, f"value {number}" if number > 1 else "", columns)


def _values(text: str, position: str) -> Iterator[Any]:
    # Data frames write NaN for a missing value.
    decoder = json.JSONDecoder(parse_constant=lambda _: None, object_pairs_hook=_object, strict=False)
    too_deep = Error(f"the JSON is nested more than {MAX_NESTING} deep, or has too long a number")
    end = 0
    while start := _VALUE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as cause:
            raise Error(
                f"not valid JSON at {position.format(cause)}: {cause.msg.removesuffix(' at')}"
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
        raise Error(f"the key {twice[0][:40]!r} is there twice, with different values")
    return found


def _rows(value: Any, place: str, columns: Columns) -> Iterator[Row]:
    """A case, a list of them, an object around such a list, or an object of cases by id."""
    lead = f"{place}, " if place else ""
    if isinstance(value, dict):
        wrapped = [value[key] for key in _WRAPPERS if value.get(key) and _is_nested(value[key])]
        if columns.plan(tuple(value)).recognised:
            yield Row(value, place)
        elif len(wrapped) == 1 or (len(value) == 1 and isinstance(next(iter(value.values())), list)):
            yield from _rows((wrapped or [*value.values()])[0], place, columns)
        elif value and all(isinstance(each, dict) for each in value.values()) and "casebody" not in value:
            for key, each in value.items():
                named = "id" in columns.plan(tuple(each)).single
                yield Row(each if named else {"id": key} | each, f"{lead}key {key[:40]!r}")
        else:
            yield Row(value, place)
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for number, item in enumerate(value, 1):
            yield Row(item if isinstance(item, dict) else _not_an_object(), f"{lead}item {number}")
    elif value != []:
        yield Row(_not_an_object(), place)


def _not_an_object() -> Error:
    return Error('expected an object such as {"id": "...", "text": "..."}')
