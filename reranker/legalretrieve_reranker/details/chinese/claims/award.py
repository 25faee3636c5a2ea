"""The fixed sums that some orders give the claimant: no running interest, rates or instalments."""

import re
from itertools import pairwise
from typing import Any

from legalretrieve_reranker.details.chinese.claims.parties import Parties
from legalretrieve_reranker.details.chinese.items import without_brackets
from legalretrieve_reranker.text.chinese.amounts import quantities
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.measures import Quantity, plain_number

_MOST_SUMS, _LONGEST_CLAUSE = 200, 100
_SENTENCE = re.compile(r"[^;。\n]+")
_PAYS = re.compile(
    "[支给偿赔]付|[赔补清]偿(?![款金及])|[偿返归退付清]还|付[给清]|[交缴]纳|补缴|纳缴|交付|承担|负担|退[回赔给]|补[发足]|清结|结清"
    "|分配|发放|分给"
)
# These orders secure or share out a sum that another has fixed, or move no money to the claimant.
_NO_NEW_SUM = re.compile(
    "驳回|宣告[^。]*无效|优先受偿|追偿|不能清偿|补充(?:赔偿|清偿)?责任|(?:无需|无须|不予|不需|不)(?:向[^,]{2,30}?)?(?:支付|给付|返还)"
    "|^[\\s、,]{0,8}(?:如|若|逾期[不未])|^[^,]{0,30}(?:如|若)(?:果|[未不]|逾期|到期)|(?:上述|前述|以上|第.{1,12}项|对).{0,90}(?:连带|共同|保证|担保|承担).{0,6}责任"
)
_SECURES = re.compile("^(?!.*(?:驳回|补充|不能清偿)).*(?:连带|共同|保证|担保|承担).{0,6}责任")
# What is due only if something else is not done, or somebody else does not pay.
_FAILING_THAT = re.compile(r",\s*(?:否则|[如若](?:[未不无]|逾期|到期|果))|(?<=元),(?=[^,]*在其中[^,]*责任)")
# A payment may go on to say who else answers for it.
_THEN_SECURED = re.compile(",[^,元]{0,60}(?:连带|不能清偿)[^元]{0,60}$")
_REFERS_BACK = re.compile("对|[上前]述|第.{1,6}项")
_ENDS = re.compile("驳回[^;。]{0,40}其[他余它][^;。]{0,6}。")
_SET_OFF = re.compile("(?:相抵|[冲折]抵|抵[扣销消])后")
_DIVIDES = re.compile("离婚|继承|遗产")
_BASIS_BEFORE = re.compile(
    r"(?:(?:(?<![予可])以(?![上下及内])|按(?![揭期时])|依照?|每(?!人)|基数为?|不超过|最高额?|限额|(?<!损失)价值|单价|(?<!\d)[日月年]租金)"
    r"[^,、及]{0,14}|[×*+÷=-])$"
)
_BASIS_AFTER = re.compile(
    r"\s*(?:作?为(?:计算|计息)?(?:基[数础准]|本金|限|标准)|/|每[月年日天]|[×*+÷]|的?标准|的?(?:范围|限额)内|[,]?[按计]算|计息|的\d{1,2}%即|(?:全部|实际)?(?:[还付]清|清偿)之日"
    r"|的(?:逾期|相应|银行)?(?:付款|还款)?(?:利息|违约金|资金占用|罚息)|(?:本金)?[自从][^,]{0,40}(?:利息|计算)"
    r"|[自从]\d{4}年\d\d?月\d\d?日[起始开]|的[\d.一二两三四五十]{1,3}倍)"
)
_INTEREST_TERMS = re.compile(
    r"(?:利息|违约金|罚息)[^,元]{0,12}(?:计算[^,元]{0,4})?[:,]\s*(?:其中|本金|借款)?[^,元]{0,4}$"
)
_PERIODIC = re.compile("每个?[月年季日天]|按[月年]")
_TOTAL = re.compile(r"(?:[共合总小]计|总额|总共|[,费失等项]共|[,费等]计)[^,、]{0,14}$")
_OF_ALL = re.compile(r"(?:以上|上述|前述|综上|^\s*.{0,2}款项|[两二三四五六]项)")
_PAID = re.compile(
    r"(?:扣[除减]|减去|[抵冲][扣减除]|除去|已经?(?:先行|实际)?[支给垫赔预偿归返]?[付还偿])[^,]{0,24}$"
)
_DEDUCTS = re.compile("[扣减抵除尚余]|[还再仍][应需须]|实际")
_REMAINDER = re.compile(
    r"(?:^后|[尚还仍再][应需须欠]|再[赔支给]|实际?[应需]?(?:再)?[支给赔]|[余下剩][款欠余剩]|相[抵折]|[折抵][抵扣]后|(?:%|一半|分之.)[^、元]{0,8}?[即计为])[^,、]{0,40}$"
)
_EACH = re.compile("每人|各(?![项种类自])|各自")
# The loss is stated first, and then the share of it that the defendant bears.
_SHARE = re.compile("^[^、及并]{0,16}由[^,]{1,60}(?:赔偿|承担|负担|[赔支]付)")
_ORDERED = re.compile("由[^,]{1,80}(?:赔偿|赔付|支付)")
# Most asides show how a sum was reached. These give the interest accrued so far, or a sum yet to be deducted.
_TELLING_ASIDE = re.compile(
    r"(?<=[息金费失用]).[^元]{0,24}(?:[计算][至到]|截[至止])[^元以按]{8,40}\d元(?!为)"
    r"|.扣[除减][^()]{0,40}元,[尚还仍][应需]"
    r"|.(?!.*已经?(?:扣|抵))(?:[^元]{0,30}已.{1,30}元.{0,12}(?:扣除|扣减|抵扣|折抵)|[含包]括?.{0,20}已.{0,3}付)"
)
_SHARES = re.compile("其中[^。]*;[^。]*")
_BREAKDOWN = re.compile(r"其中|包[括含]|^[\s,]*(?:即|:)")


class _Unclear(Exception):  # noqa: N818
    """The sums cannot be told from their parts or deductions."""


def award(text: str, orders: list[Span], parties: Parties) -> dict[str, Any]:
    """Return values for fields of `Details`, or none unless the sums are clear and in one currency."""
    sums: list[Quantity] = []
    try:
        for order in orders:
            _add_order(sums, text, order, parties)
    except _Unclear:
        return {}
    # When property is divided, sums go both ways and to creditors too.
    is_division = any(_DIVIDES.search(text, *order) for order in orders) and not (
        len(sums) == 1 and _is_payment(text, sums[0].span)
    )
    if is_division or len({one.unit for one in sums}) != 1:
        return {}
    total = plain_number(sum((one.value for one in sums[1:]), sums[0].value))
    return {"award": total, "currency": sums[0].unit, "award_spans": tuple(one.span for one in sums)}


def _is_payment(text: str, span: Span) -> bool:
    before = re.split("[,;。]", text[max(span[0] - _LONGEST_CLAUSE, 0) : span[0]])[-1]
    return bool(_PAYS.search(before + re.split("[,;。]", text[span[1] : span[1] + _LONGEST_CLAUSE])[0]))


def fixed_sums(text: str, span: Span) -> list[Quantity]:
    """List the sums in a passage that are no rate or basis of interest, whoever is to pay them."""
    words = without_brackets(text[slice(*span)])
    money = money_in(words)
    return [
        one._replace(span=(span[0] + one.span[0], span[0] + one.span[1]))
        for one, last in zip(money, [0, *(one.span[1] for one in money)], strict=False)
        if not _BASIS_AFTER.match(words, one.span[1]) and not _is_basis(words[last : one.span[0]])
    ]


def _add_order(sums: list[Quantity], text: str, order: Span, parties: Parties) -> None:
    plain = without_brackets(text[slice(*order)], _TELLING_ASIDE)
    if not parties.are_numbered:
        plain = plain.replace("某", "甲")  # so that the figures after 张某 are a sum
    plain = _without_breakdown(plain)
    first, is_due = len(sums), None
    for sentence in _SENTENCE.finditer(plain):
        words, offset = _FAILING_THAT.split(sentence[0])[0], order[0] + sentence.start()
        # What follows a refusal of the rest is no order, unless it adds the orders up.
        if sums and _ENDS.search(plain, 0, sentence.start()) and not _OF_ALL.search(words):
            break
        secured = _THEN_SECURED.search(words)
        if secured and _PAYS.search(head := words[: secured.start()]) and not _REFERS_BACK.search(head):
            words = head
        bare = words.replace(" ", "")
        if _NO_NEW_SUM.search(bare) and (sums or not _SECURES.search(bare)):
            is_due = False
            continue
        if _NO_NEW_SUM.search(bare) and re.search("元.*中的.*元", words):
            raise _Unclear  # the debt, and the part of it that is secured
        kept = ""
        for start, end in payments(words):
            if _PAYS.search(words, start, end):
                due = is_to_claimant(text[offset + start : offset + end], parties)
                is_due = due if due is not None else is_due is not False
            # Words with no verb go on with the list before them, or add up the orders.
            counts = is_due or (is_due is None and (_OF_ALL.search(words) or _PAYS.search(plain)))
            kept += words[start:end] if counts else " " * (end - start)
        _add_sentence(sums, first, kept, offset, bool(_ORDERED.search(plain, 0, sentence.start())))
        first = min(first, len(sums))


def _without_breakdown(order: str) -> str:
    """Blank out the shares of a total, which may run over several clauses, if they add up to it."""
    for shares in _SHARES.finditer(order):
        before, parts = (money_in(words) for words in (order[: shares.start()], shares[0]))
        if before and _adding_up_to(before[-1], parts) == len(parts) > 1:
            return order[: shares.start()] + " " * len(shares[0]) + order[shares.end() :]
    return order


def money_in(words: str) -> list[Quantity]:
    return [one for one in quantities(words) if one.kind == "money"]


def payments(words: str) -> list[Span]:
    """Split a sentence at each payment. The goods may go one way, and the price the other."""
    starts = [words.rfind(",", 0, verb.start()) + 1 for verb in _PAYS.finditer(words)]
    return list(pairwise([0, *sorted(set(starts))[1:], len(words)]))


def is_to_claimant(words: str, parties: Parties) -> bool | None:
    """Tell the way of a payment by who pays, or else by who is paid. Return None if nobody is named."""
    pays = _PAYS.search(words)
    verb, mentions = pays.start() if pays else 0, parties.mentions(words)
    clause = words.rfind(",", 0, verb)
    for at, side in sorted(mentions, key=lambda mention: mention[0] < clause):
        if at < verb and not re.search("(?:[向给对]|[向给对][^,]{1,8})$", words[:at]):
            if side == "respondent":
                # One defendant may have to repay what another advanced.
                payees = {other for place, other in mentions if verb < place <= verb + 4}
                return payees != {"respondent"}
            # The claimant's loss may be named first, and then whoever is to bear it.
            payers = [other for place, other in mentions if words.endswith("由", 0, place)]
            return "respondent" in payers or (at < clause and not payers and "由" in words[clause:verb])
    return mentions[0][1] == "claimant" if mentions else None


def _add_sentence(sums: list[Quantity], first: int, words: str, offset: int, was_ordered: bool) -> None:
    """Add the sums of a sentence. `first` is the position in `sums` at which this order's own begin."""
    money = money_in(words)
    # A sum that cannot be read, such as one run into a name, must not just drop out of the total.
    unread = (
        yuan
        for yuan in re.finditer(r"\d\s*万?元", words)
        if not any(a <= yuan.start() < b for (a, b), *_ in money)
    )
    if len(money) + len(sums) > _MOST_SUMS or next(unread, None):
        raise _Unclear
    last = 0
    owes_remainder = in_breakdown = False
    for one in money:
        start, end = one.span
        is_ordered = was_ordered or _ORDERED.search(words, 0, last)
        lead, last = words[last:start], end
        is_total, is_remainder, of_all = (cue.search(lead) for cue in (_TOTAL, _REMAINDER, _OF_ALL))
        if _BASIS_AFTER.match(words, end) or (not is_total and _is_basis(lead)):
            continue
        if _PAID.search(lead) and not is_remainder and _DEDUCTS.search(words):
            owes_remainder = True
            continue
        has_own = len(sums) > first
        in_breakdown = has_own and not is_remainder and (in_breakdown or bool(_BREAKDOWN.search(lead)))
        if in_breakdown:
            continue
        if _EACH.search(lead):
            if _TOTAL.search(words, end, end + 3):
                continue
            raise _Unclear
        counted = one._replace(span=(offset + start, offset + end))
        run = _adding_up_to(one, sums[::-1])
        if _SET_OFF.search(lead) and not has_own:
            sums[:] = [counted]
        # An order's total may happen to equal the sum in the order before it.
        elif (of_all or (is_total and (has_own or run > 1))) and run:
            sums[-run:] = [counted]
        elif (is_total and owes_remainder and has_own) or (
            is_remainder and (owes_remainder or has_own or _OF_ALL.search(words))
        ):
            sums[0 if _OF_ALL.search(words) and not has_own else first :] = [counted]
            owes_remainder = False
        elif has_own and _SHARE.search(lead) and one.value <= sums[-1].value and not is_ordered:
            sums[first:] = [counted]
        elif is_total and ((of_all and sums) or (has_own and not re.search("[、及和并]", lead))):
            raise _Unclear  # a total that the sums before it do not make
        elif of_all and sums and not _PAYS.search(lead.rpartition(",")[2][:-2]):
            return  # it says when or how those sums are paid
        else:
            sums.append(counted)
    if owes_remainder:
        raise _Unclear


def _is_basis(lead: str) -> bool:
    clause = lead.rpartition(",")[2]
    return bool(
        _BASIS_BEFORE.search(_PAYS.split(clause)[-1])
        or _PERIODIC.search(clause)
        or _INTEREST_TERMS.search(lead)
    )


def _adding_up_to(total: Quantity, others: list[Quantity]) -> int:
    """Count how many of `others`, from the first, make the total to within rounding. Return 0 if none do."""
    rest = total.value
    for count, one in enumerate(others, 1):
        rest -= one.value
        if abs(rest) < 1:
            return count
    return 0
