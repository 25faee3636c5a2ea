"""Sentences in stance code."""

import string
from collections.abc import Sequence

import numpy as np

from legalretrieve_reranker.text import stance_code as code
from legalretrieve_reranker.text.english import cues, stemming
from legalretrieve_reranker.text.language import Span

_BREAK = "\0"  # folded text has none
_PREPOSITION, _VERB = "p", "v"  # these start and end a phrase, and never leave this module
# Bytes translate many times faster than strings, and the fewer forms a word takes, the fewer are worked out.
_KEPT = (string.ascii_letters + _BREAK + "'-,;").encode()
_PLAIN = bytes(byte if byte in _KEPT else ord("," if byte == ord(":") else " ") for byte in range(256))
_CUES = (
    dict.fromkeys(cues.STOP_WORDS, "")
    | dict.fromkeys(cues.OBLIQUE, _PREPOSITION)
    | dict.fromkeys(cues.AFTER_OBLIQUE, _VERB)
    | code.by_word(cues.STANCE_WORDS)
    | {",": code.CLAUSE, ";": code.SEMICOLON}
)


def _stem(word: str) -> str:
    return "".join(stemming.words(word, [(0, len(word))])[0])


_SYNONYMS = {
    _stem(word): meaning
    for word, meaning in code.synonyms(cues.SYNONYMS, lambda word: code.unit(_stem(word))).items()
}


def _unit(word: str) -> str:
    stem = _stem(word)
    return _SYNONYMS.get(stem) or code.unit(stem)


def _code(token: str) -> str:
    """The first token of a sentence starts with the break."""
    word = token.strip(_BREAK + "'-")
    lower = word.lower()
    opens = token.startswith(_BREAK)
    capitalised = word[:1].isupper()
    if lower in _CUES:
        coded = "" if word == "May" or (word == "No" and not opens) else _CUES[lower]
    elif lower.endswith("n't"):
        coded = code.NOT + _CUES.get(lower[:-3], "")
    elif len(word) < 3 or (capitalised and not opens) or lower.removesuffix("'s") in _CUES:
        coded = ""  # names differ from case to case
    else:
        coded = _unit(lower) + code.NAME * capitalised
    return "\n" * opens + coded


_codes = code.Codes(_code).__getitem__


def _encode(text: str, spans: Sequence[Span], words: Sequence[Sequence[str]]) -> str:
    sentences = [text[start:end] for start, end in spans]
    # Citations and quotations speak of other cases, and a question or a lead-in asserts nothing.
    asserting = [
        "" if " v. " in line or "§" in line or "“" in line or line.endswith(("?", ":", "—", "-")) else line
        for line in sentences
    ]
    written = _BREAK + f" {_BREAK}".join(asserting)
    plain = written.encode()
    for phrase in cues.NO_STANCE:
        plain = plain.replace(phrase, b" ")
    plain = plain.translate(_PLAIN).replace(b",", b" , ").replace(b";", b" ; ")
    return _with_roles("".join(map(_codes, plain.decode().split())))[1:]


def _with_roles(coded: str) -> str:
    """Code in which the words after a preposition are other units than the same words elsewhere."""
    codes = np.frombuffer(coded.encode("utf-16-le"), "<u2")
    is_unit = codes >= code.FIRST_UNIT
    latest_cue = codes[np.maximum.accumulate(np.arange(len(codes)) * ~is_unit)]
    marked = codes ^ (is_unit & (latest_cue == ord(_PREPOSITION)))
    return str(marked[(codes != ord(_PREPOSITION)) & (codes != ord(_VERB))].tobytes(), "utf-16-le")


wording = code.Wording(_encode, frozenset(map(_unit, cues.VAGUE.split())), longest=200, head_last=False)
