"""The report on the chosen cases: the table across them, each in turn, and their whole texts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from legalretrieve.matter import ChosenCase
from legalretrieve.presentation.outline import grouped, is_whole_sentence, outline
from legalretrieve.presentation.wording import IDENTIFIERS, OUTCOME, english_citation, excerpt
from legalretrieve.report.blocks import Block, Cell, Line, Table, labels, lines
from legalretrieve.report.record import Record
from legalretrieve.report.research import Topic
from legalretrieve.report.wording import PARAGRAPH, ReportWording, single_spaced
from legalretrieve_indexer import Hit
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.records import Comparison
from legalretrieve_reranker.text.language import Span

PAIRS, UNPAIRED = 8, 3
SHORT_FACTS = ("guiding_number", "number", "citations", "court", "date", "publication", "procedure", "cause")


class Entry(NamedTuple):
    """A chosen case under its heading of authority. It has no `hit` if it has left the index."""

    number: int
    authority: str
    chosen: ChosenCase
    hit: Hit | None


class Cases:
    def __init__(self, report: Record, words: ReportWording) -> None:
        self._report, self._words = report, words
        chosen = {case.id: case for case in report.matter.cases}
        placed: list[tuple[str, ChosenCase, Hit | None]] = [
            (words.authority(heading), chosen[hit.id], hit)
            for heading, hits in grouped(report.results, words.language)
            for _, hit in hits
        ]
        placed += [(words("report.removed"), case, None) for case in report.removed]
        self.entries = [Entry(number, *one) for number, one in enumerate(placed, 1)]

    def table(self) -> Table:
        words = self._words
        has_issues = any(topic.kind != "facts" for topic in self._report.topics.values())
        names = ["field.item", "report.case", *["report.issue"] * has_issues, "report.view", "report.result"]
        rows, authority = [labels(*map(words, names))], None
        for entry in self.entries:
            if entry.authority != authority:
                rows.append(labels(authority := entry.authority))
            issue = [[Line(self._label(self._report.topics[entry.chosen.id]))]] * has_issues
            if hit := entry.hit:
                # An English citation has its court, abbreviated.
                is_cited = words.name(hit) == english_citation(hit)
                beside = words.beside_name(hit, ("date", "publication") if is_cited else IDENTIFIERS)
                case = [Line(words.name(hit)), *lines(beside, "note")]
                case += lines(words.warnings(hit), "warning")
                rows.append([[Line(str(entry.number))], case, *issue, self._view(hit), self._result(hit)])
            else:
                gone = [Line(words("report.removed_text"), "warning")]
                rows.append([[Line(str(entry.number))], [Line(self._name(entry))], *issue, gone])
        return Table((7, 24, 12, 39, 18) if has_issues else (7, 24, 49, 20), rows, has_head=True)

    def each(self) -> Iterator[Block]:
        words = self._words
        for entry in self.entries:
            yield Line(words("report.numbered_case", entry.number, self._name(entry)), "h2")
            if hit := entry.hit:
                yield self._facts(entry, hit)
                yield from self._decision(hit)
                if hit.explanation:
                    yield from self._comparison(hit, hit.explanation)
            else:
                yield Line(words("report.removed_text"), "warning")
            is_guiding = hit and hit.details and hit.details.publication == "guiding"
            yield Line(words("report.assessment_guiding" if is_guiding else "report.assessment"), "h3")
            yield from own_words(entry.chosen.note)

    def annexes(self) -> Iterator[Block]:
        """Yield each whole judgment. Call this last, when all that is quoted is known."""
        words = self._words
        for entry in self.entries:
            if hit := entry.hit:
                text, spans = hit.case.text, _merged(words.quoted[hit.id])
                yield Line(words("report.annex", entry.number, words.name(hit)), "annex")
                yield Line(words("report.marked"), "note")
                yield from (_marked(text, found.span(), spans) for found in PARAGRAPH.finditer(text))

    def _name(self, entry: Entry) -> str:
        return self._words.name(entry.hit) if entry.hit else self._report.names[entry.chosen.id]

    def _label(self, topic: Topic) -> str:
        """Name a topic by its number in the first parts of the report."""
        return self._words(f"report.topic_{topic.kind}", topic.position + 1)

    def _aside(self, hit: Hit) -> Cell:
        """Say so if the court's view is on another topic than the case was chosen for."""
        topic = self._report.views[hit.id].topic
        if topic == self._report.topics[hit.id]:
            return []
        return [Line(self._words(f"report.instead_on_{topic.kind}", topic.position + 1), "note")]

    def _view(self, hit: Hit) -> Cell:
        words = self._words
        if view := self._report.views.get(hit.id):
            # A court gives its answer last, so this is never cut.
            return [*self._aside(hit), *words.quotations(hit, [view.passage], None)]
        opening = words.quotations(hit, [hit.holding], _brief(hit))
        return [Line(words("report.no_view" if opening else "report.not_identified"), "note"), *opening]

    def _result(self, hit: Hit) -> Cell:
        words = self._words
        read = lines(
            words("labelled", words(f"field.{name}"), value) if name != "defendants" else value
            for name in OUTCOME
            if (value := words.detail(hit.details, name))
        )
        return read or [Line(words("report.see_ruling" if hit.ruling else "report.not_identified"), "note")]

    def _facts(self, entry: Entry, hit: Hit) -> Table:
        """Tabulate a case's particulars, with the short ones two to a row."""
        words, search = self._words, entry.chosen.search
        met = words("report.met_otherwise") if search is None else words("report.met_in", search + 1)
        short = [
            *words.facts(hit.details, (*SHORT_FACTS, "disposition", "outcome", "award")),
            (words("report.met"), met),
        ]
        source = hit.details.source if hit.details else None
        long = [
            (words("field.authority"), entry.authority),
            *words.facts(hit.details, ("statute", "defendants")),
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

    def _decision(self, hit: Hit) -> Iterator[Block]:
        words, topic, view = self._words, self._report.topics[hit.id], self._report.views.get(hit.id)
        if view:
            yield Line(words("report.answer"), "h3")
            if topic.kind != "facts":
                asked = excerpt(topic.text.strip(), words.limit(LANGUAGES[words.language].excerpt_characters))
                yield Line(words("labelled", self._label(topic), asked), "note")
            yield from self._aside(hit)
            yield from words.quotations(hit, [view.passage], None, pinned=True)
        # A holding that was not found is missed only if nothing else gives the court's view.
        expected = ("ruling",) if view else ("holding", "ruling")
        for name, passage in {"holding": hit.holding, "ruling": hit.ruling, "upheld": hit.upheld}.items():
            if passage or name in expected:
                yield Line(words(f"report.{name}"), "h3")
                yield from words.quotations(hit, [passage], pinned=True)
                yield from [] if passage else [Line(words("report.not_identified"), "note")]

    def _comparison(self, hit: Hit, found: Comparison) -> Iterator[Block]:
        words = self._words
        if not words.whole:  # a fragment or a party's claim is no difference between the cases
            alone = (at for at in found.only_b if found.b[at].voice == "court")
            found = replace(found, only_b=[at for at in alone if is_whole_sentence(found.b[at])])
        rows = []
        for section in outline(found, words, words.limit(PAIRS), words.limit(UNPAIRED)):
            rows.append([[Line(section.heading, "label" if section.points else "note")]])
            for point in section.points:
                differences = lines(map(words.difference, point.quantities), "warning")
                sides = words.own_quotations(point.a), words.quotations(hit, [point.b]) + differences
                rows.append([side for side in sides if side])
        has_pairs = any(len(row) == 2 for row in rows)
        # A case that was chosen for a point of law need not be alike in its facts.
        is_on_a_point = self._report.topics[hit.id].kind != "facts"
        if is_on_a_point and not has_pairs:
            return
        stated = replace(found, shared_basis=[one for one in found.shared_basis if not one.predicted])
        said = [(words("report.estimate"), words.verdict(hit))] * (not is_on_a_point) + words.basis(stated)
        yield Line(words("report.comparison"), "h3")
        yield from lines((words("labelled", *row) for row in said), "note")
        if has_pairs:
            head = labels(words("report.pending_side"), words("report.case_side"))
            yield Table((40, 60), [head, *rows], has_head=True)
        else:
            yield Line(words("report.no_pairs"), "note")
            yield from [Table((100,), rows)] if rows else []


def own_words(text: str) -> Cell:
    """Set the lawyer's paragraphs, or leave room for them."""
    return lines(text.splitlines(), "body") or [Line("", "room")]


def _brief(hit: Hit) -> int:
    return LANGUAGES[hit.details.language if hit.details else "en"].excerpt_characters


def _marked(text: str, paragraph: Span, spans: Sequence[Span]) -> Line:
    first, last = paragraph
    inner = [
        min(max(edge, first), last) for span in spans if span[0] < last and span[1] > first for edge in span
    ]
    runs = [single_spaced(text[start:end]) for start, end in pairwise([first, *inner, last])]
    ends = list(accumulate(map(len, runs)))
    return Line("".join(runs), "body", marks=tuple(zip(ends[:-1:2], ends[1::2], strict=True)))


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
