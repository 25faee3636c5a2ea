"""The one sum that an opinion tells of as awarded to the claimant."""

import re
from collections.abc import Iterator
from typing import Any

from legalretrieve_reranker.text.english.amounts import quantities
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.measures import Quantity, plain_number

_SEQUEL = 100  # characters after a sentence, in which its sum may be changed

_BEFORE = re.compile(
    r"\b(?:judgment|verdict|award(?:ed|ing|s)?|(?:shall|have and|entitled to) recover|recovered)\b"
    r"[^$£;]{0,160}(?<!the )$"
)
_AFTER = re.compile(r" (?:\w+ )?(?:judgment|verdict|award)\b")
_ASKED = re.compile(
    r"\b(?:sought|seek\w*|ask\w+|pray\w*|demand\w*|request\w*|mov(?:ed|es)|claim(?:ed|s)|if|would|could|may"
    r"|sanction\w*|counterclaim|underlying|bond)\b"
)
_CHANGED = re.compile(r"\b(?:remitt\w+|reduc\w+|doubl\w+|trebl\w+|amend\w+|each|less|offset)\b")
_EXTRA_BEFORE = re.compile(r"\b(?:fees?|costs|interest|expenses)\b[^,$£]{0,40}$")
_EXTRA_AFTER = re.compile(
    r" (?:per|a (?:day|week|month|year)|(?:in|as|for) (?:[\w'’-]+ ){0,2}(?:fees?|costs|interest))\b"
)


def award(text: str, places: list[list[Span]]) -> dict[str, Any]:
    """Values for fields of `Details`, from the first of the `places` that tells of an award.

    There are none if it tells of different sums, or of one that is changed.
    """
    for sentences in places:
        told = [(one, span) for span in sentences for one in _awarded(text, span)]
        if told:
            is_changed = any(_CHANGED.search(text, start, end + _SEQUEL) for _, (start, end) in told)
            if is_changed or len({(one.value, one.unit) for one, _ in told}) > 1:
                return {}
            one = told[0][0]
            return {"award": plain_number(one.value), "currency": one.unit, "award_spans": (one.span,)}
    return {}


def _awarded(text: str, sentence: Span) -> Iterator[Quantity]:
    """Once a sentence tells of an award, its later sums are further heads, except fees and interest."""
    words = text[slice(*sentence)]
    if "$" not in words and "£" not in words:
        return
    is_award = False
    for one in quantities(words):
        if one.kind == "money":
            before, after = (
                re.sub(r"\s+", " ", part.lower()) for part in (words[: one.span[0]], words[one.span[1] :])
            )
            is_award |= bool((_BEFORE.search(before) or _AFTER.match(after)) and not _ASKED.search(before))
            if is_award and not (_EXTRA_BEFORE.search(before) or _EXTRA_AFTER.match(after)):
                yield one._replace(span=(sentence[0] + one.span[0], sentence[0] + one.span[1]))
