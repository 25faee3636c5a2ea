"""English tokenisation and stemming."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from itertools import chain

from Stemmer import Stemmer

from legalretrieve_reranker.text.english.cues import STOP_WORDS
from legalretrieve_reranker.text.language import Span

_CACHED_TOKENS = 100_000
_LONGEST_CACHED_TOKEN = 40

# Bytes translate many times faster than strings. What may belong to a word is left for `_stems`.
_SEPARATORS = b'!"#$%&()*+/:;<=>?@[\\]^_`{|}~'
_CAPITALS = bytes(range(ord("A"), ord("Z") + 1))
_LOWER_AND_SEPARATE = bytes.maketrans(_CAPITALS + _SEPARATORS, _CAPITALS.lower() + b" " * len(_SEPARATORS))

_NEGATION = re.compile(r"\b(?:[a-z]{2,6}n't|cannot)\b")
_SILENT = re.compile(
    r"[\u0300-\u036f]"  # accents
    r"|'(?:s|d|m|ll|re|ve)\b|(?<=[a-z])'"
    r"|(?<=\d),(?=\d{2,3}\b)"  # 5,000 and 1,00,000
    r"|(?<=\d)-(?=[a-z]\b)"  # 304-B
    r"|(?<=\b[a-z])\.(?=[a-z]\b)"  # I.P.C.
)
# A Chinese character is a word, so that word pairs are its bigrams.
_HAN = "\u3400-\u9fff\U00020000-\U000323af"
_WORD = re.compile(rf"[{_HAN}]|[^\W{_HAN}]+")


def _plain_words(token: bytes) -> list[str]:
    plain = token.decode()
    if token.isalnum() and token != b"cannot":
        return [plain]
    if not token.isascii():  # singly, as normalising a long run of accents takes quadratic time
        plain = "".join([unicodedata.normalize("NFKD", character) for character in plain]).casefold()
    return _WORD.findall(_SILENT.sub("", _NEGATION.sub("not", plain)))


class _Stems(dict[bytes, tuple[str, ...]]):
    """The words of a token, remembered. A hit costs half of what it does in `lru_cache`."""

    _stemmer = Stemmer("english", 0)
    _lock = threading.Lock()

    def __missing__(self, token: bytes) -> tuple[str, ...]:
        kept = [word for word in _plain_words(token.strip(b".,-")) if word not in STOP_WORDS]
        with self._lock:
            stems = tuple(self._stemmer.stemWords(kept))
        if len(token) <= _LONGEST_CACHED_TOKEN:
            if len(self) >= _CACHED_TOKENS:
                self.clear()
            self[token] = stems
        return stems


_stems = _Stems().__getitem__


def words(text: str, spans: Sequence[Span]) -> list[list[str]]:
    """Return each sentence's stems in order, without accents, punctuation or function words."""
    lines = [text[start:end].encode().translate(_LOWER_AND_SEPARATE) for start, end in spans]
    # Without the commonest punctuation, a word is remembered once instead of three times.
    tokens = (line.rstrip(b".").replace(b", ", b" ").split() for line in lines)
    return [list(chain.from_iterable(map(_stems, line))) for line in tokens]
