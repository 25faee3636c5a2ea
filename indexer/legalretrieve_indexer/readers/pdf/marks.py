"""Marks that a PDF shows only by where it draws: a line through words, and a raised number."""

import re
from collections.abc import Iterator
from ctypes import c_double
from typing import Any, NamedTuple

from legalretrieve_indexer.readers.documents.markup import SUPERSCRIPTS

_THICKEST = 3  # points
# PDFium may start a line at a raised character.
_FIGURES = re.compile(r"[0-9](?:[.,]?(?:\r\n)?[0-9])+")


class Stroke(NamedTuple):
    left: float
    right: float
    y: float


def origin(text: Any, at: int) -> tuple[float, float]:
    from pypdfium2 import raw

    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(text.raw, at, x, y)
    return x.value, y.value


def with_superscripts(text: Any, characters: str) -> str:
    """Keep a note's number raised after figures, or it would turn $500 into $5002."""

    def spelt(run: re.Match[str]) -> str:
        x, y = origin(text, run.start())
        if origin(text, run.end() - 1)[1] <= y:
            return run[0]
        _, bottom, _, top = text.get_charbox(run.start(), loose=True)
        places = (origin(text, at) for at in range(*run.span()))
        raised = (across > x and 0.15 < (up - y) / max(top - bottom, 1) < 0.7 for across, up in places)
        return "".join(
            one.translate(SUPERSCRIPTS) if up else one for one, up in zip(run[0], raised, strict=True)
        )

    return _FIGURES.sub(spelt, characters)


def strokes(page: Any) -> Iterator[Stroke]:
    """Yield the page's thin level lines, and those of a reviewer's strike-out annotations."""
    from pypdfium2 import raw

    for path in page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH]):
        box, form = path.get_bounds(), path.container
        while form:
            box, form = form.get_matrix().on_rect(*box), form.container
        left, bottom, right, top = box
        if top - bottom <= min(_THICKEST, right - left):
            yield Stroke(left, right, (bottom + top) / 2)
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, quad = raw.FPDFPage_GetAnnot(page, at), raw.FS_QUADPOINTSF()
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
            for part in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, part, quad)
                across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                yield Stroke(min(across), max(across), sum(up) / 4)
        raw.FPDFPage_CloseAnnot(annotation)


def struck(text: Any, span: range, y: float, size: float, drawn: list[Stroke]) -> set[int]:
    """Return the positions that a stroke crosses, in a line whose baseline is at `y`."""
    crossing = [stroke for stroke in drawn if 0.15 * size < stroke.y - y < 0.55 * size]
    if not crossing:
        return set()
    boxes = {at: text.get_charbox(at, loose=True) for at in span}
    left, right = boxes[span[0]][0] - size, boxes[span[-1]][2] + size
    # A rule of a table or a form runs on past the words.
    crossing = [stroke for stroke in crossing if left < stroke.left and stroke.right < right]
    middles = {at: (box[0] + box[2]) / 2 for at, box in boxes.items()}
    return {at for at, x in middles.items() if any(stroke.left < x < stroke.right for stroke in crossing)}
