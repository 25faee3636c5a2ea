"""What a report says."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING

from legalretrieve.presentation.outline import grouped, outline
from legalretrieve.presentation.wording import DESCRIPTORS, IDENTIFIERS, OUTCOME, Wording, excerpt
from legalretrieve.report.blocks import Block, Cell, Line, Style, Table
from legalretrieve.report.outcomes import outcome_blocks
from legalretrieve_indexer import Hit
from legalretrieve_reranker.records import Comparison, Sentence

if TYPE_CHECKING:
    from legalretrieve.report.report import Report

PAIRS, UNPAIRED, NAMES, PASSAGE_CHARACTERS = 8, 3, 8, 2000
COVERED = ("language", "jurisdiction", "level", "case_type", "publication")
LABELLED_WIDTHS = (22, 78)


class Contents:
    def __init__(self, report: "Report") -> None:
        self._report = report
        self._words = Wording(report.language, self._limit(NAMES))
        self._groups = [
            (heading, chosen)
            for heading, hits in grouped(report.results, report.language)
            if (chosen := [hit for _, hit in hits if hit.id in report.ids])
        ]

    def blocks(self) -> Iterator[Block]:
        words = self._words
        yield Line(words("report.title"), "title")
        yield from (Line(words("report.search"), "h1"), self._search())
        yield from (Line(words("report.pending"), "h1"), self._pending())
        yield Line(words("report.overview"), "h1")
        yield self._overview() if self._groups else Line(words("report.no_cases"))
        yield Line(self._report.results.standing_notice[words.language], "note")
        if (report := self._report).outcomes:
            yield from outcome_blocks(report.outcomes, words, report.whole, report.results.notices)
        yield Line(words("report.cases"), "h1")
        yield Line(words("report.quotations"), "note") if self._groups else Line(words("report.none"))
        placed = [(heading, hit) for heading, hits in self._groups for hit in hits]
        for number, (heading, hit) in enumerate(placed, 1):
            yield from self._case(number, heading, hit)
        yield Line(words("report.conclusion"), "h1")
        yield self._room("report.own_conclusion", "report.signature")
        yield Line(words("caveat"), "note")

    def _search(self) -> Table:
        words, report, question = self._words, self._report, self._report.question
        coverage = [words("unknown")]
        if report.coverage:
            coverage = [words.extent(report.coverage), *words.breakdown(report.coverage, COVERED)]
        counts = max(question.k, question.depth), len(report.results.hits), len(report.ids)
        method = words(f"ranker.{question.ranker}"), words("report.depth", *counts)
        rows = {
            "searcher": _lines([report.searcher]),
            "time": _lines([f"{report.time:%Y-%m-%d %H:%M} (UTC{report.time:%z})"]),
            "collection": _lines([report.collection or words("unknown")]),
            "coverage": _lines(coverage),
            "method": _lines([words("ranker.none")] if question.is_listing else method),
            "filters": _lines(words.filters(question.filters) or [words("report.none")]),
            "own_court": _lines([question.court] if question.court else []),
            "notices": _lines(map(words.notice, report.results.notices), "warning"),
            "tool": _lines([words("report.model", version("legalretrieve"), report.model)]),
        }
        return _labelled((words(f"report.{key}"), cell) for key, cell in rows.items())

    def _pending(self) -> Table:
        words, report = self._words, self._report
        like = [] if report.question.like is None else [Line(words("report.like", report.question.like))]
        text = Line(excerpt(report.text.strip(), self._limit(PASSAGE_CHARACTERS)), "quotation")
        issues = _lines(report.issues) or self._found_issues()
        return _labelled([(words("report.query"), [*like, text]), (words("report.issues"), issues)])

    def _found_issues(self) -> Cell:
        """The query's points in dispute, and room for more."""
        sentences = next((hit.explanation.a for hit in self._report.results.hits if hit.explanation), [])
        found = self._quoted([one for one in sentences if one.rationale == "dispute"][: self._limit(PAIRS)])
        return [
            *_lines([self._words("report.found_issues")] if found else [], "note"),
            *found,
            Line("", "room"),
        ]

    def _overview(self) -> Table:
        words = self._words
        rows = [[[Line(words(f"field.{name}"), "label")] for name in ("item", "title", "verdict")]]
        number = 0
        for heading, hits in self._groups:
            rows.append([[Line(heading, "label")]])
            for hit in hits:
                number += 1
                identity = _lines(filter(None, [words("comma").join(words.identity(hit.details))]), "note")
                case = [Line(hit.title or hit.id), *identity, *_lines(words.warnings(hit), "warning")]
                rows.append([[Line(str(number))], case, [Line(self._similarity(hit))]])
        return Table((9, 66, 25), rows)

    def _case(self, number: int, authority: str, hit: Hit) -> Iterator[Block]:
        words = self._words
        yield Line(f"{number}. {hit.title or hit.id}", "h2")
        facts = [
            *words.facts(hit.details, IDENTIFIERS),
            (words("field.authority"), authority),
            *words.facts(hit.details, (*DESCRIPTORS, *OUTCOME)),
            *words.measures(hit),
            *words.references(hit),
            *words.relatives(hit),
            *words.series(hit),
            *(words.facts(hit.details, ["source"]) or [(words("field.id"), hit.id)]),
            (words("field.verdict"), self._similarity(hit)),
            *(words.basis(hit.explanation) if hit.explanation else []),
        ]
        passages = {name: [Line(words("report.not_identified"), "note")] for name in ("holding", "ruling")}
        passages |= {name: self._quoted([quotation]) for name, quotation in words.passages(hit)}
        yield _labelled(
            [
                (words("field.flags"), _lines(words.warnings(hit), "warning")),
                (words("field.notes"), _lines(words.notes(hit), "note")),
                (words("field.passage"), self._quoted([hit.passage], cut=False) if hit.passage else []),
                *((name, [Line(value)]) for name, value in facts),
                *((words(f"field.{name}"), cell) for name, cell in passages.items()),
            ]
        )
        if hit.explanation:
            yield self._comparison(hit.explanation)
        yield self._room("report.assessment")

    def _comparison(self, found: Comparison) -> Table:
        words = self._words
        rows = [[[Line(words(f"report.{side}_side"), "label")] for side in ("pending", "case")]]
        for section in outline(found, words, self._limit(PAIRS), self._limit(UNPAIRED)):
            rows.append([[Line(section.heading, "label" if section.points else "note")]])
            for point in section.points:
                differences = _lines(map(words.difference, point.quantities), "warning")
                sides = self._quoted(point.a), self._quoted([point.b] if point.b else []) + differences
                rows.append([side for side in sides if side])
        return Table((50, 50), rows)

    def _quoted(self, sentences: Iterable[Sentence], cut: bool = True) -> Cell:
        limit = self._limit(PASSAGE_CHARACTERS) if cut else None
        lines = []
        for one in sentences:
            lines.append(Line(excerpt(one.text, limit), "quotation", f"[{self._words.attribution(one)}] "))
            lines += _lines(filter(None, [self._words.pin_cite(one)]), "note")
        return lines

    def _similarity(self, hit: Hit) -> str:
        score = f"{hit.score:.3f}"
        verdict = self._words.verdict(hit)
        if hit.matched_by == "filter":
            return verdict
        return self._words("remark", verdict, score) if verdict else score

    def _room(self, *keys: str) -> Table:
        lines = (line for key in keys for line in (Line(self._words(key), "label"), Line("", "room")))
        return Table((100,), [[[line]] for line in lines])

    def _limit(self, usual: int) -> int | None:
        return None if self._report.whole else usual


def _lines(texts: Iterable[str], style: Style = "text") -> Cell:
    return [Line(text, style) for text in texts]


def _labelled(rows: Iterable[tuple[str, Cell]]) -> Table:
    return Table(LABELLED_WIDTHS, [[[Line(name, "label")], cell] for name, cell in rows if cell])
