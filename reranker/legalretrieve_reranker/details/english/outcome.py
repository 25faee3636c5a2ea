"""The holding and the disposition, from the deciding judges' own sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from legalretrieve_reranker.details.english import cues
from legalretrieve_reranker.details.english.majority import Majority
from legalretrieve_reranker.details.judgment import FoldedJudgment, sentences_with
from legalretrieve_reranker.details.records import Court, Disposition
from legalretrieve_reranker.text.language import Section, Span

_WIDEST_GAP = 4  # sentences between two parts of one order
_LONGEST_CLOSE = 10  # sentences of directions and costs after it
_ORDER_REACH = 15  # sentences between an order and the closing formula

_ORDER = re.compile(cues.ORDER)
_FORMULA = re.compile(cues.FORMULA)
_SPEECH = re.compile(cues.SPEECH)
_FIRST_NOTE = re.compile(cues.FIRST_NOTE)
_VOTES = re.compile(cues.VOTES)
_SUBJECT = re.compile(cues.SUBJECTS)
_ONE_JUDGE = re.compile(cues.ONE_JUDGE)
_AFTER_RULING = re.compile(cues.AFTER_RULING)
_STATEMENT = re.compile("|".join(cues.STATEMENTS))
_BY_MAJORITY = re.compile(cues.BY_MAJORITY)
_IN_CAPITALS = re.compile(cues.IN_CAPITALS)
_HYPOTHETICAL = re.compile(cues.HYPOTHETICAL)
_QUESTION = re.compile(cues.QUESTION)
_CONDITIONAL = re.compile(cues.CONDITIONAL)
_HOLDINGS = [re.compile(pattern) for pattern in cues.HOLDINGS]
_EFFECTS = {
    "upholds": re.compile(cues.UPHOLDS),
    "upsets": re.compile(cues.UPSETS),
    "varies": re.compile(cues.VARIES),
    "allowed": re.compile(cues.ALLOWED),
    "dismissed": re.compile(cues.DISMISSED),
}


class Ruling(NamedTuple):
    holding: Span | None
    disposition: Disposition | None
    ruling: Span | None


class _Side(NamedTuple):
    at: int
    allows: bool
    dissents: bool


def outcome(judgment: FoldedJudgment, court: Court) -> Ruling:
    in_turn = bool(court.jurisdiction) and court.country != "United States"
    majority = Majority(judgment, partial(_gives_order, judgment), in_turn)
    return Ruling(_holding(judgment, majority), *_decision(judgment, majority, court))


def _holding(judgment: FoldedJudgment, majority: Majority) -> Span | None:
    """Return the last sentence in which the court says what it holds, or failing that what it concludes."""
    spans = [
        judgment.analysis.spans[at]
        for at in _own_sentences(judgment, majority, judgment.text, cues.HOLDING_STEMS)
    ]
    for pattern in _HOLDINGS:
        for start, end in reversed(spans):
            cue = pattern.search(judgment.text, start, end)
            if cue and not _HYPOTHETICAL.search(judgment.text[start : cue.start()].lower()):
                return start, end
    return None


def _decision(
    judgment: FoldedJudgment, majority: Majority, court: Court
) -> tuple[Disposition | None, Span | None]:
    """Return the disposition and the ruling. In the United States, to dismiss an appeal is not to affirm."""
    is_american = court.country == "United States"
    dismissal_affirms = bool(court.jurisdiction) and not is_american
    # The one capital whose lower case is two characters would shift the offsets.
    lower = judgment.text.replace("İ", "I").lower()
    order: list[int] = []
    effects: set[str] = set()
    formal = [
        at
        for at in _own_sentences(judgment, majority, judgment.text, cues.FORMAL)
        if _effects(judgment, lower, at)
    ]
    mentions = _own_sentences(judgment, majority, lower, cues.STEMS)
    sections = judgment.analysis.sections
    # What follows a ruling is a footnote, which may affirm or vacate some detail.
    if any(sections[at] is Section.RULING and _effects(judgment, lower, at) for at in mentions):
        mentions = [at for at in mentions if sections[at] is not Section.CLOSING or at in formal]
    for at in reversed(mentions):
        if formal and at > formal[-1] + _WIDEST_GAP:
            continue
        if order and order[-1] - at > _WIDEST_GAP:
            break
        found = _effects(judgment, lower, at)
        if found and not (is_american and _ONE_JUDGE.search(lower, *judgment.analysis.spans[at])):
            order.append(at)
            effects |= found
            if dismissal_affirms and _BY_MAJORITY.search(lower, *judgment.analysis.spans[at]):
                return _disposition(effects, dismissal_affirms), judgment.span(range(at, order[0] + 1))
    if (
        dismissal_affirms
        and order
        and not effects & {"allowed", "dismissed"}
        and _is_aside(judgment, order[0])
    ):
        order, effects = [], set()
    # Judges who each say what they would do may disagree, and only a marked dissent tells who prevails.
    views = {
        at: _effects(judgment, lower, at) for at in _own_sentences(judgment, majority, lower, cues.OWN_VIEW)
    }
    is_divided = any("allowed" in view for view in views.values()) and {"dismissed"} in views.values()
    if is_divided and order and order[0] in views and (sides := _sides(judgment, views)):
        lost = {side.allows for side in sides if side.dissents}
        won = next((side.at for side in sides if lost == {not side.allows}), None)
        return (None, None) if won is None else (_disposition(views[won], True), judgment.analysis.spans[won])
    return None if is_divided else _disposition(effects, dismissal_affirms), _ruling(
        judgment, majority, order[::-1]
    )


def _sides(judgment: FoldedJudgment, views: dict[int, set[str]]) -> list[_Side]:
    """Return each judge's last word on the appeal, if they disagree."""
    headings = list(_SPEECH.finditer(judgment.text))
    sides = {}
    for at, view in views.items():
        if view & {"allowed", "dismissed"}:
            speech = bisect_right(headings, judgment.analysis.spans[at][0], key=re.Match.start)
            dissents = speech > 0 and "dissenting" in headings[speech - 1][0].lower()
            sides[speech] = _Side(at, "allowed" in view, dissents)
    return list(sides.values()) if len({side.allows for side in sides.values()}) > 1 else []


def _is_aside(judgment: FoldedJudgment, at: int) -> bool:
    """Tell whether the court goes on long after a sentence. Only US opinions end in long footnotes."""
    following = judgment.analysis.voices[at + 1 :]
    return len(following) - following.count("separate_opinion") > _LONGEST_CLOSE


def _ruling(judgment: FoldedJudgment, majority: Majority, order: list[int]) -> Span | None:
    """Return the sentences of `order`, or else the court's last order, with the rest of their section."""
    runs = judgment.runs(Section.RULING)
    if order:
        run = next((run for run in runs if order[-1] in run), range(order[0], order[-1] + 1))
        closing = _up_to_notes(judgment, majority, range(order[-1], run.stop))
        return judgment.span(range(min(run[0], order[0]), closing.stop))
    own = [run for run in runs if run[0] in majority]
    if own:
        close = _up_to_notes(judgment, majority, own[0])
    else:
        end = _end_of_opinion(judgment, majority)
        close = range(end, end)
    if any(_gives_order(judgment, at) for at in close):
        return judgment.span(close)
    orders: list[int] = []
    voices = judgment.analysis.voices
    for at in range(close.start - 1, max(close.start - _ORDER_REACH, 0) - 1, -1):
        if orders and orders[-1] - at > 2:
            break
        if at in majority and voices[at] not in ("party", "lower_court") and _gives_order(judgment, at):
            orders.append(at)
    formulas = [_FORMULA.match(_plain(judgment, at)) for at in close]
    if orders and (all(formulas) or (formulas[-1] and close.start - orders[0] <= _WIDEST_GAP)):
        return judgment.span(range(orders[-1], close.stop if close else orders[0] + 1))
    return None if all(formulas) else judgment.span(close)


def _end_of_opinion(judgment: FoldedJudgment, majority: Majority) -> int:
    """Find where a concurrence, votes or footnotes show that the opinion has ended; 0 if nothing does."""
    spans = judgment.analysis.spans
    if majority.end < len(spans):
        return majority.end
    mentions = _own_sentences(judgment, majority, judgment.text, ["concur"])
    if votes := [at for at in mentions if _VOTES.search(judgment.text, *spans[at])]:
        return votes[-1]
    notes = list(_FIRST_NOTE.finditer(judgment.text))
    return bisect_right(spans, (notes[-1].start(), 0)) if notes else 0


def _up_to_notes(judgment: FoldedJudgment, majority: Majority, run: range) -> range:
    """Return the start of a run, up to any footnotes or votes."""
    for at in run[1:]:
        if at not in majority or _AFTER_RULING.match(judgment.text, *judgment.analysis.spans[at]):
            return range(run.start, at)
    return run


def _gives_order(judgment: FoldedJudgment, at: int) -> bool:
    # Here a request is what the court grants or denies, not a party's wish.
    sentence = _plain(judgment, at).replace("request", "motion")
    order = _ORDER.search(sentence)
    return bool(order and not _FORMULA.match(sentence) and not _is_unmeant(sentence, *order.span()))


def _plain(judgment: FoldedJudgment, at: int) -> str:
    return " ".join(judgment.text[slice(*judgment.analysis.spans[at])].lower().split())


def _own_sentences(
    judgment: FoldedJudgment, majority: Majority, text: str, stems: Iterable[str]
) -> list[int]:
    """Return the positions of the sentences that hold a stem and may be the deciding court's."""
    return [at for at in sentences_with(judgment.analysis, text, stems) if at in majority]


def _effects(judgment: FoldedJudgment, lower: str, at: int) -> set[str]:
    """Return a sentence's effects on the decision below; none if it is a rule, a wish or a quotation."""
    span = judgment.analysis.spans[at]
    if not _SUBJECT.search(lower, *span):
        return set()
    sentence = " ".join(lower[slice(*span)].split())
    if statement := _STATEMENT.search(sentence):
        start, end = statement.span()
    elif _IN_CAPITALS.search(judgment.text, *span) and judgment.text[slice(*span)].isupper():
        start, end = 0, 0
    else:
        return set()
    if _is_unmeant(sentence, start, end):
        return set()
    starts = {"varies": 0}  # as in "Subject to this modification, the appeal is dismissed"
    return {name for name, cue in _EFFECTS.items() if cue.search(sentence, starts.get(name, start))}


def _is_unmeant(sentence: str, start: int, end: int) -> bool:
    """Tell whether the words of an order only state a rule, a wish or a quotation."""
    return bool(
        _HYPOTHETICAL.search(sentence, 0, start)
        or _QUESTION.search(sentence, start, end)
        or _CONDITIONAL.match(sentence, end)
        or sentence.count("”") > sentence.count("“")
        or (sentence.endswith('"') and sentence.count('"') % 2)
    )


def _disposition(effects: set[str], dismissal_affirms: bool) -> Disposition | None:
    if "varies" in effects or {"allowed", "dismissed"} <= effects:
        return "varied"
    # Once an appeal is allowed, what is affirmed is the decision of a court further down.
    if "allowed" in effects:
        return "reversed"
    if "upsets" in effects:
        return (
            "varied" if "upholds" in effects or (dismissal_affirms and "dismissed" in effects) else "reversed"
        )
    if "upholds" in effects or (dismissal_affirms and "dismissed" in effects):
        return "affirmed"
    return "dismissed" if "dismissed" in effects else None
