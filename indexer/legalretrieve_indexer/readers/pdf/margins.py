"""Running heads, page numbers and line numbers: what a PDF prints around its text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

EDGE_LINES = 3
_PAGE_NUMBER = re.compile(r"(?i)[-–—\[(\s]*(?:page|第)?\s*(\d{1,4})\s*页?\W*(?:(?:of|共|/)\s*\d+\s*页?)?\W*")
_LINE_NUMBER = re.compile(r"(\d\d?)(?:\s+|$)")


class PrintedLine(NamedTuple):
    """A line on a page. Lengths are in points, and `y` is the baseline's height above the foot."""

    text: str
    page: int
    left: float
    right: float
    y: float
    size: float


def usual_pitch(pages: list[list[PrintedLine]]) -> float:
    drops = Counter(round(a.y - b.y) for page in pages for a, b in pairwise(page) if a.y - b.y > 1)
    return min(drops, key=lambda drop: (-drops[drop], drop), default=0)


def without_margins(pages: list[list[PrintedLine]]) -> list[list[PrintedLine]]:
    pages = [_without_line_numbers(page) for page in pages]
    pitch = usual_pitch(pages)
    ordered = [sorted(page, key=lambda line: line.y) for page in pages]
    edges = [edge[: EDGE_LINES + 1] for page in ordered for edge in (page, page[::-1])]
    seen: dict[object, set[int]] = defaultdict(set)
    for edge in edges:
        for line in edge[:EDGE_LINES]:
            for key in (_line_key(line), *_counters(line)):
                seen[key].add(line.page)
    dropped: set[PrintedLine] = set()
    for edge in edges:
        for at, line in enumerate(edge[:EDGE_LINES]):
            number = _PAGE_NUMBER.fullmatch(line.text[:40])
            numbered = bool(number and int(number[1]) == line.page + 1)
            counts = any(len(seen[key]) > 1 for key in _counters(line))
            repeats = len(seen[_line_key(line)])
            if not (numbered or counts or repeats > 1):
                break
            # Lines of the body can repeat too, but do not stand apart from it.
            inner = edge[at + 1] if at + 1 < len(edge) else None
            apart = inner and (abs(line.y - inner.y) > 1.2 * pitch or line.size < 0.9 * inner.size)
            if apart or numbered or (counts and number):
                dropped.update(edge[: at + 1])
    if 2 * _length(dropped) > _length(chain(*pages)):  # the pages are copies of each other
        dropped = {line for line in dropped if _PAGE_NUMBER.fullmatch(line.text[:40])}
    # What is a running head on some pages is one on all, even where it crowds the text.
    heads = set(map(_line_key, dropped))
    return [[line for line in page if _line_key(line) not in heads] for page in pages]


def _length(lines: Iterable[PrintedLine]) -> int:
    return sum(len(line.text) for line in lines)


def _line_key(line: PrintedLine) -> object:
    return round(line.y / 4), "".join(line.text.split())


def _counters(line: PrintedLine) -> list[object]:
    """Return keys that two lines share if they differ only by numbers, one going up with the page."""
    y, text = round(line.y / 4), line.text[:200]
    shape = re.sub(r"[\d\s]+", "", text)
    return [(y, shape, int(number) - line.page) for number in re.findall(r"\d+", text)]


def _without_line_numbers(page: list[PrintedLine]) -> list[PrintedLine]:
    """Drop the numbers that pleading paper prints, from 1, down the left margin."""
    numbered: dict[PrintedLine, str] = {}
    for line in sorted(page, key=lambda line: -line.y):
        if (found := _LINE_NUMBER.match(line.text)) and int(found[1]) == len(numbered) + 1:
            numbered[line] = line.text[found.end() :]
    if not 24 <= len(numbered) <= 32:
        return page
    return [line._replace(text=text) for line in page if (text := numbered.get(line, line.text))]
