"""A text as words, numbers and marks, in which differences of typography no longer show."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from legalretrieve_reranker.text.normalise import fold

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_SOFT = "\ue000"  # stands for a soft hyphen, which folding would make a space
_LETTERS = rf"(?:[^\W\d_{_HAN}]|[\u0300-\u036f])+"
_TOKEN = re.compile(
    rf"(?P<han>[{_HAN}])|(?P<word>{_LETTERS}(?:(?:['-]|-\s+(?=[a-z])|{_SOFT}\s*){_LETTERS})*)"
    rf"""|\d+(?:[.,]\d+)*|\*\d+|(?P<dash>[-–—―]+)|[^\s'"`“”‟〝〞«»\ufffd{_SOFT}]"""
)
_BREAK = re.compile(rf"\s+|{_SOFT}")
_WINDOWS = {code: bytes([code]).decode("cp1252") for code in range(0x91, 0x98)}


class TextToken(NamedTuple):
    key: str
    start: int
    end: int


def as_printed(text: str) -> str:
    """Restore the Windows dashes and quotation marks that older reports have as control characters."""
    return text.translate(_WINDOWS)


def tokens_of(
    text: str, ignored: Collection[str] = (), known: Collection[str] | None = None
) -> Iterator[TextToken]:
    """Yield the tokens but for white space and quotation marks. Case and Chinese script are kept.

    A word that is broken at a line's end keeps its hyphen only if `known` has it so, or is not given.
    """
    for found in _TOKEN.finditer(fold(as_printed(text).replace("\xad", _SOFT))):
        key = found[0]
        if found["han"]:
            key = text[found.start()]
        elif found["dash"]:
            key = "-"
        elif found["word"]:
            key = _unbroken(found[0])
            if known is not None and key not in known:
                key = _unbroken(re.sub(r"-\s+", "", found[0]))
        if key not in ignored:
            yield TextToken(key, *found.span())


def _unbroken(word: str) -> str:
    """Join a broken word, undo its ligatures, and compose each accent with its letter."""
    return word if word.isascii() and word.isalpha() else unicodedata.normalize("NFKC", _BREAK.sub("", word))
