"""The one sum that an opinion tells of as awarded to the claimant.

A logistic regression tells a sum that a court or jury adjudges from one that is asked, or is a fee or a rate.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from legalretrieve_reranker.details.models import shipped
from legalretrieve_reranker.features.linear import BIAS, Row, joined, named
from legalretrieve_reranker.text.english.amounts import quantities
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.measures import Quantity, plain_number

LEAST_PROBABILITY = 0.6
DOUBT = 0.3  # another sum that is this likely to be awarded leaves the award unknown

_SEQUEL = 100  # characters after a sentence, in which its sum may be changed
_BEFORE, _AFTER, _NEAR, _STEM = 24, 6, 6, 5  # words, and the letters of each
_FAR = 0.6  # the value of the words that are not near

_WORD = re.compile(r"[a-z]+|[$£;]")
_NEXT_SUM = re.compile(r"[$£;]|\b(?:and|plus|with)\b")
_FOOTNOTE = re.compile(r"(?<=,\d{3})\.\d$")
_CHANGED = re.compile(r"\b(?:remitt\w+|reduc\w+|doubl\w+|trebl\w+|amend\w+|each|less|offset)\b")


def award(text: str, places: list[list[Span]]) -> dict[str, Any]:
    """Return values for fields of `Details`, from the first of the `places` that tells of an award.

    There are none if it tells of different sums, or of one that is changed.
    """
    for sentences in places:
        told = [
            (probability, one, span)
            for span in sentences
            for one, row in sums(text, span)
            if (probability := shipped().award.probabilities([row])[0, 0]) >= DOUBT
        ]
        if told:
            probability, best, _ = max(told, key=lambda found: found[0])
            is_changed = any(_CHANGED.search(text, start, end + _SEQUEL) for *_, (start, end) in told)
            is_alone = all((one.value, one.unit) == (best.value, best.unit) for _, one, _ in told)
            if probability < LEAST_PROBABILITY or is_changed or not is_alone:
                return {}
            return {"award": plain_number(best.value), "currency": best.unit, "award_spans": (best.span,)}
    return {}


def sums(text: str, sentence: Span) -> Iterator[tuple[Quantity, Row]]:
    """Yield each sum of money in a sentence, with the features of the words around it."""
    start, words = sentence[0], text[slice(*sentence)]
    for found in quantities(words) if "$" in words or "£" in words else ():
        if found.kind == "money":
            one = _without_footnote(found, words)
            before, sequel = _stems(words[: one.span[0]])[-_BEFORE:], words[one.span[1] :]
            row = _row(before, _stems(_NEXT_SUM.split(sequel, 1)[0])[:_AFTER])
            yield one._replace(span=(start + one.span[0], start + one.span[1])), row


def _without_footnote(one: Quantity, words: str) -> Quantity:
    """Cut the number of a footnote that runs on from a sum, as in "$12,500.3"."""
    note = _FOOTNOTE.search(words, *one.span)
    return one._replace(value=Fraction(int(one.value)), span=(one.span[0], note.start())) if note else one


def _stems(words: str) -> list[str]:
    return [word[:_STEM] for word in _WORD.findall(words.lower())]


def _row(before: list[str], after: list[str]) -> Row:
    """Weigh the nearest words most: they tell a fee from the award that the same sentence tells of."""
    far = [f"< {gram}" for gram in (*before, *map(" ".join, pairwise(before)))]
    near = [*(f"<near {stem}" for stem in before[-_NEAR:]), *(f"> {stem}" for stem in after)]
    near += (
        f"{side}{words}" for size in (1, 2) for side, words in (("<", before[-size:]), (">", after[:size]))
    )
    return joined([BIAS, named(dict.fromkeys(far, _FAR) | dict.fromkeys(near, 1.0))])
