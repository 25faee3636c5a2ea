"""The file that a stored case came from."""

import re
from collections.abc import Mapping
from os import PathLike
from os.path import isdir, realpath
from pathlib import Path
from typing import Any, NamedTuple

from legalretrieve_indexer.ingest.records import CaseRecord
from legalretrieve_indexer.readers.formats import SUFFIXES
from legalretrieve_indexer.readers.source import printable_name

UPLOADS = "upload"  # the pseudo-folder of uploads; a real folder's name is absolute
# A sheet, a row or the member of an archive may follow the file.
_FILE = re.compile(rf"(?is).*?\.(?:zip(?=/)|(?:{'|'.join(SUFFIXES)})(?=, |$))")


class Origin(NamedTuple):
    id: str
    file: str  # as `full_name` gives it, or under `UPLOADS`, or blank
    digest: str  # of the text


def file_of(record: CaseRecord) -> str:
    return record.file or file_named_in(record.case.metadata)


def file_named_in(metadata: Mapping[str, Any]) -> str:
    """Return the file that the readers noted, for cases that came through `add` or are of format 1."""
    source = metadata.get("source")
    found = _FILE.match(source[:4096]) if isinstance(source, str) else None
    return found[0] if found and Path(found[0]).is_absolute() else ""


def full_name(path: str | PathLike[str]) -> str:
    """Spell a file or folder as `source` does. A link to a file keeps its own name."""
    if isdir(path):  # noqa: PTH112, since Path.is_dir raises for a name that is too long
        return printable_name(realpath(path))
    return printable_name(f"{realpath(Path(path).parent).rstrip('/')}/{Path(path).name}")


def is_within(file: str, root: str) -> bool:
    return file.startswith(root) and (root == "/" or file[len(root) :][:1] in ("", "/", "\\"))


def is_upload(file: str) -> bool:
    return is_within(file, UPLOADS)


def is_missing(file: str) -> bool:
    """Tell whether a file is gone, or now reached through a link. One that we may not see is not gone."""
    if is_upload(file):
        return False
    try:
        Path(file).lstat()
    except (FileNotFoundError, NotADirectoryError):
        return bool(file)
    except (OSError, ValueError):
        return False
    return full_name(file) != file
