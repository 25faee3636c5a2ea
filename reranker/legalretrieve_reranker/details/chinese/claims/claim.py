"""The outcome of the claim under the orders in force."""

import re
from typing import Any

from legalretrieve_reranker.details.chinese.claims.award import award, is_to_claimant, payments
from legalretrieve_reranker.details.chinese.claims.parties import Parties
from legalretrieve_reranker.details.chinese.claims.shortfall import shortfall, shortfall_evidence
from legalretrieve_reranker.details.chinese.items import without_brackets
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.text.language import Span

# Between these probabilities of a shortfall, the outcome is unknown.
MOST_IF_GRANTED, LEAST_IF_PARTLY = 0.35, 0.7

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
    "驳回.{0,60}起诉|诉讼请求|支付|给付|赔偿|[偿返归]还|不得|确认|停止|缴|道歉|登报|协助|判决书?生效"
)
_REFUSAL = re.compile(
    r"驳回|不予?准[许予]?[^,]{0,40}离婚|不予(?:支持|准许|受理|立案)|^\W{0,3}维持[^,]{0,60}(?:决定|行政行为)"
)
_THE_REST = re.compile("其[他余它]|超出|过高")
_WHOLE_CLAIM = re.compile(r"\W*驳回(?:(?!其[他余它]|要求|关于|主张|部分|[对第项])[^,])+诉讼请求\W*")
_NEED_NOT = re.compile("(?:不|无需|无须|不予|不需)(?:再|向[^,]{2,30}?)?(?:承担|支付|给付|赔偿|返还)")
_SENTENCES = re.compile("有期徒刑|拘役|死刑|无期徒刑")
_ATTACHED = re.compile("附带民事|原告人")


def claim(
    judgment: FoldedJudgment,
    orders: list[Span],
    reasons: list[Span],
    first_orders: list[Span],
    rejection: Span | None,
    is_criminal: bool,
) -> dict[str, Any]:
    """Return values for fields of `Details`. In a criminal case, the claim is the victim's attached one.

    `reasons` are those of the court that gave the orders: some refuse part of a claim only there.
    `first_orders` are those of the first instance, if they have been changed since. `rejection` is a ruling
    that turns an appeal down.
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
    found = award(text, orders, parties)
    # What is ordered beside a refusal of the whole claim is the counterclaim, or the return of goods.
    whole = [span for span in refusals if _refuses_all(text[slice(*span)], parties)]
    is_countered = any("反诉" in text[slice(*order)] for order in orders)
    is_served = any(_is_for_claimant(text[slice(*span)], parties) for span in relief)
    if whole and not found and (is_countered or not is_served):
        return {"outcome": "denied", "outcome_spans": (whole[0],)}
    is_known = found or not any("元" in text[slice(*order)] for order in orders)
    if refusals or (is_known and found.get("award", 0) < award(text, first_orders, parties).get("award", 0)):
        return found | {"outcome": "partly", "outcome_spans": (relief[0], *refusals[:1])}
    # Nobody appeals who has had all that they asked for.
    if rejection and parties.has_claimant_appealed:
        return found and found | {"outcome": "partly", "outcome_spans": (relief[0], rejection)}
    probability, sign = shortfall(shortfall_evidence(text, orders, found.get("award"), reasons, parties))
    if probability < MOST_IF_GRANTED:
        return found | {"outcome": "granted", "outcome_spans": (relief[0],)}
    if probability < LEAST_IF_PARTLY or not sign:
        return found
    if sign.is_demand:
        return found | {"outcome": "partly", "outcome_spans": (relief[0],), "demand_span": sign.span}
    return found | {"outcome": "partly", "outcome_spans": (relief[0], sign.span)}


def _refuses_all(words: str, parties: Parties) -> bool:
    sides = {side for _, side in parties.mentions(words)}
    return sides == {"claimant"} and bool(_WHOLE_CLAIM.fullmatch(words))


def _is_for_claimant(words: str, parties: Parties) -> bool:
    """Tell an order that may serve another claimant than the one who is refused."""
    mentions = parties.mentions(words)
    return [side for _, side in mentions[:1]] == ["respondent"] and any(
        side == "claimant" for _, side in mentions
    )


def _is_addressed(words: str, parties: Parties) -> bool:
    return bool(re.search("元|判决|宣告|无效|解除|撤销", words) or parties.mentions(words))
