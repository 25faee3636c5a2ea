"""A file's format, by its first bytes or else its suffix, and the cases in it."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from zipfile import ZipFile, ZipInfo

from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_indexer.readers.archive import MAX_NESTING, ExpansionLimit, member_bytes, members
from legalretrieve_indexer.readers.documents.akoma_ntoso import read_akoma_ntoso
from legalretrieve_indexer.readers.documents.html import read_html
from legalretrieve_indexer.readers.documents.text import read_markdown, read_plain
from legalretrieve_indexer.readers.own_outputs import own_output
from legalretrieve_indexer.readers.pdf.pages import read_pdf
from legalretrieve_indexer.readers.source import (
    Document,
    FileNotice,
    Found,
    LeftOut,
    Located,
    Source,
    printable_name,
)
from legalretrieve_indexer.readers.tables.columns import Columns
from legalretrieve_indexer.readers.tables.delimited import has_header, read_csv
from legalretrieve_indexer.readers.tables.json_rows import read_json, read_json_lines
from legalretrieve_indexer.readers.tables.parquet import read_parquet
from legalretrieve_indexer.readers.tables.rows import CaseTable, RowReader
from legalretrieve_indexer.readers.tables.xlsx import read_xlsx
from legalretrieve_indexer.readers.word.doc import read_doc
from legalretrieve_indexer.readers.word.docx import read_docx
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS

DOCUMENTS: dict[str, Callable[[Source], Document]] = {
    "txt": read_plain,
    "md": read_markdown,
    "docx": read_docx,
    "doc": read_doc,
    "pdf": read_pdf,
    "html": read_html,
    "xml": read_akoma_ntoso,
}
TABLES: dict[str, RowReader] = {
    "json": read_json,
    "jsonl": read_json_lines,
    "csv": read_csv,
    "xlsx": read_xlsx,
    "parquet": read_parquet,
}
_ALSO = {"markdown": "md", "htm": "html", "xhtml": "html", "akn": "xml", "ndjson": "jsonl", "tsv": "csv"}
SUFFIXES = (*DOCUMENTS, *TABLES, "zip", *_ALSO)

_SIGNATURES = {b"%PDF-": "pdf", b"PK\x03\x04": "zip", b"\xd0\xcf\x11\xe0": "doc"}
_PACKAGES = {"word/document.xml": "docx", "xl/workbook.xml": "xlsx"}
_PAGE = re.compile(rb"(?is)\W*(?:\?xml.{0,200}?<)?(?:!doctype html|html)\b")
_CLUTTER = re.compile(r"(?is)\.(?!\.?$).*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini")


def is_clutter(name: str) -> bool:
    """Tell whether a name is that of a hidden entry, an Office lock file, or a file manager's."""
    return bool(_CLUTTER.fullmatch(name))


def is_slow_to_parse(name: str) -> bool:
    """Tell whether a file is one document in a format other than plain text."""
    return _ALSO.get(_suffix(name), _suffix(name)) in DOCUMENTS.keys() - {"txt", "md"}


def cases_in(source: Source, columns: Columns, unnamed: str = "") -> Iterator[Found]:
    """Yield at least one case, error or `LeftOut`. `unnamed` is the format of a file with no suffix."""
    return _guarded(source.place, _read(source, columns, ExpansionLimit(), 0, unnamed))


def _guarded(place: str, items: Iterator[Found]) -> Iterator[Found]:
    blank = True
    try:
        for found in items:
            blank = blank and isinstance(found, FileNotice) and not isinstance(found, LeftOut)
            yield found
        if blank:
            yield Error(Notice("blank", name=place))
    except Error as cause:
        yield Error(Notice("placed", place=place, cause=cause.message))
    except ImportError as cause:
        yield Error(f"{place}: the library {cause.name} cannot be imported; install legalretrieve again")
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    # A damaged file makes a parser raise anything at all, and a panic in Rust is not even an Exception.
    except BaseException as cause:
        if isinstance(cause, OSError) and cause.filename:
            yield Error(f"cannot read {place}: {cause.strerror}")
        else:
            yield Error(Notice("file_damaged", place=place, kind=type(cause).__name__))


def _read(
    source: Source, columns: Columns, expansion: ExpansionLimit, depth: int, unnamed: str
) -> Iterator[Found]:
    if not (head := source.head(1024)):
        return
    format = _format(_suffix(source.name) or unnamed, head)
    if format == "zip":
        with source.open() as file, ZipFile(file) as archive:
            expansion.spend(archive, file.seek(0, io.SEEK_END))
            format = next((kind for part, kind in _PACKAGES.items() if part in archive.NameToInfo), format)
            if format == "zip":
                yield from _unpack(source, archive, columns, expansion, depth + 1)
                return
    if format in DOCUMENTS:
        document = DOCUMENTS[format](source)
        if not (format == "txt" and has_header(document.text, columns)):
            yield from _document(source, document)
            return
    yield from CaseTable(source, TABLES.get(format, read_csv), columns)


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix[1:].lower()


def _format(suffix: str, head: bytes) -> str:
    """Choose the format by the first bytes too, since sites give any export a word processor's suffix."""
    if suffix not in SUFFIXES:
        advice = {"xls": "XLSX", "ods": "XLSX", "rtf": "DOCX", "wps": "DOCX", "odt": "DOCX"}.get(suffix)
        remedy = (
            Notice("save_as", format=advice)
            if advice
            else Notice("formats_read", formats=", ".join(SUFFIXES))
        )
        raise Error(Notice("unsupported_type", remedy=remedy))
    format = _ALSO.get(suffix, suffix)
    if signed := next((kind for start, kind in _SIGNATURES.items() if head.startswith(start)), None):
        if signed == "doc" and format == "xlsx":
            raise Error(Notice("locked_spreadsheet"))
        return signed
    if head.startswith((b"{\\rtf", b"MIME-Version:")) or b'progid="Word.Document"' in head:
        raise Error(Notice("disguised_document"))
    head = head.replace(b"\0", b"")  # as ASCII, if it is UTF-16
    if format in ("doc", "docx") and re.match(rb"\W*<[!?a-zA-Z]", head):
        return "html"
    if format in ("txt", "xml") and _PAGE.match(head):
        return "html"
    return format


def _unpack(
    source: Source, archive: ZipFile, columns: Columns, expansion: ExpansionLimit, depth: int
) -> Iterator[Found]:
    if depth > MAX_NESTING:
        raise Error(Notice("archive_nested", limit=MAX_NESTING))
    if _suffix(source.name) != "zip":
        raise Error(Notice("disguised_archive"))

    def read(parts: list[str], member: ZipInfo, place: str) -> Iterator[Found]:
        folder = "/".join([source.path, *parts[:-1]])
        inner = Source.of_bytes(parts[-1], folder, place, member_bytes(archive, member))
        if notice := own_output(inner, but_exports=True):
            yield LeftOut(notice)
        else:
            yield from _read(inner, columns, expansion, depth, "")

    for parts, member in members(archive):
        if not any(map(is_clutter, parts)):
            place = "/".join([source.place, *parts])
            yield from _guarded(place, read(parts, member, place))


def _document(source: Source, document: Document) -> Iterator[Found]:
    """Yield the case. Its id is the file's name and a hash of the folder, to keep namesakes apart."""
    if len(document.text) > MAX_CHARACTERS:
        raise Error(Notice("case_too_long", limit=MAX_CHARACTERS))
    if document.text.strip():
        name = printable_name(source.name)
        id = f"{name}@{digest_of(source.folder)[:8]}"
        metadata = {"source": source.path, **document.metadata}
        yield Located(
            Case(id, document.text, document.title or PurePosixPath(name).stem, metadata), source.place
        )
    if document.notice:
        yield FileNotice(Notice("placed", place=source.place, cause=document.notice))
