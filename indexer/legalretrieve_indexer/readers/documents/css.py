"""The elements that a page's styles hide or strike out. Only sheets inside the page are read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from legalretrieve_indexer.readers.documents.markup import CONCEALED, STRUCK, Element, Style

_CUES = re.compile(r"(?i)display\s*:\s*none|visibility|mso-hide|line-through")
_HIDING = {"display": {"none"}, "visibility": {"hidden", "collapse"}, "mso-hide": {"all"}}
_DECORATION = "text-decoration"
_ON_SCREEN = re.compile(r"(?i)(?:^|,)\s*(?:only\s+)?(?:screen|all|)\s*(?:,|$)")

Declaration = tuple[bool, str, set[str]]  # whether important, the property, and the words of its value


def unshown(root: Element) -> dict[Element, Style]:
    """Find the elements whose text a reader does not see, or sees struck out."""
    sheets = [
        sheet.text or "" for sheet in root.iter("{*}style") if _ON_SCREEN.search(sheet.get("media", ""))
    ]
    declared: dict[Element, list[Declaration]] = defaultdict(list)
    if any(map(_CUES.search, sheets)):
        declared.update(_from_sheets(root, sheets))
    for element in root.iterfind(".//*[@style]"):
        if element in declared or _CUES.search(element.get("style", "")):
            declared[element] += _declarations(element.get("style"))
    found = {}
    for element, declarations in declared.items():
        values = {name: words for _, name, words in sorted(declarations, key=lambda each: each[0])}
        # Pages hide themselves whole until a script has run.
        if element.tag not in ("html", "body") and any(
            values.get(name, set()) & _HIDING[name] for name in _HIDING
        ):
            found[element] = CONCEALED
        elif "line-through" in values.get(_DECORATION, ()):
            found[element] = STRUCK
    return found


def _from_sheets(root: Element, sheets: list[str]) -> Iterator[tuple[Element, list[Declaration]]]:
    """Yield each element's declarations, from the weakest selector to the strongest."""
    import cssselect2

    matcher = cssselect2.Matcher()
    for rule in (rule for sheet in sheets for rule in _rules(sheet)):
        if declarations := _declarations(rule.content):
            try:
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    if selector.pseudo_element is None:
                        matcher.add_selector(selector, declarations)
            except cssselect2.SelectorError:
                continue  # as browsers do
    for wrapped in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        if matches := matcher.match(wrapped):
            yield wrapped.etree_element, [each for *_, declarations in matches for each in declarations]


def _rules(sheet: Any) -> Iterator[Any]:
    import tinycss2

    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield rule
        elif getattr(rule, "lower_at_keyword", "") == "media" and _ON_SCREEN.search(
            tinycss2.serialize(rule.prelude)
        ):
            yield from _rules(rule.content or "")


def _declarations(block: Any) -> list[Declaration]:
    import tinycss2

    return [
        (each.important, name, {word.lower_value for word in each.value if word.type == "ident"})
        for each in tinycss2.parse_blocks_contents(block)
        if each.type == "declaration"
        and (name := each.lower_name.removesuffix("-line")) in (*_HIDING, _DECORATION)
    ]
