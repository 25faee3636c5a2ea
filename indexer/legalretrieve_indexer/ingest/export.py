"""Cases as JSON Lines, in the one shape that the readers take back unchanged."""

import json
from collections.abc import Iterable
from typing import IO

from legalretrieve_reranker.records import Case

# The tab tells our exports from other people's JSON Lines, and adds no key for their programs to trip on.
LINE_START = b'{\t"id"'


def write_cases(cases: Iterable[Case], file: IO[bytes]) -> int:
    count = 0
    for case in cases:
        row = {"id": case.id, "text": case.text, "title": case.title, "metadata": case.metadata}
        file.write(LINE_START + json.dumps(row, ensure_ascii=False).encode().removeprefix(b'{"id"') + b"\n")
        count += 1
    file.flush()
    return count
