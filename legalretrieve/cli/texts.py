"""Case texts from the command line: typed, in a file, or on standard input."""

import re
import sys
from pathlib import Path

from legalretrieve_indexer.readers.text import MAX_TEXT_BYTES, decode
from legalretrieve_reranker.errors import Error

STANDARD_INPUT = "-"
_FILE_NAME = re.compile(r"(?i)(?:~|\.\.?)?/\S*|.{1,250}\.(?:txt|md|jsonl?|pdf|docx?|rtf|html?|xml)")


def looks_like_a_file(argument: str) -> bool:
    return bool(_FILE_NAME.fullmatch(argument))


def read_standard_input() -> str:
    data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise Error(f"standard input is too long; the limit is {MAX_TEXT_BYTES:,} bytes")
    return decode(data, Path("standard input"))
