"""A case as the chain reads it: n-grams of characters in Chinese, and of words in English."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from legalretrieve_reranker.features.terms import Hashes, hash_words
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_reranker.text.language import Section

SAME_CLAIM_FROM = 0.85
# All numbers are one token. English negations such as "not" are stop words of the analysis, and stay here.
_NUMBER = re.compile(r"\d[\d.]*")
_CLAUSE = re.compile(r"[^,;:]+[,;:]*")
_TOKEN = re.compile(r"[a-z']+|\S")


def grams(text: str, longest: int = 2) -> Hashes:
    """Return the distinct runs of up to `longest` tokens, sorted."""
    runs = tokens = hash_words(_TOKEN.findall(_NUMBER.sub("0", text.lower())))
    found = [tokens]
    for size in range(1, longest):
        runs = runs[:-1] * np.uint32(0x9E3779B1) + tokens[size:]
        found.append(runs)
    return union(found)


def union(texts: Sequence[Hashes]) -> Hashes:
    return np.unique(np.concatenate([np.zeros(0, np.uint32), *texts]))


def alike(claim: str, other: str) -> bool:
    """Tell whether two names are of one charge, which courts shorten and vary."""
    ours, theirs = set(claim), set(other)
    return len(ours & theirs) >= SAME_CLAIM_FROM * min(len(ours), len(theirs))


class Clauses:
    """One sentence, in n-grams that are long enough to hold a term of art."""

    LONGEST = 4

    def __init__(self, text: str) -> None:
        self._texts = _CLAUSE.findall(text) or [text]
        self.phrases = grams(text, self.LONGEST)

    @cached_property
    def each(self) -> list[Hashes]:
        return [grams(text, self.LONGEST) for text in self._texts]

    @cached_property
    def apart(self) -> "list[Clauses]":
        """Each clause as a sentence of its own."""
        return [Clauses(text) for text in self._texts]

    def tokens(self, at: int) -> Hashes:
        return grams(self._texts[at], 1)

    @cached_property
    def end(self) -> Hashes:
        return grams("".join(self._texts)[-12:], self.LONGEST)

    def around(self, at: int) -> tuple[Hashes, Hashes]:
        """Return the clauses before one and those after it, as far as the nearest semicolons."""
        stops = [0, *(place for place, text in enumerate(self._texts, 1) if text.endswith(";"))]
        first = max(stop for stop in stops if stop <= at)
        last = min((stop for stop in stops if stop > at), default=len(self._texts))
        return union(self.each[first:at]), union(self.each[at + 1 : last])


class ChainInput:
    """A case as the chain reads it. Only the text analysis is used, so the chain serves beside any model."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.sentences = [analysis.folded[start:end] for start, end in analysis.spans]
        self.in_reasoning = np.array(analysis.sections) == Section.REASONING

    @cached_property
    def grams(self) -> list[Hashes]:
        return [grams(sentence) for sentence in self.sentences]

    @cached_property
    def clauses(self) -> list[Clauses]:
        return [Clauses(sentence) for sentence in self.sentences]

    @cached_property
    def claims(self) -> list[str]:
        """The charges of which the judgment convicts, or its cause of action."""
        return [item.name for item in self.analysis.basis if item.kind in ("charge", "cause")]

    @cached_property
    def claim_grams(self) -> Hashes:
        return grams(" ".join(self.claims))

    @property
    def kind(self) -> str:
        """The kind of its first claim, "charge" or "cause". A text with neither is "other"."""
        return next((item.kind for item in self.analysis.basis if item.kind in ("charge", "cause")), "other")
