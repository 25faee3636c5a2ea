"""How the claim stands under the orders in force."""

import re
from collections.abc import Iterator
from typing import Any

from legalretrieve_reranker.details.chinese.award import award, is_to_claimant, payments
from legalretrieve_reranker.details.chinese.items import without_brackets
from legalretrieve_reranker.details.chinese.parties import Parties
from legalretrieve_reranker.details.chinese.prayer import larger_demand
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.text.language import Span

_MAIN_CLAIM = re.compile(
    "本诉|(?<!反诉)原告[^、,及和]{0,30}诉讼请求|^驳回(?:(?!反诉).)*诉讼请求|(?<!反诉)被告.*(?<!反诉)原告"
)
_DIVISION = re.compile("抚养|所有|继承")
_SHORTEST_ORDER, _LONGEST_NAMELESS = 3, 60
_PAYMENT = re.compile("(?:支付|给付|赔偿|偿还|返还).{1,80}元")
_CLAUSE = re.compile(r"(?:(?!,驳回)[^;。\n]){2,}")
_PROCEDURAL = re.compile(
    "撤回|撤诉|移送|管辖|(?:中止|终结)(?:诉讼|审理|审查|执行|本)|(?:本案|诉讼)(?:中止|终结)|[简普][易通]程序|[并转]入"
    "|查封|冻结|扣押|保全|补正|更正|发回|提审|指令|再审|由本院审理|破产|恢复.{0,4}(?:程序|审理)|另行|无正文"
)
_ON_THE_MERITS = re.compile(
    "驳回.{0,60}起诉|诉讼请求|支付|给付|赔偿|[偿返归]还|不得|确认|停止|缴|道歉|登报|判决书?生效"
)
_REFUSAL = re.compile(
    r"驳回|不予?准[许予]?[^,]{0,40}离婚|不予(?:支持|准许|受理|立案)|^\W{0,3}维持[^,]{0,60}(?:决定|行政行为)"
)
_THE_REST = re.compile("其[他余它]|超出|过高")
_NEED_NOT = re.compile("(?:不|无需|无须|不予|不需)(?:再|向[^,]{2,30}?)?(?:承担|支付|给付|赔偿|返还)")
_SENTENCES = re.compile("有期徒刑|拘役|死刑|无期徒刑")
_ATTACHED = re.compile("附带民事|原告人")
_NOT_SUPPORTED = re.compile("不予(?:支持|保护)|[不难][能以]?支持|(?:仅|只能)?部分支持|支持部分")
_ASKED = re.compile(
    r"原告[^,;。]{0,30}?(?:主张|要求|请求|诉请|诉求)|(?:超[出过]|过高|多出|其余)[^,;。]{0,16}(?:部分|请求)"
)
_DEFENCE = re.compile("辩|反诉|被告[^,;。]{0,20}(?:主张|要求|提出|认为|称)|人民法院|第.{1,8}条")


def claim(
    judgment: FoldedJudgment,
    orders: list[Span],
    reasons: Span | None,
    first_orders: list[Span],
    is_criminal: bool,
) -> dict[str, Any]:
    """Values for fields of `Details`. In a criminal case, the claim is the victim's attached one.

    `reasons` are those of the court that gave the orders: some refuse part of a claim only there.
    `first_orders` are those of the first instance, if they have been changed since.
    """
    text = judgment.text
    if is_criminal or any(_SENTENCES.search(text, *order) for order in orders):
        orders = [order for order in orders if _ATTACHED.search(text, *order)]
    parties = Parties(text)
    relief: list[Span] = []
    refusals: list[Span] = []
    for start, end in orders:
        earlier_refusals = len(refusals)
        for clause in _CLAUSE.finditer(without_brackets(text[start:end])):
            span = judgment.trimmed(start + clause.start(), start + clause.end())
            words = clause[0].lstrip(" ,、")
            if not span or ("反诉" in words and not _MAIN_CLAIM.search(words)):
                continue
            if _PROCEDURAL.search(words) and not relief and not _ON_THE_MERITS.search(words):
                return {}
            if _REFUSAL.search(words):
                sides = {side for _, side in parties.mentions(text[slice(*span)])}
                if sides != {"respondent"} or re.search("对|要求|离婚|维持|其[他余它]", words):
                    refusals.append(span)
            elif _NEED_NOT.search(words):
                payer = parties.mentions(words)[:1]
                (relief if payer and payer[0][1] == "claimant" else refusals).append(span)
            elif _PAYMENT.search(words):
                ways = {is_to_claimant(words[slice(*one)], parties) for one in payments(words)}
                if ways != {False} or _DIVISION.search(words):
                    relief.append(span)
            # After a refusal, an item goes on only with directions.
            elif len(words) > _SHORTEST_ORDER and len(refusals) == earlier_refusals:
                relief.append(span)
    if not relief:
        whole = [span for span in refusals if not _THE_REST.search(text, *span)]
        return {"outcome": "denied", "outcome_spans": tuple(whole[:1])} if whole else {}
    # What was taken for the order below may be a quotation that names nobody.
    if not (
        refusals
        or any(
            end - start < _LONGEST_NAMELESS or _is_addressed(text[start:end], parties)
            for start, end in relief[:1]
        )
    ):
        return {}
    if reasons and not refusals:
        refusals = list(_refused_in(text, reasons))
    found = award(text, orders, parties)
    is_cut = False
    if found and not refusals:
        demand = found["demand_span"] = larger_demand(text, min(orders)[0], found["award"])
        is_cut = bool(demand) or found["award"] < award(text, first_orders, parties).get("award", 0)
    outcome = "partly" if refusals or is_cut else "granted"
    return found | {"outcome": outcome, "outcome_spans": (*relief[:1], *refusals[:1])}


def _is_addressed(words: str, parties: Parties) -> bool:
    return bool(re.search("元|判决|宣告|无效|解除|撤销", words) or parties.mentions(words))


def _refused_in(text: str, reasons: Span) -> Iterator[Span]:
    """Sentences in which the court turns down something that the plaintiff asked for."""
    for refusal in _NOT_SUPPORTED.finditer(text, *reasons):
        start = max(reasons[0], *(text.rfind(stop, reasons[0], refusal.start()) + 1 for stop in "。;\n"))
        if _ASKED.search(text, start, refusal.start()) and not _DEFENCE.search(text, start, refusal.start()):
            yield start, refusal.end()
