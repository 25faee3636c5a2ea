"""Research a matter, and write the report on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Self

from legalretrieve.matter import ChosenCase, Matter, Search
from legalretrieve.presentation.markup import render
from legalretrieve.presentation.wording import Wording, language_of
from legalretrieve.question import Index, Question
from legalretrieve.report.contents import blocks_of
from legalretrieve.report.record import Record
from legalretrieve.report.research import LOOK_UPS, Research, is_comparable
from legalretrieve.report.spreadsheet import report_csv
from legalretrieve.report.wording import NAMES, ReportWording, plain_id
from legalretrieve_indexer import CaseIndex, Listing, Results
from legalretrieve_indexer.authority.grouping import checked_court
from legalretrieve_indexer.saving import saving
from legalretrieve_reranker.errors import Error, TooLongError
from legalretrieve_reranker.notices import Notice

FORMATS = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
}
MAX_ANNEXED_CHARACTERS = 5_000_000


class UnknownCaseError(Error):
    """A case was named for the report on a search, and the index does not have it."""


@dataclass(frozen=True)
class Report(Record):
    """A report on a matter, made by `Report.of`. It holds no generated text: every quotation is exact."""

    @classmethod
    def of(
        cls,
        index: Index,
        question: Matter | Question | str,
        *,
        ids: Sequence[str] | None = None,
        searcher: str = "",
        issues: Sequence[str] = (),
        language: str | None = None,
        whole: bool = False,
        annexes: bool = False,
    ) -> Self:
        """Report on a matter; or search, and report on the hits.

        Args:
            index: Where the cases are read.
            question: A matter, or one search.
            ids: For a search, the cases to report in place of all its hits.
            searcher: Who searched, in place of the matter's own.
            issues: For a search, the issues of the pending case.
            language: Of the headings. By default that of the facts.
            whole: Shorten no list or quotation.
            annexes: Append each whole judgment, with the quoted passages marked.

        Raises:
            Error: If the matter is unsound, the court is not understood, or an id is not stored.
        """
        if language is not None:
            Wording(language)
        if isinstance(question, Matter):
            if ids is not None or issues:
                raise Error("a matter has its own cases and issues: give neither beside it")
            matter, found = question.checked(), Results([], [])
        else:
            question = question if isinstance(question, Question) else Question(question)
            found = question.ask(index)
            matter = _matter_of(index, question, found, ids, issues)
        matter = replace(matter, searcher=searcher or matter.searcher)
        typed = [matter.court, *(search.question.court for search in reversed(matter.searches))]
        court = checked_court(next((name for name in typed if name and name.strip()), None))
        research = Research(index, matter)
        results = research.chosen({hit.id: hit for hit in found.hits}, court)
        texts = {hit.id: hit.case.text for hit in results.hits}
        removed = [case for case in matter.cases if case.id not in texts]
        if removed and isinstance(question, Question):
            raise UnknownCaseError(f"there is no case {removed[0].id[:200]!r} in the index")
        if annexes and sum(map(len, texts.values())) > MAX_ANNEXED_CHARACTERS:
            raise TooLongError(Notice("annexes_too_long", limit=MAX_ANNEXED_CHARACTERS))
        asked = (search.question.text for search in matter.searches)
        language = language or language_of(next(filter(None, [matter.facts.strip(), *asked]), ""), results)
        own = index if isinstance(index, CaseIndex) else None
        return cls(
            matter=matter,
            results=results,
            removed=removed,
            notices=found.notices,
            methods=research.methods,
            topics={case.id: research.topics(case)[0] for case in matter.cases},
            views=research.views(results.hits),
            names=_names(own, matter, removed, ReportWording(language)),
            annexes=annexes,
            statistics=research.statistics(),
            language=language,
            whole=whole,
            time=datetime.now().astimezone(),
            collection=None if own is None else Path(own.info().where).name,
            coverage=None if own is None else own.coverage(),
            model=index.model.bundle.digest,
        )

    def render(self, format: str) -> bytes:
        """Return the file in one of `FORMATS`, or raise `Error` for any other."""
        words = ReportWording(self.language, None if self.whole else NAMES, self.whole)
        title, blocks = words("report.title"), blocks_of(self, words)
        match format:
            case "docx":
                from legalretrieve.report.word import docx_of

                return docx_of(blocks, title, self.matter.searcher, self.time, self.language)
            case "html":
                return render("report.html", title=title, language=self.language, blocks=blocks).encode()
            case "csv":
                return report_csv(self, words)
        raise Error(f"a report's format must be one of {', '.join(FORMATS)}, not {format!r}")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file in the format that its suffix names. Raises `Error` if that fails."""
        data = self.render(Path(path).suffix[1:].lower())
        with saving(Path(path), force=True) as file:
            file.write(data)


def _matter_of(
    index: Index, question: Question, found: Results, ids: Sequence[str] | None, issues: Sequence[str]
) -> Matter:
    """Make a matter of one search. A number or a title that it looked up is no statement of facts."""
    text, hits = question.text_in(index), [hit.id for hit in found.hits]
    is_look_up = not is_comparable(text) or any(hit.matched_by in LOOK_UPS for hit in found.hits)
    issues = [issue for issue in ([issues] if isinstance(issues, str) else issues) if issue.strip()]
    wanted = dict.fromkeys(hits if ids is None else [ids] if isinstance(ids, str) else ids)
    searches = dict.fromkeys([id for id in hits if id in wanted], 0)
    return Matter(
        facts="" if is_look_up else text,
        issues=issues,
        court=question.court,
        searches=[Search(question, datetime.now().astimezone(), hits)],
        cases=[
            ChosenCase(id, issue=0 if len(issues) == 1 else None, search=searches.get(id))
            for id in searches | wanted
        ],
    )


def _names(
    index: CaseIndex | None, matter: Matter, removed: list[ChosenCase], words: ReportWording
) -> dict[str, str]:
    """Name the cases that have no hit: those removed, and those that were searched with."""
    noted = {case.id: case.name for case in matter.cases}
    likes = {search.question.like for search in matter.searches if search.question.like}
    return {
        id: words.cited(Listing(id, index.get(id).title, index.details(id)))
        if index is not None and id in index
        else plain_id(noted.get(id, "").replace(id, plain_id(id)).strip() or id)
        for id in likes | {case.id for case in removed}
    }
