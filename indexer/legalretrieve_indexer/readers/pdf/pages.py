"""The lines of text on a PDF's pages, and the pages that are only pictures."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from math import hypot
from threading import Lock
from typing import Any

from legalretrieve_indexer.readers.documents.markup import STRUCK, document_of, omissions
from legalretrieve_indexer.readers.pdf.margins import PrintedLine, without_margins
from legalretrieve_indexer.readers.pdf.marks import Stroke, origin, strokes, struck, with_superscripts
from legalretrieve_indexer.readers.pdf.paragraphs import marked_paragraphs
from legalretrieve_indexer.readers.source import Document, Source
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice, in_series, some_of
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS

MAX_PAGES = 5000
STAMP_CHARACTERS = 200  # a court's filing stamp on a scanned page is no longer
_NEW_LINE = 5  # points
_PDFIUM = Lock()  # the library is not safe across threads
_LINE = re.compile("[^\\s\x02][^\r\n\x02]*\x02?")  # PDFium has 2 for a hyphen that ends a line
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd]")


def read_pdf(source: Source) -> Document:
    import pypdfium2 as pdfium

    data = source.read()
    with _PDFIUM:
        try:
            pdf = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as cause:
            if cause.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise Error(Notice("locked")) from None
            raise
        with closing(pdf):
            pages, unread, has_struck = _pages(pdf)
            labels = [pdf.get_page_label(at) or str(at + 1) for at in range(len(pdf))]
    document = document_of(marked_paragraphs(without_margins(pages), labels), "", {"unread_pages": unread})
    omitted = omissions(STRUCK.before * has_struck)
    if not unread:
        return replace(document, notice=omitted)
    if not document.text:
        raise Error(Notice("scanned_pdf"))
    notice = Notice("scanned_pages", pages=some_of(list(map(str, unread)), 10), total=len(pages))
    return replace(document, notice=in_series([notice, omitted], "semicolon"))


def _pages(pdf: Any) -> tuple[list[list[PrintedLine]], list[int], bool]:
    if len(pdf) > MAX_PAGES:
        raise Error(Notice("too_many_pages", count=len(pdf), limit=MAX_PAGES))
    pages, unread, characters, has_struck = [], [], 0, False
    for at in range(len(pdf)):
        with closing(pdf[at]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise Error(Notice("case_too_long", limit=MAX_CHARACTERS))
            lines, is_struck = _lines(text, at, list(strokes(page)))
            has_struck |= is_struck
            if lines is None or _is_picture(page, sum(len(line.text) for line in lines)):
                unread.append(at + 1)
                lines = []
            pages.append(lines)
    return pages, unread, has_struck


def _lines(text: Any, page: int, drawn: list[Stroke]) -> tuple[list[PrintedLine] | None, bool]:
    """Return the lines, or None if the fonts do not name their characters; and whether any is struck."""
    from pypdfium2 import raw

    # One by one, since positions in the page's whole text need not be those of its characters.
    handle = text.raw
    characters = "".join([chr(raw.FPDFText_GetUnicode(handle, at)) for at in range(text.count_chars())])
    if len(_UNMAPPED.findall(characters)) > len(characters) / 4:
        return None, False
    characters = with_superscripts(text, characters)
    lines: list[PrintedLine] = []
    has_struck = False
    for start, end in _spans(text, characters):
        middle = start + len(characters[start : (start + end) // 2 + 1].rstrip()) - 1
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(handle, middle, matrix)
        size = raw.FPDFText_GetFontSize(handle, middle) * hypot(matrix.c, matrix.d)
        left, right = text.get_charbox(start, loose=True)[0], text.get_charbox(end - 1, loose=True)[2]
        y, words = origin(text, middle)[1], characters[start:end]
        if gone := struck(text, range(start, end), y, size, drawn):
            has_struck = True
            if not (words := "".join(characters[at] for at in range(start, end) if at not in gone).strip()):
                continue
        words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        line = PrintedLine(words.replace("\x02", "-"), page, left, right, y, size)
        # A raised or lowered character starts a line of its own.
        if lines and abs(lines[-1].y - line.y) < 0.6 * lines[-1].size and line.left > lines[-1].left:
            before = lines.pop()
            space = " " if line.left - before.right > before.size / 8 else ""
            size = max(before.size, size)
            line = before._replace(text=before.text + space + line.text, right=line.right, size=size)
        lines.append(line)
    return lines, has_struck


def _spans(text: Any, characters: str) -> Iterator[tuple[int, int]]:
    """Yield PDFium's lines, cut again where it missed a break, as it does before a footnote's number."""
    for found in _LINE.finditer(characters):
        start, end = found.start(), found.start() + len(found[0].rstrip())
        if origin(text, start)[1] - origin(text, end - 1)[1] > _NEW_LINE:
            origins = ((at, *origin(text, at)) for at in range(start, end) if not characters[at].isspace())
            for (last, x, y), (at, next_x, next_y) in pairwise(origins):
                if next_x < x - _NEW_LINE and next_y < y:
                    yield start, last + 1
                    start = at
        yield start, end


def _is_picture(page: Any, characters: int) -> bool:
    from pypdfium2 import raw

    if characters > STAMP_CHARACTERS:
        return False
    covered = outlines = 0
    for item in page.get_objects():
        outlines += item.type == raw.FPDF_PAGEOBJ_PATH
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            # An image within a form has its bounds in the form's space.
            left, bottom, right, top = (item.container or item).get_bounds()
            covered += (right - left) * (top - bottom)
    share = covered / (page.get_width() * page.get_height())
    return bool(share > (0.4 if characters else 0.02) or (outlines > 50 and characters < 20))
