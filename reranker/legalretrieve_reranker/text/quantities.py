"""Amounts and quantities that differ between two sentences, as exact quotations."""

import re
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from legalretrieve_reranker.records import Quantities
from legalretrieve_reranker.text.analysis import language_module
from legalretrieve_reranker.text.normalise import fold

_RANGE_BEFORE = re.compile(r"[0-9一二两三四五六七八九十百千万] ?(?:[-–~至到]|to) ?$")
_RANGE_AFTER = re.compile(r"[-–~]\d| to \W?[\d.]{1,9} (?:[mb]illion|thousand|lakh|crore)")

_CLAUSE_END = re.compile(r"[,;。、()及和]|\d|\band\b")
_REACH, MAX_QUANTITIES = 40, 50
# Their unit says what they measure.
_SELF_EVIDENT = ("count", "concentration", "age")
# These stand beside any amount. The English ones are stems.
_FILLERS = {
    *["人民币", "共计", "合计", "共", "计", "总计", "金额", "数额", "总额"],
    *["约", "达", "余", "多", "左右", "整"],
    *["total", "sum", "amount", "approxim", "about", "near", "some"],
}


class _Stated(NamedTuple):
    """A quantity, with the words next to it in its clause, which say what it is of."""

    kind: str
    value: tuple[Fraction, str]
    quotation: str
    before: str
    after: str


def differing_quantities(language: str, a: str, b: str) -> list[Quantities]:
    """Return the values that one sentence gives, where the other gives a different one for the same thing."""
    if a == b or not (ours := _stated(language, a)):
        return []
    theirs = _stated(language, b)
    only_ours, only_theirs = (
        [one for one in own if all((one.kind, one.value) != (other.kind, other.value) for other in others)]
        for own, others in ((ours, theirs), (theirs, ours))
    )
    differences: dict[str, tuple[dict[str, None], dict[str, None]]] = {}
    for one, other in product(only_ours, only_theirs):
        if _of_one_thing(one, other):
            sides = differences.setdefault(one.kind, ({}, {}))
            sides[0][one.quotation] = sides[1][other.quotation] = None
    return [Quantities(kind, tuple(own), tuple(others)) for kind, (own, others) in differences.items()]


def _of_one_thing(a: _Stated, b: _Stated) -> bool:
    """Tell whether two quantities surely measure one thing: 借款5万元 is no rival of 利息3000元."""
    if a.kind != b.kind or a.kind in _SELF_EVIDENT:
        return a.kind == b.kind and a.value[1] == b.value[1]
    if any(x and y and x != y for x, y in ((a.before, b.before), (a.after, b.after))):
        return False
    ours, theirs = ({one.before, one.after} - {""} for one in (a, b))
    return bool(ours & theirs) or ours == theirs


def _stated(language: str, sentence: str) -> list[_Stated]:
    module, folded, stated = language_module(language), fold(sentence), []
    for (start, end), kind, value, unit in islice(module.quantities(folded), MAX_QUANTITIES):
        if not _ends_a_range(folded, start, end):
            left = _CLAUSE_END.split(folded[max(start - _REACH, 0) : start])[-1]
            right = _CLAUSE_END.split(folded[end : end + _REACH])[0]
            before, after = (
                [word for word in module.words(text, [(0, len(text))])[0] if word not in _FILLERS]
                for text in (left, right)
            )
            stated.append(
                _Stated(kind, (value, unit), sentence[start:end], "".join(before[-1:]), "".join(after[:1]))
            )
    return stated


def _ends_a_range(text: str, start: int, end: int) -> bool:
    """Tell whether a quantity is one end of a range, as in "$5-10 million", and so wrong if quoted alone."""
    if text[end - 1].isdigit() and _RANGE_AFTER.match(text, end):
        return True
    return text[start].isalnum() and bool(_RANGE_BEFORE.search(text, max(start - 5, 0), start))
