"""A PDF's lines joined into paragraphs again, across pages too."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from legalretrieve_indexer.readers.documents.markup import CJK, page_mark, spaced
from legalretrieve_indexer.readers.pdf.margins import PrintedLine, usual_pitch

_IS_CJK = re.compile(f"[{CJK}]")
# Typesetting leaves a gap between Chinese and Latin characters, which comes out as a space.
_GAP = re.compile(f"(?<=[{CJK}]) (?=[!-~])|(?<=[!-~]) (?=[{CJK}])")
_ENDED = re.compile(r"[.?!:;。？！：；][\"'”’)）\]]*[\d⁰¹²³⁴⁵⁶⁷⁸⁹]{0,2}$")
_ITEM = re.compile(r"(?:\d{1,3}[.)]|\(\w{1,4}\)|\[\d{1,3}\])\s|[（(]?[一二三四五六七八九十\d]{1,3}[、）]")
_NUMBER = re.compile(r"(\d{1,3})\.\s")
_FOOTNOTE = re.compile(r"[-—–_]{4}|[\d*†①-⑳]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def marked_paragraphs(pages: list[list[PrintedLine]], labels: list[str]) -> str:
    """Return marked text for `document_of`. Footnotes follow the paragraph that they interrupt."""
    if not any(pages):
        return ""
    setting, hyphens = _Typesetting(pages), _Hyphens(pages)
    pieces: list[str] = []
    before = None
    for line in setting.reading_order():
        text = _GAP.sub("", spaced(line.text)).translate(_LIGATURES)
        if before is None or not setting.continues(before, line):
            pieces.append("\n")
        elif pieces[-1].endswith("\xad") or hyphens.is_soft(before.text, text):
            pieces[-1] = pieces[-1][:-1]
        elif not (
            _IS_CJK.search(before.text[-1] + line.text[0]) or re.search(r"[^\s:][-–—]$", before.text[-2:])
        ):
            pieces.append(" ")
        if before is None or line.page != before.page:
            pieces.append(page_mark(labels[line.page]))
        pieces.append(text)
        before = line
    return "".join(pieces).replace("\xad", "")


class _Typesetting:
    """The document's margins, line pitch and type size."""

    def __init__(self, pages: list[list[PrintedLine]]) -> None:
        self._pages, self._pitch = pages, usual_pitch(pages)
        lines = [line for page in pages for line in page]
        widths = sorted(line.right - line.left for line in lines)
        self._width = widths[int(len(widths) * 0.9)]
        self._lefts = [min((line.left for line in page), default=0) for page in pages]
        self._notes = {line for page in pages for line in _footnotes(page)}
        self._numbers = {int(found[1]) for line in lines if (found := _NUMBER.match(line.text))}

    def reading_order(self) -> Iterator[PrintedLine]:
        waiting: list[PrintedLine] = []
        before = None
        for line in (line for page in self._pages for line in page):
            if line in self._notes:
                waiting += [line] if line.text.strip("-—–_ ") else []
                continue
            # A footnote may itself go on to the next page.
            whole = waiting and (_ENDED.search(waiting[-1].text[-8:]) or line.page > waiting[-1].page + 1)
            if whole and not (before and self.continues(before, line)):
                yield from waiting
                waiting = []
            yield line
            before = line
        yield from waiting

    def continues(self, before: PrintedLine, line: PrintedLine) -> bool:
        if (before in self._notes) != (line in self._notes):
            return False
        width, size = before.right - before.left, before.size
        indent, indent_before = (each.left - self._lefts[each.page] for each in (line, before))
        apart = line.page == before.page and before.y - line.y > 1.3 * self._pitch
        chinese = _IS_CJK.search(line.text)
        hanging = _ITEM.match(before.text) and not chinese
        # The line was full if the next one's first word had no room on it. Quotations are narrower.
        needed = 2 * size if chinese else (len(line.text.split()[0]) + 2) * size / 2
        block = not chinese and (abs(indent - indent_before) < 1 or (hanging and indent > indent_before))
        full = self._width - indent_before - (indent_before if block else 0) - width < needed
        if _ENDED.search(before.text[-8:]):
            indented = indent - (0 if chinese else indent_before) > size / 2 and not hanging
            return full and not (apart or indented or self._opens_item(line))
        if not chinese and line.text[0].islower() and not _ITEM.match(line.text):
            return True
        heading = abs(line.size - size) > 0.1 * size or (apart and not before.text.endswith((",", "，")))
        wide = width > (0.4 if full and block else 0.7) * self._width
        return wide and not heading and not (apart and _ITEM.match(line.text))

    def _opens_item(self, line: PrintedLine) -> bool:
        """Tell whether a line opens an item. A number with no neighbour ends a citation instead."""
        if found := _NUMBER.match(line.text):
            return bool(self._numbers & {int(found[1]) - 1, int(found[1]) + 1})
        return bool(_ITEM.match(line.text))


def _footnotes(page: list[PrintedLine]) -> list[PrintedLine]:
    """Return the lines in smaller type that end a page, from one that opens as a footnote does."""
    if len(page) < 3:
        return []
    size = sorted(line.size for line in page[:5])[len(page[:5]) // 2]
    start = len(page)
    while start and page[start - 1].size < 0.92 * size:
        start -= 1
    return page[start:] if start < len(page) and _FOOTNOTE.match(page[start].text) else []


class _Hyphens:
    """The document's own spellings, which tell a word broken at a line's end from a compound."""

    def __init__(self, pages: list[list[PrintedLine]]) -> None:
        lines = [line.text.lower() for page in pages for line in page]
        self._words: Counter[str] = Counter()
        for before, line in pairwise(["", *lines]):
            words = re.findall(r"[a-z]+-?", line)[before.endswith("-") : -1 if line.endswith("-") else None]
            self._words.update(word.rstrip("-") for word in words)
            self._words.update(a + b.rstrip("-") for a, b in pairwise(words) if a.endswith("-"))
        broken = [halves for pair in pairwise(lines) if (halves := _halves(*pair))]
        whole = sum(self._words[head + tail] > self._words[f"{head}-{tail}"] for head, tail in broken)
        # Word processors break lines only at hyphens that were typed.
        self._hyphenates = whole > len(broken) / 3

    def is_soft(self, before: str, line: str) -> bool:
        if not (halves := _halves(before, line)):
            return False
        head, tail = halves
        joined, compound = self._words[head + tail], self._words[f"{head}-{tail}"]
        if joined or compound:
            return joined > compound if self._hyphenates else not compound
        return self._hyphenates and not all(len(half) > 3 and self._words[half] for half in halves)


def _halves(before: str, line: str) -> tuple[str, str] | None:
    head, tail = re.search(r"([A-Za-z]+)-$", before[-30:]), re.match("[a-z]+", line)
    return (head[1].lower(), tail[0]) if head and tail else None
