"""A phrase filter: `[part:] phrase | phrase /10 phrase`. Words in quotation marks are never syntax."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, Self

from legalretrieve_indexer.filtering.phrases import Phrase, phrase_form, unquoted
from legalretrieve_reranker.details import Details
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS, language_module
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.normalise import fold

Part = Literal["reasoning", "ruling"]

_PARTS: dict[str, Part] = {
    "reasoning": "reasoning",
    "说理": "reasoning",
    "本院认为": "reasoning",
    "ruling": "ruling",
    "主文": "ruling",
}
_PART = re.compile(rf"\s*({'|'.join(_PARTS)})[:：]")
_TOKEN = re.compile(
    r"""["“＂「『][^"“”＂「」『』]*["”＂」』]|(?P<either>[|｜]|(?<!\S)(?:OR|或)(?!\S))"""
    r"|(?P<both>(?<!\S)(?:AND|且)(?!\S))|(?<!\S)[wW]?/(?P<near>[sSpP]|[0-9]{1,3})(?!\S)"
    # Chinese is typed without spaces, but 毫克/100毫升 and 元/10天 are rates.
    r"|(?<=[\u3400-\u9fff])(?<![克元升次])[/／](?P<close>[sS]|[0-9]{1,3})"
    r"(?![毫平公米天日年月万千克斤吨])(?=[\u3400-\u9fff])"
)
_SENTENCE_END = "\u2fe0"  # an unassigned code point
# A Chinese character, or a word from its start.
_UNIT = re.compile(r"[\u3400-\u9fff]|(?<![^\W\u3400-\u9fff])[^\W\u3400-\u9fff]+")


@dataclass(frozen=True, slots=True)
class Clause:
    """A text must have a phrase of each of the `groups`, each within its `gaps` of the one before.

    A gap counts the words, or Chinese characters, between two phrases. None is the same sentence.
    """

    groups: tuple[tuple[Phrase, ...], ...]
    gaps: tuple[int | None, ...] = ()
    part: Part | None = None

    @classmethod
    def of(cls, typed: str) -> Self:
        named = _PART.match(typed)
        words = typed[named.end() :] if named else typed
        operators = [token for token in _TOKEN.finditer(words) if token.lastgroup]
        starts, ends = (
            [0, *(one.end() for one in operators)],
            [*(one.start() for one in operators), len(words)],
        )
        pieces = [unquoted(words[start:end]) for start, end in zip(starts, ends, strict=True)]
        # Westlaw's negligen! asks for any ending, which a substring has anyway.
        phrases = [Phrase(re.sub(r"(?<=[a-z]{3})!$", "", piece.strip())) for piece in pieces]
        if any(one["near"] in ("p", "P") for one in operators):
            raise Error(Notice("no_paragraph_operator"))
        if (named or operators) and not all(phrase.normalised for phrase in phrases):
            raise Error(Notice("phrase_incomplete"))
        groups, gaps = [[phrases[0]]], []
        for operator, phrase in zip(operators, phrases[1:], strict=True):
            if near := operator["near"] or operator["close"] or (operator["both"] and str(MAX_CHARACTERS)):
                gaps.append(int(near) if near.isdigit() else None)
                groups.append([])
            groups[-1].append(phrase)
        return cls(tuple(map(tuple, groups)), tuple(gaps), _PARTS[named[1]] if named else None)

    @property
    def is_placed(self) -> bool:
        """Whether the phrases' positions matter, which only the text and its details can tell."""
        return bool(self.gaps or self.part)

    @property
    def key(self) -> Hashable:
        """A cache key, equal for clauses that ask the same."""
        return tuple(tuple(phrase.forms for phrase in group) for group in self.groups), self.gaps, self.part

    @property
    def size(self) -> int:
        return sum(map(len, self.groups))

    def holds(self, text: bytes, details: Details | None) -> bool:
        """Test a `text` in UTF-8. `details` are needed if the clause `is_placed`."""
        if not all(any(phrase.occurs_in(text) for phrase in group) for group in self.groups):
            return False
        if not self.is_placed:
            return True
        assert details is not None
        return any(map(self._is_chained, self._passages(text.decode(), details)))

    def _passages(self, text: str, details: Details) -> Iterator[str]:
        """Yield the stretches that the phrases must share, in phrase form."""
        # A text whose part is not known is for its facet to leave out, and to count.
        for start, end in (self.part and parts_of(details)[self.part]) or [(0, len(text))]:
            passage = text[start:end]
            if None in self.gaps:
                spans = language_module(details.language).sentences(fold(passage))
                # One call for them all is several times quicker than one for each.
                joined = _SENTENCE_END.join([passage[start:end] for start, end in spans])
                yield from phrase_form(joined).split(_SENTENCE_END)
            else:
                yield phrase_form(passage)

    def _is_chained(self, passage: str) -> bool:
        places = _places(self.groups[0], passage)
        for group, gap in zip(self.groups[1:], self.gaps, strict=True):
            if not places:
                break
            following = _places(group, passage)
            places = following if gap is None else _near(following, places, gap, passage)
        return bool(places)


def has_syntax(typed: str) -> bool:
    return bool(_PART.match(typed)) or any(token.lastgroup for token in _TOKEN.finditer(typed))


def parts_of(details: Details) -> dict[Part, tuple[Span, ...]]:
    """Return the spans of each part. The order that a bare affirmance upholds counts as its ruling."""
    return {"reasoning": details.reasoning, "ruling": tuple(filter(None, (details.ruling, details.upheld)))}


def _places(group: tuple[Phrase, ...], passage: str) -> list[Span]:
    forms = {form for phrase in group for form in phrase.forms}
    present = filter(passage.__contains__, forms)
    return sorted(found.span() for form in present for found in re.finditer(re.escape(form), passage))


def _near(places: list[Span], others: list[Span], gap: int, passage: str) -> list[Span]:
    """Return the places with at most `gap` whole units between them and one of `others`, on either side."""

    def is_near(one: Span, other: Span) -> bool:
        (_, start), (end, _) = sorted((one, other))
        too_far = next(islice(_UNIT.finditer(passage, start), gap, None), None)
        return one != other and (too_far is None or too_far.end() > end)

    def neighbours(place: Span) -> list[Span]:
        at = bisect_left(others, place)
        return others[max(at - 2, 0) : at + 2]

    return [place for place in places if any(is_near(place, other) for other in neighbours(place))]
