"""A judgment's number, court, date and kind, from its caption and signature or a report's account."""

import re
from collections import deque
from dataclasses import dataclass

from legalretrieve_reranker.details.chinese import cues
from legalretrieve_reranker.details.dates import iso_date
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.references import reference_keys
from legalretrieve_reranker.text.language import Section, Span

_LONGEST_CAPTION = 600
_LONGEST_HEADNOTE = 3000
_LONGEST_LEAD = 400  # from the start of a sentence to the words that give the order
_LONGEST_ORDER = 4000
_MOST_ORDERS = 200

_DOCUMENT = re.compile(rf"{cues.DOCUMENT}(?:[\s、]{{0,12}}(?:案号:?)?(?P<number>{cues.NUMBER})|(?![^\s、]))")
_COURT = re.compile(rf"(?P<court>{cues.COURT})")
_COURT_LINE = re.compile(rf"(?<!\S)(?P<court>{cues.COURT})(?!\S)")
_NUMBER = re.compile(rf"(?<![一-鿿,])(?P<number>{cues.NUMBER})")
_NUMBERS = re.compile(cues.NUMBER)
_LABELLED_COURT = re.compile(rf"{cues.LABELLED_COURT}(?P<court>{cues.COURT})")
_LABELLED_NUMBER = re.compile(rf"{cues.LABELLED_NUMBER}(?P<number>{cues.NUMBER})")
_LABELLED_DATE = re.compile(cues.LABELLED_DATE)
_SIGNED_DATE = re.compile(cues.SIGNED_DATE)
_CLERKS_DATE = re.compile(cues.CLERKS_DATE)
_NOT_A_NAME = re.compile(cues.NOT_A_NAME)
_REPORTED_DECISION = re.compile(cues.REPORTED_DECISION)
_REPORTED_ORDER = re.compile(cues.REPORTED_ORDER)
_ORDER_GROUNDS = re.compile(cues.ORDER_GROUNDS)
_AFTER_ORDER = re.compile(cues.AFTER_ORDER)
_PRAYER = re.compile(cues.PRAYER)
_DECIDING_COURT = re.compile(cues.DECIDING_COURT)
_APPEALED_TO = re.compile(cues.APPEALED_TO)
_ACTED_ON = re.compile(cues.ACTED_ON)
_LATER_INSTANCE = re.compile(cues.LATER_INSTANCE)
_DECIDED_ON = re.compile(cues.DECIDED_ON)


@dataclass(frozen=True, slots=True)
class Identity:
    """A decision's particulars. `kind` is like 刑事判决."""

    number: str | None = None
    court: str | None = None
    date: str | None = None
    kind: str = ""
    ruling: Span | None = None


def captioned(judgment: FoldedJudgment) -> Identity:
    """Read what a judgment says of itself, above the parties and below the ruling."""
    text = judgment.text
    head = text[:_LONGEST_CAPTION].partition("。")[0]
    court = number = None
    kind = ""
    # A title may name the kind of document first, and a gazette puts its headnote above the caption.
    for document in _DOCUMENT.finditer(
        text, 0, _LONGEST_HEADNOTE if "【" in head or "#" in head else len(head)
    ):
        before = text[max(document.start() - 80, 0) : document.start()]
        found = _caption_court(before)
        if document.start() < len(head) or (found and "\n" in before[-3:]):
            court, number, kind = found or court, document["number"], document["kind"]
            if court or number:
                break
    court = court or court_name(_LABELLED_COURT.search(head) or _COURT_LINE.search(head.partition(",")[0]))
    if not number and (match := _LABELLED_NUMBER.search(head) or _NUMBER.search(head.partition(",")[0])):
        number = match["number"] if reference_keys(match["number"]) else None
    rulings = judgment.runs(Section.RULING)
    ruling = judgment.span(rulings[-1]) if rulings else None
    start = ruling[0] if ruling else 0
    signed = _SIGNED_DATE.search(text, start) or _CLERKS_DATE.search(text, start)
    # The history also names a judge and a date, but an order follows it.
    last_order = max(text.rfind("判决如下", 0, start), text.rfind("裁定如下", 0, start), 0)
    if not signed and (signed := _SIGNED_DATE.search(text, last_order)):
        # What passed for the ruling is in the statutes appended below the signatures.
        ruling = reported(judgment, (0, signed.start())).ruling
    elif not ruling and (signed or number):
        # A short order may have too little above it to be divided into sections.
        ruling = reported(judgment, (0, signed.start() if signed else len(text))).ruling
    signed = signed or _LABELLED_DATE.search(head)
    date = iso_date(signed["date"]) if signed else None
    return Identity(_tidy(number), court, date, kind.replace(" ", ""), ruling)


def summarised(judgment: FoldedJudgment, outcome: Span) -> Identity:
    """Read the last decision in a guiding case's account of every instance."""
    text, (start, end) = judgment.text, outcome
    decisions = [
        decision
        for decision in _REPORTED_DECISION.finditer(text, start, end)
        if re.search(cues.DELIVERED, text[max(decision.start() - 4, start) : decision.start()].rstrip("了 "))
        and not re.search(cues.UNDER_REVIEW, _lead(text, decision.start(), start).rpartition(",")[2])
    ]
    if not decisions:
        return reported(judgment, outcome)
    last = decisions[-1]
    lead = _lead(text, last.start(), start)
    court = _last_name(_DECIDING_COURT, lead) or _last_court(text, start, last.start())
    kind = text[last.end("number") : last.end()]
    return Identity(
        _tidy(last["number"]), _in_full(court, text), _last_date(lead), kind, (last.start() - len(lead), end)
    )


def reported(judgment: FoldedJudgment, within: Span) -> Identity:
    """Read the last order in a report that tells of the court in the third person."""
    text = judgment.text
    for order in reversed(deque(_REPORTED_ORDER.finditer(text, *within), _MOST_ORDERS)):
        lead = _lead(text, order.start(), within[0])
        clause = lead[-60:].rpartition("规定")[2]
        if _PRAYER.search(clause) or not _ORDER_GROUNDS.search(lead) or re.search(cues.UNDER_REVIEW, clause):
            continue
        if re.search(cues.RIDER, lead) and text.startswith("核准", order.end()):
            continue  # a rider to the order before
        if _LATER_INSTANCE.search(text, order.end(), within[1]):
            return _last_act(text, order.end(), within[1])
        court = _last_name(_DECIDING_COURT, lead + "判") or _last_court(text, within[0], order.start())
        numbers = _NUMBERS.findall(clause)
        ruling = judgment.trimmed(order.end(), min(order.end() + _LONGEST_ORDER, within[1]))
        closing = [judgment.span(run)[0] for run in judgment.runs(Section.CLOSING)]
        closing += [after.start() for after in _AFTER_ORDER.finditer(text, *ruling)] if ruling else []
        if ruling and (ends := [at for at in closing if ruling[0] < at < ruling[1]]):
            ruling = judgment.trimmed(ruling[0], min(ends))
        number = _tidy(numbers[-1]) if numbers else None
        kind = "调解" if order["mediation"] else order["document"] or "判决"
        return Identity(number, _in_full(court, text), _last_date(lead[-160:]), kind, ruling)
    return _last_act(text, *within)


def _last_act(text: str, start: int, end: int) -> Identity:
    """Find the court and date of a last instance that a report tells of in its own words."""
    commentary = text.find(cues.COMMENTARY, start, end)
    end = end if commentary < 0 else commentary
    court = _last_court(text, start, end)
    acts = list(_ACTED_ON.finditer(text, start, end))
    # A date that an appeal follows is an earlier instance's.
    is_last = acts and court and not _LATER_INSTANCE.search(text, acts[-1].end(), end)
    date = iso_date(acts[-1]["date"] or acts[-1]["opening"]) if is_last else None
    return Identity(court=_in_full(court, text), date=date)


def _caption_court(before: str) -> str | None:
    """Find the name with which `before` ends, which may be set with spaces between its characters.

    Exports write 、 for a line break.
    """
    line = re.split("[^一-鿿 ]|书(?:内容)?|案 ", before.rstrip().removesuffix("、"))[-1]
    names = (court_name(_COURT.fullmatch(name)) for name in (line.rpartition(" ")[2], line.replace(" ", "")))
    return next(filter(None, names), None)


def _in_full(court: str | None, text: str) -> str | None:
    """Restore a name that a report has shortened, as to 南京中院."""
    definition = re.search(cues.SHORT_NAME.format(court), text) if court and "人民法院" not in court else None
    if not definition:
        return court
    before = re.split("向|[^一-鿿]|诉至|不服", text[max(definition.start() - 40, 0) : definition.start()])[-1]
    return court_name(_COURT.fullmatch(before)) or court


def _lead(text: str, at: int, earliest: int) -> str:
    """Return the sentence up to `at`."""
    return re.split(r"。|(?<![\d年月于\s])\s*\n", text[max(at - _LONGEST_LEAD, earliest) : at])[-1].lstrip()


def _last_court(text: str, start: int, end: int) -> str | None:
    """Find the court that last acted or was turned to, for an order given by 该院 or 二审法院."""
    named = [
        (match.start(), name)
        for pattern in (_DECIDING_COURT, _APPEALED_TO)
        for match in pattern.finditer(text, start, end)
        if (name := court_name(match))
    ]
    return max(named)[1] if named else None


def _last_name(pattern: re.Pattern[str], text: str) -> str | None:
    return next(filter(None, map(court_name, reversed(list(pattern.finditer(text))))), None)


def _last_date(lead: str) -> str | None:
    dates = _DECIDED_ON.findall(lead)
    return iso_date(dates[-1]) if dates else None


def court_name(match: re.Match[str] | None) -> str | None:
    name = match["court"].replace(" ", "").removeprefix("中华人民共和国") if match else ""
    return name if name and not _NOT_A_NAME.search(name) else None


def _tidy(number: str | None) -> str | None:
    return number and f"({number.replace(' ', '')[1:5]}){number.replace(' ', '')[6:]}"
