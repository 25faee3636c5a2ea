"""The holding and the disposition, from the deciding judges' own sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from legalretrieve_reranker.details.english import cues
from legalretrieve_reranker.details.judgment import Judgment
from legalretrieve_reranker.details.records import Disposition
from legalretrieve_reranker.text.language import Section, Span

_WIDEST_GAP = 4  # sentences between two parts of one order
_SHORT = 80

_STATEMENT = re.compile("|".join(cues.STATEMENTS))
_HYPOTHETICAL = re.compile(cues.HYPOTHETICAL)
_CONDITIONAL = re.compile(cues.CONDITIONAL)
_HOLDINGS = [re.compile(pattern) for pattern in cues.HOLDINGS]
_EFFECTS = {
    "upholds": re.compile(cues.UPHOLDS),
    "upsets": re.compile(cues.UPSETS),
    "varies": re.compile(cues.VARIES),
    "allowed": re.compile(cues.ALLOWED),
    "dismissed": re.compile(cues.DISMISSED),
}


def holding(judgment: Judgment) -> Span | None:
    """The last sentence in which the court says what it holds, or failing that what it concludes."""
    spans = [
        judgment.analysis.spans[at] for at in _own_sentences(judgment, judgment.text, cues.HOLDING_STEMS)
    ]
    for pattern in _HOLDINGS:
        for start, end in reversed(spans):
            cue = pattern.search(judgment.text, start, end)
            if cue and not _HYPOTHETICAL.search(judgment.text[start : cue.start()].lower()):
                return start, end
    return None


def outcome(judgment: Judgment, dismissal_affirms: bool) -> tuple[Disposition | None, Span | None]:
    """The disposition and the ruling. In the United States, to dismiss an appeal is not to affirm."""
    statements = dict(_statements(judgment))
    order = list(statements)[-1:]
    for at in reversed(list(statements)[:-1]):
        if order[0] - at > _WIDEST_GAP:
            break
        order.insert(0, at)
    voices = judgment.analysis.voices
    runs = [run for run in judgment.runs(Section.RULING) if voices[run[0]] != "separate_opinion"]
    if not order:
        return None, judgment.span(runs[0]) if runs else None
    effects = _effects(statements[at] for at in order)
    # Judges who each say what they would do may disagree, and only a count would tell who prevails.
    personal = _effects(
        sentence for sentence in statements.values() if re.search(r"\bi\b.{0,30}would", sentence)
    )
    disposition = None if {"allowed", "dismissed"} <= personal else _disposition(effects, dismissal_affirms)
    around = [run for run in runs if order[-1] in run]
    first, last = min(order[0], around[0][0] if around else order[0]), around[0][-1] if around else order[-1]
    while voices[last] == "separate_opinion":
        last -= 1
    return disposition, judgment.span(range(first, last + 1))


def _own_sentences(judgment: Judgment, text: str, stems: Iterable[str]) -> list[int]:
    """The positions of the sentences that hold a stem and may be the deciding court's."""
    analysis = judgment.analysis
    found = set()
    for stem in stems:
        at = text.find(stem)
        while at >= 0:
            sentence = max(bisect_right(analysis.spans, (at, len(text))) - 1, 0)
            found.add(sentence)
            at = text.find(stem, max(at + 1, analysis.spans[sentence][1]))
    return [at for at in sorted(found) if analysis.voices[at] != "separate_opinion"]


def _statements(judgment: Judgment) -> Iterator[tuple[int, str]]:
    # The one capital whose lower case is two characters would shift the offsets.
    lower = judgment.text.replace("İ", "I").lower()
    for at in _own_sentences(judgment, lower, cues.STEMS):
        sentence = " ".join(lower[slice(*judgment.analysis.spans[at])].split())
        if (
            (statement := _STATEMENT.search(sentence))
            and not _HYPOTHETICAL.search(sentence, 0, statement.start())
            and not _CONDITIONAL.match(sentence, statement.end())
        ):
            yield at, sentence[statement.start() :]


def _effects(sentences: Iterable[str]) -> set[str]:
    return {effect for sentence in sentences for effect, cue in _EFFECTS.items() if cue.search(sentence)}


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
