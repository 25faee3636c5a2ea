"""The prayer set against the orders: its sums, rates of interest, dates and kinds of relief."""

import re
from collections.abc import Iterator
from itertools import combinations
from math import log2
from typing import NamedTuple

from legalretrieve_reranker.details.chinese.claims.award import fixed_sums, money_in
from legalretrieve_reranker.details.chinese.claims.prayer import amendments
from legalretrieve_reranker.details.chinese.items import without_brackets
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.measures import Quantity
from legalretrieve_reranker.text.numerals import NUMERAL, number_of

_MOST_PARTS = 8  # of a total
_SHORTEST_NAMING = 4  # of what a sum is for
_DAYS_OF_GRACE = 3
_SAME_RATE = 0.97  # a year has 360 days or 365
_MONTHLY_BELOW = 3.5  # per cent: a lower rate is by the month

_START = re.compile(r"(?:(?<=[自从])|(?=[\d年月]{6,10}[月日][起始]))(\d{4})年(\d\d?)月(?:(\d\d?)日)?")
_LATE_PAYMENT = re.compile("(?:如果?[^,。]{0,12}未按|[^,。]{0,20}[加双]倍[支计]付)[^。]*")
_RUNS = re.compile(
    "[至到][^,;。]{0,16}(?:[付还]清|清偿|履行|实际|给付|支付|生效|还款|判决|完毕)|利随本清|同期"
)
_RATE = re.compile(
    rf"(?P<figure>\d{{1,3}}(?:\.\d{{1,6}})?|[一二两三四五])(?P<unit>[%‰]|分(?![之别期]))"
    rf"|(?P<part>[千万])分之(?P<daily>\d{{1,2}}(?:\.\d{{1,4}})?|{NUMERAL})"
)
_MULTIPLE = re.compile("倍|上浮")
_BANK_RATE = re.compile("同期|报价利率|基准利率")
_INTEREST = re.compile("[利罚计付]息|违约金|滞纳金|资金占用|利率")
_PERIODIC = re.compile("每个?[月年]|按月|/[月年]")
_PROVISIONAL = re.compile("暂|截[至止]|[计算]至|本息")
_COSTS = re.compile("(?:诉讼|受理|保全|公告)费")
_CLAUSE = re.compile(r"[;。]|,(?!\d)")


class Demand(NamedTuple):
    """A sum in the prayer. Its `kind` is firm, periodic, costs, basis, or interest if that is left to run."""

    money: Quantity
    kind: str
    is_met: bool


class Balance:
    """The findings of the comparison, as names of features."""

    def __init__(self, text: str, asked: Span, orders: list[Span], award: float) -> None:
        self.given = _LATE_PAYMENT.sub("", "。".join(text[slice(*order)] for order in orders))
        self._runs = bool(_INTEREST.search(self.given) and _RUNS.search(self.given))
        self._asked = text[slice(*asked)]
        self._ordered = {award, *(float(one.value) for one in money_in(self.given))}
        self.demands = list(self._demands(text, asked))
        self._amended = "。".join(amendments(text, asked[0], max(orders)[0]))
        met = {self.is_ordered(one) for one in money_in(self._amended)}
        self.change = (
            f"amended {sorted(met) or bool(_INTEREST.search(self._amended))}"
            if self._amended
            else "unamended"
        )
        total = self._total()
        self.total, self._excess = f"total {ratio(award, total)}", award - total
        self._share = self.total[: len("total less")]  # without the steps
        self.state = f"{self._share} {bool(self._amended)}"

    def is_ordered(self, money: Quantity) -> bool:
        return any(abs(money.value - one) < 1 for one in self._ordered)

    def findings(self) -> list[str]:
        """Describe the whole prayer. An amendment may excuse any difference, so each is paired with that."""
        gaps = list(self.gaps(self._asked))
        unmet = {one.kind for one in self.demands if not one.is_met}
        if "periodic" in unmet or (self.total.startswith("total less") and "firm" in unmet):
            gaps.append("sum")
        accrued = sum(
            float(one.money.value) for one in self.demands if one.kind == "interest" and not one.is_met
        )
        if 1 <= self._excess <= accrued - 1:
            gaps.append("less accrued")
        share, kinds = self._share, sorted(unmet - {"basis"})
        found = [self.total, share, f"{share} runs {self._runs}", f"unmet {kinds}", f"{share} unmet {kinds}"]
        found += (*(f"unmet {kind}" for kind in sorted(unmet)), *gaps, f"gaps {bool(gaps)}")
        found.append(
            f"compared {[bool(read(self._asked) and read(self.given)) for read in (_starts, _rates)]}"
        )
        return [self.change, *found, *(f"{one} {self.change}" for one in found)]

    def gaps(self, words: str) -> Iterator[str]:
        """Name the ways in which the orders' terms fall short of those that some words ask for."""
        if "连带" in words and not re.search("连带|共同", self.given):
            yield "not joint"
        own, theirs = _starts(words), _starts(self.given)
        # Interest may start later because what had accrued until then is ordered as a sum.
        is_accrued = self.total == "total more" or any(
            one.kind == "interest" and one.is_met for one in self.demands
        )
        is_later = own and theirs and min(theirs) > min(own) + _DAYS_OF_GRACE
        if is_later and not is_accrued and min(theirs) not in (*own, *_starts(self._amended)):
            yield "later"
        if not _INTEREST.search(words):
            return
        rates, ordered = _rates(self._amended) or _rates(words), _rates(self.given)
        if not _INTEREST.search(self.given):
            yield "no interest"
        elif rates and ordered and max(ordered) < _SAME_RATE * max(rates):
            yield "lower rate"
        elif rates and not ordered and _BANK_RATE.search(self.given) and not _BANK_RATE.search(words):
            yield "bank rate"
        elif _MULTIPLE.search(words) and not _MULTIPLE.search(self.given) and not ordered:
            yield "no multiple"

    def _demands(self, text: str, asked: Span) -> Iterator[Demand]:
        fixed = {one.span[0] - asked[0] for one in fixed_sums(text, asked)}
        earlier: list[float] = []
        plain = without_brackets(self._asked)
        for money in money_in(self._asked):
            start, end = money.span
            lead = _CLAUSE.split(self._asked[:start])[-1]
            near, after = lead.rpartition("元")[2], _CLAUSE.split(self._asked[end : end + 12])[0]
            if len(near) < _SHORTEST_NAMING:  # as in 按同期利率计息,计385元
                near = re.split("[;。元]", self._asked[:start])[-1]
            is_aside = plain[start] == " "
            if _PERIODIC.search(near[-16:] + after[:2]) and not (is_aside or _INTEREST.search(lead)):
                kind = "periodic"
            elif start not in fixed:
                kind = "basis"
            elif (
                self._runs
                and (_INTEREST.search(near) or _PROVISIONAL.search(near))
                and "本金" not in near[-8:]
            ):
                kind = "interest"
            else:
                kind = "costs" if _COSTS.search(near) else "firm"
            is_met = self.is_ordered(money) or self._is_sum_met(money)
            # A total says nothing more than its parts.
            is_total = any(abs(sum(earlier[at:]) - float(money.value)) < 1 for at in range(len(earlier) - 1))
            yield Demand(money, "basis" if is_total else kind, is_met)
            earlier += [float(money.value)] * (start in fixed)

    def _is_sum_met(self, money: Quantity) -> bool:
        """Tell a total whose parts are each ordered."""
        parts = sorted(one for one in self._ordered if 0 < one < money.value)[-_MOST_PARTS:]
        sums = (sum(some) for count in range(2, len(parts) + 1) for some in combinations(parts, count))
        return any(abs(one - float(money.value)) < 1 for one in sums)

    def _total(self) -> float:
        """Add up the sums asked. A prayer may give both its parts and their total."""
        values = [
            float(one.money.value)
            for one in self.demands
            if one.kind == "firm" or (one.kind == "interest" and one.is_met)
        ]
        largest = max(values, default=0)
        return largest if len(values) > 2 and abs(sum(values) - 2 * largest) < 1 else sum(values)


def ratio(award: float, demand: float) -> str:
    """Name the share that was awarded, in steps that are finer near equality."""
    if not (award and demand):
        return f"{bool(award)} {bool(demand)}"
    if abs(award - demand) < 1:
        return "equal"
    return "more" if award > demand else f"less {min(int(-log2(1 - award / demand)), 4)}"


def _starts(words: str) -> list[int]:
    """List the days from which something runs, roughly numbered."""
    return [365 * int(y) + round(30.4 * int(m)) + int(d or 1) for y, m, d in _START.findall(words)]


def _rates(words: str) -> list[float]:
    """List the rates of interest, in per cent a year."""
    found = []
    for rate in _RATE.finditer(words):
        if rate["part"]:
            found.append(float(number_of(rate["daily"])) * (36.5 if rate["part"] == "千" else 3.65))
        elif "上浮" not in (lead := words[max(rate.start() - 6, 0) : rate.start()]):
            value = float(number_of(rate["figure"])) / (10 if rate["unit"] == "‰" else 1)
            is_daily = re.search("[每按]日|日利[率息]", lead)
            found.append(value * (365 if is_daily else 12 if value < _MONTHLY_BELOW else 1))
    return found
