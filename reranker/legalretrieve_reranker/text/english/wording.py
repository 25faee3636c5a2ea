"""Sentences in stance code."""

import re
from collections.abc import Sequence

from legalretrieve_reranker.text import stance_code as code
from legalretrieve_reranker.text.english import cues, stemming
from legalretrieve_reranker.text.language import Span

_BREAK = "\0"  # folded text has none
_TOKEN = re.compile(r"(\0?)[\W_]*+([A-Za-z]++(?:['-][A-Za-z]++)*+)?(.*)", re.DOTALL)
_CUES = dict.fromkeys(cues.STOP_WORDS, "") | code.by_word(cues.STANCE_WORDS)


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
    opens, word, rest = next(_TOKEN.finditer(token)).groups("")
    lower = word.lower().removesuffix("'s")
    capitalised = word[:1].isupper()
    if lower.endswith("n't"):
        coded = code.NOT + _CUES.get(lower[:-3], "")
    elif (word == "No" and (rest.startswith(".") or not opens)) or word == "May" or rest[1:2].isalnum():
        coded = ""
    elif lower in _CUES:
        coded = "" if word.endswith("'s") else _CUES[lower]
    elif len(word) < 3 or (capitalised and not opens):  # names differ from case to case
        coded = ""
    else:
        coded = _unit(lower) + code.NAME * capitalised
    mark = code.SEMICOLON if ";" in rest else code.CLAUSE * rest.rstrip("\"”')").endswith((",", ":"))
    return "\n" * bool(opens) + coded + mark


_codes = code.Codes(_code).__getitem__


def _encode(text: str, spans: Sequence[Span], words: Sequence[Sequence[str]]) -> str:
    sentences = [text[start:end] for start, end in spans]
    # A citation speaks of another case.
    written = _BREAK + f" {_BREAK}".join(["" if " v. " in sentence else sentence for sentence in sentences])
    return "".join(map(_codes, written.split()))[1:]


wording = code.Wording(_encode, frozenset(map(_unit, cues.VAGUE.split())), longest=250, head_last=False)
