"""Hits as CSV."""

import csv
import io
import re
from collections.abc import Collection

from legalretrieve.presentation.markup import displayable
from legalretrieve.presentation.outline import grouped
from legalretrieve.presentation.wording import DESCRIPTORS, IDENTIFIERS, OUTCOME, Wording, excerpt
from legalretrieve_indexer import Hit, Results

DETAILS = (*IDENTIFIERS, *DESCRIPTORS, *OUTCOME, "source")
COLUMNS = (
    *("rank", "id", "title", "score", "verdict", "authority", "flags"),
    *DETAILS,
    *("holding", "ruling", "upheld", "duplicates", "series", "passage"),
    *("notes", "citation", "cited_by"),
)
MAX_CELL_CHARACTERS = 30_000  # Excel breaks a row at a longer cell
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")


def csv_of(results: Results, language: str, ids: Collection[str] | None = None) -> bytes:
    """One row for each hit, or for each in `ids`. The byte order mark tells Excel that it is UTF-8."""
    words = Wording(language)
    authority = {rank: heading for heading, hits in grouped(results, language) for rank, _ in hits}
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(words(f"field.{name}") for name in COLUMNS)
    for rank, hit in enumerate(results.hits, 1):
        if ids is None or hit.id in ids:
            row = _row(hit, words) | {"rank": str(rank), "authority": authority.get(rank, "")}
            writer.writerow(_cell(row.get(name, "")) for name in COLUMNS)
    return file.getvalue().encode("utf-8-sig")


def _row(hit: Hit, words: Wording) -> dict[str, str]:
    return {
        "id": hit.id,
        "title": hit.title,
        "score": f"{hit.score:.4f}",
        "verdict": words.verdict(hit),
        "flags": " ".join(words.warnings(hit)),
        "notes": " ".join(words.notes(hit)),
        "citation": hit.citation or "",
        "cited_by": "" if hit.cited_by is None else str(hit.cited_by),
        "passage": hit.passage.text if hit.passage else "",
        "duplicates": words.listed(hit.duplicates),
        "series": words.listed([words.member(member) for member in hit.series]),
        **{name: words.detail(hit.details, name) for name in DETAILS},
        **{name: quotation.text for name, quotation in words.passages(hit)},
    }


def _cell(text: str) -> str:
    text = displayable(excerpt(text, MAX_CELL_CHARACTERS))
    return f"'{text}" if _FORMULA.match(text) else text
