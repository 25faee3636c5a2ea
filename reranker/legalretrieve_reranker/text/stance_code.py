"""The code in which a language writes what a sentence affirms and denies: one character a word.

A content word becomes a `unit`, a cue one or two of the letters below, and any other word nothing. So one
small grammar serves both languages, and runs over a fraction of the text.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

NOT = "n"  # denies the rest of its clause
CANCEL = "x"  # not *only*, no *doubt*: undoes a NOT just before it; else as WHETHER
BLUR = "u"  # not ... *until*: a NOT before it says nothing certain
OUGHT = "o"  # the rest of the clause should be so, which is not to say that it is
WHETHER = "q"  # the rest of the clause is open
IF = "i"  # so is everything up to the next semicolon, on both sides
TERMS = "t"  # what follows was only agreed or ordered, up to a clause that denies or decides
CLAIM = "c"
REQUEST = "r"
ACCEPT = "a"  # after NOT, a claim is rejected
DENY = "d"  # a motion or an act, as the context shows
FIND = "f"  # *should be held* to be so is as good as is
GROUNDS = "e"
ENOUGH = "s"
REASONS = "z"  # what follows is the court's answer, and no longer the claim
ASIDE = "h"  # did not, *however*, pay; in a list, it starts a new point
OR = "/"
CLAUSE = ","
SEMICOLON = ";"
NAME = "N"  # follows a unit that may be a name, or stands for one
CLAIMANT, DEFENDANT, VICTIM = "\x01", "\x02", "\x04"  # bits of a mask

FIRST_UNIT, LAST_UNIT = 0x100, 0x7FFF
_CACHED_WORDS = 100_000
_LONGEST_WORD = 40


def unit(word: str) -> str:
    return chr(FIRST_UNIT + crc32(word.encode()) % (LAST_UNIT - FIRST_UNIT))


def by_word(table: Mapping[str, str]) -> dict[str, str]:
    """From lists of words under their code."""
    return {word: code for code, words in table.items() for word in words.split()}


def synonyms(groups: str, unit_of: Callable[[str], str]) -> dict[str, str]:
    """From groups `word synonym ! opposite` between semicolons."""
    codes: dict[str, str] = {}
    for group in groups.split(";"):
        same, _, opposite = group.partition("!")
        meaning = unit_of(same.split()[0])
        codes |= by_word({meaning: same, NOT + meaning: opposite})
    return codes


class Codes(dict[str, str]):
    """The codes of words, remembered."""

    def __init__(self, code: Callable[[str], str]) -> None:
        self._code = code

    def __missing__(self, word: str) -> str:
        code = self._code(word)
        if len(word) <= _LONGEST_WORD:
            if len(self) >= _CACHED_WORDS:
                self.clear()
            self[word] = code
        return code


class Wording(NamedTuple):
    """How a language words a stance."""

    encode: Callable[[str, Sequence[tuple[int, int]], Sequence[Sequence[str]]], str]  # a line a sentence
    vague: frozenset[str]  # units that name no point without their subject
    longest: int  # a sentence of more characters makes too many points to take a stance
    head_last: bool  # whether a phrase ends with its chief word
