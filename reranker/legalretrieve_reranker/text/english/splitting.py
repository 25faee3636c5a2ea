"""Sentence boundaries: at stops that end no abbreviation, and at line ends that are no mere wrapping."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from legalretrieve_reranker.text.english import cues
from legalretrieve_reranker.text.language import Span

LONGEST_SENTENCE = 1_000
_WIDEST_WRAPPING = 140
_LONGEST_ABBREVIATION = 16

# After a stop: closing marks, a footnote mark, and the next word. One pattern a stop, since a pattern that
# starts with a literal is searched for several times faster.
_AFTER_STOP = r"""(["'”)\]]{0,4})(?:\[\d{1,3}\]|\*\d{1,4}|(?<=[a-z][."”])\d{1,2})?()\s+(?=(\S{1,16}))"""
# Pages and a year in brackets follow the name of a reporter or journal, even of one that we do not know.
_PAGES = r" \d{1,5}(?:, ?\d[\d–-]{0,10}){0,3} \([^()\n]{0,30}\d{4}\)"
# The commonest stops that end nothing are passed over in the pattern already.
_NO_END = rf"(?<! v\.)(?!(?<=[ .][A-Z]\.) [\d§(a-z]|{_PAGES})"
_STOPS = {stop: re.compile(re.escape(stop) + _NO_END + _AFTER_STOP) for stop in ".?!"}
_LINE_END = re.compile(r"\n\s*(?=(\S{1,16}))")
_NUMBER = r"(?:\d{1,3}(?:\.\d{1,2}){0,3}|[IVX]{1,5}|[ivx]{1,5}|[A-Za-z])"
_MARKER = re.compile(rf"""["“]?(?:{_NUMBER} ?\\?\.|\(?{_NUMBER}\)\.?|\[¶ ?\d+\]|[•*-])""")
_FOOTNOTE_MARK = re.compile(r"\d{1,3}\n[a-z,;(]")
_WORD_BEFORE = re.compile(r"(?:[^\W_]|[./'](?=\w))*$")
_INITIALS = re.compile(r"(?:[A-Za-z][a-z]{0,3}\.)*[A-Za-z]")
_CONSONANTS = re.compile(r"[B-DF-HJ-NP-TV-Z]?[b-df-hj-np-tv-xz]+")
_ENDS_WITH_JUDGE = re.compile(r", ?(?:C\.? ?)?J?J\.$")
_VISIBLE = re.compile(r"\S")
_VERSUS = {"v.", "vs.", "Vs."}
_PAUSES = ("; ", "。", ": ", ", ", "\n", " ")


# What the word before a full stop says about it. Looking up an enum's members would slow the splitter.
_Word = Literal["plain", "leading", "initials", "abbreviation", "numbering", "ellipsis"]


def sentences(text: str) -> list[Span]:
    """Return ordered, disjoint spans without outer white space, which cover all other characters."""
    spans: list[Span] = []
    start = 0
    for cut in sorted({*_stops(text), *_line_ends(text), len(text)}):
        piece = text[start:cut].lstrip()
        start = cut - len(piece)
        piece = piece.rstrip()
        if len(piece) < _LONGEST_ABBREVIATION and cut < len(text) and _leads_on(text, start, piece):
            continue
        if len(piece) > LONGEST_SENTENCE:
            spans += _pieces(text, start, start + len(piece))
        elif piece:
            spans.append((start, start + len(piece)))
        start = cut
    return spans


def _leads_on(text: str, start: int, piece: str) -> bool:
    """Tell whether a piece is a paragraph number, which stays with its sentence.

    "II." alone on a line is a heading.
    """
    heading = piece.isupper() and text.startswith(("\n", "\r"), start + len(piece))
    return not heading and bool(_MARKER.fullmatch(piece))


def _stops(text: str) -> Iterator[int]:
    for stop, pattern in _STOPS.items():
        for match in pattern.finditer(text) if stop in text else ():
            closers, _, following = match.groups()
            if stop == ".":
                if _ends_sentence(_word_before(text, match.start()), closers, following):
                    yield match.end(2)
            elif not (closers and following[0].islower()):
                yield match.end(2)


def _ends_sentence(word: _Word, closers: str, following: str) -> bool:
    first = following[0]
    if word == "leading" or first in ".,;:)&" or following == "”":
        return False
    if word == "ellipsis" and closers:
        return not first.islower()
    if word == "plain" or (word == "numbering" and first.isupper() and following[1:2].islower()):
        if first.islower():  # a question typed without capitals
            return not closers and word == "plain" and following.capitalize() in cues.OPENERS
        return not (closers and first == "(" and following[1:2].islower())
    if word == "numbering" and following.rstrip(",") in {"I", "A"}:
        return False
    return following.lstrip('"“').rstrip(",") in cues.OPENERS or following == "Id."


def _word_before(text: str, stop: int) -> _Word:
    return _classify(text[max(stop - _LONGEST_ABBREVIATION, 0) : stop].rpartition(" ")[2])


@lru_cache(maxsize=30_000)
def _classify(token: str) -> _Word:
    word = next(_WORD_BEFORE.finditer(token))[0]
    if not token or token.endswith(".."):
        return "ellipsis"
    lower = word.lower()
    if lower in cues.LEADING_ABBREVIATIONS and word != "V":
        return "leading"
    if _INITIALS.fullmatch(word):
        return "initials"
    word = word.rpartition(".")[2]
    lower = word.lower().replace("'", "")
    if lower in cues.NUMBERING_ABBREVIATIONS:
        return "numbering"
    if lower in cues.ABBREVIATIONS or _CONSONANTS.fullmatch(word):
        return "abbreviation"
    return "abbreviation" if word.istitle() and lower in cues.CAPITALISED_ABBREVIATIONS else "plain"


def _line_ends(text: str) -> Iterator[int]:
    breaks = list(_LINE_END.finditer(text.rstrip()))
    full = _full_line(breaks)
    start = 0
    for match in breaks:
        line = text[start : match.start()].rstrip()
        start = match.end()
        following = match[1]
        if (
            following in _VERSUS
            or line in _VERSUS
            or (following[0].islower() and not _MARKER.fullmatch(following))
        ):
            continue
        if match[0].count("\n") > 1 or not (
            _runs_on(line, following, len(line) >= full) or _FOOTNOTE_MARK.match(text, start)
        ):
            yield match.start()


def _full_line(breaks: list[re.Match[str]]) -> float:
    """Return the length from which a line was ended by wrapping; infinite if paragraphs are not wrapped."""
    lengths = sorted(after.start() - before.end() for before, after in pairwise(breaks))
    if not lengths or sum(match[1][0].islower() for match in breaks) < 0.15 * len(breaks):
        return float("inf")
    width = lengths[len(lengths) * 9 // 10]
    return 0.7 * width if width <= _WIDEST_WRAPPING else float("inf")


def _runs_on(line: str, following: str, full: bool) -> bool:
    if line.endswith("."):
        word = _word_before(line, len(line) - 1)
        if word == "leading":
            return True
        if word == "plain" or _ENDS_WITH_JUDGE.search(line[-8:]):
            return False
        return full or ((word == "initials" or following[0].isdigit()) and not _MARKER.fullmatch(following))
    if full:
        return not (line.endswith((":", ";")) and _MARKER.fullmatch(following))
    last = line[-8:].rpartition(" ")[2]
    return last.endswith(",") or last in cues.CONTINUING_WORDS


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Cut an overlong sentence at the strongest pause in the second half of each stretch."""
    while end - start > LONGEST_SENTENCE:
        limit = start + LONGEST_SENTENCE
        pauses = (text.rfind(mark, limit - LONGEST_SENTENCE // 2, limit) for mark in _PAUSES)
        cut = next((at + 1 for at in pauses if at >= 0), limit)
        yield start, start + len(text[start:cut].rstrip())
        start = next(_VISIBLE.finditer(text, cut)).start()
    yield start, end
