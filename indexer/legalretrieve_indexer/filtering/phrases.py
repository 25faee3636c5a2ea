"""Phrases: substrings of the normalised text."""

import re
import unicodedata
from functools import lru_cache, reduce

import numpy as np

from legalretrieve_reranker.features.terms import Hashes
from legalretrieve_reranker.text.normalise import fold

MAX_NAME_LENGTH = 80
_SURROUNDING = " \"'“”‘’「」《》.。,;?!"
_QUOTED = re.compile(r"""["“”＂「『]([^"“”＂「」『』]*)["“”＂」』]|['‘](.*)['’]""", re.DOTALL)
_INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
# Each starts with a literal, to which the search skips ahead.
_SOFT_BREAK = re.compile("\xad\r?\n[ \t]*")
_BROKEN_WORD = re.compile(r"-(?<=[A-Za-z]-)\r?\n[ \t]*(?=[a-z])")
_HYPHEN = re.compile("(?<=[a-z])-(?=[a-z])")
_CHINESE = "[\u3001-\u303f\u3400-\u9fff\U00020000-\U0003ffff]"
_SPACE_IN_CHINESE = re.compile(f" (?:(?={_CHINESE})|(?<={_CHINESE} ))")
_FIRST_WIDE = 0x80
_ASCII = bytes(range(_FIRST_WIDE))
_NOT_ALPHANUMERIC = bytes(code for code in range(256) if not bytes([code]).isalnum())
_LOWER_CASE = bytes(range(256)).lower()
_LAST_PAIRED = 0xFFFF
# Normalised ASCII is printable, so four characters fit where a pair would begin with a surrogate.
_ASCII_BASE, _ASCII_DIGITS, _ASCII_ZERO = 0xD800_0000, 96, 31


def normalise(text: str) -> str:
    """Fold characters and case, and put one space for each run of white space."""
    return " ".join(fold(text).casefold().split())


def phrase_form(text: str) -> str:
    """Normalise, join broken words, drop spaces in Chinese, and straighten quotation marks."""
    text = _BROKEN_WORD.sub("", _SOFT_BREAK.sub("", text))
    for character in _INVISIBLE:
        text = text.replace(character, "")
    # An accent is part of its letter in some files, and follows it in others.
    text = unicodedata.normalize("NFD", normalise(text)).replace("“", '"').replace("”", '"')
    # The test is far quicker than trying every space of an English text.
    has_chinese = not text.isascii() and np.frombuffer(text.encode("utf-32-le"), "<u4").max() > 0x3000
    return _SPACE_IN_CHINESE.sub("", text) if has_chinese else text


def unquoted(typed: str) -> str:
    """Strip the quotation marks that people put round a phrase, as search engines ask them to."""
    quoted = _QUOTED.fullmatch(typed.strip())
    return quoted[quoted.lastindex or 0] if quoted else typed


def grams(normalised: str) -> Hashes:
    """Return the runs of three and four ASCII characters, and other characters alone and in pairs.

    A text has all the grams of any of its substrings, so one that lacks a gram lacks the phrase.
    No two grams have the same number.
    """
    codes = np.frombuffer(normalised.encode("utf-32-le"), "<u4")
    wide = codes >= _FIRST_WIDE
    mixed = wide[:-1] | wide[1:]
    paired = mixed & (np.maximum(codes[:-1], codes[1:]) <= _LAST_PAIRED)
    pairs = (codes[:-1] << 16 | codes[1:])[paired]
    digits = codes - _ASCII_ZERO
    halves = digits[:-1] * _ASCII_DIGITS + digits[1:]
    threes = (halves[:-1] * _ASCII_DIGITS + digits[2:])[~(mixed[:-1] | mixed[1:])] + _ASCII_BASE
    fours = (halves[:-2] * _ASCII_DIGITS**2 + halves[2:])[~(mixed[:-2] | mixed[2:])] + _ASCII_BASE
    found = np.sort(np.concatenate([codes[wide], pairs, threes, fours]))
    distinct: Hashes = found[np.diff(found, append=~found[-1:]) != 0]
    return distinct


class Phrase:
    def __init__(self, typed: str) -> None:
        self.typed, self.normalised = typed, phrase_form(typed)
        # "self-defense" loses its hyphen where a line breaks at it. And until it is reindexed, an index
        # of format 1 holds its texts only normalised.
        self.forms = tuple(
            dict.fromkeys((self.normalised, _HYPHEN.sub("", self.normalised), normalise(typed)))
        )
        self._bytes = typed.encode(errors="surrogatepass")
        self._skeletons = {_skeleton(form.encode(errors="surrogatepass")) for form in self.forms}

    def grams(self) -> Hashes:
        """Return the grams that every text with the phrase has."""
        return reduce(np.intersect1d, map(grams, self.forms))

    @property
    def is_gram(self) -> bool:
        """Whether having the phrase's grams proves that a text has the phrase."""
        text, *others = self.forms
        if others:
            return False
        if text.isascii():
            return len(text) in (3, 4)
        return len(text) == 1 or (len(text) == 2 and ord(max(text)) <= _LAST_PAIRED)

    def occurs_in(self, text: bytes) -> bool:
        """Test a `text` in UTF-8. Most spell a phrase as it was typed, which spares normalising them."""
        return (
            self._bytes in text
            or self._bytes.lower() in text.lower()
            or (self._may_occur_in(text) and any(map(phrase_form(text.decode()).__contains__, self.forms)))
        )

    def _may_occur_in(self, text: bytes) -> bool:
        """Rule most English texts out by their skeletons, several times quicker than by normalising."""
        if not all(self._skeletons):
            return True
        for character in set(text.translate(None, _ASCII).decode()):
            if letters := _normalised_skeleton(character):
                text = text.replace(character.encode(), letters)
        return any(map(_skeleton(text).__contains__, self._skeletons))

    def stands_in(self, text: str) -> bool:
        """Test for the phrase as whole words: Ram is in "Kalu Ram's", and not in "programme"."""
        start, end = (_is_latin(self.normalised[at]) for at in (0, -1))
        # Looking behind after the literal lets the search skip ahead to it.
        literal = re.escape(self.normalised)
        pattern = literal + f"(?<![a-z0-9]{literal})" * start + "(?![a-z0-9])" * end
        return re.search(pattern, phrase_form(text)) is not None


def as_name(query: str) -> Phrase | None:
    """Return the query as one phrase, if it is short enough to be a name or a term of art."""
    phrase = Phrase(query.strip().strip(_SURROUNDING))
    return phrase if 0 < len(phrase.normalised) <= MAX_NAME_LENGTH else None


def _skeleton(text: bytes) -> bytes:
    """Return only the ASCII letters, in lower case, and digits."""
    return text.translate(_LOWER_CASE, _NOT_ALPHANUMERIC)


@lru_cache(maxsize=1 << 14)
def _normalised_skeleton(character: str) -> bytes:
    """Return the letters that a character such as ﬁ or é becomes."""
    return _skeleton(phrase_form(character).encode())


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()
