"""The charges, causes of action, statutes and cases that a text states."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from legalretrieve_reranker.records import Basis, BasisKind
from legalretrieve_reranker.text.english import cues
from legalretrieve_reranker.text.english.citations import paged_citations
from legalretrieve_reranker.text.english.statutes import statutes
from legalretrieve_reranker.text.language import Section, Span


def _choice(table: dict[str, str]) -> str:
    """Return a pattern with one group an entry, so that `lastindex` tells which matched."""
    return r"\b(?:" + "|".join(f"({pattern})" for pattern in table.values()).replace(" ", r"\s+") + r")\b"


_OFFENCES, _CAUSES = list(cues.OFFENCES), list(cues.CAUSES)
_OFFENCE = re.compile(_choice(cues.OFFENCES))
_CAUSE = re.compile(_choice(cues.CAUSES))
_CONVICTION = re.compile(r"convict(?:ed|ing|ions?)\b|guilty\s+(?:of|to|under)\b")
_DOUBTFUL = re.compile(rf"\b{cues.DOUBTFUL_CONVICTION}")
_UNDER_REVIEW = re.compile(cues.UNDER_REVIEW)
_ACTION = re.compile(rf" {cues.ACTION_FOR}\s+")
_FURTHER_CAUSE = re.compile(r"(?:,?\s+and|,)\s+(?:for\s+)?")
_OPENING_SENTENCES = 25
_PENAL_CODE = "Indian Penal Code s. "


def basis(text: str, spans: Sequence[Span], sections: Sequence[Section]) -> list[Basis]:
    """Return the legal basis that the text states, each item once, in order of appearance."""
    starts = [start for start, _ in spans]
    cited = list(paged_citations(text))
    own = {name for at, _, name in cited if sections[bisect_right(starts, at) - 1] is Section.PARTIES}
    found: list[tuple[int, BasisKind, str]] = [item for item in cited if item[2] not in own]
    found += [(at, "statute", name) for at, name in statutes(text)]
    found += [(at, "charge", name) for at, name in _charges(text, spans, sections)]
    found += [(at, "cause", name) for at, name in _causes(text, spans, sections)]
    found.sort(key=lambda item: item[0])
    return [Basis(*item) for item in dict.fromkeys(item[1:] for item in found)]


def _charges(text: str, spans: Sequence[Span], sections: Sequence[Section]) -> Iterator[tuple[int, str]]:
    """Yield the offences in the ruling, and in the facts' first conviction if an appeal is named near it."""
    told = False
    for at, ((start, end), section) in enumerate(zip(spans, sections, strict=True)):
        if section is not Section.RULING and (told or section is not Section.FACTS):
            continue
        sentence = text[start:end]
        lower = sentence.lower()
        if "convict" not in lower and "guilty" not in lower:  # much faster than the pattern
            continue
        if not (conviction := _CONVICTION.search(lower)) or _DOUBTFUL.search(lower):
            continue
        offences = [
            _OFFENCES[(match.lastindex or 0) - 1] for match in _OFFENCE.finditer(lower, conviction.end())
        ]
        for _, name in statutes(sentence[conviction.end() :]):
            offences.append(cues.PENAL_CODE_OFFENCES.get(name.removeprefix(_PENAL_CODE), ""))
        told = told or any(offences)
        nearby = text[start : spans[min(at + 1, len(spans) - 1)][1]].lower()
        if section is Section.RULING or _UNDER_REVIEW.search(nearby):
            yield from ((start, offence) for offence in offences if offence)


def _causes(text: str, spans: Sequence[Span], sections: Sequence[Section]) -> list[tuple[int, str]]:
    """Return the first causes of action that the opening of the facts names.

    Later ones are of other actions.
    """
    story = (span for span, section in zip(spans, sections, strict=True) if section is Section.FACTS)
    found = []
    for start, end in islice(story, _OPENING_SENTENCES):
        sentence = " " + text[start:end].lower()
        for action in _ACTION.finditer(sentence):
            link: re.Match[str] | None = action
            while link and (cause := _CAUSE.match(sentence, link.end())):
                found.append((start + cause.start(), _CAUSES[(cause.lastindex or 0) - 1]))
                link = _FURTHER_CAUSE.match(sentence, cause.end())
        if found:
            break
    return found
