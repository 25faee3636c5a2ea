"""Phrase filters: substrings of the normalised text."""

import numpy as np

from legalretrieve_reranker.terms import Hashes
from legalretrieve_reranker.text.folding import fold

_FIRST_WIDE = 0x80


def normalise(text: str) -> str:
    """Folded, case-folded, and with one space for each run of white space, so line breaks hide nothing."""
    return " ".join(fold(text).casefold().split())


def grams(normalised: str) -> Hashes:
    """Runs of three and four ASCII characters, and each other character alone and with its neighbours.

    A text has all the grams of any of its substrings, so one that lacks a gram lacks the phrase.
    """
    codes = np.frombuffer(normalised.encode("utf-32-le"), "<u4")
    wide = codes >= _FIRST_WIDE
    mixed = wide[:-1] | wide[1:]
    pairs = (codes[:-1] << 16 ^ codes[1:])[mixed]
    halves = codes[:-1] << 8 | codes[1:]
    threes = (halves[:-1] << 8 | codes[2:])[~(mixed[:-1] | mixed[1:])]
    fours = (halves[:-2] << 16 | halves[2:])[~(mixed[:-2] | mixed[2:])]
    found = np.sort(np.concatenate([codes[wide], pairs, threes, fours]))
    return found[np.diff(found, append=~found[-1:]) != 0]


class Phrase:
    def __init__(self, typed: str) -> None:
        self.normalised = normalise(typed)
        self._typed = typed.encode(errors="surrogatepass")

    def occurs_in(self, text: bytes) -> bool:
        """`text` is UTF-8. Most texts spell a phrase as it was typed, which spares normalising them."""
        return (
            self._typed in text
            or self._typed.lower() in text.lower()
            or self.normalised in normalise(text.decode())
        )
