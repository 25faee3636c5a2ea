"""Hits as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from legalretrieve.presentation.markup import displayable
from legalretrieve.presentation.outline import grouped
from legalretrieve.presentation.wording import DESCRIPTORS, IDENTIFIERS, OUTCOME, Wording, excerpt
from legalretrieve.report.record import Record
from legalretrieve.report.wording import ReportWording
from legalretrieve_indexer import Hit, Results
from legalretrieve_indexer.authority.citation import without_folder

DETAILS = (*IDENTIFIERS, *DESCRIPTORS, *OUTCOME, "source")
COLUMNS = (
    *("rank", "id", "title", "score", "verdict", "authority", "flags"),
    *DETAILS,
    *("holding", "ruling", "upheld", "duplicates", "series", "passage"),
    *("notes", "citation", "cited_by"),
)
MAX_CELL_CHARACTERS = 30_000  # Excel breaks a row at a longer cell
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")


def csv_of(results: Results, language: str) -> bytes:
    """Write one row for each hit."""
    words = Wording(language)
    return _written(_rows(results, words).values(), COLUMNS, words)


def report_csv(report: Record, words: ReportWording) -> bytes:
    """Write one row for each chosen case, with its rank in the search that found it, its issue and note."""
    matter, found = report.matter, _rows(report.results, ReportWording(words.language))
    copies = {hit.id: hit.duplicates for hit in report.results.hits}
    rows = []
    for case in matter.cases:
        seen = [] if case.search is None else matter.searches[case.search].hits
        row = found.get(case.id) or {"title": report.names[case.id], "flags": words("report.removed_text")}
        row |= {
            "rank": str(seen.index(case.id) + 1) if case.id in seen else "",
            "id": without_folder(case.id),
            "title": without_folder(row["title"]),
            "duplicates": words("separator").join(map(without_folder, copies.get(case.id, ()))),
            "issue": "" if case.issue is None else matter.issues[case.issue],
            "assessment": case.note,
        }
        rows.append(row | ({"passage": view.passage.text} if (view := report.views.get(case.id)) else {}))
    return _written(rows, (*COLUMNS, "issue", "assessment"), words)


def _written(rows: Iterable[dict[str, str]], columns: Sequence[str], words: Wording) -> bytes:
    """Encode the rows with a byte order mark, which tells Excel that they are UTF-8."""
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(words(f"field.{name}") for name in columns)
    writer.writerows((_cell(row.get(name, "")) for name in columns) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _rows(results: Results, words: Wording) -> dict[str, dict[str, str]]:
    authority = {rank: heading for heading, hits in grouped(results, words.language) for rank, _ in hits}
    return {
        hit.id: _row(hit, words) | {"rank": str(rank), "authority": authority.get(rank, "")}
        for rank, hit in enumerate(results.hits, 1)
    }


def _row(hit: Hit, words: Wording) -> dict[str, str]:
    return {
        "id": hit.id,
        "title": hit.title,
        "score": "" if hit.matched_by == "id" else f"{hit.score:.4f}",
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
