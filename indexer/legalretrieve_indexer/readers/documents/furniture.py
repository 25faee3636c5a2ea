"""The parts of a web page that are the site's, and not the judgment's. What is in doubt stays."""

import re
from typing import NamedTuple

from legalretrieve_indexer.readers.documents.markup import BESIDE, HIDDEN, Element, Style

UNSEEN = re.compile("button|iframe|nav|noscript|object|script|select|style|svg|template|textarea|title|xml")
_PLACE = r"(?i)(?:(?:site|page|top|main)[-_]?)?"
_SITES_NAME = re.compile(
    rf"{_PLACE}(?:ads?|advert(?:isement)?s?|aside|breadcrumbs?|complementary|cookies?[-_]\w+|"
    r"menu|nav|navbar|navigation|sidebar|toolbar)"
)
# A judgment may have a part of such a name too, so its contents decide.
_SHARED_NAME = re.compile(
    rf"{_PLACE}(?:advertising|banner|contentinfo|cookies?|copyright|footer|header|related|share)"
)
_BOILERPLATE = re.compile(
    r"(?i)\W*(?:©|(?:copyright|\(c\))\W*(?:\(c\)\W*)?\d{4}|(?:we|this (?:web)?site) uses? cookies|分享到"
    r"|(?:terms|privacy|contact|share|print)\b[^.]{0,40}$)"
    r"|.{0,100}(?:all rights reserved\W*$|版权所有(?![人权者])|ICP[备证])"
)
_LONGEST_BOILERPLATE = 300
_PROSE = re.compile(r"[。《]|\.$")  # a sentence may be nearly all links to authorities


class _TextCounts(NamedTuple):
    characters: int = 0
    linked: int = 0  # characters in links
    links: int = 0
    prose: int = 0  # signs of a sentence outside links


def furniture(root: Element) -> dict[Element, Style]:
    """Find menus, side bars and small print, unless they hold most of the text. Prose gets a note."""
    sizes = _sizes(root)
    found = {}
    for element, (size, linked, links, prose) in sizes.items():
        if not size or size >= sizes[root].characters / 2:
            continue
        names = [element.tag, *" ".join(element.get(key, "") for key in ("id", "class", "role")).split()]
        shared = any(map(_SHARED_NAME.fullmatch, names))
        menu = element.tag in ("div", "ul", "table") and links > 1 and linked > 0.8 * size
        if any(map(_SITES_NAME.fullmatch, names)) and element.tag != "section":
            found[element] = BESIDE if prose else HIDDEN
        elif (shared and size < _LONGEST_BOILERPLATE and _is_boilerplate(element)) or (
            (menu or (shared and linked > size / 5)) and not prose
        ):
            found[element] = HIDDEN
    for note in root.iter():
        if "footnote" in f"{note.get('id')} {note.get('class')} {note.get('role')}".lower():
            for holder in (note, *note.iterancestors()):
                found.pop(holder, None)
    return found


def _sizes(root: Element) -> dict[Element, _TextCounts]:
    sizes: dict[Element, _TextCounts] = {}
    for element in reversed(list(root.iter())):
        own = "".join((text or "").strip() for text in (element.text, *(child.tail for child in element)))
        counts = zip(
            (len(own), 0, 0, bool(_PROSE.search(own))), *map(sizes.__getitem__, element), strict=True
        )
        size = _TextCounts(*map(sum, counts))
        if element.tag == "a" and "href" in element.attrib:
            size = _TextCounts(size.characters, size.characters, 1, 0)
        sizes[element] = _TextCounts() if UNSEEN.fullmatch(element.tag) else size
    return sizes


def _is_boilerplate(element: Element) -> bool:
    return bool(_BOILERPLATE.match(" ".join(" ".join(map(str, element.itertext())).split())))
