"""Wrap Chinese and English to a terminal's width. `textwrap` counts characters and needs spaces."""

import re
import shutil
import unicodedata
from collections.abc import Iterator
from itertools import islice

from legalretrieve.presentation.wording import CUT

MIN_WIDTH, MAX_WIDTH = 40, 110
_WIDE = "\u2e80-\U0003ffff"
# What stays on one line: a word or a wide character, with the marks that may not end or start a line.
_PIECE = re.compile(f" ?[（《“‘【]?(?:[^ “‘{_WIDE}]{{1,200}}|.)[，。、；：！？）》”’】]{{0,3}}")


def terminal_width() -> int:
    return min(max(shutil.get_terminal_size().columns, MIN_WIDTH), MAX_WIDTH)


def columns(text: str) -> int:
    """Count a text's columns, taking ambiguous characters as wide, as Chinese terminals draw them."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(character) in "WFA" else 1 for character in text)


def wrapped(text: str, lead: str, width: int) -> list[str]:
    """Wrap `text` after `lead`, with a hanging indent."""
    return _led(list(_lines(text, width - columns(lead))), lead)


def shortened(text: str, lead: str, width: int, limit: int) -> list[str]:
    """Wrap `text` in at most `limit` lines, ending in `CUT` if anything is left out."""
    room = width - columns(lead)
    lines = list(islice(_lines(text, room), limit + 1))
    if len(lines) > limit:
        lines[limit - 1 :] = [next(_lines(lines[limit - 1], room - len(CUT))) + CUT]
    return _led(lines, lead)


def _led(lines: list[str], lead: str) -> list[str]:
    return [(" " * columns(lead) if at else lead) + line for at, line in enumerate(lines)]


def _lines(text: str, room: int) -> Iterator[str]:
    line, used = "", 0
    for found in _PIECE.finditer(text):
        # A word longer than a line breaks anywhere.
        for piece in [found[0]] if columns(found[0]) <= room else found[0]:
            if used + columns(piece) > room:
                yield line.rstrip()
                line, used, piece = "", 0, piece.lstrip()
            line, used = line + piece, used + columns(piece)
    if line:
        yield line
