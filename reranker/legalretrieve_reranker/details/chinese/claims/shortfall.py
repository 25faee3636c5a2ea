"""Signs that a court gave less than was asked. Many do so without refusing the rest in their ruling.

A sign is a sentence of the reasons, or an item of the prayer as it compares with the orders. One model gives
each its odds of showing a shortfall. A second weighs those odds with the balance of the whole prayer.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from legalretrieve_reranker.details.chinese.claims.balance import Balance
from legalretrieve_reranker.details.chinese.claims.parties import Parties
from legalretrieve_reranker.details.chinese.claims.prayer import prayer
from legalretrieve_reranker.details.models import shipped
from legalretrieve_reranker.features.linear import BIAS, Linear, Row, joined, named
from legalretrieve_reranker.text.language import Span

_MOST_SENTENCES, _MOST_ITEMS, _LONGEST_SENTENCE = 60, 12, 200
_LONGEST_GAP = 400  # between the orders and the fees
_LEAST_ODDS = 0.5  # of a sign that is quoted
_GRAM = 0.2  # the value of a run of characters, against 1 for a finding

_SENTENCE = re.compile(r"[^。;\n\s][^。;\n]{5,}")
_ITEM = re.compile(r"(?:(?![,、\s]\(?\d[、.)](?!\d))[^。;\n]){4,}")
_FIGURES = re.compile(r"\d[\d.,]*")
_STATUTE = re.compile("《[^《》]{0,80}》|第[一二三四五六七八九十百千零]+[条款]")
_FEES = re.compile("(?:诉讼|受理)费")
_FEE_ORDER = re.compile("(?:诉讼|受理)费[^。]{0,200}(?:。[^。]{0,30}[负承]担)?")
_BEARS = re.compile(r"([^,;。()]{0,60}?)[负承]担")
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


class Evidence(NamedTuple):
    """The signs of a judgment, and the findings on its prayer as a whole."""

    signs: list[Sign]
    findings: list[str]
    state: str

    def odds(self, model: Linear) -> list[float]:
        return [float(one) for one in np.exp(model.logits([sign.row for sign in self.signs])[:, 0])]

    def row(self, odds: list[float]) -> Row:
        values = dict.fromkeys(self.findings, 1.0)
        for name, is_demand in ("demands", True), ("reasons", False):
            own = [one for one, sign in zip(odds, self.signs, strict=True) if sign.is_demand == is_demand]
            strength = float(np.log(np.clip(max(own, default=0), 0.02, 50) / 0.02))
            values |= {name: strength, f"{name} {self.state}": strength / 4}
        return joined([BIAS, named(values)])


def shortfall_evidence(
    text: str, orders: list[Span], award: float | None, reasons: list[Span], parties: Parties
) -> Evidence:
    """Gather the signs. `reasons` are those of the courts that gave the `orders`."""
    asked = prayer(text, min(orders + reasons)[0])
    balance = Balance(text, asked, orders, award or 0) if asked else None
    sentences = [one for span in reasons for one in _SENTENCE.finditer(text, *span)][-_MOST_SENTENCES:]
    found = [Sign(one.span(), False, _reason(parties.with_roles(one[0]), balance)) for one in sentences]
    fees = _fees(text, max(orders)[1], parties)
    if not (asked and balance):
        return Evidence(found, ["no prayer", fees], "no prayer")
    items = list(_ITEM.finditer(text, *asked))[:_MOST_ITEMS]
    found += (Sign(item.span(), True, _demand(item[0], item.start() - asked[0], balance)) for item in items)
    return Evidence(found, [*balance.findings(), fees, f"{fees} {balance.state}"], balance.state)


def shortfall(found: Evidence) -> tuple[float, Sign | None]:
    """Give the probability that less was given than asked, and the sign that shows it best."""
    odds = found.odds(shipped().signs)
    probability = float(shipped().shortfall.probabilities([found.row(odds)])[0, 0])
    # A sentence that merely leans towards a shortfall would mislead as a quotation.
    fit = [at for at, sign in enumerate(found.signs) if sign.is_demand or odds[at] >= _LEAST_ODDS]
    return probability, found.signs[max(fit, key=odds.__getitem__)] if fit else None


def _fees(text: str, after: int, parties: Parties) -> str:
    """Name the sides that bear the court's fees. A claimant who loses in part bears a share."""
    order = _FEE_ORDER.search(text, after, after + _LONGEST_GAP)
    shares = _BEARS.findall(parties.with_roles(order[0])) if order else []
    sides = {side for share in shares for _, side in parties.mentions(share)[-1:]}
    return f"fees {sorted(sides)} {'反诉' in order[0] if order else None}"


def _demand(words: str, offset: int, balance: Balance) -> Row:
    findings = ["demand", balance.change, balance.total, balance.state, *_fates(words, offset, balance)]
    gaps = list(balance.gaps(words))
    findings += (f"{gap} {change}" for gap in (*gaps, bool(gaps)) for change in ("", balance.change))
    pairs = _grams(words, 2)
    unmet = [pair for pair in pairs if pair not in balance.given]
    findings.append(f"unmet {4 * len(unmet) // len(words)} {bool(_FEES.search(words))}")
    return _row([*(f"asked {pair}" for pair in pairs), *(f"unmet {pair}" for pair in unmet)], findings)


def _fates(words: str, offset: int, balance: Balance) -> Iterator[str]:
    """Tell whether each sum was ordered. Interest that is added up to some day may be ordered as a rate."""
    for money, kind, is_met in balance.demands:
        start, end = (at - offset for at in money.span)
        if 0 <= start < len(words):
            lead = words[:start]
            yield from (
                f"{kind} {is_met} {one}" for one in ("", balance.change, balance.total, balance.state)
            )
            yield from (f"{is_met} {near}" for near in (lead[-2:], lead[-4:-2], words[end : end + 2]))


def _reason(words: str, balance: Balance | None) -> Row:
    """Describe a sentence. A refusal means little where all is ordered, or where it answers the defendant."""
    state = balance.state if balance else "no prayer"
    speakers = [one.lastgroup for one in _SPEAKER.finditer(words)]
    answers = sorted({str(one.lastgroup) for one in _ANSWER.finditer(words)})
    findings = ["reason", f"reason {state}", f"{answers} {speakers[:1]} {speakers[-1:]}"]
    for answer in answers:
        findings += (f"{answer} {state}", f"{answer} {speakers[-1:]}", f"{answer} {'defence' in speakers}")
    return _row([gram for size in (1, 2, 3) for gram in _grams(words, size)], findings)


def _grams(words: str, size: int) -> list[str]:
    words = _FIGURES.sub("0", _STATUTE.sub("", words))[-_LONGEST_SENTENCE:]
    return [words[at : at + size] for at in range(len(words) - size + 1)]


def _row(grams: list[str], findings: list[str]) -> Row:
    return joined([BIAS, named(dict.fromkeys(grams, _GRAM) | dict.fromkeys(findings, 1.0))])
