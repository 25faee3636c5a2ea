"""The report on the chosen cases: the table across them, each in turn, and their whole texts."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from legalretrieve.matter import ChosenCase
from legalretrieve.presentation.outline import grouped, outline
from legalretrieve.presentation.wording import IDENTIFIERS, OUTCOME, excerpt
from legalretrieve.report.blocks import Block, Cell, Line, Table, labels, lines
from legalretrieve.report.research import question_put
from legalretrieve.report.wording import ReportWording
from legalretrieve_indexer import Hit
from legalretrieve_reranker.records import Comparison, Quotation
from legalretrieve_reranker.text.language import Span

if TYPE_CHECKING:
    from legalretrieve.report.report import Report

PAIRS, UNPAIRED = 8, 3
# In the table across the cases, by the language of the text.
BRIEF = {"zh": 120, "en": 300}
SHORT_FACTS = ("guiding_number", "number", "citations", "court", "date", "publication", "procedure", "cause")
_PARAGRAPH = re.compile(r"\S[^\r\n]*")


class Entry(NamedTuple):
    """A chosen case under its heading of authority. It has no `hit` if it has left the index."""

    number: int
    authority: str
    chosen: ChosenCase
    hit: Hit | None


class Cases:
    def __init__(self, report: "Report", words: ReportWording) -> None:
        self._report, self._words = report, words
        chosen = {case.id: case for case in report.matter.cases}
        placed: list[tuple[str, ChosenCase, Hit | None]] = [
            (heading, chosen[hit.id], hit)
            for heading, hits in grouped(report.results, words.language)
            for _, hit in hits
        ]
        placed += [(words("report.removed"), case, None) for case in report.removed]
        self.entries = [Entry(number, *one) for number, one in enumerate(placed, 1)]

    def table(self) -> Table:
        words = self._words
        has_issues = any(question_put(self._report.matter, one.chosen) for one in self.entries)
        names = ["field.item", "report.case", *["report.issue"] * has_issues, "report.view", "report.result"]
        rows, authority = [labels(*map(words, names))], None
        for entry in self.entries:
            if entry.authority != authority:
                rows.append(labels(authority := entry.authority))
            issue = [[Line(excerpt(self._issue(entry), BRIEF[words.language] // 2))]] * has_issues
            if hit := entry.hit:
                known = [
                    one for _, one in words.facts(hit.details, IDENTIFIERS) if one not in words.name(hit)
                ]
                case = [Line(words.name(hit)), *lines(known, "note"), *lines(words.warnings(hit), "warning")]
                rows.append([[Line(str(entry.number))], case, *issue, self._view(hit), self._result(hit)])
            else:
                gone = [Line(words("report.removed_text"), "warning")]
                rows.append([[Line(str(entry.number))], [Line(self._name(entry))], *issue, gone])
        return Table((7, 24, 14, 39, 16) if has_issues else (7, 26, 49, 18), rows, has_head=True)

    def each(self) -> Iterator[Block]:
        words = self._words
        for entry in self.entries:
            yield Line(words("report.numbered_case", entry.number, self._name(entry)), "h2")
            if hit := entry.hit:
                yield self._facts(entry, hit)
                yield from self._decision(entry, hit)
                if hit.explanation:
                    yield from self._comparison(hit, hit.explanation)
            else:
                yield Line(words("report.removed_text"), "warning")
            is_guiding = hit and hit.details and hit.details.publication == "guiding"
            yield Line(words("report.assessment_guiding" if is_guiding else "report.assessment"), "h3")
            yield from own_words(entry.chosen.note)

    def annexes(self) -> Iterator[Block]:
        """Ask for these last, when all that is quoted is known."""
        words = self._words
        for entry in self.entries:
            if hit := entry.hit:
                text, spans = hit.case.text, _merged(words.quoted[hit.id])
                yield Line(words("report.annex", entry.number, words.name(hit)), "annex")
                yield Line(words("report.marked"), "note")
                for found in _PARAGRAPH.finditer(text):
                    first, last = found.span()
                    marks = tuple(
                        (max(start, first) - first, min(end, last) - first)
                        for start, end in spans
                        if start < last and end > first
                    )
                    yield Line(found[0], "body", marks=marks)

    def _name(self, entry: Entry) -> str:
        return self._words.name(entry.hit) if entry.hit else self._report.names[entry.chosen.id]

    def _issue(self, entry: Entry) -> str:
        asked, issue = question_put(self._report.matter, entry.chosen).strip(), entry.chosen.issue
        if issue is not None and self._report.matter.issues[issue].strip():
            return self._words("report.numbered_issue", issue + 1, asked)
        return asked or self._words("report.whole_facts")

    def _answer(self, hit: Hit) -> Quotation | None:
        """What the court says on one question is never passed off as its view on another."""
        chosen = next(entry.chosen for entry in self.entries if entry.chosen.id == hit.id)
        return self._report.views.get(hit.id) if question_put(self._report.matter, chosen) else hit.passage

    def _view(self, hit: Hit) -> Cell:
        words = self._words
        if answer := self._answer(hit):
            # A court gives its answer last, so this is never cut.
            return words.quotations(hit, [answer], None)
        opening = words.quotations(hit, [hit.holding], _brief(hit))
        return [Line(words("report.no_view" if opening else "report.not_identified"), "note"), *opening]

    def _result(self, hit: Hit) -> Cell:
        words = self._words
        read = lines(
            words("labelled", words(f"field.{name}"), value) if name == "award" else value
            for name in OUTCOME
            if (value := words.detail(hit.details, name))
        )
        ruling = [] if read else words.quotations(hit, [hit.ruling], _brief(hit) // 2)
        return read or ruling or [Line(words("report.not_identified"), "note")]

    def _facts(self, entry: Entry, hit: Hit) -> Table:
        """Short facts go two to a row."""
        words, search = self._words, entry.chosen.search
        met = words("report.met_otherwise") if search is None else words("report.met_in", search + 1)
        short = [*words.facts(hit.details, SHORT_FACTS), (words("report.met"), met)]
        source = hit.details.source if hit.details else None
        long = [
            (words("field.authority"), entry.authority),
            *words.facts(hit.details, ("statute", *OUTCOME)),
            *words.measures(hit),
            *words.relatives(hit),
            *words.series(hit),
            *words.references(hit),
            *(row for row in words.facts(hit.details, ["source"]) if row[1] == source),
        ]
        cells = [cell for name, value in short for cell in (*labels(name), [Line(value)])]
        rows = [cells[at : at + 4] for at in range(0, len(cells), 4)]
        rows += [[*labels(name), [Line(value)]] for name, value in long]
        said = {"flags": lines(words.warnings(hit), "warning"), "notes": lines(words.notes(hit), "note")}
        rows += [[*labels(words(f"field.{name}")), cell] for name, cell in said.items() if cell]
        return Table((18, 32, 18, 32), rows)

    def _decision(self, entry: Entry, hit: Hit) -> Iterator[Block]:
        words, unread = self._words, [Line(self._words("report.not_identified"), "note")]
        if answer := self._answer(hit):
            yield Line(words("report.view"), "h3")
            if question_put(self._report.matter, entry.chosen):
                yield Line(excerpt(self._issue(entry), words.limit(BRIEF[words.language])), "note")
            yield from words.quotations(hit, [answer], None, pinned=True)
        for name, passage in {"holding": hit.holding, "ruling": hit.ruling, "upheld": hit.upheld}.items():
            if passage or name != "upheld":
                yield Line(words(f"report.{name}"), "h3")
                yield from words.quotations(hit, [passage], pinned=True) or unread

    def _comparison(self, hit: Hit, found: Comparison) -> Iterator[Block]:
        words = self._words
        yield Line(words("report.comparison"), "h3")
        verdict = (words("report.estimate"), words("remark", words.verdict(hit), f"{hit.score:.3f}"))
        yield from lines((words("labelled", *row) for row in (verdict, *words.basis(found))), "note")
        rows = [labels(words("report.pending_side"), words("report.case_side"))]
        for section in outline(found, words, words.limit(PAIRS), words.limit(UNPAIRED)):
            rows.append([[Line(section.heading, "label" if section.points else "note")]])
            for point in section.points:
                differences = lines(map(words.difference, point.quantities), "warning")
                sides = words.own_quotations(point.a), words.quotations(hit, [point.b]) + differences
                rows.append([side for side in sides if side])
        if len(rows) > 1:
            yield Table((40, 60), rows, has_head=True)


def own_words(text: str) -> Cell:
    """The lawyer's paragraphs, or room for them."""
    return lines(text.splitlines(), "body") or [Line("", "room")]


def _brief(hit: Hit) -> int:
    return BRIEF[hit.details.language if hit.details else "en"]


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
