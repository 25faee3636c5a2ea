"""JSON Lines: one case a line."""

import io
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from legalretrieve_indexer.readers.text import Found, decode
from legalretrieve_indexer.records import record_of
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

MAX_DECODED_BYTES = 32 << 20  # a larger file is streamed, and must be UTF-8 as the format says
MAX_LINE_CHARACTERS = 32 << 20
_FIELDS = ("id", "text", "title", "metadata")


def read_json_lines(path: Path) -> Iterator[Found]:
    with _open(path) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS), ""), 1):
            if len(line) == MAX_LINE_CHARACTERS:
                raise Error(f"{path}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters")
            # Joining files leaves their byte-order marks at the starts of lines.
            if line := line.strip().removeprefix("\ufeff"):
                try:
                    yield _case(_parse(line)), number
                except Error as cause:
                    yield Error(f"{path}, line {number}: {cause}")


def _open(path: Path) -> IO[str]:
    if path.stat().st_size > MAX_DECODED_BYTES:
        # Stray bytes become lone surrogates, which `record_of` refuses one line at a time.
        return path.open(encoding="utf-8", errors="surrogateescape")
    return io.StringIO(decode(path.read_bytes(), path), newline=None)


def _parse(line: str) -> dict[str, Any]:
    try:
        # Data frames write NaN for a missing value.
        row = json.loads(line, parse_constant=lambda _: None)
    except json.JSONDecodeError as cause:
        raise Error(f"not valid JSON at column {cause.colno}: {cause.msg.removesuffix(' at')}") from None
    except (ValueError, RecursionError):
        raise Error("the JSON is nested too deeply, or has too long a number") from None
    if not isinstance(row, dict):
        raise Error('expected an object such as {"id": "...", "text": "..."}')
    return row


def _case(row: dict[str, Any]) -> Case:
    fields: dict[str, Any] = {}
    extra = {}
    for key, value in row.items():
        name = key.strip().lower()
        if name not in _FIELDS:
            extra[key] = value
        elif fields.setdefault(name, value) != value:
            raise Error(f"two keys spell {name!r}, with different values")
    text, metadata = fields.get("text"), fields.get("metadata")
    if not isinstance(text, str):
        raise Error("there is no 'text' key" if "text" not in fields else "'text' must be a string")
    if not text.strip():
        raise Error("'text' is blank")
    if not isinstance(metadata, dict):
        metadata = {} if metadata is None else {"metadata": metadata}
    if clashes := [key for key in extra if metadata.get(key, extra[key]) != extra[key]]:
        raise Error(f"{clashes[0]!r} has one value inside 'metadata' and another outside")
    id, title = _label(fields, "id"), _label(fields, "title")
    record = record_of(Case(id if id.strip() else "without an id", text, title, metadata | extra))
    return record.case if id.strip() else Case(record.fingerprint[:16], text, title, record.case.metadata)


def _label(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    if isinstance(value, bool | list | dict):
        raise Error(f"{name!r} must be a string or a number")
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # data frames turn 7 into 7.0
    return "" if value is None else str(value)
