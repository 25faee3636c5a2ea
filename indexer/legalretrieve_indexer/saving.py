"""Exports, and other files that hold cases or a client's facts: written whole, for their owner alone."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from legalretrieve_indexer.backends.embedded.store import DATABASE
from legalretrieve_indexer.readers.own_outputs import EXPORT_LINE_START
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case


@contextmanager
def saving(path: Path, *, force: bool) -> Iterator[IO[bytes]]:
    """Open a file to write. A failure leaves an earlier file as it was, and no partial one."""
    try:
        target = Path(os.path.realpath(path.expanduser()))
        if any((folder / DATABASE).exists() for folder in target.parents):
            raise Error(f"cannot write {path}: it is inside an index")
        if target.exists() and not target.is_file():
            raise Error(f"cannot write {path}: it is not a regular file")
        if target.exists() and not force:
            raise Error(f"cannot write {path}: it exists; name another file, or force it")
        # A temporary file is its owner's alone, whatever the umask.
        draft = NamedTemporaryFile(dir=target.parent, prefix=".legalretrieve-", delete=False)  # noqa: SIM115
        try:
            with draft:
                yield draft
                draft.flush()
                os.fsync(draft)
            Path(draft.name).replace(target)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    except OSError as cause:
        raise Error(f"cannot write {path}: {cause.strerror}") from cause


def write_cases(cases: Iterable[Case], file: IO[bytes]) -> int:
    """Write cases as JSON Lines that the readers take back unchanged, and return how many."""
    count = 0
    for case in cases:
        row = {"id": case.id, "text": case.text, "title": case.title, "metadata": case.metadata}
        file.write(
            EXPORT_LINE_START + json.dumps(row, ensure_ascii=False).encode().removeprefix(b'{"id"') + b"\n"
        )
        count += 1
    file.flush()
    return count
