"""Case texts from the command line: typed, in a file, or on standard input."""

import os
import re
import sys

from legalretrieve.cli.output import note
from legalretrieve_indexer import read_text, read_upload
from legalretrieve_indexer.readers.formats import SUFFIXES
from legalretrieve_indexer.readers.source import MAX_FILE_BYTES

STANDARD_INPUT = "-"
_FILE_NAME = re.compile(rf"(?i)(?:~|\.\.?)?/\S*|.{{1,250}}\.(?:{'|'.join(SUFFIXES)}|rtf|wps|xls)")
_ONE_ASCII_WORD = re.compile(r"[!-~]{1,255}")
_SENTENCE_END = re.compile(r"[.?!](?:\s|$)|[。？！；，]")


def case_text(argument: str, name: str) -> str:
    """Return the text that an argument holds or names."""
    if argument == STANDARD_INPUT:
        return read_standard_input()
    # Unlike Path.exists, lexists takes a text too long for a file name.
    if os.path.lexists(argument) or looks_like_a_file(argument) or _ONE_ASCII_WORD.fullmatch(argument):
        return read_text(argument, note)
    if argument.strip() and not _SENTENCE_END.search(argument):
        note(f"{name} names no file, so it is compared as text.")
    return argument


def looks_like_a_file(argument: str) -> bool:
    return bool(_FILE_NAME.fullmatch(argument))


def read_standard_input() -> str:
    return read_upload("standard input", sys.stdin.buffer.read(MAX_FILE_BYTES + 1), note)
