"""Blocks as a DOCX file. All formatting is in named styles, so that an office can restyle it."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Length, Mm, Pt, RGBColor

from legalretrieve.presentation.markup import displayable
from legalretrieve.presentation.summary import Chart
from legalretrieve.report.blocks import Block, Line, Style, Table

PAGE_MM, MARGIN_MM, CELL_MARGINS_MM = (210, 297), 23, 4
TEXT_MM = PAGE_MM[0] - 2 * MARGIN_MM
CHART_WIDTHS = (32, 53, 15)
LABEL_SHADE, MARK_SHADE, BAR_SHADE, GREY = "EFEFEF", "FFF2A8", "4A6288", "505050"
SPEAKER_STYLE, MARK_STYLE = "Speaker", "Quoted Passage"
MAX_PROPERTY_CHARACTERS = 255
UNBROKEN_BYTES = 900  # a row with no more text than this stays on one page
LOCALES = {"en": "en-US", "zh": "zh-CN"}


class _Look(NamedTuple):
    name: str
    points: float
    before: int = 2
    after: int = 2
    spacing: float = 1.1
    is_heading: bool = False
    colour: str = "000000"
    alignment: WD_ALIGN_PARAGRAPH | None = None


_LOOKS: dict[Style, _Look] = {
    "title": _Look("Title", 22, 0, 10, is_heading=True, alignment=WD_ALIGN_PARAGRAPH.CENTER),
    "subtitle": _Look("Subtitle", 14, 0, 10, alignment=WD_ALIGN_PARAGRAPH.CENTER),
    "h1": _Look("Heading 1", 15, 16, 8, is_heading=True),
    "h2": _Look("Heading 2", 13, 14, 6, is_heading=True),
    "h3": _Look("Heading 3", 11.5, 8, 3, is_heading=True),
    "annex": _Look("Report Annex", 14, 0, 6, is_heading=True),
    "body": _Look("Body Text", 12, 0, 5, 1.25),
    "text": _Look("Normal", 10),
    "label": _Look("Report Label", 10, is_heading=True),
    "note": _Look("Report Note", 9, after=3, colour=GREY),
    "warning": _Look("Report Warning", 10, colour="9C2A1E"),
    "quotation": _Look("Report Quotation", 10.5, spacing=1.15),
    "room": _Look("Report Answer", 12, after=36),
    "signature": _Look("Report Signature", 12, 14, 0, alignment=WD_ALIGN_PARAGRAPH.RIGHT),
    "bar": _Look("Report Bar", 7, 4, 2, 1),
}


def docx_of(blocks: Iterable[Block], title: str, author: str, time: datetime, language: str) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.comments, properties.language = title, "", LOCALES[language]
    properties.author = properties.last_modified_by = displayable(author)[:MAX_PROPERTY_CHARACTERS]
    properties.created = properties.modified = time.astimezone(UTC)
    _set_page(document)
    writer = _Writer(document, _define_styles(document, language))
    for block in blocks:
        writer.add(block)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


class _Writer:
    """A writer of blocks. It takes the ids of `styles`, since setting a style by name is slow."""

    def __init__(self, document: Document, styles: dict[str, str]) -> None:
        self._document, self._styles = document, styles
        self._follows_table = False

    def add(self, block: Block) -> None:
        # Word joins tables that touch, and sets text hard against them.
        if self._follows_table and not (isinstance(block, Line) and _LOOKS[block.style].is_heading):
            spacing = self._document.add_paragraph().paragraph_format
            spacing.line_spacing, spacing.space_before, spacing.space_after = Pt(8), 0, 0
        self._follows_table = not isinstance(block, Line)
        if isinstance(block, Line):
            self._write(self._document.add_paragraph(), block)
        elif isinstance(block, Table):
            self._add_table(block, "Table Grid")
        else:
            self._add_chart(block)

    def _write(self, paragraph: Any, line: Line) -> None:
        paragraph._p.style = self._styles[line.style]
        if line.speaker:
            paragraph.add_run(displayable(line.speaker))._r.style = self._styles[SPEAKER_STYLE]
        for text, is_marked in line.runs():
            run = paragraph.add_run(displayable(text))
            if is_marked:
                run._r.style = self._styles[MARK_STYLE]

    def _add_table(self, table: Table, style: str | None) -> Any:
        grid = self._document.add_table(0, len(table.widths), style)
        grid.autofit, grid.alignment = False, WD_TABLE_ALIGNMENT.CENTER
        for column, percent in zip(grid.columns, table.widths, strict=True):
            column.width = _width(percent)
        for at, row in enumerate(table.rows):
            added = grid.add_row()
            cells, last = added.cells, len(row) - 1
            if spanned := cells[len(row) :]:
                for cell in spanned:
                    added._tr.remove(cell._tc)
                cells[last]._tc.grid_span = len(spanned) + 1
                cells[last].width = _width(sum(table.widths[last:]))
            if sum(len(displayable(line.text).encode()) for cell in row for line in cell) <= UNBROKEN_BYTES:
                added._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
            if table.has_head and not at:
                added._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
            is_heading = all(cell and cell[0].style == "label" for cell in row)
            for cell, lines in zip(cells, row, strict=False):
                for number, line in enumerate(lines):
                    self._write(cell.add_paragraph() if number else cell.paragraphs[0], line)
                if style and lines and lines[0].style == "label":
                    cell._tc.get_or_add_tcPr().append(_shading(LABEL_SHADE))
                if is_heading:
                    cell.paragraphs[0].paragraph_format.keep_with_next = True
        return grid

    def _add_chart(self, chart: Chart) -> None:
        """Draw each bar as a shaded paragraph, indented from the right, so that it stays editable."""
        heading = [Line(chart.title, "label"), *([Line(chart.note)] if chart.note else [])]
        bars = [
            [[Line(bar.label)], [Line("", "bar" if bar.cases else "text")], [Line(bar.amount)]]
            for bar in chart.bars
        ]
        rows = list(self._add_table(Table(CHART_WIDTHS, [[heading], *bars]), None).rows)
        room = _width(CHART_WIDTHS[1]) - Mm(CELL_MARGINS_MM)
        for row, bar in zip(rows[1:], chart.bars, strict=True):
            row.cells[1].paragraphs[0].paragraph_format.right_indent = round(room * (1 - bar.share))
        for row in rows[:-1]:
            for paragraph in row.cells[0].paragraphs:
                paragraph.paragraph_format.keep_with_next = True


def _width(percent: int) -> Length:
    return Mm(TEXT_MM * percent / 100)


def _shading(fill: str) -> Any:
    return OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:fill"): fill})


def _set_page(document: Document) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = map(Mm, PAGE_MM)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(MARGIN_MM)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))


def _define_styles(document: Document, language: str) -> dict[str, str]:
    """Define the styles, and return each id by its `Style` or, for a character style, by its name."""
    styles: dict[str, Any] = {name: _define(document, look, language) for name, look in _LOOKS.items()}
    styles["annex"].base_style = styles["h1"]
    styles["annex"].paragraph_format.page_break_before = True
    styles["signature"].paragraph_format.keep_together = True
    styles["bar"].element.pPr.insert(0, _shading(BAR_SHADE))
    if language == "zh":
        styles["body"].paragraph_format.first_line_indent = Pt(2 * _LOOKS["body"].points)
        styles["body"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.JUSTIFY
    for name in SPEAKER_STYLE, MARK_STYLE:
        styles[name] = document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER)
    speaker, mark = styles[SPEAKER_STYLE].font, styles[MARK_STYLE]
    speaker.size, speaker.color.rgb = Pt(_LOOKS["note"].points), RGBColor.from_string(GREY)
    # The underline survives a black-and-white copy.
    mark.font.underline = True
    mark.element.rPr.append(_shading(MARK_SHADE))
    return {name: str(style.style_id) for name, style in styles.items()}


def _define(document: Document, look: _Look, language: str) -> Any:
    styles = document.styles
    style = styles[look.name] if look.name in styles else styles.add_style(look.name, WD_STYLE_TYPE.PARAGRAPH)
    # The template's own colours, rules and theme fonts would show through.
    for inherited in style.element.xpath("w:rPr/* | w:pPr/w:pBdr | w:pPr/w:numPr"):
        inherited.getparent().remove(inherited)
    # Chinese headings are set apart by their face, and are not bold.
    style.font.size, style.font.bold = Pt(look.points), look.is_heading and language != "zh"
    style.font.color.rgb = RGBColor.from_string(look.colour)
    spacing = style.paragraph_format
    spacing.space_before, spacing.space_after = Pt(look.before), Pt(look.after)
    spacing.line_spacing, spacing.alignment = look.spacing, look.alignment
    faces = {"ascii": "Times New Roman", "hAnsi": "Times New Roman"}
    faces["eastAsia"] = "SimHei" if look.is_heading else "SimSun"
    fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
    for script, name in faces.items():
        fonts.set(qn(f"w:{script}"), name)
    style.element.rPr.append(OxmlElement("w:lang", {qn("w:eastAsia"): LOCALES["zh"]}))
    return style
