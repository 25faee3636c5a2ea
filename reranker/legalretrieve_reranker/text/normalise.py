"""Folding of variant characters to their plain forms, one for one, so that offsets hold in the original."""

import sys
import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np

# Double quotation marks keep their direction, which tells the splitters where a quotation ends.
_PUNCTUATION = dict(zip("‘’‛ʼ′´『』「」„‐‑‒−", "''''''''“”“----", strict=True))
_LINE_BREAKS = "\v\f\x85\u2028\u2029"
# Spaces, controls, invisible format characters and lone surrogates, which UTF-8 cannot encode.
_BLANK_CATEGORIES = {"Zs", "Cc", "Cf", "Cs"}
_FIRST_IDEOGRAPH = "\u3400"

# Code point to folded code point, filled as characters are met. Nothing folds to 0, so 0 means "not yet".
_table = np.zeros(sys.maxunicode + 1, dtype="<u4")


def fold(text: str) -> str:
    """Return plain, Simplified text of the same length. Letter case and line breaks stay."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
    folded = _table.take(codes)
    if not folded.all():
        for code in set(codes[folded == 0].tolist()):
            _table[code] = ord(_fold_character(chr(code)))
        folded = _table.take(codes)
    return folded.tobytes().decode("utf-32-le")


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if character in "\r\n":
        return character
    if character in _LINE_BREAKS:
        return "\n"
    if category in _BLANK_CATEGORIES:
        return " "
    # List and footnote marks (①, ²) would run into the number beside them.
    if category != "No" and len(plain := unicodedata.normalize("NFKC", character)) == 1:
        character = plain
    if character >= _FIRST_IDEOGRAPH:
        # Twice, because OpenCC maps a few characters to one that it simplifies further.
        character = _simplifier()(_simplifier()(character))
    return _PUNCTUATION.get(character, character)


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert
