"""A mention's sentence, with the cases in it masked, and the features that the treatment model reads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

from legalretrieve_reranker.citator.mentions import CaseMention
from legalretrieve_reranker.text.language import Span

BUCKETS = 1 << 15
TARGET, OTHER = "THIS", "OTHER"
REACH = 30  # tokens on each side
_NEAR, _MIDDLE = 4, 10
_STEM = 7
_NEGATIONS = frozenset(("not", "no", "never", "cannot", "unable", "decline", "declines", "refuse", "refuses"))
_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|[,;:()]")


class Context(NamedTuple):
    sentence: Span
    before: list[str]  # nearest first
    after: list[str]


def context_of(text: str, spans: Sequence[Span], found: Sequence[CaseMention], at: int) -> Context:
    """Return the context of `found[at]`. A sentence that was split within the mention is taken whole."""
    own = found[at]
    start = spans[max(bisect_right(spans, (own.start, len(text))) - 1, 0)][0]
    end = max(spans[bisect_left(spans, (own.end, 0)) - 1][1], own.end)
    nearby = [one for one in found[max(at - REACH, 0) : at + REACH] if start < one.end and one.start < end]
    before = _tokens(text, start, own.start, [one for one in nearby if one.start < own.start])
    after = _tokens(text, own.end, end, [one for one in nearby if one.start > own.start])
    return Context((start, end), before[::-1][:REACH], after[:REACH])


def features(context: Context) -> list[int]:
    return sorted({crc32(name.encode()) % BUCKETS for name in _named_features(context)})


def _tokens(text: str, start: int, end: int, others: list[CaseMention]) -> list[str]:
    tokens: list[str] = []
    for other in others:
        tokens += [*_TOKEN.findall(text[start : other.start].lower()), OTHER]
        start = other.end
    return tokens + _TOKEN.findall(text[start:end].lower())


def _stems(tokens: list[str]) -> list[str]:
    """Stem, and mark the words after a negation, so that "decline to follow" is unlike "follow"."""
    stems, negated = [], 0
    for token in tokens:
        negated = negated - 1 if token.isalpha() and token.islower() else 0
        stems.append("!" * (negated > 0) + token[:_STEM])
        if token in _NEGATIONS:
            negated = _NEAR
    return stems


def _named_features(context: Context) -> Iterator[str]:
    """Name features by their side: "THIS, overruled by OTHER" is not "OTHER, overruled by THIS"."""
    stems = _stems([*context.before[::-1], TARGET, *context.after])
    sides = {"<": stems[: len(context.before)][::-1], ">": stems[len(context.before) + 1 :]}
    for side, tokens in sides.items():
        words = [*tokens, "|"]
        # The cases of a list share what is said of it.
        listed = 0
        while words[listed] in (",", ";", "and", "or", OTHER):
            listed += 1
        if OTHER in words[:listed]:
            words = words[listed:]
            side += "+" * (side == ">" and ";" in tokens[:listed])
            yield f"{side}list"
        for size in range(1, 5):
            yield f"{side}={' '.join(words[:size])}"
        is_beyond = False
        for at, word in enumerate(words):
            grams = word, " ".join(words[at : at + 2])
            if is_beyond:
                yield from (f"{side}beyond {gram}" for gram in grams)
                continue
            yield from (*grams, *(f"{side} {gram}" for gram in grams), f"{side}{word[:5]}~")
            yield f"{side} {' '.join(words[at : at + 3])}"
            if at < _MIDDLE:
                yield from (f"{side}middle {gram}" for gram in grams)
            if at < _NEAR:
                yield f"{side}near {word}"
            is_beyond = word in (OTHER, ";")
    yield f"{' '.join(context.before[:1])} {TARGET} {' '.join(context.after[:1])}"
