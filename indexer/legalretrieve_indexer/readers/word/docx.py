"""Word documents as they print: with automatic numbers, tracked changes accepted, and nothing struck out."""

from zipfile import ZipFile

from legalretrieve_indexer.readers.archive import member_bytes
from legalretrieve_indexer.readers.documents.markup import (
    CELL,
    GLUE,
    HIDDEN,
    INLINE,
    ROW,
    Element,
    Style,
    document_of,
    footnote,
    name_of,
    omitted,
    parse_xml,
    render,
    spaced,
)
from legalretrieve_indexer.readers.source import MAX_MARKUP_BYTES, Document, Source
from legalretrieve_indexer.readers.word.numbering import Numbering
from legalretrieve_indexer.readers.word.styles import Styles, attribute
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

# A text box is there twice, the second time as the fallback.
_STYLES = dict.fromkeys(("del", "moveFrom", "pPr", "rPr", "rt", "Fallback"), HIDDEN)
_STYLES |= {"tr": ROW, "tc": CELL, "tab": Style("\t"), "br": Style("\n"), "cr": Style("\n")}
_STYLES["noBreakHyphen"] = Style("-")


def read_docx(source: Source) -> Document:
    with source.open() as file, ZipFile(file) as package:
        body, numbering, style_sheet, footnotes, endnotes = (
            _part(package, name) for name in ("document", "numbering", "styles", "footnotes", "endnotes")
        )
    if body is None or body.find(".//{*}altChunk") is not None:
        raise Error(Notice("embedded_text"))
    styles = Styles(style_sheet)
    numbers = Numbering(numbering, styles)
    parts = (part for part in (footnotes, endnotes) if part is not None)
    notes = {(f"{name_of(note)}Reference", attribute(note, "id")): note for part in parts for note in part}
    cited: list[Element] = []

    def style_of(element: Element) -> Style:
        name = name_of(element)
        if name == "t":
            return Style(spaced(element.text), skip=True)
        if name == "r":
            style = styles.of_run(element)
            return omitted(element, style) if style.skip else style
        if name == "p":
            # Deleting a paragraph's mark joins it to the next, and takes its number away.
            if any(
                element.find(f"{{*}}pPr/{{*}}rPr/{{*}}{mark}") is not None for mark in ("del", "moveFrom")
            ):
                return INLINE
            label = numbers.label(element)
            shown = label and any(text.text and text.text.strip() for text in element.iter("{*}t"))
            return Style(f"\n{label}{GLUE}" if shown else "\n", "\n")
        if name.endswith("noteReference") and (name, attribute(element, "id")) in notes:
            cited.append(notes.pop((name, attribute(element, "id"))))
        return _STYLES.get(name, INLINE)

    def marked(part: Element) -> str:
        return render(part, style_of, text_of=lambda _: "")

    text = marked(body)
    if not text.strip() and body.find(".//{*}blip") is not None:
        raise Error(Notice("scanned_document"))
    return document_of(text + "".join(footnote(str(at), marked(note)) for at, note in enumerate(cited, 1)))


def _part(package: ZipFile, name: str) -> Element | None:
    member = package.NameToInfo.get(f"word/{name}.xml")
    return None if member is None else parse_xml(member_bytes(package, member, MAX_MARKUP_BYTES))
