"""Cases as JSON Lines, in the one shape that the readers take back unchanged."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case


def write_cases(cases: Iterable[Case], file: IO[bytes]) -> int:
    count = 0
    for case in cases:
        row = {"id": case.id, "text": case.text, "title": case.title, "metadata": case.metadata}
        file.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
        count += 1
    file.flush()
    return count


def save_cases(cases: Iterable[Case], path: Path) -> int:
    """A failure leaves an earlier export as it was, and no part that could pass for the whole."""
    try:
        target = path.expanduser().resolve()
        if path.exists() and not path.is_file():
            raise Error(f"cannot export to {path}: it is not a regular file")
        draft = NamedTemporaryFile(dir=target.parent, prefix=".export-", delete=False)  # noqa: SIM115
        try:
            with draft:
                count = write_cases(cases, draft)
                os.fsync(draft)
            Path(draft.name).replace(target)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    except OSError as cause:
        raise Error(f"cannot export to {path}: {cause.strerror}") from cause
    return count
