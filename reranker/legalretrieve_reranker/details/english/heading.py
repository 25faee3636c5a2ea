"""The lines above an opinion, sorted into those about the case itself and those about the decision below."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from legalretrieve_reranker.details.dates import ENGLISH_DATE
from legalretrieve_reranker.details.english import cues

_LONGEST_HEADING = 6000
_LONGEST_HISTORY = 250
# In lines.
_MOST_LINES = 80
_LONGEST_NOTICE = 12
_FEWEST_NUMBERED = 10
_APPEAL_REACH = 4  # the court below, its judge, number and citation

_PROSE = re.compile(r"(?: [a-z]{2,20},?){6}")
_PARTY = re.compile(cues.PARTY)
_COLUMN_GAP = re.compile(r"(?:^| )[)|§](?= |$)(?<!\( \))(?! \d)| {3,}|(?<=, \d{4}) +(?=[A-Z]{5})")
_LINE_NUMBER = re.compile(r"\d\d?(?: +|$)")
_FIELD = re.compile(cues.FIELD, re.IGNORECASE)
_OPEN_LABEL = re.compile(cues.OPEN_LABEL, re.IGNORECASE)
_OPINION_START = re.compile(cues.OPINION_START)
_VENDOR = re.compile(cues.VENDOR, re.IGNORECASE)
_APPEAL_FROM = re.compile(cues.APPEAL_FROM, re.IGNORECASE)
_AUTHORITIES = re.compile(cues.AUTHORITIES, re.IGNORECASE)
_UNDER_APPEAL = re.compile(cues.UNDER_APPEAL, re.IGNORECASE)
_ERRATA = re.compile(rf"{cues.ERRATA}((?:issued|released) (?:on )?{ENGLISH_DATE})", re.IGNORECASE)
_UP_TO_DATE = re.compile(rf".*{ENGLISH_DATE}")


class HeadingLine(NamedTuple):
    """`after_appeal` marks a line just under "On appeal from", which may be about either case."""

    text: str
    after_appeal: bool


class Heading(NamedTuple):
    """A vendor's lines and listed authorities are in neither."""

    own: list[HeadingLine]
    below: list[str]


def heading(text: str) -> Heading:
    own: list[HeadingLine] = []
    below: list[str] = []
    is_listing = is_below = False
    reach = 0
    for line in _joined(chain.from_iterable(map(_cells, _lines(text)))):
        is_below = is_below or bool(_UNDER_APPEAL.match(line))
        reach -= 1
        if _APPEAL_FROM.match(line) or is_below:
            # A longer line is an opinion's first paragraph, whose citations are authorities.
            below += [line] * (len(line) <= _LONGEST_HISTORY)
            reach = _APPEAL_REACH + 1
        elif _AUTHORITIES.match(line):
            is_listing = True
        elif not _VENDOR.match(line) and (not is_listing or _FIELD.match(line)):
            own.append(HeadingLine(line, reach > 0))
    if any("ERRATA" in line.text for line in own) and (
        issued := _ERRATA.search(" ".join(text[:_LONGEST_HEADING].split()))
    ):
        own.append(HeadingLine(issued[1], False))
    return Heading(own, below)


def _lines(text: str) -> Iterator[str]:
    """Read lines up to the first of prose, unless that is a notice with more of the heading under it."""
    lines = _unnumbered(
        list(filter(None, map(str.strip, text[:_LONGEST_HEADING].splitlines())))[:_MOST_LINES]
    )
    has_begun = False
    for at, line in enumerate(lines):
        plain = " ".join(line.split())
        prose = _PROSE.search(plain)
        if (
            not prose
            or _PARTY.search(plain)
            or (_APPEAL_FROM.match(plain) and len(plain) <= _LONGEST_HISTORY)
        ):
            has_begun = has_begun or bool(_OPINION_START.match(line))
            yield line
            continue
        # A PDF may run the heading's last line into the first paragraph.
        if _FIELD.match(plain) and (start := _UP_TO_DATE.match(plain, 0, prose.start())):
            yield start[0]
        following = lines[at + 1 : at + 1 + _LONGEST_NOTICE]
        if has_begun or _OPINION_START.match(line) or not any(map(_FIELD.match, following)):
            return


def _unnumbered(lines: list[str]) -> list[str]:
    """Remove the line numbers that pleading paper has down its margin."""
    numbers = [int(found[0]) for line in lines if (found := _LINE_NUMBER.match(line))]
    if numbers[:_FEWEST_NUMBERED] != list(range(1, _FEWEST_NUMBERED + 1)) or 2 * len(numbers) < len(lines):
        return lines
    return list(
        filter(None, (line[found.end() :] if (found := _LINE_NUMBER.match(line)) else line for line in lines))
    )


def _cells(line: str) -> Iterator[str]:
    """Split a caption that is set in columns, with brackets or spaces between them."""
    return filter(None, (" ".join(cell.split()) for cell in _COLUMN_GAP.split(line)))


def _joined(cells: Iterator[str]) -> Iterator[str]:
    """Put each label on one line with its value."""
    label = ""
    for cell in cells:
        if label and _FIELD.match(cell):
            yield label
        elif label:
            cell = f"{label} {cell}"
        label = cell if _OPEN_LABEL.fullmatch(cell) else ""
        if not label:
            yield cell
