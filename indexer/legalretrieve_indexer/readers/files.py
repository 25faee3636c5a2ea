"""Files and folders to cases, by suffix."""

from collections.abc import Callable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path

from legalretrieve_indexer.embedded.store import DATABASE
from legalretrieve_indexer.ingest import OnError, report
from legalretrieve_indexer.readers.json_lines import read_json_lines
from legalretrieve_indexer.readers.text import Found, read_plain
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

Reader = Callable[[Path], Iterator[Found]]

READERS: dict[str, Reader] = {
    ".txt": read_plain,
    ".md": read_plain,
    ".markdown": read_plain,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}


def read_cases(*paths: str | PathLike[str], on_error: OnError = None) -> Iterator[Case]:
    """Stream the cases in files and folders. What cannot be read raises, or goes to `on_error`."""
    seen: dict[str, tuple[Path, int | None]] = {}
    for path in _files(paths, on_error):
        for found in _read(path, READERS.get(path.suffix.lower())):
            if isinstance(found, Error):
                report(found, on_error)
                continue
            case, line = found
            if case.id in seen:
                first = _place(*seen[case.id])
                report(Error(f"{_place(path, line)}: the id {case.id!r} is taken by {first}"), on_error)
            else:
                seen[case.id] = path, line
                yield case


def read_text(path: str | PathLike[str]) -> str:
    """The text of a file that holds one case or query. A file with no suffix is plain text."""
    path = Path(path)
    first, *more = islice(_read(path, READERS.get(path.suffix.lower() or ".txt")), 2)
    if isinstance(first, Error):
        raise first
    if more:
        raise Error(f"{path} holds more than one case")
    return first[0].text


def _read(path: Path, reader: Reader | None) -> Iterator[Found]:
    """At least one item."""
    try:
        path.stat()
        if reader is None:
            raise Error(f"{path} is of an unsupported type; these are read: {', '.join(READERS)}")
        found = None
        for found in reader(path):
            yield found
        if found is None:
            raise Error(f"{path} is blank")
    except OSError as cause:
        yield _unreadable(path, cause)
    except Error as error:
        yield error


def _files(paths: tuple[str | PathLike[str], ...], on_error: OnError) -> Iterator[Path]:
    for path in paths:
        if not isinstance(path, str | PathLike) or path == "":
            raise Error("each path must be the name of a file or folder, given as its own argument")
        found = None
        for found in _walk(Path(path), set()):
            if isinstance(found, Error):
                report(found, on_error)
            else:
                yield found
        if found is None:
            report(Error(f"{path} holds no files to read"), on_error)


def _walk(path: Path, visited: set[Path]) -> Iterator[Path | Error]:
    """In order of name, following links once, and passing over hidden entries and our own indexes."""
    try:
        if not path.is_dir():
            yield path if path.is_file() or not path.exists() else Error(f"{path} is not a regular file")
        elif path.resolve() not in visited and not (path / DATABASE).exists():
            visited.add(path.resolve())
            for child in sorted(path.iterdir()):
                if not child.name.startswith("."):
                    yield from _walk(child, visited)
    except OSError as cause:
        yield _unreadable(path, cause)


def _unreadable(path: Path, cause: OSError) -> Error:
    return Error(f"cannot read {path}: {cause.strerror}")


def _place(path: Path, line: int | None) -> str:
    return f"{path}, line {line}" if line else str(path)
