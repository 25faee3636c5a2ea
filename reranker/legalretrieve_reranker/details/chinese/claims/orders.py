"""The orders that are in force once each instance has upheld, changed or set aside those before it."""

import re

from legalretrieve_reranker.details.chinese import cues
from legalretrieve_reranker.details.chinese.items import items
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.numerals import number_of

# What each item of an instance's ruling leaves in force, by its number. Under 0 is what it lets stand unsaid.
Instance = dict[int, list[Span]]

_AFTER_ORDERS = re.compile(
    r"(?<![^。;\s、(])(?:[^。;,\s(]{0,14}(?:受理|诉讼)费(?!用?部分|的负担)"
    r"|(?:如|若|逾期|[^。;,\s]{0,30}[如若])[^。;,]{0,60}(?:未按|未能按|不按|不履行|未履行|未在)[^。]{0,80}(?:加倍|双倍|民事诉讼法)"
    r"|本案(?:(?:鉴定|评估|公告|保全)费|请求标的)|负有金钱给付义务的当事人"
    r"|如不服|本(?:判决|裁定)[为系]终审|审 {0,4}判 {0,4}[长员])"
)
_NUMERAL = r"[一二三四五六七八九十\d]{1,3}"
_ITEM_NUMBERS = re.compile(
    rf"第?\(?{_NUMERAL}\)?(?:[项条]?[、,和及与至]第?\(?{_NUMERAL}\)?){{0,20}}两?判?[项条]"
)
_ACTION = re.compile(
    r"(?:^|(?<=[,;。、\s]))(?:(?P<uphold>维持)|(?P<quash>撤销)|(?P<vary>变更|将|改判))"
    r"(?=[^;。]{0,90}?(?:判决(?!书?(?:生效|发生|确定|送达))|裁定|原判|[民刑行][^;。,]{0,12}号)|第.{1,12}项)"
)
_QUOTATION = re.compile(r"即(?![墨日时])[:,“]{0,2}|(?<=[项决书文])[:,]?“|(?<=项):")
_REPLACEMENT = re.compile(r"(?:(?:变更|改判|[项”。;,)]|内容|主文|判决书?)\s?为|改为|改判)[:,“]{0,2}")
_NEW_ORDER = re.compile(r"[,;。]\s?(?:改判为?:?|(?=驳回|发回|指令|对[^;。]{0,200}不予支持))")
_APPEAL_ENDS = re.compile(
    rf"{cues.REJECTED}|{cues.WITHDRAWN}|驳回[^;。]{{0,60}}(?:再审|申诉)请求|本(?:判决|裁定)[为系]终审"
)
_REOPENED = re.compile("发回|指令|提审|移送|中止原|由[^;。,]{2,30}法院(?:管辖|审理|受理|立案)")
_NO_ORDER = re.compile("本院认为|认定事实如下|经审理查明")
_RETRIAL_GRANTED = re.compile("再审本案|提审|再审期间")
_COSTS_ONLY = re.compile(r"(?:受理|诉讼)费")
_PART = re.compile("部分|其[他余它]|定罪|量刑")
_STAGE = re.compile(r"(?P<first>[初重][字第\d]|一审)|(?P<later>[终再提][字第\d]|二审)")


class _Unknown(Exception):  # noqa: N818
    """An order that matters is not recounted, or the case is open again."""


def orders_in_force(text: str, rulings: list[Span], is_review: bool) -> list[Span]:
    """List the orders in force, or none if unclear. `rulings` run from the first instance up."""
    instances: list[Instance | None] = [None]
    for ruling in rulings:
        parts = [_without_costs(text, item) for item in items(text, ruling)]
        acts = any(_ACTION.search(text[slice(*part)]) or _APPEAL_ENDS.search(text, *part) for part in parts)
        if ruling != rulings[-1] and _RETRIAL_GRANTED.search(text, *ruling):
            continue
        if _NO_ORDER.search(text, parts[0][0], parts[-1][1]):
            instances = [None]
        elif is_review and (acts or ruling == rulings[-1]):
            try:
                instances.append(_reviewed(text, parts, instances))
            except _Unknown:
                instances.append(None)
        else:
            # A trial after a remand starts afresh.
            instances = [{number: [part] for number, part in enumerate(parts, 1)}]
    orders = (order for own in (instances[-1] or {}).values() for order in own)
    return [order for order in dict.fromkeys(orders) if order[0] < order[1]]


def _reviewed(text: str, parts: list[Span], earlier: list[Instance | None]) -> Instance:
    own: Instance = {}
    latest = earlier[-1]
    touched: set[int] = set()
    settles_all = names_items = False
    for number, part in enumerate(parts, 1):
        own[number] = []
        for kind, (start, end) in _actions(text, part):
            if kind is None:
                if _REOPENED.search(text, start, end):
                    raise _Unknown
                if not _APPEAL_ENDS.search(text, start, end):
                    own[number].append((start, end))
                continue
            quotation = _QUOTATION.search(text, start, end)
            replacement = _replacement(text, start, end) if kind == "vary" else None
            head = text[start : min([end, *(cut.start() + 1 for cut in (quotation, replacement) if cut)])]
            numbers = _item_numbers(head)
            if not numbers and _COSTS_ONLY.search(head):
                continue
            stages = {stage.lastgroup for stage in _STAGE.finditer(head)}
            # A retrial may uphold an appeal court whose own order was not found.
            is_untold = (
                kind == "uphold" and not quotation and len(earlier) < 2 and re.search(r"终[字第\d]", head)
            )
            if is_untold and text.find("驳回上诉,维持原判", 0, start) < 0:
                raise _Unknown
            is_of_latest = stages != {"first"} or len(earlier) < 2
            if is_of_latest:
                touched |= numbers
                settles_all |= not numbers and not _PART.search(head)
            names_items |= bool(numbers)
            if kind == "vary":
                if not replacement:
                    raise _Unknown
                own[number].append((replacement.end(), end))
            elif kind == "uphold" and quotation:
                own[number] += _quoted(text, (quotation.end(), end))
            elif kind == "uphold" and (numbers or not _PART.search(head)):
                own[number] += _kept(latest if is_of_latest else earlier[0], numbers)
    if not settles_all and not (names_items and len(earlier) > 1):
        # With the order below not recounted, a ruling that goes through its items is taken to name them all.
        if latest is None and not (
            touched and touched == set(range(1, max(touched) + 1)) and len(touched) > 1
        ):
            raise _Unknown
        own[0] = [order for number, kept in (latest or {}).items() if number not in touched for order in kept]
    return own


def _actions(text: str, item: Span) -> list[tuple[str | None, Span]]:
    """List an item's actions on earlier decisions, and under None its orders to the parties."""
    start, end = item
    words = text[start:end]
    actions = list(_ACTION.finditer(words))
    if actions and (quotation := _QUOTATION.search(words)):
        # A quoted order may set something aside itself.
        actions = [one for one in actions if one.start() < quotation.start() or one["uphold"] or one["vary"]]
    # In 将第一项…变更为, the second verb is no action of its own.
    actions = [one for one in actions if not words.startswith("为", one.end())]
    if not actions:
        return [(None, item)]
    found: list[tuple[str | None, Span]] = []
    if words[: actions[0].start()].strip(" \r\n、"):
        found.append((None, (start, start + actions[0].start())))
    for action, stop in zip(actions, [*(start + one.start() for one in actions[1:]), end], strict=True):
        at = start + action.start()
        new = _NEW_ORDER.search(text, at, stop) if action["quash"] else None
        if new and ("改判" in new[0] or not _QUOTATION.search(text, at, new.end())):
            found += [("quash", (at, new.start())), (None, (new.end(), stop))]
        else:
            found.append((action.lastgroup, (at, stop)))
    return found


def _replacement(text: str, start: int, end: int) -> re.Match[str] | None:
    """Find the 为 that leads from the old words to the new, outside any quotation."""
    for found in _REPLACEMENT.finditer(text, start + 1, end):
        if text.count("“", start, found.start() + 1) <= text.count("”", start, found.start() + 1):
            return found
    return None


def _item_numbers(head: str) -> set[int]:
    numbers: set[int] = set()
    for listed in _ITEM_NUMBERS.findall(head):
        last = 0
        for link, written in re.findall(rf"(至第?\(?)?({_NUMERAL})", listed):
            number = int(number_of(written))
            numbers.update(range(last, number + 1) if link else [number])
            last = number
    return numbers


def _kept(instance: Instance | None, numbers: set[int]) -> list[Span]:
    if instance is None or not numbers <= instance.keys():
        raise _Unknown
    return [order for number, own in instance.items() if number in numbers or not numbers for order in own]


def _quoted(text: str, quotation: Span) -> list[Span]:
    """List a quotation's orders. An appeal court's order may uphold another in turn."""
    parts = items(text, quotation)
    if any(_ACTION.match(text[slice(*part)]) for part in parts):
        return [order for own in _reviewed(text, parts, [None]).values() for order in own]
    return parts


def _without_costs(text: str, item: Span) -> Span:
    """Cut an item at the court's fees, the warning about late payment or the right of appeal."""
    start, end = item
    after = _AFTER_ORDERS.search(text, start, end)
    return start, start + len(text[start : after.start() if after else end].rstrip(" \r\n、("))
