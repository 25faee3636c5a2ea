"""Blood alcohol, sums stolen and weights of drugs."""

import re
from collections.abc import Iterator
from fractions import Fraction

from legalretrieve_reranker.details.mentions import Kind, QuantityMention
from legalretrieve_reranker.text.english.amounts import quantities
from legalretrieve_reranker.text.language import Span

_LONGEST_WEIGHT = 30

_BLOOD_ALCOHOL = re.compile(
    r"(?:blood.alcohol|alcohol (?:level|content|concentration)|\bBAC\b|\bblew\b|breath(?:alyzer| test))"
    r"(?:[^.;]|\n){0,50}?(?<![\d.])(?P<number>0?\.\d{2,3})(?!\d)(?!.{0,12}or (?:more|greater|higher|above))",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    r"(?:limit|exceed|excess|over|above|at least|more than|less than|greater than|or more)\b", re.IGNORECASE
)
_DRUG = r"(?:cocaine|crack|heroin|meth|fentanyl|marijuana|cannabis)"
_DRUG_WEIGHT = re.compile(rf"(?:grams?|kilo(?:gram)?s?|ounces?|pounds?)\s+of\s+(?:\w+\s+)?{_DRUG}")
_STOLEN = re.compile(
    r"(?:stole|stolen|stealing|embezzl|defraud|theft of|shoplift)"
    r"[^.;$£]{0,50}[$£][\d,.]{1,15}(?: [mb]illion)?"
)


def _alcohol(text: str, part: Span, is_story: bool) -> Iterator[QuantityMention]:
    for match in _BLOOD_ALCOHOL.finditer(text, *part):
        if not _LIMIT.search(match[0]):
            yield QuantityMention(1000 * Fraction(match["number"]), "mg/100ml", match.span("number"))


def _last_quantity(text: str, start: int, end: int, kind: str) -> Iterator[QuantityMention]:
    words = text[start:end]
    found = [one for one in quantities(words) if one.kind == kind]
    if found and not _LIMIT.search(words):
        (first, last), _, value, unit = found[-1]
        yield QuantityMention(value, unit, (start + first, start + last), "total" in words)


def _drugs(text: str, part: Span, is_story: bool) -> Iterator[QuantityMention]:
    for match in _DRUG_WEIGHT.finditer(text, *part):
        start = text.rfind(" ", 0, max(match.start() - _LONGEST_WEIGHT, 0)) + 1
        yield from _last_quantity(text, start, match.end(), "weight")


def _amount(text: str, part: Span, is_story: bool) -> Iterator[QuantityMention]:
    for match in _STOLEN.finditer(text, *part):
        yield from _last_quantity(text, *match.span(), "money")


KINDS = (
    Kind("blood_alcohol", "", "lcohol BAC blew breath", _alcohol, False),
    Kind("amount", "", "$ £", _amount),
    Kind("drug_weight", "", "cocaine crack heroin metham fentanyl marijuana cannabis", _drugs),
)
