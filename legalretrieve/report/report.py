"""A search, with all that a report must record of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Self

from legalretrieve.presentation.markup import render
from legalretrieve.presentation.wording import Wording, language_of
from legalretrieve.question import Index, Question
from legalretrieve.report.contents import Contents
from legalretrieve.report.spreadsheet import csv_of
from legalretrieve_indexer import CaseIndex, Coverage, Outcomes, Results
from legalretrieve_indexer.saving import saving
from legalretrieve_reranker.errors import Error

FORMATS = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
}


class NotAHitError(Error):
    """A case was chosen that the search does not find."""


@dataclass(frozen=True)
class Report:
    """Get one from `Report.of`. It holds no generated text: every quotation is exact."""

    question: Question
    text: str = field(repr=False)
    results: Results = field(repr=False)
    ids: frozenset[str]
    searcher: str
    issues: Sequence[str] = field(repr=False)
    language: str
    whole: bool
    time: datetime
    collection: str | None
    coverage: Coverage | None
    model: str
    outcomes: Outcomes | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls,
        index: Index,
        question: Question | str,
        *,
        ids: Sequence[str] | None = None,
        searcher: str = "",
        issues: Sequence[str] = (),
        language: str | None = None,
        whole: bool = False,
    ) -> Self:
        """Search, and report on the hits, or on those of them in `ids`.

        `language` is by default the query's. With `whole`, no list or quotation is shortened.
        """
        question = question if isinstance(question, Question) else Question(question)
        results, text = question.ask(index), question.text_in(index)
        ids = [ids] if isinstance(ids, str) else ids
        found = frozenset(hit.id for hit in results.hits)
        if missing := [id for id in ids or () if id not in found]:
            raise NotAHitError(f"the case {missing[0][:200]!r} is not among the hits of this search")
        own = index if isinstance(index, CaseIndex) else None
        is_compared = any(hit.matched_by in ("similarity", "phrase") for hit in results.hits)
        return cls(
            question=question,
            text=text,
            results=results,
            ids=found if ids is None else frozenset(ids),
            searcher=searcher,
            issues=[issue for issue in ([issues] if isinstance(issues, str) else issues) if issue.strip()],
            language=Wording(language or language_of(text, results)).language,
            whole=whole,
            time=datetime.now().astimezone(),
            collection=None if own is None else Path(own.info().where).name,
            coverage=None if own is None else own.coverage(),
            model=index.model.bundle.digest,
            outcomes=question.outcomes(own) if own is not None and is_compared else None,
        )

    def render(self, format: str) -> bytes:
        """The file in one of `FORMATS`."""
        title, blocks = Wording(self.language)("report.title"), Contents(self).blocks()
        match format:
            case "docx":
                from legalretrieve.report.word import docx_of

                return docx_of(blocks, title, self.searcher, self.time)
            case "html":
                return render("report.html", title=title, language=self.language, blocks=blocks).encode()
            case "csv":
                return csv_of(self.results, self.language, self.ids)
        raise Error(f"a report's format must be one of {', '.join(FORMATS)}, not {format!r}")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file in the format that its suffix names."""
        data = self.render(Path(path).suffix[1:].lower())
        with saving(Path(path), force=True) as file:
            file.write(data)
