"""A judgment as the extractors read it."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_reranker.text.language import Section, Span


@dataclass(frozen=True, slots=True)
class FoldedJudgment:
    """A judgment with its analysis. `text` and `title` are folded, and `original` is not."""

    original: str
    text: str
    title: str
    analysis: Analysis

    def runs(self, section: Section) -> list[range]:
        """Return the positions of the section's sentences, one range for each unbroken stretch."""
        sections = bytes(self.analysis.sections)
        runs = []
        start = sections.find(section)
        while start >= 0:
            stop = len(sections) - len(sections[start:].lstrip(bytes([section])))
            runs.append(range(start, stop))
            start = sections.find(section, stop)
        return runs

    def span(self, sentences: range) -> Span:
        return self.analysis.spans[sentences[0]][0], self.analysis.spans[sentences[-1]][1]

    def as_written(self, name: str) -> str:
        """Return a name in the source's own characters: folding turns 乾安 into 干安."""
        at = self.text.find(name)
        written = self.original[at : at + len(name)] if at >= 0 else name
        return "".join(own if plain >= "一" else plain for own, plain in zip(written, name, strict=True))

    def trimmed(self, start: int, end: int) -> Span | None:
        """Return the span without outer white space or a leading colon, or None if nothing is left."""
        passage = self.text[start:end].rstrip()
        inner = passage.lstrip(" \r\n:,、")
        return (start + len(passage) - len(inner), start + len(passage)) if inner else None


def sentences_with(analysis: Analysis, text: str, stems: Iterable[str]) -> list[int]:
    """Return the positions of the sentences that hold a stem. `text` has the offsets of the analysed one."""
    found = set()
    for stem in stems:
        at = text.find(stem)
        while at >= 0:
            sentence = max(bisect_right(analysis.spans, (at, len(text))) - 1, 0)
            found.add(sentence)
            at = text.find(stem, max(at + 1, analysis.spans[sentence][1]))
    return sorted(found)
