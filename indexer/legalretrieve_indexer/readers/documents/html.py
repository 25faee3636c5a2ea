"""Web pages, without the site around the judgment."""

import re
from html import unescape
from html.entities import html5

from legalretrieve_indexer.readers.decoding import decode
from legalretrieve_indexer.readers.documents.css import unshown
from legalretrieve_indexer.readers.documents.furniture import UNSEEN, furniture
from legalretrieve_indexer.readers.documents.markup import (
    BLOCK,
    CELL,
    CONCEALED,
    GLUE,
    HIDDEN,
    INLINE,
    RAISED,
    ROW,
    STRUCK,
    Element,
    Style,
    document_of,
    omitted,
    opinion_line,
    page_mark,
    render,
    spaced,
)
from legalretrieve_indexer.readers.documents.numerals import numeral
from legalretrieve_indexer.readers.source import MAX_MARKUP_BYTES, Document, Source
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|div|figcaption|footer|form|h[1-6r]|header|main|"
    "section|table|[ou]l|p|author|attorneys|court|decisiondate|docketnumber|footnote|judges|parties"
)
# Where pkulaw and China Judgments Online, old and new, put the judgment and nothing else.
_CONTAINER = "//*[@id='divFullText' or @id='DivContent' or @class='PDF_pox']"
_BLOCK_TAG = re.compile(r"<(?i:p|br ?/?|/(?:p|div|li|tr|h[1-6]|pre|blockquote))>")
_INLINE_TAG = re.compile(r"</(?i:[abisu]|del|em|font|ins|mark|span|strike|strong|su[bp])>")
_ESCAPED_AGAIN = re.compile(r"&(?:amp;)+(?=#?\w{2,8};)")
_ENTITY = re.compile(r"&(#?\w{2,8};)")
_PAGE_CLASSES = {"page-label", "star-pagination", "page-number"}
_LIST_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


def read_html(source: Source) -> Document:
    root = _parse(decode(source.read(MAX_MARKUP_BYTES)))
    left_out = unshown(root)
    found = root.xpath(_CONTAINER)
    if isinstance(found, list) and len(found) == 1:
        root = found[0]  # type: ignore[assignment]
        left_out.pop(root, None)
    return document_of(render(root, _HtmlStyles(left_out | furniture(root))))


def marked_fragment(html: str) -> str:
    """Render markup that is all judgment, for `document_of`."""
    root = _parse(html)
    return render(root, _HtmlStyles(unshown(root)))


def without_markup(field: str) -> Document:
    """Strip the tags and entities that scrapers leave in a table's field. Other text stays as it is."""
    if "<" not in field and "&" not in field:
        return Document(field)
    field = _ESCAPED_AGAIN.sub("&", field)
    shown = _ENTITY.sub(_character, field)
    for markup in (field, shown):  # the tags may be escaped too
        blocks = len(_BLOCK_TAG.findall(markup))
        if blocks or _INLINE_TAG.search(markup):
            # In a text with a few stray tags, the lines are still the paragraphs.
            by_lines = markup.count("\n") > 4 * blocks
            return document_of(marked_fragment(markup.replace("\n", "<br>") if by_lines else markup))
    return Document(shown)


def _character(entity: re.Match[str]) -> str:
    """Decode a whole entity only: `unescape` would also read the "&not" of "&notice;"."""
    return unescape(entity[0]) if entity[1] in html5 or entity[1][0] == "#" else entity[0]


def _parse(html: str) -> Element:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser drops what follows the end of the page, where browsers show it.
    html = re.sub(r"(?i)</(?:body|html)\s*>", "", html)
    root = etree.fromstring(f"{html}<p>".encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise Error(Notice("damaged_html"))
    return root


class _HtmlStyles:
    def __init__(self, left_out: dict[Element, Style]) -> None:
        self._left_out = left_out
        self._counts: dict[Element, int] = {}

    def __call__(self, element: Element) -> Style:
        tag, classes = element.tag, set(element.get("class", "").split())
        if UNSEEN.fullmatch(tag):
            return HIDDEN
        if style := self._omission(element):
            return omitted(element, style)._replace(after="\n" if _BLOCKS.fullmatch(tag) else "")
        if _PAGE_CLASSES & {tag, *classes} and not len(element) and len(element.text or "") < 20:
            label = (element.text or "").strip(" *\n")
            return Style(page_mark(label) if label else "", skip=True)
        if "opinion" in (tag, *classes):
            return Style(opinion_line(element.get("type") or element.get("data-type")), "\n")
        if "num" in classes and re.fullmatch(r"\d{1,4}", number := (element.text or "").strip()):
            return Style(f"\n{number}.{GLUE}", skip=True) if tag == "span" else BLOCK
        if tag == "pre":
            return Style("\n" + render(element, self._in_pre, _with_line_breaks), "\n", skip=True)
        if tag == "sup":
            return RAISED
        if tag == "li":
            return Style(f"\n{self._number(element)}", "\n")
        if tag in ("tr", "td", "th"):
            return ROW if tag == "tr" else CELL
        return BLOCK if _BLOCKS.fullmatch(tag) else INLINE

    def _in_pre(self, element: Element) -> Style:
        return INLINE if element.tag == "pre" else self(element)

    def _omission(self, element: Element) -> Style | None:
        if element.tag in ("del", "s", "strike"):
            return STRUCK
        return self._left_out.get(element) or (CONCEALED if "hidden" in element.attrib else None)

    def _number(self, item: Element) -> str:
        parent = item.getparent()
        if parent is None or parent.tag != "ol":
            return ""
        following = self._counts.get(parent, _integer(parent.get("start"), 1))
        number = _integer(item.get("value"), following)
        self._counts[parent] = number + 1
        return f"{numeral(number, _LIST_FORMATS.get(parent.get('type', ''), 'decimal'))}.{GLUE}"


def _with_line_breaks(text: str | None) -> str:
    return "\n".join(map(spaced, (text or "").split("\n")))


def _integer(value: str | None, default: int) -> int:
    found = re.match(r"\s*(\d{1,9})", value or "")
    return int(found[1]) if found else default
