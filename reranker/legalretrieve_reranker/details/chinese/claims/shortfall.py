"""Signs that a court gave less than was asked. Many do so without refusing the rest in their ruling.

A sign is a sentence of the reasons, or an item of the prayer as it compares with the orders. The model gives
each its odds of showing a shortfall, and these add up to the odds that the claim is only partly granted.
"""

import re
from collections.abc import Iterator
from math import log2
from typing import NamedTuple

import numpy as np

from legalretrieve_reranker.details.chinese.claims.award import fixed_sums
from legalretrieve_reranker.details.chinese.claims.parties import Parties
from legalretrieve_reranker.details.chinese.claims.prayer import amendments, prayer
from legalretrieve_reranker.details.models import shipped
from legalretrieve_reranker.features.linear import BIAS, Row, joined, named
from legalretrieve_reranker.text.chinese.amounts import quantities
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.measures import Quantity

_MOST_SENTENCES, _MOST_ITEMS, _LONGEST_SENTENCE = 60, 12, 200
_LEAST_ODDS = 0.5
_GRAM = 0.2  # the value of a run of characters, against 1 for a finding

_SENTENCE = re.compile(r"[^。;\n\s][^。;\n]{5,}")
_ITEM = re.compile(r"(?:(?![,、\s]\(?\d[、.)](?!\d))[^。;\n]){4,}")
_FIGURES = re.compile(r"\d[\d.,]*")
_STATUTE = re.compile("《[^《》]{0,80}》|第[一二三四五六七八九十百千零]+[条款]")
_TERMS = {
    "date": re.compile(r"\d{4}年\d\d?月\d\d?日"),
    "rate": re.compile(r"[\d.]+[%‰分倍]|[一二两三四五六][分倍]|万分之."),
}
_PERIODIC = re.compile("每[月年]|按月|/[月年]")
_PROVISIONAL = re.compile("暂|截[至止]|[计算]至")
_FEES = re.compile("(?:诉讼|受理)费")
_ANSWER = re.compile(
    "(?P<refused>[不难][予能以]{0,2}(?:支持|保护|维护|处理))|(?P<rejected>不予?(?:采[纳信]|认[定可]|确认))"
    "|(?P<cut>部分支持|过高|酌[定情]|调[整减])|(?P<upheld>支持)"
)
_SPEAKER = re.compile(
    "(?P<defence>辩|反诉|异议|(?<![求告])被告[^,]{0,20}(?:主张|要求|提出|认为|称))|(?P<claim>原告[^,]{0,20}(?:主张|[要请诉]求|诉请))"
)


class Sign(NamedTuple):
    span: Span
    is_demand: bool
    row: Row


def signs(
    text: str, orders: list[Span], award: float | None, reasons: list[Span], parties: Parties
) -> list[Sign]:
    """`reasons` are those of the courts that gave the `orders`."""
    asked = prayer(text, min(orders + reasons)[0])
    balance = _Balance(text, asked, orders, award or 0) if asked else None
    sentences = [one for span in reasons for one in _SENTENCE.finditer(text, *span)][-_MOST_SENTENCES:]
    found = [Sign(one.span(), False, _reason(parties.with_roles(one[0]), balance)) for one in sentences]
    if asked and balance:
        items = list(_ITEM.finditer(text, *asked))[:_MOST_ITEMS]
        found += (Sign(item.span(), True, balance.demand(item[0], item.start())) for item in items)
    return found


def shortfall(found: list[Sign]) -> tuple[float, Sign | None]:
    """The probability that less was given than asked, and the sign that shows it, if any one does."""
    odds = np.exp(shipped().shortfall.logits([sign.row for sign in found])[:, 0].astype(float))
    return float(odds.sum() / (1 + odds.sum())), found[odds.argmax()] if odds.max(
        initial=0
    ) >= _LEAST_ODDS else None


class _Balance:
    """The sums that were asked for, against those that were ordered."""

    def __init__(self, text: str, asked: Span, orders: list[Span], award: float) -> None:
        self._given = "。".join(text[slice(*order)] for order in orders)
        self._ordered = {award, *(float(one.value) for one in _money(self._given))}
        fixed = fixed_sums(text, asked)
        self._fixed = {one.span[0] for one in fixed}
        values = [float(one.value) for one in fixed]
        largest = max(values, default=0)
        # A prayer may give both its parts and their total.
        total = largest if len(values) > 2 and abs(sum(values) - 2 * largest) < 1 else sum(values)
        amended = amendments(text, asked[0], min(orders)[0])
        self._change = (
            f"amended {sorted({self.is_ordered(one) for one in _money(amended)})}" if amended else ""
        )
        self._shares = f"total {_ratio(award, total)}", f"largest {_ratio(award, largest)}"
        self.state = f"{self._shares[0][:10]} {bool(amended)}"

    def is_ordered(self, money: Quantity) -> bool:
        return any(abs(money.value - one) < 1 for one in self._ordered)

    def demand(self, words: str, offset: int) -> Row:
        findings = ["demand", self._change, *self._shares, self.state, *self._fates(words, offset)]
        for name, pattern in _TERMS.items():
            own, theirs = set(pattern.findall(words)), set(pattern.findall(self._given))
            findings.append(
                f"{name} {bool(own)} {bool(own - theirs)} {bool(theirs - own)} {bool(self._change)}"
            )
        pairs = _grams(words, 2)
        unmet = [pair for pair in pairs if pair not in self._given]
        findings.append(f"unmet {4 * len(unmet) // len(words)} {bool(_FEES.search(words))}")
        return _row([*(f"asked {pair}" for pair in pairs), *(f"unmet {pair}" for pair in unmet)], findings)

    def _fates(self, words: str, offset: int) -> Iterator[str]:
        """Whether each sum was ordered. Interest that is added up to some day may be ordered as a rate."""
        for money in _money(words):
            start, end = money.span
            lead, is_met = words[:start], self.is_ordered(money)
            kind = offset + start in self._fixed, _PROVISIONAL.search(lead), _PERIODIC.search(words)
            fate = f"{[*map(bool, kind)]} {is_met}"
            nearest = _ratio(max(self._ordered), float(money.value))
            yield from (
                f"{fate} {beside}" for beside in ("", self._change, self._shares[0], self.state, nearest)
            )
            yield from (f"{is_met} {near}" for near in (lead[-2:], lead[-4:-2], words[end : end + 2]))


def _reason(words: str, balance: _Balance | None) -> Row:
    """A refusal means little where the whole sum asked is ordered, or where it answers the defendant."""
    state = balance.state if balance else "no prayer"
    speakers = [one.lastgroup for one in _SPEAKER.finditer(words)]
    answers = sorted({str(one.lastgroup) for one in _ANSWER.finditer(words)})
    findings = ["reason", f"reason {state}", f"{answers} {speakers[:1]} {speakers[-1:]}"]
    for answer in answers:
        findings += (f"{answer} {state}", f"{answer} {speakers[-1:]}", f"{answer} {'defence' in speakers}")
    return _row([gram for size in (1, 2, 3) for gram in _grams(words, size)], findings)


def _money(words: str) -> list[Quantity]:
    return [one for one in quantities(words) if one.kind == "money"]


def _ratio(award: float, demand: float) -> str:
    """In steps that are finer near equality."""
    if not (award and demand):
        return f"{bool(award)} {bool(demand)}"
    if abs(award - demand) < 1:
        return "equal"
    return "more" if award > demand else f"less {min(int(-log2(1 - award / demand)), 4)}"


def _grams(words: str, size: int) -> list[str]:
    words = _FIGURES.sub("0", _STATUTE.sub("", words))[-_LONGEST_SENTENCE:]
    return [words[at : at + size] for at in range(len(words) - size + 1)]


def _row(grams: list[str], findings: list[str]) -> Row:
    return joined([BIAS, named(dict.fromkeys(grams, _GRAM) | dict.fromkeys(findings, 1.0))])
