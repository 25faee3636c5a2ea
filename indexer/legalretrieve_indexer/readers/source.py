"""The records that readers take and give, and their limits. Readers see bytes, never a path."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case

MAX_FILE_BYTES = 256 << 20  # of whatever must be held in memory whole
MAX_MARKUP_BYTES = 32 << 20  # a parsed tree is many times larger


@dataclass(frozen=True)
class Source:
    """A file, an archive member or an upload. Messages call it `place`; `folder` is absolute."""

    name: str
    folder: str
    place: str
    open: Callable[[], IO[bytes]]

    @classmethod
    def of_bytes(cls, name: str, folder: str, place: str, data: bytes) -> "Source":
        return cls(name, folder, place, lambda: io.BytesIO(data))

    @property
    def path(self) -> str:
        return printable_name(f"{self.folder.rstrip('/')}/{self.name}")

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        with self.open() as file:
            size = file.seek(0, io.SEEK_END)
        check_size(size, limit)
        return self.head(size)


@dataclass(frozen=True)
class Document:
    """The one case in a file. `notice` says what of it could not be read."""

    text: str
    title: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    notice: str = ""


class Row(NamedTuple):
    """One of many cases in a file. A row that could not be parsed has the cause for its values."""

    values: dict[str, Any] | Error
    place: str
    sheet: str = ""


class Located(NamedTuple):
    case: Case
    place: str


class FileNotice(NamedTuple):
    """Something to know about a file that was read all the same."""

    message: str


class LeftOut(FileNotice):
    """A file that was passed over on purpose."""


Found = Located | FileNotice | Error


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Error(Notice("file_too_large", size=size, limit=limit))


def printable_name(name: str) -> str:
    """Escape whatever in a file's name is not valid Unicode."""
    return name.encode(errors="backslashreplace").decode()
