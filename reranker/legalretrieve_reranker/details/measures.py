"""The quantities on which cases of a kind turn, in a judgment or in a query."""

import re
from bisect import bisect_right
from collections import Counter
from importlib import import_module

from legalretrieve_reranker.details.judgment import sentences_with
from legalretrieve_reranker.details.mentions import Kind, QuantityMention
from legalretrieve_reranker.details.records import Measure
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_reranker.text.language import Section, Voice
from legalretrieve_reranker.text.measures import plain_number

_HEADING = 3000


def measures(analysis: Analysis) -> tuple[Measure, ...]:
    """Return the court's own figures, from its reasoning or else its facts. Figures at odds give none."""
    is_story = Section.REASONING not in analysis.sections
    causes = " ".join(item.name for item in analysis.basis if item.kind in ("charge", "cause"))
    charges = {item.name for item in analysis.basis if item.kind == "charge"}
    found = []
    for kind in import_module(f"{__package__}.{LANGUAGES[analysis.language].name.lower()}.measures").KINDS:
        if kind.adds_up and not is_story and sum(bool(re.search(kind.about, one)) for one in charges) > 1:
            continue  # each charge has a figure of its own
        subject = analysis.folded if is_story else causes or _matter(analysis.folded, kind)
        mentions = _most_telling(analysis, kind, is_story) if re.search(kind.about, subject) else []
        if mentions and (one := _prevailing(mentions, kind.adds_up)):
            voice = None if is_story else _voice(analysis, one.span[0])
            found.append(Measure(kind.name, plain_number(one.value), one.unit, one.span, voice))
    return tuple(found)


def _matter(text: str, kind: Kind) -> str:
    named = kind.matter and kind.matter.search(text, 0, _HEADING)
    return named[0] if named else text


def _most_telling(analysis: Analysis, kind: Kind, is_story: bool) -> list[QuantityMention]:
    """Return the mentions by the best speaker. A short criminal judgment adopts the indictment's figures."""
    is_charged = any(item.kind == "charge" for item in analysis.basis)
    sentences = sentences_with(analysis, analysis.folded, kind.clues.split())
    for section in Section.REASONING, Section.FACTS:
        parts = (analysis.spans[at] for at in sentences if analysis.sections[at] == section)
        found = [one for part in parts for one in kind.mentions(analysis.folded, part, is_story)]
        if is_story and found:
            return found
        speakers: list[tuple[Voice | None, ...]] = [("court", "lower_court", None)]
        if section == Section.FACTS:
            if is_charged:
                speakers.append(("party",))
            if not kind.adds_up:
                speakers.append(("evidence",))
        for voices in speakers:
            if own := [one for one in found if _voice(analysis, one.span[0]) in voices]:
                return own
    return []


def _voice(analysis: Analysis, offset: int) -> Voice | None:
    return analysis.voices[bisect_right(analysis.spans, (offset, len(analysis.folded))) - 1]


def _prevailing(mentions: list[QuantityMention], adds_up: bool) -> QuantityMention | None:
    """Return the only figure, or a total that no other exceeds.

    Where figures do not add up, the commonest.
    """
    if adds_up:
        largest = max(mentions, key=lambda one: (one.value, one.rank))
        return largest if largest.rank or all(one.value == largest.value for one in mentions) else None
    best = max(one.rank for one in mentions)
    surest = [one for one in mentions if one.rank == best]
    [(value, count)] = Counter(one.value for one in surest).most_common(1)
    return next(one for one in surest if one.value == value) if 2 * count > len(surest) else None
