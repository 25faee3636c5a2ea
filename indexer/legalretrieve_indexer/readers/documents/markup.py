"""Trees of markup to lines of text, with the places where pages start."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from legalretrieve_indexer.readers.source import Document
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice, in_series

if TYPE_CHECKING:
    from lxml.etree import _Element

    Element = _Element
else:
    Element = Any

CJK = "\u3001-\u303f\u3400-\u9fff\uff01-\uff65"
# Control characters, which `spaced` keeps out of the text, mark what is settled later.
GLUE = "\x01"  # keeps a paragraph's number on its first line
_CELL_END, _PAGE_START, _PAGE_END = "\x02", "\x03", "\x04"
_RAISED_START, _RAISED_END = "\x05", "\x06"
_CONCEALED, _STRUCK, _BESIDE = "\x07", "\x08", "\x0e"
_OMISSIONS = {_CONCEALED: Notice("hidden_text"), _STRUCK: Notice("struck_text"), _BESIDE: Notice("side_bar")}
_OMITTED = "".join(_OMISSIONS)
# A paragraph's number goes with the last of its text.
_OMISSION = re.compile(rf"(?m)^[^\n{GLUE}]*{GLUE}\s*[{_OMITTED}][ {_OMITTED}]*$|[{_OMITTED}]")
_RAISED_AFTER_FIGURES = re.compile(f"([0-9][.,]?){_RAISED_START}([0-9]{{1,3}}){_RAISED_END}")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_PAGE = re.compile(f"{_PAGE_START}([^{_PAGE_END}]*){_PAGE_END}")
_SPACE = re.compile("[\x00-\x20\xa0]+")
_WRAPPED_CJK = re.compile(f"(?<=[{CJK}])\r?\n[ \t]*(?=[{CJK}])")
_OPINIONS = {
    r"in.?part|concur.*dissent": "concurrence in part and dissent in part",
    r"dissent": "dissent",
    r"concur": "concurrence",
    r"majority|lead|unam?[inm]+ous|plurality": "majority",
}


class Style(NamedTuple):
    """An element's rendering. With `skip`, its contents are left out."""

    before: str = ""
    after: str = ""
    skip: bool = False
    row: bool = False


INLINE, BLOCK, HIDDEN = Style(), Style("\n", "\n"), Style(skip=True)
ROW, CELL = Style("\n", "\n", row=True), Style(after=_CELL_END)
RAISED = Style(_RAISED_START, _RAISED_END)
# Left out as `HIDDEN` is, but with a note, since they may be words of the author's.
CONCEALED, STRUCK, BESIDE = (Style(mark, skip=True) for mark in _OMISSIONS)


def parse_xml(data: bytes) -> Element:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as cause:
        raise Error(Notice("damaged_xml", line=cause.lineno or 1)) from None
    if next(root.iter(etree.Entity), None) is not None:
        raise Error(Notice("xml_entities"))
    return root


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def spaced(text: str | None) -> str:
    """Collapse white space, and drop soft hyphens, which show only at the end of a line."""
    return _SPACE.sub(" ", _WRAPPED_CJK.sub("", text.replace("\xad", ""))) if text else ""


def text_in(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def omitted(element: Element, style: Style) -> Style:
    """Return `style`, or `HIDDEN` for an element with no words, which needs no note."""
    return style if text_in(element).strip() else HIDDEN


def omissions(marked: str) -> str:
    """Return the note on what was left out, if anything was."""
    kinds = [kind for mark, kind in _OMISSIONS.items() if mark in marked]
    return Notice("omitted", kinds=in_series(kinds)) if kinds else ""


def render(
    root: Element, style_of: Callable[[Element], Style], text_of: Callable[[str | None], str] = spaced
) -> str:
    """Return marked text, for `document_of`. `style_of` sees elements in order, and none that is skipped."""
    from lxml import etree

    pieces: list[str] = []
    opened: list[tuple[Style, int]] = []
    walk: Any = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "start":
            style = style_of(element)
            pieces.append(style.before)
            opened.append((style, len(pieces)))
            if style.skip:
                walk.skip_subtree()
            else:
                pieces.append(text_of(element.text))
        else:
            style, start = opened.pop()
            if style.row:
                pieces[start:] = [_row("".join(pieces[start:]))]
            pieces += style.after, text_of(element.tail) if opened else ""
    return "".join(pieces)


def page_mark(label: str) -> str:
    return f"{_PAGE_START}{spaced(label).strip()}{_PAGE_END}"


def footnote(label: str, marked: str) -> str:
    return f"\n[Footnote {spaced(label)}]{GLUE}{marked}\n"


def opinion_line(kind: object) -> str:
    """Return the line that opens an opinion, from a publisher's name for its type, if that is known."""
    names = (name for pattern, name in _OPINIONS.items() if re.search(pattern, str(kind)[:80].lower()))
    return next((f"\n[Opinion: {name}]\n" for name in names), "\n")


def document_of(marked: str, title: str = "", metadata: dict[str, Any] | None = None) -> Document:
    """Lay out one paragraph a line, with no blank ones. Page marks become the metadata `pages`."""
    if notice := omissions(marked):
        marked = _OMISSION.sub("", marked)
    marked = re.sub(rf"{GLUE}[\s{GLUE}]*", " ", _with_superscripts(marked)).replace(_CELL_END, "\t")
    text: list[str] = []
    pages: dict[int, str] = {}
    length, gap = 0, ""
    label = None
    for at, part in enumerate(_PAGE.split(marked)):
        if at % 2:
            label = part
        elif words := part.strip():
            gap += part[: len(part) - len(part.lstrip())]
            gap = "\n" if "\n" in gap else gap[:1]
            lines = (re.sub(" {2,}", " ", line.strip()) for line in words.split("\n"))
            gap = gap if text else ""
            if label is not None:
                pages[length + len(gap)] = label
            text.append(gap + "\n".join(filter(None, lines)))
            length += len(text[-1])
            gap, label = part[len(part.rstrip()) :], None
        else:
            gap += part
    found = {key: value for key, value in (metadata or {}).items() if value}
    found |= {"pages": [*map(list, pages.items())]} if pages else {}
    return Document("".join(text), title, found, notice)


def _with_superscripts(marked: str) -> str:
    """Keep a note's number raised after figures, or it would turn $500 into $5002."""
    marked = _RAISED_AFTER_FIGURES.sub(lambda found: found[1] + found[2].translate(SUPERSCRIPTS), marked)
    return marked.replace(_RAISED_START, "").replace(_RAISED_END, "")


def _row(marked: str) -> str:
    """Put a row of one-line cells on one line. Longer cells are a page's layout, and follow each other."""
    cells = [cell for cell in map(str.strip, marked.split(_CELL_END)) if cell]
    return ("\n" if any("\n" in cell for cell in cells) else "\t").join(cells)
