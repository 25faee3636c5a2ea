"""Find a quotation in a case, with its place and speaker; or else the nearest text that is there."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from legalretrieve_indexer.results import FullText, Hit
from legalretrieve_indexer.verification.tokens import TextToken, tokens_of
from legalretrieve_reranker.errors import Error, TooLongError
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Quotation

MAX_CHARACTERS = 4000
MAX_OMITTED = 400  # words or characters at one ellipsis; with no limit, any few words would be found
MAX_PLACES = 100
LEAST_SHARED = 0.6  # of a quotation's words, for the nearest text to be called a version of it
_ELLIPSIS = re.compile(r"\[?(?:\.(?:\s?\.){2,}|(?:\.\s?)?[…⋯]+(?:\s?\.(?!\d))?|\*(?:\s?\*){2,}(?!\d))\]?")
_NUMERAL = "[〇零一二两三四五六七八九十百千万亿\\d]"
_INSIDE_A_NUMBER = re.compile(f"(?<={_NUMERAL})(?={_NUMERAL})")

Run = tuple[int, int]  # positions of tokens, the second past the last


@dataclass(frozen=True, slots=True)
class Occurrence:
    """One place of a quotation. `words` runs from its first word to its last, and has the pin cite.

    `sentences` are the whole ones that it draws on, each with its voice. `omitted` is what its ellipses hide.
    """

    words: Quotation
    sentences: list[Quotation]
    omitted: list[Quotation]

    @property
    def is_the_courts(self) -> bool:
        """Whether all its sentences are the deciding court's own words."""
        return all(sentence.voice == "court" for sentence in self.sentences)

    @property
    def is_whole(self) -> bool:
        """Whether the quotation has all the words of its first and last sentences."""
        first, last = self.sentences[0], self.sentences[-1]
        outside = (
            first.text[: max(self.words.start - first.start, 0)] + last.text[self.words.end - last.start :]
        )
        return not any(map(str.isalpha, outside))


@dataclass(frozen=True, slots=True)
class Misquotation:
    """Words of a quotation, and what the case has in their place. Either may be empty."""

    quoted: str
    actual: str


@dataclass(frozen=True, slots=True)
class QuotationCheck:
    """The result of `CaseIndex.check_quotation`.

    `occurrences` has the deciding court's own first. If there is none, `nearest` has the most similar
    sentences, and `differences` says how the quotation departs from them, provided that they are close.
    """

    found: bool
    hit: Hit
    notices: list[Notice]
    occurrences: list[Occurrence] = field(default_factory=list)
    nearest: list[Quotation] = field(default_factory=list)
    differences: list[Misquotation] = field(default_factory=list)


def check_quotation(case: FullText, quotation: str) -> QuotationCheck:
    if not isinstance(quotation, str):
        raise Error(f"the quotation must be text, not {type(quotation).__name__}")
    if len(quotation) > MAX_CHARACTERS:
        raise TooLongError(f"a quotation has at most {MAX_CHARACTERS:,} characters: check it in parts")
    marks = case.sentences[0].source.page_marks
    pieces = [(text, own) for text in _ELLIPSIS.split(quotation) if (own := list(tokens_of(text, marks)))]
    if not any(token.key[0].isalnum() for _, own in pieces for token in own):
        raise Error("the quotation has no words")
    text = _CodedText(case, {token.key for _, own in pieces for token in own})
    coded = [text.coded(own) for _, own in pieces]
    if occurrences := [text.occurrence(runs) for runs in text.places(coded)]:
        occurrences.sort(key=lambda one: not one.is_the_courts)
        return QuotationCheck(True, case.hit, _about(occurrences[0]), occurrences)

    absent = [piece for piece, own in zip(pieces, coded, strict=True) if not text.places([own])]
    written, tokens = (absent or pieces)[0]
    nearest = text.nearest(tokens)
    differences = text.differences(written, tokens, nearest) if absent else []
    notices = [Notice("quotation_absent")]
    if not differences:
        # A piece that has all the right tokens and is still absent starts or ends inside a number.
        reason = "scattered" if not absent else "cuts_number" if tokens in text else "unlike"
        notices.append(Notice(f"quotation_{reason}"))
    return QuotationCheck(False, case.hit, notices, [], nearest, differences)


def _about(best: Occurrence) -> list[Notice]:
    if best.is_the_courts:
        speaker = "quotation_courts"
    elif all(sentence.voice in ("court", None) for sentence in best.sentences):
        speaker = "quotation_unattributed"
    else:
        speaker = "quotation_not_courts"
    codes = (
        "quotation_found",
        speaker,
        "quotation_omits" * bool(best.omitted),
        "quotation_cut" * (not best.is_whole),
    )
    return [Notice(code) for code in codes if code]


class _CodedText:
    """A case with one character for each token, so that a run of tokens is found as a substring is."""

    def __init__(self, case: FullText, known: set[str]) -> None:
        self._sentences, self._source = case.sentences, case.sentences[0].source
        self._tokens = list(tokens_of(self._source.text, self._source.page_marks, known))
        self._characters: dict[str, str] = {}
        self._coded = self.coded(self._tokens)

    def __contains__(self, tokens: Sequence[TextToken]) -> bool:
        return self.coded(tokens) in self._coded

    def coded(self, tokens: Sequence[TextToken]) -> str:
        characters = self._characters
        return "".join(characters.setdefault(token.key, chr(len(characters))) for token in tokens)

    def places(self, pieces: list[str]) -> list[list[Run]]:
        """Find the pieces in order and near each other. Of places that end alike, keep the shortest."""
        by_end: dict[int, list[Run]] = {}
        for first in self._runs(pieces[0], 0, len(self._coded)):
            runs = [first]
            for piece in pieces[1:]:
                start = runs[-1][1]
                if (run := next(self._runs(piece, start, start + MAX_OMITTED + len(piece)), None)) is None:
                    break
                runs.append(run)
            else:
                by_end[runs[-1][1]] = runs
                if len(by_end) == MAX_PLACES:
                    break
        return list(by_end.values())

    def occurrence(self, runs: list[Run]) -> Occurrence:
        sentences = list(dict.fromkeys(one for run in runs for one in self._around(run)))
        gaps = [(before[1], after[0]) for before, after in pairwise(runs) if before[1] < after[0]]
        return Occurrence(self._quoted((runs[0][0], runs[-1][1])), sentences, list(map(self._quoted, gaps)))

    def nearest(self, tokens: Sequence[TextToken]) -> list[Quotation]:
        """Return the sentences of the stretch with most of the tokens and their pairs, weighed by rarity."""
        ours, theirs = (
            np.array(list(map(ord, text)), np.int64) for text in (self.coded(tokens), self._coded)
        )
        pairs = np.append(_shared(ours[:-1] << 32 | ours[1:], theirs[:-1] << 32 | theirs[1:]), 0)
        weights = _shared(ours, theirs) + pairs
        if not weights.any():
            return []
        sums, width = np.cumsum([0, *weights]), min(len(ours), len(theirs))
        start = int((sums[width:] - sums[:-width]).argmax())
        stretch = slice(start, start + len(ours))
        shared = start + np.flatnonzero((pairs if pairs[stretch].any() else weights)[stretch])
        return self._around((int(shared[0]), int(shared[-1]) + 1))

    def differences(self, written: str, tokens: list[TextToken], near: list[Quotation]) -> list[Misquotation]:
        """List how the words depart from those sentences, if at all alike. The sentences may be longer."""
        actual = [one for one in self._tokens if near and near[0].start <= one.start < near[-1].end]
        matcher = SequenceMatcher(None, self.coded(tokens), self.coded(actual), autojunk=False)
        if sum(block.size for block in matcher.get_matching_blocks()) < LEAST_SHARED * len(tokens):
            return []
        found = []
        for kind, start, end, low, high in matcher.get_opcodes():
            if start == 0 and kind != "equal":
                low = max(low, high - end)
            elif end == len(tokens):
                high = min(high, low + end - start)
            if kind != "equal" and (start < end or low < high):
                found.append(
                    Misquotation(
                        _words(written, tokens[start:end]), _words(self._source.text, actual[low:high])
                    )
                )
        return found

    def _runs(self, piece: str, start: int, end: int) -> Iterator[Run]:
        """Yield a piece's places, but none that cuts a number: 五万 is not in 十五万."""
        while (start := self._coded.find(piece, start, end)) >= 0:
            edges = self._tokens[start].start, self._tokens[start + len(piece) - 1].end
            if not any(_INSIDE_A_NUMBER.match(self._source.text, edge) for edge in edges):
                yield start, start + len(piece)
            start += 1

    def _span(self, run: Run) -> tuple[int, int]:
        return self._tokens[run[0]].start, self._tokens[run[1] - 1].end

    def _around(self, run: Run) -> list[Quotation]:
        start, end = self._span(run)
        first = bisect_right(self._sentences, start, key=lambda one: one.end)
        return self._sentences[first : bisect_left(self._sentences, end, key=lambda one: one.start)]

    def _quoted(self, run: Run) -> Quotation:
        """Quote a run, with a voice only if all its sentences have the same."""
        voices = {one.voice for one in self._around(run)}
        return Quotation.of(self._source, self._span(run), voices.pop() if len(voices) == 1 else None)


def _shared(wanted: NDArray[np.int64], own: NDArray[np.int64]) -> NDArray[np.float64]:
    """Weigh each of `own`: 0 if it is not wanted, and else the more the rarer it is."""
    _, kinds, counts = np.unique(own, return_inverse=True, return_counts=True)
    return np.where(np.isin(own, wanted), 1 / np.sqrt(counts[kinds]), 0)


def _words(text: str, tokens: Sequence[TextToken]) -> str:
    return text[tokens[0].start : tokens[-1].end] if tokens else ""
