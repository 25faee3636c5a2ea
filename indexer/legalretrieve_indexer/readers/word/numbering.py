"""The numbers that Word shows before paragraphs, which its files do not spell out (ECMA-376, 17.9)."""

import re
from collections import defaultdict

from legalretrieve_indexer.readers.documents.markup import Element, spaced
from legalretrieve_indexer.readers.documents.numerals import numeral
from legalretrieve_indexer.readers.word.styles import Styles, attribute, children, setting

_LEVELS = 9


class Numbering:
    """The counters of a document's lists. Call `label` once for each paragraph, in order."""

    def __init__(self, numbering: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = children(numbering, "num", "numId")
        self._definitions = children(numbering, "abstractNum", "abstractNumId")
        # Lists with one definition count together, unless one overrides the start.
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def label(self, paragraph: Element) -> str:
        chain = [paragraph, *self._styles.chain(setting(paragraph, "pPr/pStyle"))]
        id = next(filter(None, (setting(link, "pPr/numPr/numId") for link in chain)), "")
        if (definition := self._definition(id)) is None:
            return ""
        overrides = children(self._lists[id], "lvlOverride", "ilvl")
        formats = children(definition, "lvl", "ilvl")
        for override in overrides.values():
            formats |= children(override, "lvl", "ilvl")
        levels = [formats.get(str(depth)) for depth in range(_LEVELS)]
        depth = _depth(chain, levels)
        starts = [int(setting(level, "start") or 0) for level in levels]

        counts = self._counts[definition]
        restart = setting(overrides.get(str(depth)), "startOverride")
        if restart and ((id, depth) not in self._begun or depth not in counts):
            counts[depth] = int(restart)
        else:
            counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        self._begun.add((id, depth))
        for other in range(_LEVELS):
            if other < depth:
                counts.setdefault(other, starts[other])
            elif other > depth and depth < int(setting(levels[other], "lvlRestart") or other):
                counts.pop(other, None)
        return _spelled(levels, depth, counts)

    def _definition(self, id: str) -> Element | None:
        definition = self._definitions.get(setting(self._lists.get(id), "abstractNumId"))
        if link := setting(definition, "numStyleLink"):
            style = next(iter(self._styles.chain(link)), None)
            linked = self._lists.get(setting(style, "pPr/numPr/numId"))
            return self._definitions.get(setting(linked, "abstractNumId"))
        return definition


def _depth(chain: list[Element], levels: list[Element | None]) -> int:
    styled = {setting(level, "pStyle"): depth for depth, level in enumerate(levels)}
    for link in chain:
        if (style := attribute(link, "styleId")) and style in styled:
            return styled[style]
        if depth := setting(link, "pPr/numPr/ilvl"):
            return min(max(int(depth), 0), _LEVELS - 1)
    return 0


def _spelled(levels: list[Element | None], depth: int, counts: dict[int, int]) -> str:
    level = levels[depth]
    if level is None or setting(level, "numFmt") == "bullet":
        return ""
    all_decimal = level.find("{*}isLgl") is not None

    def spell(found: re.Match[str]) -> str:
        at = int(found[1]) - 1
        return numeral(counts.get(at, 0), "decimal" if all_decimal else setting(levels[at], "numFmt") or "")

    label = re.sub("%([1-9])", spell, spaced(setting(level, "lvlText"))[:100]).strip()
    return f"{label}." if label.isdecimal() else label
