"""What the lines above an opinion say."""

import re
from collections.abc import Iterator
from itertools import pairwise

from legalretrieve_reranker.details.courts import find_court
from legalretrieve_reranker.details.dates import ENGLISH_DATE, iso_date
from legalretrieve_reranker.details.english import cues
from legalretrieve_reranker.details.english.courts import commonwealth_court
from legalretrieve_reranker.details.references import reference_keys
from legalretrieve_reranker.text.english.citations import citations

_LONGEST_CAPTION = 4000
_MOST_LINES = 60
_LONGEST_LINE = 140

_PROSE = re.compile(r"(?: [a-z]{2,20},?){6}")
_DECIDED = re.compile(rf"{cues.DECIDED}({ENGLISH_DATE})", re.IGNORECASE)
_NOT_THE_DECISION = re.compile(cues.NOT_THE_DECISION, re.IGNORECASE)
_BARE_DATE = re.compile(rf"(?:^\W{{0,2}}|\(|\d\. )({ENGLISH_DATE})\W{{0,3}}$")
_DOCKET = re.compile(cues.DOCKET, re.IGNORECASE)
_CITATION_LABEL = re.compile(cues.CITATION_LABEL, re.IGNORECASE)
_APPEAL_FROM = re.compile(cues.APPEAL_FROM, re.IGNORECASE)


def caption_lines(text: str) -> list[str]:
    """The lines before the first that reads as prose."""
    lines: list[str] = []
    for line in filter(None, map(str.strip, text[:_LONGEST_CAPTION].splitlines())):
        if len(lines) == _MOST_LINES or (_PROSE.search(line) and not re.search(cues.PARTY, line)):
            break
        lines.append(" ".join(line.split()))
    return lines


def own_citations(lines: list[str]) -> tuple[str, ...]:
    found: list[str] = []
    for before, line in pairwise(["", *lines]):
        if cues.END_OF_CITATIONS in line.lower():
            break
        if _APPEAL_FROM.match(line) or (_APPEAL_FROM.match(before) and len(before) < 20):
            continue
        label = _CITATION_LABEL.match(line)
        bare = line[label.end() if label else 0 :].strip("[] .") if not line.startswith("[") else line
        # Indian reports open with a line of parallel citations.
        if label or reference_keys(line) or (not before and ";" in line):
            known = [name for _, name in citations(line)]
            found += known or [bare] * any(not key.startswith("no ") for key in reference_keys(bare))
    return tuple(dict.fromkeys(found))


def citations_below(lines: list[str]) -> Iterator[str]:
    for line in lines:
        if _APPEAL_FROM.match(line):
            yield from (name for _, name in citations(line))


def court(lines: list[str], own: tuple[str, ...]) -> str | None:
    labelled = filter(_CITATION_LABEL.match, lines)
    if by_citation := next(filter(None, map(commonwealth_court, (*own, *labelled))), None):
        return by_citation.name
    for line, following in pairwise([*lines[:12], ""]):
        if _APPEAL_FROM.match(line):
            break
        if len(line) < _LONGEST_LINE and re.search(cues.COURT_SIGN, line, re.IGNORECASE):
            # A name may run over two lines, and the second may make it another court's.
            runs_on = re.match(cues.SECOND_LINE_OF_COURT, following, re.IGNORECASE)
            name = (f"{line.rstrip(',.')}, {following}" if runs_on else line).rstrip(".")
            if find_court(name).jurisdiction:
                return re.sub("(?i)^in the ", "", name)
    return None


def date(lines: list[str]) -> str | None:
    lines = [line for line in lines if not _PROSE.search(line)]
    for line in lines:
        for decided in _DECIDED.finditer(line):
            if not _NOT_THE_DECISION.search(line[: decided.start()].rpartition(". ")[2][-30:]):
                return iso_date(decided[1])
    for before, line in pairwise(["", *lines]):
        is_labelled = _NOT_THE_DECISION.search(before) and len(before) < 20 and not before[-2:-1].isdigit()
        if (bare := _BARE_DATE.search(line)) and not (is_labelled or _NOT_THE_DECISION.search(line)):
            return iso_date(bare[1])
    return None


def docket(lines: list[str]) -> str | None:
    dockets = (_DOCKET.match(line) for line in lines if not _CITATION_LABEL.match(line))
    return next((match["number"] for match in dockets if match), None)
