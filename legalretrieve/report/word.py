"""Blocks as a DOCX file. All formatting is in named styles, so that an office can restyle it."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from legalretrieve.presentation.markup import displayable
from legalretrieve.presentation.summary import Chart
from legalretrieve.report.blocks import Block, Line, Style, Table

PAGE_MM, MARGIN_MM = (210, 297), 22
BAR_WIDTH = 25
SHADE = "EEF1F5"
SPEAKER_STYLE = "Speaker"
MAX_PROPERTY_CHARACTERS = 255


class _Look(NamedTuple):
    name: str
    points: float
    colour: str = "000000"
    bold: bool = False
    after: int = 2


_LOOKS: dict[Style, _Look] = {
    "title": _Look("Title", 20, "1B2A41", bold=True, after=12),
    "h1": _Look("Heading 1", 14, "1B2A41", bold=True, after=6),
    "h2": _Look("Heading 2", 12, "1B2A41", bold=True, after=6),
    "text": _Look("Normal", 10.5),
    "label": _Look("Report Label", 10, bold=True),
    "note": _Look("Report Note", 9, "555F6E"),
    "warning": _Look("Report Warning", 10, "9C2A1E"),
    "quotation": _Look("Report Quotation", 10.5, after=4),
    "room": _Look("Report Answer", 10.5, after=48),
    "bar": _Look("Report Bar", 9, "234A85"),
}


def docx_of(blocks: Iterable[Block], title: str, author: str, time: datetime) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.comments = title, ""
    properties.author = properties.last_modified_by = displayable(author)[:MAX_PROPERTY_CHARACTERS]
    properties.created = properties.modified = time.astimezone(UTC)
    _set_page(document)
    styles = {style: _define(document, look) for style, look in _LOOKS.items()}
    speaker, note = document.styles.add_style(SPEAKER_STYLE, WD_STYLE_TYPE.CHARACTER).font, _LOOKS["note"]
    speaker.size, speaker.color.rgb = Pt(note.points), RGBColor.from_string(note.colour)
    document.styles["Title"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    for block in blocks:
        if isinstance(block, Line):
            _write(document.add_paragraph(), block, styles)
        else:
            _add_table(document, block if isinstance(block, Table) else _drawn(block), styles)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _drawn(chart: Chart) -> Table:
    """Bars of block characters, which stay editable and need no picture."""
    heading = [Line(chart.title, "label"), *([Line(chart.note)] if chart.note else [])]
    bars = [
        [[Line(bar.label)], [Line(bar.drawn(BAR_WIDTH), "bar")], [Line(bar.amount)]] for bar in chart.bars
    ]
    return Table((32, 53, 15), [[heading], *bars])


def _set_page(document: Document) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = map(Mm, PAGE_MM)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(MARGIN_MM)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))


def _define(document: Document, look: _Look) -> str:
    """The id of the style."""
    styles = document.styles
    style = styles[look.name] if look.name in styles else styles.add_style(look.name, WD_STYLE_TYPE.PARAGRAPH)
    style.font.size, style.font.bold = Pt(look.points), look.bold
    style.font.color.rgb = RGBColor.from_string(look.colour)
    style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(look.after), 1.1
    fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
    # The template's theme fonts would override these.
    fonts.attrib.clear()
    for script, name in {
        "ascii": "Times New Roman",
        "hAnsi": "Times New Roman",
        "eastAsia": "SimSun",
    }.items():
        fonts.set(qn(f"w:{script}"), name)
    return str(style.style_id)


def _write(paragraph: Any, line: Line, styles: dict[Style, str]) -> None:
    # Setting a style by name searches all of them, which would take most of a report's time.
    paragraph._p.style = styles[line.style]
    if line.speaker:
        paragraph.add_run(displayable(line.speaker))._r.style = SPEAKER_STYLE
    paragraph.add_run(displayable(line.text))


def _add_table(document: Document, table: Table, styles: dict[Style, str]) -> None:
    grid = document.add_table(0, len(table.widths), "Table Grid")
    grid.autofit = False
    for column, percent in zip(grid.columns, table.widths, strict=True):
        column.width = Mm((PAGE_MM[0] - 2 * MARGIN_MM) * percent / 100)
    for row in table.rows:
        cells = grid.add_row().cells
        if len(row) < len(cells):
            for spanned in cells[1:]:
                spanned._tc.getparent().remove(spanned._tc)
            cells[0]._tc.grid_span, cells[0].width = len(cells), Mm(PAGE_MM[0] - 2 * MARGIN_MM)
        for cell, lines in zip(cells, row, strict=False):
            for at, line in enumerate(lines):
                _write(cell.add_paragraph() if at else cell.paragraphs[0], line, styles)
            if lines and lines[0].style == "label":
                shading = OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:fill"): SHADE})
                cell._tc.get_or_add_tcPr().append(shading)
                cell.paragraphs[0].paragraph_format.keep_with_next = table.widths[0] >= 50 or len(row) == 1
    # Word joins tables that touch.
    document.add_paragraph()
