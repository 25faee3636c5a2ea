"""Sentences in stance code, from the words already cut and the punctuation between them."""

import re
from collections.abc import Sequence
from itertools import chain, compress

import numpy as np

from legalretrieve_reranker.text import stance_code as code
from legalretrieve_reranker.text.chinese import cues
from legalretrieve_reranker.text.chinese.segmentation import FUNCTION_WORDS
from legalretrieve_reranker.text.chinese.splitting import LIST_MARK
from legalretrieve_reranker.text.language import Span

_FIRST_HAN, _LAST_HAN = "\u4e00", "\u9fd5"
_BREAK, _CONDITION = "\0", "\1"  # folded text has neither
_LIST_MARK = re.compile(LIST_MARK)
_KNOWN = code.by_word(cues.STANCE_WORDS) | code.synonyms(cues.SYNONYMS, code.unit)
_NOT_NEGATED = frozenset(cues.NOT_NEGATED.split())

# Words do not say where they stood. But every Han character that no function word has is in exactly one of
# them, so their codes can be laid over those characters, two to each, and the marks left in between.
_UNPLACED = frozenset("".join(FUNCTION_WORDS)) | frozenset("".join(cues.STANCE_MARKS.values()))
_PLACED = np.zeros(1 << 16, np.bool_)
_PLACED[ord(_FIRST_HAN) : ord(_LAST_HAN) + 1] = True
_PLACED[list(map(ord, _UNPLACED))] = False
_MARKS = np.zeros(1 << 16, "<u4")
for _mark, _characters in (*cues.STANCE_MARKS.items(), ("\n", _BREAK), (code.IF, _CONDITION)):
    _MARKS[list(map(ord, _characters))] = ord(_mark)


def _code(word: str) -> str:
    if word in _KNOWN:
        return _KNOWN[word]
    if len(word) < 2:
        return code.unit(word) if word in cues.ONE_CHARACTER_WORDS else ""
    if word in _NOT_NEGATED:
        return code.unit(word)
    if "某" in word or word[0] in cues.NUMERALS or not _FIRST_HAN <= word[0] <= _LAST_HAN:
        return ""
    if len(word) == 4 and (word[0] not in "不未无没" or word[:2] in _KNOWN):  # 投案自首
        return _code(word[:2]) + _code(word[2:])
    if word[0] in "不未无没":
        return code.NOT + (_code(word[1:]) or ("" if word[1:] in _KNOWN else code.unit(word[1:])))
    if word[0] in "已有" and (len(word) > 2 or word[1] in _KNOWN):
        return _code(word[1:])
    return code.unit(word)


def _laid_out(word: str) -> str:
    width = 2 * sum(_FIRST_HAN <= character <= _LAST_HAN and character not in _UNPLACED for character in word)
    return _code(word)[:width].ljust(width, "\0")


_codes = code.Codes(_laid_out).__getitem__


def _encode(text: str, spans: Sequence[Span], words: Sequence[Sequence[str]]) -> str:
    # A numbered heading (一、盗窃罪) asserts nothing.
    asserts = [text[end - 1] in "。;," or not _LIST_MARK.match(text, start, end) for start, end in spans]
    written = _BREAK.join([text[start:end] * kept for (start, end), kept in zip(spans, asserts, strict=True)])
    characters = np.frombuffer(written.replace(cues.RULE, _CONDITION + ",").encode("utf-16-le"), "<u2")
    pairs = _MARKS.take(characters)
    laid_out = "".join(map(_codes, chain.from_iterable(compress(words, asserts))))
    pairs[_PLACED.take(characters)] = np.frombuffer(laid_out.encode("utf-16-le"), "<u4")
    codes = pairs.view("<u2")
    return codes.compress(codes > 0).tobytes().decode("utf-16-le")


wording = code.Wording(
    _encode, frozenset(_code(word)[:1] for word in cues.VAGUE.split()), longest=130, head_last=True
)
