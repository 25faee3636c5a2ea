"""Case texts from the command line: typed, in a file, or on standard input."""

import re
import sys

from legalretrieve.cli.output import note
from legalretrieve_indexer import read_upload
from legalretrieve_indexer.readers.formats import SUFFIXES
from legalretrieve_indexer.readers.source import MAX_FILE_BYTES

STANDARD_INPUT = "-"
_FILE_NAME = re.compile(rf"(?i)(?:~|\.\.?)?/\S*|.{{1,250}}\.(?:{'|'.join(SUFFIXES)}|rtf|wps|xls)")


def looks_like_a_file(argument: str) -> bool:
    return bool(_FILE_NAME.fullmatch(argument))


def read_standard_input() -> str:
    return read_upload("standard input", sys.stdin.buffer.read(MAX_FILE_BYTES + 1), note)
