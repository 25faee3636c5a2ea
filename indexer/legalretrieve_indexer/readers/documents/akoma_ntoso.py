"""Akoma Ntoso judgments, such as those of the UK's Find Case Law."""

from legalretrieve_indexer.readers.documents.css import unshown
from legalretrieve_indexer.readers.documents.markup import (
    BLOCK,
    CELL,
    GLUE,
    HIDDEN,
    INLINE,
    RAISED,
    ROW,
    STRUCK,
    Element,
    Style,
    document_of,
    footnote,
    name_of,
    omitted,
    opinion_line,
    page_mark,
    parse_xml,
    render,
    spaced,
    text_in,
)
from legalretrieve_indexer.readers.source import MAX_MARKUP_BYTES, Document, Source
from legalretrieve_reranker.details.dates import iso_date
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

_BLOCKS = ("p", "block", "heading", "subheading", "crossHeading", "listIntroduction", "tocItem", "br", "eol")
_STYLES = dict.fromkeys(_BLOCKS, BLOCK) | {"tr": ROW, "td": CELL, "th": CELL, "meta": HIDDEN}
_STYLES |= {"marker": Style(" "), "sup": RAISED}


def read_akoma_ntoso(source: Source) -> Document:
    root = parse_xml(source.read(MAX_MARKUP_BYTES))
    if name_of(root) != "akomaNtoso":
        raise Error(Notice("other_xml"))
    notes = list(root.iterfind(".//{*}meta//{*}note"))
    left_out = unshown(root) | dict.fromkeys(root.iter("{*}del"), STRUCK)

    def style_of(element: Element) -> Style:
        name = name_of(element)
        if element in left_out:
            return omitted(element, left_out[element])
        if name == "authorialNote":
            notes.append(element)
            return HIDDEN
        if name == "num":
            number = _text(element)
            return Style(f"\n{number}{'.' if number.isdecimal() else ''}{GLUE}", skip=True)
        if name == "opinion":
            return Style(opinion_line(element.get("type")), "\n")
        if name == "eop" and (page := element.get("number", "")).isdecimal():
            return Style(page_mark(str(int(page) + 1)))
        return _STYLES.get(name, INLINE)

    marked = [render(root, style_of)]
    for number, note in enumerate(notes, 1):
        note.tag = "note"
        marked.append(footnote(note.get("marker") or str(number), render(note, style_of)))
    author = _work(root, "FRBRauthor", "href").removeprefix("#")
    courts = (body for body in root.iter("{*}TLCOrganization") if author in (body.get("eId"), body.get("id")))
    # Find Case Law gives a judgment with no date that of its hearing, or a dummy one.
    dated = _work(root, "FRBRdate", "name") not in ("hearing", "dummy")
    metadata = {
        "number": next(iter(_texts(root, "caseNumber", "docketNumber")), ""),
        "citations": _texts(root, "cite", "neutralCitation")[:1],
        "court": next((court.get("showAs") for court in courts), ""),
        "date": dated and iso_date(_work(root, "FRBRdate", "date")),
        "jurisdiction": _work(root, "FRBRcountry", "value"),
    }
    title = _work(root, "FRBRname", "value") or _work(root, "FRBRalias", "value")
    return document_of("".join(marked), title, metadata)


def _work(root: Element, name: str, attribute: str) -> str:
    element = root.find(f".//{{*}}FRBRWork/{{*}}{name}")
    return "" if element is None else element.get(attribute, "")


def _texts(root: Element, *names: str) -> list[str]:
    """Return these elements' texts from the metadata and the header alone: the body names other cases."""
    parts = (*root.iterfind("*/{*}meta"), *root.iterfind("*/{*}header"))
    return [_text(found) for part in parts for name in names for found in part.iter(f"{{*}}{name}")]


def _text(element: Element) -> str:
    return spaced(text_in(element)).strip()
