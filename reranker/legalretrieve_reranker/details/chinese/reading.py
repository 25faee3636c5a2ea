"""The reader of all that a Chinese judgment or report says of itself."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from legalretrieve_reranker.details.chinese import cues
from legalretrieve_reranker.details.chinese.claims.claim import claim
from legalretrieve_reranker.details.chinese.claims.orders import orders_in_force
from legalretrieve_reranker.details.chinese.defendants import defendants, with_unchanged
from legalretrieve_reranker.details.chinese.identity import Identity, captioned, reported, summarised
from legalretrieve_reranker.details.chinese.outcome import (
    approved_refusal,
    history,
    instances,
    outcome,
    reasons_below,
    recounted_orders,
    upheld_order,
    with_courts,
)
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.references import reference_keys
from legalretrieve_reranker.details.vocabulary import term
from legalretrieve_reranker.text.language import Section, Span

_FRONT = 300
_LONGEST_RULING = 30_000

_HEADNOTE = re.compile(cues.HEADNOTE)
_LATE_HEADNOTE = re.compile(rf"^[ #*【\[]{{0,8}}{cues.HEADNOTE}", re.MULTILINE)
_FACTS_HEADING = re.compile(cues.FACTS_HEADING, re.MULTILINE)
_OWN_VIEW = re.compile(cues.OWN_VIEW_HEADING)
_EARLIER_ORDER = re.compile("判决(?:如下)?:")
_REPORTED_VIEW = re.compile(cues.REPORTED_VIEW)
_AFTER_HEADNOTE = re.compile(cues.AFTER_HEADNOTE)


def read(judgment: FoldedJudgment, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return values for fields of `Details`. `given` holds those that the metadata supplies."""
    text = judgment.text
    front = f"{judgment.title}\n{text[:_FRONT].partition('。')[0]}"
    identity, earlier, is_report = _identity(judgment)
    number = given.get("number") or identity.number or ""
    own = reference_keys(number)
    letters = own[0][6:] if own else ""
    earlier = {key: spelt for key, spelt in earlier.items() if key not in own}
    ruling = text[slice(*identity.ruling)][:_LONGEST_RULING] if identity.ruling else ""
    procedure = given.get("procedure") or _procedure(judgment, identity, letters, ruling, is_report)
    found: dict[str, Any] = {
        "number": identity.number and identity.number[:6] + judgment.as_written(identity.number[6:]),
        "court": identity.court and judgment.as_written(identity.court),
        "date": identity.date,
        "jurisdiction": "China" if own or identity.court else None,
        "case_type": _case_type(judgment, identity.kind, letters, front),
        "document_type": term("document_type", identity.kind or judgment.title[-4:]),
        "procedure": procedure,
        "holding": _headnote(judgment)
        or _reasoning(judgment, identity.ruling, procedure, is_report)
        or (_reported_view(judgment, identity.ruling) if is_report else None),
        "ruling": identity.ruling,
        **_publication(front, text, given),
    }
    if procedure != "first_instance":
        found["disposition"], found["reviews"] = outcome(ruling, earlier)
    elif text.find(cues.REMAND, *history(judgment)) >= 0:
        found["reviews"] = outcome("", earlier)[1]
    if found.get("reviews"):
        found["reviews"] = with_courts(judgment, found["reviews"])
    if identity.ruling:
        story = _story(judgment, identity.ruling[0], earlier, is_report)
        found |= _result(judgment, identity.ruling, story, {**found, **given})
    return found


def _result(judgment: FoldedJudgment, ruling: Span, story: Span, known: Mapping[str, Any]) -> dict[str, Any]:
    """Read what the parties are left with, by this ruling and by what it lets stand of earlier ones."""
    text = judgment.text
    ruling = ruling[0], min(ruling[1], ruling[0] + _LONGEST_RULING)
    words, disposition = text[slice(*ruling)], known.get("disposition")
    may_be_criminal = known["case_type"] in ("criminal", None)
    below = (
        recounted_orders(judgment, story, known.get("reviews", ()), may_be_criminal) if disposition else []
    )
    found: dict[str, Any] = {}
    if disposition == "affirmed" and not re.search(cues.QUOTED_ORDER, words):
        found["upheld"] = upheld_order(judgment, below)
    orders = orders_in_force(text, [*below, ruling], is_review=bool(disposition))
    if disposition == "affirmed" and not (orders or may_be_criminal) and known["holding"]:
        orders = approved_refusal(text, known["holding"])
    if "罪" in words or found.get("upheld"):
        found["defendants"] = defendants(judgment, found.get("upheld") or ruling)
    is_criminal = known["case_type"] == "criminal" or bool(found.get("defendants"))
    if is_criminal and disposition and not (found.get("upheld") and found["defendants"]):
        found["defendants"] = with_unchanged(judgment, found.get("defendants", ()), orders, ruling)
    # A decision (决定书) is mostly the court's own fine or detention, which no party has claimed.
    if (
        orders
        and known["case_type"] != "enforcement"
        and known["document_type"] not in ("mediation", "decision")
    ):
        first = orders_in_force(text, below[:1], False) if disposition in ("varied", "reversed") else []
        # An order that is let stand rests on the reasons below.
        is_kept = below and (disposition != "reversed" or min(orders)[0] < below[0][1])
        reasons = reasons_below(text, below[0]) if is_kept else []
        if known["holding"] and disposition != "affirmed":
            reasons.append(known["holding"])
        rejection = ruling if disposition == "affirmed" and known["procedure"] == "appeal" else None
        found |= claim(judgment, orders, reasons, first, rejection, is_criminal)
    return found


def _identity(judgment: FoldedJudgment) -> tuple[Identity, dict[str, str], bool]:
    """Return the identity, the earlier instances, and whether the text is only a report."""
    text = judgment.text
    identity = captioned(judgment)
    if account := _account(judgment, identity):
        summary = summarised(judgment, account)
        if account == identity.ruling:  # all that stands under 裁判结果 is the outcome
            summary = replace(summary, ruling=summary.ruling or account)
        return summary, instances(text, (account[0], (summary.ruling or account)[0])), True
    earlier = instances(text, history(judgment))
    # Without a title or a preamble, the text is somebody's account, and the courts it names did not write it.
    is_report = re.match(cues.REPORT_TITLE, text) or (
        judgment.runs(Section.PARTIES) and cues.OWN_VIEW not in text
    )
    if is_report and not (identity.number or identity.date or (identity.kind and identity.court)):
        return reported(judgment, (0, len(text))), earlier, True
    return identity, earlier, False


def _account(judgment: FoldedJudgment, identity: Identity) -> Span | None:
    """Find where a report that is set under headings tells what each instance decided."""
    text = judgment.text
    if identity.ruling and re.match(cues.ACCOUNT_HEADING, text[identity.ruling[0] :][:12]):
        return identity.ruling
    if not judgment.runs(Section.RULING) and judgment.runs(Section.REASONING):
        for start, end in map(judgment.span, judgment.runs(Section.FACTS)[-1:]):
            if heading := _FACTS_HEADING.search(text, start, end):
                return heading.end(), end
    return None


def _story(judgment: FoldedJudgment, ruling: int, earlier: dict[str, str], is_report: bool) -> Span:
    """Find where the order below is recounted. A guiding case's facts may tell of other suits."""
    if not is_report:
        views = judgment.runs(Section.REASONING)
        start = judgment.span(views[-1])[0] if views else ruling
        # The reasons of an earlier instance may open with the same words, and run on into the court's own.
        later = [view.start() for view in _OWN_VIEW.finditer(judgment.text, start, ruling)]
        return 0, later[-1] if later and _EARLIER_ORDER.search(judgment.text, start, later[-1]) else start
    account = judgment.text.rfind(cues.ACCOUNT, 0, ruling)
    return account if earlier and account >= 0 else 0, ruling


def _publication(front: str, text: str, given: Mapping[str, Any]) -> dict[str, Any]:
    guiding = re.search(cues.GUIDING_TITLE, f"{given.get('number', '')}\n{front}")
    if guiding and (given.get("publication") == "guiding" or re.search(cues.GUIDING_SIGN, text[:1000])):
        return {"publication": "guiding", "guiding_number": int(guiding[1]), "jurisdiction": "China"}
    for publication, sign in ("gazette", cues.GAZETTE_SIGN), ("typical", cues.TYPICAL_SIGN):
        # Older gazette cases have no headnote, but the folder that holds them may say what they are.
        if re.search(sign, f"{front}\n{given.get('source', '')}"):
            return {"publication": publication, "jurisdiction": "China"}
    return {}


def _first_fit(table: dict[str, str], letters: str) -> str | None:
    return next((value for value, pattern in table.items() if re.search(pattern, letters)), None)


def _case_type(judgment: FoldedJudgment, kind: str, letters: str, front: str) -> str | None:
    keywords = re.search(cues.KEYWORDS, front)
    stated = term("case_type", keywords["field"] if keywords else kind) or _first_fit(
        cues.NUMBER_TYPES, letters
    )
    if stated or (stated := term("case_type", judgment.title[-12:])):
        return stated
    kinds = {item.kind for item in judgment.analysis.basis}
    laws = " ".join(item.name for item in judgment.analysis.basis if item.kind == "statute")
    # A civil dispute may recount somebody's conviction.
    if "charge" in kinds and not re.search(cues.DISPUTE_TITLE, front):
        return "criminal"
    if "行政诉讼法" in laws:
        return "administrative"
    return "civil" if "cause" in kinds or "民事诉讼法" in laws else None


def _procedure(
    judgment: FoldedJudgment, identity: Identity, letters: str, ruling: str, is_report: bool
) -> str | None:
    if procedure := _first_fit(cues.NUMBER_PROCEDURES, letters) or term("procedure", judgment.title[-12:]):
        return procedure
    if not identity.ruling:
        return None
    if re.match(cues.APPROVED, ruling):
        return "sentence_review"
    account = max(judgment.text.rfind(cues.ACCOUNT, 0, identity.ruling[0]), 0)
    story = judgment.text[slice(*((account, identity.ruling[0]) if is_report else history(judgment)))]
    if re.search(cues.RETRIAL, story) or re.search(cues.OWN_DECISION_REVIEWED, ruling):
        return "retrial"
    if re.search(cues.APPEAL, story) or re.search("上诉人|驳回上诉", ruling):
        return "appeal"
    return "first_instance" if is_report or "不服本" in judgment.text[identity.ruling[1] :][:40] else None


def _headnote(judgment: FoldedJudgment) -> Span | None:
    """Find a guiding or gazette case's headnote, without its heading."""
    for start, end in map(judgment.span, judgment.runs(Section.REASONING)[:1]):
        heading = _HEADNOTE.search(judgment.text, start, min(start + 30, end))
        if heading := heading or _LATE_HEADNOTE.search(judgment.text, start, end):
            following = _AFTER_HEADNOTE.search(judgment.text, heading.end(), end)
            return judgment.trimmed(heading.end(), following.start() if following else end)
    return None


def _reasoning(
    judgment: FoldedJudgment, ruling: Span | None, procedure: str | None, is_report: bool
) -> Span | None:
    runs = judgment.runs(Section.REASONING)
    if not runs:
        return None
    start, end = judgment.span(runs[-1])
    is_lower = procedure != "first_instance" and re.match(cues.LOWER_VIEW, judgment.text[start : start + 4])
    if ruling and start > ruling[1] and not is_report:
        return None
    # Reasons that a later instance's order follows at a distance are not that instance's.
    return None if is_lower or (ruling and ruling[0] - end > _FRONT) else (start, end)


def _reported_view(judgment: FoldedJudgment, ruling: Span | None) -> Span | None:
    """Find the reasons that an older report gives for its last order, as in 某某法院认为."""
    if not ruling:
        return None
    text = judgment.text
    for view in reversed(list(_REPORTED_VIEW.finditer(text, 0, ruling[0]))):
        # On appeal, the court recounts the view below in the midst of its own.
        if re.search(cues.LOWER_VIEW, view[0]) and text[view.start() - 1] == "。":
            continue
        is_earlier = re.search(cues.BETWEEN_INSTANCES, text[view.end() : ruling[0]])
        return None if is_earlier else judgment.trimmed(view.start(), ruling[0])
    return None
