"""The earlier instances of a dispute, and what a ruling does to them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from legalretrieve_reranker.details.chinese import cues
from legalretrieve_reranker.details.chinese.identity import court_name
from legalretrieve_reranker.details.chinese.items import items
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.records import Disposition, Extent, Review
from legalretrieve_reranker.details.references import reference_keys
from legalretrieve_reranker.text.language import Section, Span

_LONGEST_HISTORY = 1200
_LONGEST_CLAUSE = 400
_LONGEST_ORDER = 6000
_LONGEST_NAMING = 70  # a court and a date
_UNNUMBERED = ""

_NUMBER = re.compile(cues.NUMBER)
_DECISION = re.compile(cues.REPORTED_DECISION)
_ITS_COURT = re.compile(cues.ITS_COURT)
_BEFORE_COURT = re.compile(cues.BEFORE_COURT)
_HISTORY = re.compile(cues.HISTORY)
_HISTORY_END = re.compile(cues.HISTORY_END)
_OTHER_DISPUTE = re.compile(cues.OTHER_DISPUTE)
_ACTION = re.compile(cues.ACTION)
_ACTION_END = re.compile(cues.ACTION_END)
_UNNUMBERED_TARGET = re.compile(cues.UNNUMBERED_TARGET)
_PART = re.compile(cues.PART)
_PROBATION = re.compile(cues.PROBATION)
_SENTENCING = re.compile(cues.SENTENCING)
_REJECTED = re.compile(cues.REJECTED)
_WITHDRAWN = re.compile(cues.WITHDRAWN)
_LOWER_ORDER = re.compile(cues.LOWER_ORDER)
_LOWER_ORDER_END = re.compile(cues.LOWER_ORDER_END)
_REVIEWING_ORDER = re.compile(cues.REVIEWING_ORDER)
_APPEAL_PRAYER = re.compile(cues.APPEAL_PRAYER)
_VIEW_BELOW = re.compile(cues.VIEW_BELOW)
_PRAYER = re.compile(cues.PRAYER)
_APPROVED_REFUSAL = re.compile(cues.APPROVED_REFUSAL)


def history(judgment: FoldedJudgment) -> Span:
    """Find the procedural history, which follows the parties and so their earlier convictions."""
    text = judgment.text
    parties = judgment.runs(Section.PARTIES)
    end = judgment.span(parties[-1])[1] if parties else 0
    cue = _HISTORY.search(text, 0, end + _LONGEST_HISTORY)
    if not cue:
        return 0, 0
    stop = _HISTORY_END.search(text, cue.end(), cue.end() + _LONGEST_HISTORY)
    return text.rfind("。", 0, cue.start()) + 1, stop.start() if stop else max(
        end, text.find("。", cue.end())
    )


def instances(text: str, within: Span) -> dict[str, str]:
    """Return the numbers of the decisions told of in a passage, by key."""
    return {
        key: decision["number"].replace(" ", "")
        for decision in _DECISION.finditer(text, *within)
        if not _OTHER_DISPUTE.search(
            text[max(decision.start() - 80, 0) : decision.start()].rpartition("。")[2]
        )
        for key in reference_keys(decision["number"])
    }


def outcome(ruling: str, earlier: dict[str, str]) -> tuple[Disposition | None, tuple[Review, ...]]:
    """Tell what a reviewing court's ruling does to the latest of the earlier instances, and to each."""
    earlier = dict(earlier)
    actions: dict[str, set[str]] = defaultdict(set)
    for action, number, scope in _actions(ruling):
        key = next(iter(reference_keys(number)), _UNNUMBERED)
        if number in cues.STAGES:
            staged = [known for known in earlier if number in known]
            key = staged[0] if len(staged) == 1 else number
        elif key and key not in earlier:
            # The probation that another case granted is revoked in the same words.
            if _PROBATION.search(scope) and not _SENTENCING.search(scope):
                continue
            # The history and the ruling may spell one number in two ways.
            alike = [known for known in earlier if _digits(known) == _digits(key)]
            key = alike[0] if alike else key
            earlier.setdefault(key, number.replace(" ", ""))
        elif not key and len(earlier) == 1:
            [key] = earlier
        actions[key].add(f"{action} part" if _PART.search(scope) else action)
    reviews = tuple(Review(number, key, _extent(actions.get(key, set()))) for key, number in earlier.items())
    return _disposition(ruling, actions), reviews


def with_courts(judgment: FoldedJudgment, reviews: tuple[Review, ...]) -> tuple[Review, ...]:
    """Give each review the court that the text first names before its number."""
    text = judgment.text
    unnamed = {review.key for review in reviews}
    courts: dict[str, str] = {}
    for number in _NUMBER.finditer(text):
        if not unnamed:
            break
        lead = text[max(number.start() - _LONGEST_NAMING, 0) : number.start()]
        if (keys := unnamed.intersection(reference_keys(number[0]))) and (
            court := court_name(_ITS_COURT.search(_BEFORE_COURT.split(lead)[-1]))
        ):
            unnamed -= keys
            courts |= dict.fromkeys(keys, judgment.as_written(court))
    return tuple(replace(review, court=courts.get(review.key)) for review in reviews)


def upheld_order(judgment: FoldedJudgment, orders: list[Span]) -> Span | None:
    """Pick the last of the recounted orders that is more than an appeal court's bare affirmance."""
    return next((span for span in orders[::-1] if not _REVIEWING_ORDER.match(judgment.text, span[0])), None)


def recounted_orders(
    judgment: FoldedJudgment, story: Span, reviews: tuple[Review, ...], is_criminal: bool
) -> list[Span]:
    """List the earlier instances' orders in turn. In a civil case, a conviction is somebody else's."""
    text, before = judgment.text, story[1]
    found: list[Span] = []
    for cue in _LOWER_ORDER.finditer(text, *story):
        if (found and cue.start() < found[-1][1]) or (cue["conviction"] and not is_criminal):
            continue
        lead = text[max(cue.start() - _LONGEST_CLAUSE, 0) : cue.end()].rpartition("。")[2]
        if not re.search(cues.LOWER_GROUNDS, lead) or _PRAYER.search(lead[-40:].rpartition("遂")[2]):
            continue
        if re.search(cues.UNDER_REVIEW, lead.rpartition(",")[2]):  # as in 请维持一审判决驳回
            continue
        if re.search(cues.NOT_THE_ORDER, lead[-60:]) and "规定" not in lead[-20:]:
            continue
        if not is_criminal and _is_of_another_suit(lead, reviews):
            continue
        # Parties and the appeal court go on to refer to the order in passing.
        if found and cue["passing"] is not None and not re.search(cues.ORDER_GROUNDS, lead):
            continue
        start = cue.start() if cue[0] == "以" else cue.end()
        limit = min(before, start + _LONGEST_ORDER)
        end = _LOWER_ORDER_END.search(text, items(text, (start, limit))[-1][0], limit)
        span = judgment.trimmed(start, end.start() if end else limit)
        if not span or not (end or limit == before) or _APPEAL_PRAYER.search(text, *span):
            continue
        words = text[slice(*span)]
        is_comment = cue["passing"] is not None and re.search(cues.COMMENT, words)
        is_aside = found and cue[0].startswith("裁定") and not re.search(cues.LATER_RULING, words)
        if not (is_comment or is_aside):
            found.append(span)
    return found


def approved_refusal(text: str, reasons: Span) -> list[Span]:
    """Find a refusal of the whole claim that the reasons approve, for want of the order itself."""
    found = _APPROVED_REFUSAL.search(text, *reasons)
    return [found.span("order")] if found else []


def _is_of_another_suit(lead: str, reviews: tuple[Review, ...]) -> bool:
    """Tell an order whose number is unknown, though the history names the instance at that stage."""
    keys = [key for number in _NUMBER.findall(lead[-_LONGEST_NAMING:])[-1:] for key in reference_keys(number)]
    known = [_digits(review.key) for review in reviews]
    if not keys or _digits(keys[0]) in known:
        return not keys and bool(re.search(cues.OTHER_PROCEEDINGS, lead))
    is_taken = any(stage in keys[0] and stage in review.key for stage in cues.STAGES for review in reviews)
    return is_taken or bool(re.search("[刑执]", keys[0]))


def reasons_below(text: str, order: Span) -> list[Span]:
    """Find the reasons that are recounted before an earlier instance's order, if there are any."""
    view = _VIEW_BELOW.search(text, max(order[0] - _LONGEST_ORDER, 0), order[0])
    return [(view.end(), order[0])] if view else []


def _actions(ruling: str) -> Iterator[tuple[str, str, str]]:
    """Yield each action on a decision: its kind, the decision's number or stage, and the words after."""
    actions = list(_ACTION.finditer(ruling))
    for action, following in zip(actions, [*(one.start() for one in actions[1:]), len(ruling)], strict=False):
        limit = min(following, action.end() + _LONGEST_CLAUSE)
        clause = _ACTION_END.split(ruling[action.end() : limit], maxsplit=1)[0]
        numbers = [number for number in _NUMBER.finditer(clause) if reference_keys(number[0])]
        ends = [number.start() for number in numbers[1:]] + [len(clause)]
        for number, end in zip(numbers, ends, strict=False):
            scope = re.split(cues.NEXT_DECISION, clause[number.end() : end])[0]
            yield str(action.lastgroup), number[0], scope
        is_revocation = _PROBATION.search(clause) and not re.match(cues.LOWER_VIEW, clause)
        if not (numbers or is_revocation) and (target := _UNNUMBERED_TARGET.search(clause)):
            stages = [
                letter for letter, words in cues.STAGES.items() if re.search(words, clause[: target.end()])
            ]
            for stage in stages or [_UNNUMBERED]:
                yield str(action.lastgroup), stage, clause[target.end() :]


def _extent(actions: set[str]) -> Extent | None:
    if "quash" in actions and not actions & {"uphold", "uphold part"}:
        return "wholly"
    return "partly" if actions - {"uphold", "uphold part"} else None


def _disposition(ruling: str, actions: dict[str, set[str]]) -> Disposition | None:
    latest = actions[max(actions, key=_lateness)] if actions else set()
    if extent := _extent(latest):
        upheld_in_part = extent == "wholly" and actions.get(_UNNUMBERED, set()) & {"uphold part"}
        return "reversed" if extent == "wholly" and not upheld_in_part else "varied"
    if any(map(_extent, actions.values())) or re.search(cues.VARIED, ruling):
        return "varied"
    if _WITHDRAWN.search(ruling) and "uphold" not in latest:
        return "withdrawn"
    if "uphold" in latest or (_REJECTED.search(ruling) and not re.search(cues.UPSET, ruling)):
        return "affirmed"
    if "uphold part" in latest:
        return "varied"
    return "affirmed" if re.match(cues.APPROVED, ruling) else None


def _lateness(key: str) -> tuple[bool, str, bool]:
    return bool(re.search("再|提|终", key)), key[1:5], bool(re.search("再|提", key))


def _digits(key: str) -> tuple[str, str, bool]:
    return key[1:5], re.findall(r"\d+", key)[-1], "终" in key
