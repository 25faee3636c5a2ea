"""Read cases and queries from files, folders and uploads."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from os import PathLike
from os.path import realpath
from pathlib import Path
from typing import IO, NamedTuple

from legalretrieve_indexer.backends.embedded.store import DATABASE
from legalretrieve_indexer.ingest.batches import OnError, report
from legalretrieve_indexer.readers.formats import cases_in, is_clutter, is_slow_to_parse
from legalretrieve_indexer.readers.own_outputs import own_output
from legalretrieve_indexer.readers.source import (
    MAX_FILE_BYTES,
    FileNotice,
    Found,
    Located,
    Source,
    printable_name,
)
from legalretrieve_indexer.readers.tables.columns import Columns, Fields
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.workers import Workers

FILE_CHARACTERS = 20_000  # which take as long to analyse as a usual document takes to parse

Walked = Source | FileNotice | Error
OnNotice = Callable[[str], object]
log_notice = logging.getLogger(__name__).warning


class Upload(NamedTuple):
    """A file's bytes, for `CaseIndex.add_uploads`. The name gives the format, and is never opened."""

    name: str
    data: bytes

    def source(self, folder: str = "") -> Source:
        """Wrap the bytes for the readers, as a file in `folder`."""
        name = printable_name(self.name)[-200:] or "the file"
        return Source.of_bytes(name, folder, name, self.data)


def read_cases(
    *paths: str | PathLike[str],
    fields: Fields | None = None,
    on_error: OnError = None,
    on_notice: OnNotice = log_notice,
) -> Iterator[Case]:
    """Stream the cases in files and folders. An unreadable one raises `Error`, or goes to `on_error`.

    `fields` names unusual columns, as in `{"text": ["facts", "result"], "number": "ref"}`.
    `on_notice`, or else the log, is told what was left out of a case, such as a scanned page.
    """
    seen: dict[str, str] = {}
    sources = sources_in(checked_paths(paths))
    for _, found in located_cases(sources, fields, on_error, on_notice):
        if found.case.id in seen:
            report(id_taken(found, seen[found.case.id]), on_error)
        else:
            seen[found.case.id] = found.place
            yield found.case


def located_cases(
    sources: Iterable[Walked],
    fields: Fields | None,
    on_error: OnError,
    on_notice: OnNotice,
    on_read: Callable[[str, bool], object] = lambda file, whole: None,
    workers: Workers | None = None,
) -> Iterator[tuple[str, Located]]:
    """Yield each case with its file's name. Call `on_read` at a file's end, with whether all was read."""
    columns = Columns(fields)
    # A worker could not tell us which of the named columns it has met.
    for file, contents in _contents(sources, columns, None if fields else workers):
        whole = True
        for found in contents():
            if isinstance(found, Error):
                whole = False
                report(found, on_error)
            elif isinstance(found, FileNotice):
                on_notice(found.message)
            else:
                yield file, found
        if file:
            on_read(file, whole)
    for name in columns.unmet():
        report(Error(f"no file has the column {name!r}"), on_error)


def _contents(
    sources: Iterable[Walked], columns: Columns, workers: Workers | None
) -> Iterator[tuple[str, Callable[[], Iterable[Found]]]]:
    """Yield each file's full name, and a function that gives its cases. Workers parse documents ahead."""
    waiting: deque[tuple[str, Callable[[], Iterable[Found]], int]] = deque()
    ahead = 0
    for source in sources:
        if not isinstance(source, Source):
            waiting.append(("", partial(list, [source]), 0))
        elif workers and is_slow_to_parse(source.name):
            job = workers.run(partial(_parsed, source), FILE_CHARACTERS)
            waiting.append((source.path, job, FILE_CHARACTERS))
        else:
            waiting.append((source.path, partial(cases_in, source, columns), FILE_CHARACTERS))
        ahead += waiting[-1][2]
        while waiting and not (workers and ahead <= workers.backlog):
            file, contents, characters = waiting.popleft()
            ahead -= characters
            yield file, contents
    yield from ((file, contents) for file, contents, _ in waiting)


def _parsed(source: Source) -> list[Found]:
    return list(cases_in(source, Columns()))


def checked_paths(paths: Sequence[str | PathLike[str]]) -> list[Path]:
    if not all(isinstance(path, str | PathLike) and path != "" for path in paths):
        raise Error("each path must be the name of a file or folder, given as its own argument")
    return list(map(Path, paths))


def id_taken(found: Located, place: str) -> Error:
    return Error(Notice("id_taken", place=found.place, id=found.case.id, other=place))


def read_text(path: str | PathLike[str], on_notice: OnNotice = log_notice) -> str:
    """Return the text of a file that holds one case or query. A file with no suffix is plain text."""
    path = Path(path)
    if path.is_fifo() or path.is_char_device():  # can be read only once
        with path.open("rb") as file:
            return read_upload(path.name, file.read(MAX_FILE_BYTES + 1), on_notice)
    return _only_text(_source(path), on_notice)


def read_upload(name: str, data: bytes, on_notice: OnNotice = log_notice) -> str:
    """Read a file's bytes as `read_text` does. The name gives the format, and is never opened."""
    return _only_text(Upload(name, data).source(), on_notice)


def _only_text(source: Source, on_notice: OnNotice) -> str:
    texts: list[str] = []
    for found in cases_in(source, Columns(), unnamed="txt"):
        if isinstance(found, FileNotice):
            on_notice(found.message)
        elif texts:
            raise Error(Notice("several_cases", place=source.place))
        elif isinstance(found, Error):
            raise found
        else:
            texts.append(found.case.text)
    return texts[0]


def _source(path: Path) -> Source:
    return Source(path.name, realpath(path.parent), printable_name(str(path)), partial(_opened, path))


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def sources_in(paths: Sequence[Path]) -> Iterator[Walked]:
    for path in paths:
        found = None
        for found in _walk(path, path, set()):
            yield _source(found) if isinstance(found, Path) else found
        if found is None:
            yield Error(f"{path} holds no files to read")


def _walk(path: Path, root: Path, visited: set[Path]) -> Iterator[Path | FileNotice | Error]:
    """Yield files by name, following links within `root` once, and passing over clutter and what we wrote."""
    try:
        if path.is_symlink() and not Path(realpath(path)).is_relative_to(realpath(root)):
            yield FileNotice(
                f"{path} is a link that leads out of {root}, and is left out; name it to read it"
            )
        elif path != root and path.is_file() and (notice := own_output(_source(path))):
            yield FileNotice(f"{notice}; name it to read it")
        elif not path.is_dir():
            yield path if path.is_file() or not path.exists() else Error(f"{path} is not a regular file")
        elif path.resolve() not in visited and not (path / DATABASE).exists():
            visited.add(path.resolve())
            for child in sorted(path.iterdir()):
                if not is_clutter(child.name):
                    yield from _walk(child, root, visited)
    except OSError as cause:
        yield Error(f"cannot read {path}: {cause.strerror}")
