"""Web pages, without the site around the judgment."""

import re

from legalretrieve_indexer.readers.layout import (
    BLOCK,
    CELL,
    GLUE,
    HIDDEN,
    INLINE,
    RAISED,
    ROW,
    Element,
    Style,
    document_of,
    opinion_line,
    page_mark,
    render,
    spaced,
)
from legalretrieve_indexer.readers.numerals import numeral
from legalretrieve_indexer.readers.source import MAX_MARKUP_BYTES, Document, Source
from legalretrieve_indexer.readers.text import decode
from legalretrieve_reranker.errors import Error

_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|div|figcaption|footer|form|h[1-6r]|header|main|"
    "section|table|[ou]l|p|author|attorneys|court|decisiondate|docketnumber|footnote|judges|parties"
)
_UNSEEN = re.compile(
    "button|del|iframe|nav|noscript|object|script|select|style|svg|template|textarea|title|xml"
)
_INVISIBLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_FURNITURE = re.compile(
    r"(?i)(?:(?:site|page|top|main)[-_]?)?(?:ads?|advert\w*|aside|banner|breadcrumbs?|complementary|contentinfo|"
    r"cookies?(?:[-_]\w+)?|copyright|footer|menu|nav|navbar|navigation|related|share|sidebar|toolbar)"
)
_PROSE = re.compile(r"[。《]|\.$")  # a sentence may be nearly all links to authorities
# Where pkulaw, China Judgments Online (old and new), and then any site put the judgment itself.
_CONTAINERS = (
    "//*[@id='divFullText' or @id='DivContent' or @class='PDF_pox']",
    "//main | //*[@role='main']",
)
_PAGE_CLASSES = {"page-label", "star-pagination", "page-number"}
_LIST_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


def read_html(source: Source) -> Document:
    root = _parse(decode(source.read(MAX_MARKUP_BYTES)))
    for path in _CONTAINERS:
        found = root.xpath(path)
        if isinstance(found, list) and len(found) == 1:
            root = found[0]  # type: ignore[assignment]
            break
    return document_of(render(root, _Styles(_furniture(root))))


def marked_fragment(html: str) -> str:
    """Markup that is all judgment, for `document_of`."""
    return render(_parse(html), _Styles(set()))


def _parse(html: str) -> Element:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser drops what follows the end of the page, where browsers show it.
    html = re.sub(r"(?i)</(?:body|html)\s*>", "", html)
    root = etree.fromstring(f"{html}<p>".encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise Error("the HTML is damaged, or nested too deeply")
    return root


def _furniture(root: Element) -> set[Element]:
    """Parts that are named as furniture or are lists of links, unless they hold most of the text."""
    sizes: dict[Element, tuple[int, ...]] = {}  # characters, those in links, links, signs of prose
    for element in reversed(list(root.iter())):
        own = "".join((text or "").strip() for text in (element.text, *(child.tail for child in element)))
        counts = zip(
            (len(own), 0, 0, bool(_PROSE.search(own))), *map(sizes.__getitem__, element), strict=True
        )
        size, linked, links, prose = map(sum, counts)
        if element.tag == "a" and "href" in element.attrib:
            linked, links, prose = size, 1, 0
        sizes[element] = (0, 0, 0, 0) if _UNSEEN.fullmatch(element.tag) else (size, linked, links, prose)
    found = set()
    for element, (size, linked, links, prose) in sizes.items():
        names = [element.tag, *" ".join(element.get(key, "") for key in ("id", "class", "role")).split()]
        named = any(map(_FURNITURE.fullmatch, names)) or ("header" in names and links and linked > size / 5)
        menu = element.tag in ("div", "ul", "table") and links > 1 and linked > 0.8 * size and not prose
        if (named or menu) and size < sizes[root][0] / 2:
            found.add(element)
    for note in root.iter():
        if "footnote" in f"{note.get('id')} {note.get('class')} {note.get('role')}".lower():
            found -= {note, *note.iterancestors()}
    return found


class _Styles:
    def __init__(self, furniture: set[Element]) -> None:
        self._furniture = furniture
        self._counts: dict[Element, int] = {}

    def __call__(self, element: Element) -> Style:
        tag, classes = element.tag, set(element.get("class", "").split())
        if element in self._furniture:
            return Style("\n" if _BLOCKS.fullmatch(tag) else "", skip=True)
        hidden = "hidden" in element.attrib or _INVISIBLE.search(element.get("style", ""))
        if hidden or _UNSEEN.fullmatch(tag):
            return HIDDEN
        if _PAGE_CLASSES & {tag, *classes} and not len(element) and len(element.text or "") < 20:
            label = (element.text or "").strip(" *\n")
            return Style(page_mark(label) if label else "", skip=True)
        if "opinion" in (tag, *classes):
            return Style(opinion_line(element.get("type") or element.get("data-type")), "\n")
        if "num" in classes and re.fullmatch(r"\d{1,4}", number := (element.text or "").strip()):
            return Style(f"\n{number}.{GLUE}", skip=True) if tag == "span" else BLOCK
        if tag == "pre":
            return Style("\n" + "\n".join(map(spaced, _text(element).split("\n"))), "\n", skip=True)
        if tag == "sup":
            return RAISED
        if tag == "li":
            return Style(f"\n{self._number(element)}", "\n")
        if tag in ("tr", "td", "th"):
            return ROW if tag == "tr" else CELL
        return BLOCK if _BLOCKS.fullmatch(tag) else INLINE

    def _number(self, item: Element) -> str:
        parent = item.getparent()
        if parent is None or parent.tag != "ol":
            return ""
        following = self._counts.get(parent, _integer(parent.get("start"), 1))
        number = _integer(item.get("value"), following)
        self._counts[parent] = number + 1
        return f"{numeral(number, _LIST_FORMATS.get(parent.get('type', ''), 'decimal'))}.{GLUE}"


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _integer(value: str | None, default: int) -> int:
    found = re.match(r"\s*(\d{1,9})", value or "")
    return int(found[1]) if found else default
