"""Hits and comparisons as a lawyer reads them in a terminal."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import click

from legalretrieve.cli.output import print_lines, printable
from legalretrieve.presentation.outline import Point, grouped, outline
from legalretrieve.presentation.wording import OUTCOME, Wording
from legalretrieve.presentation.wrapping import columns, shortened, terminal_width, wrapped
from legalretrieve_indexer import Cause, Hit, Results
from legalretrieve_reranker.records import Comparison, Generated, Sentence

INDENT = "   "
PAIRS, UNPAIRED, NAMES, QUOTATION_LINES = 3, 1, 3, 3
VERDICT_COLOURS = {"match": "green", "partial": "yellow", "mismatch": "red"}
SECTION_STYLES: dict[str, dict[str, Any]] = {
    "conflict": {"fg": "red", "bold": True},
    "unpaired": {"fg": "magenta"},
    "more": {"dim": True},
}


@dataclass(frozen=True)
class Terminal:
    """A maker of styled lines that fit `width`. Unless `whole`, it shows the first few of everything."""

    language: str
    whole: bool = False
    sides: tuple[str, str] = ("query", "case")
    width: int = field(default_factory=terminal_width)

    @cached_property
    def words(self) -> Wording:
        return Wording(self.language, None if self.whole else NAMES)

    def query(self, text: str) -> Iterator[str]:
        return self.styled(text, self.words("labelled", self.words("side.query"), ""), bold=True)

    def causes(self, causes: Sequence[Cause]) -> Iterator[str]:
        words, name = self.words, causes[0].name
        listed = words("separator").join(map(words.cause, causes))
        return self.styled(words("terminal.causes", listed, name if name.isalnum() else shlex.quote(name)))

    def hit(self, rank: int, hit: Hit) -> Iterator[str]:
        words = self.words
        yield from self.styled(words.name(hit), f"{rank}. ", bold=True)
        yield from self.styled(" | ".join(words.beside_name(hit)), INDENT)
        for warning in words.warnings(hit):
            yield from self.styled(warning, INDENT + "! ", fg="red", bold=True)
        facts = [
            words("terminal.score", hit.score) * (hit.matched_by not in ("filter", "statute")),
            words("terminal.id", hit.id),
        ]
        headline, found = " | ".join(filter(None, [words.verdict(hit), *facts])), hit.explanation
        colour = VERDICT_COLOURS[found.verdict] if found and hit.is_judged else None
        yield from self.styled(headline, INDENT, fg=colour)
        if found:
            yield from self._passage(found, INDENT)
            if hit.is_judged:
                yield from self.styled(found.summary, INDENT)
            yield from self._reasons(found, INDENT)
        for name, quotation in words.passages(hit, brief=not self.whole):
            yield from self.quoted(quotation, INDENT, words("labelled", words(f"field.{name}"), ""))
        yield from self._labelled(words.facts(hit.details, ("cause", *OUTCOME)), INDENT)
        yield from self._labelled(words.measures(hit), INDENT)
        yield from self._labelled([*words.relatives(hit), *words.series(hit), *words.references(hit)], INDENT)
        for note in words.notes(hit):
            yield from self.styled(note, INDENT, dim=True)
        yield from self._labelled(words.facts(hit.details, ["source"]), INDENT, dim=True)

    def comparison(self, found: Comparison) -> Iterator[str]:
        headline = self.words(f"verdict.{found.verdict}"), self.words("terminal.score", found.score)
        yield from self.styled(" | ".join(headline), fg=VERDICT_COLOURS[found.verdict])
        yield from self.styled(found.summary)
        if found.generated:
            yield from self._generated(found.generated, found)
        yield from self._passage(found, "")
        yield from self._reasons(found, "")

    def _passage(self, found: Comparison, indent: str) -> Iterator[str]:
        """Quote the passage whole, since a court gives its answer last."""
        if passage := found.passage:
            yield from self.styled(self.words("field.passage"), indent, fg="cyan")
            yield from self.styled(f"[{self.words.attribution(passage)}] {passage.text}", indent + "> ")
            yield from self.styled(self.words.pin_cite(passage), indent + "  ", dim=True)

    def _reasons(self, found: Comparison, indent: str) -> Iterator[str]:
        words = self.words
        yield from self._labelled(words.basis(found), indent)
        pairs, unpaired = (None, None) if self.whole else (PAIRS, UNPAIRED)
        for section in outline(found, words, pairs, unpaired, self.sides):
            yield from self.styled(
                section.heading, indent, **SECTION_STYLES.get(section.kind, {"fg": "cyan"})
            )
            for point in section.points:
                yield from self._point(point, indent)

    def _generated(self, reason: Generated, found: Comparison) -> Iterator[str]:
        """Show a generated reason, and if `whole` the sentences on which each statement rests."""
        yield from self.styled(self.words("comparison.generated"), fg="yellow")
        yield from self.styled(reason.text, "~ ")
        for statement in reason.statements if self.whole else ():
            yield from self.styled(statement.text, "  - ")
            cited: list[list[Sentence]] = [
                [found.a[at] for at in statement.a],
                [found.b[at] for at in statement.b],
            ]
            for side, sentences in zip(self.sides, cited, strict=True):
                label = self.words("labelled", self.words(f"side.{side}"), "")
                for sentence in sentences:
                    yield from self.quoted(sentence, "    " + label)

    def footer(self, *notices: str) -> Iterator[str]:
        cut = [] if self.whole else [self.words("terminal.shortened")]
        for text in *cut, *notices, self.words("caveat"):
            yield from self.styled(text, "", dim=True)

    def styled(self, text: str, lead: str = "", **style: Any) -> Iterator[str]:
        for line in wrapped(printable(text), lead, self.width):
            yield click.style(line, **style)

    def _point(self, point: Point, indent: str) -> Iterator[str]:
        is_query = self.sides[0] == "query"
        if not (point.a and point.b):
            yield from self.quoted(point.b or point.a[0], indent + "- ", is_query=is_query and not point.b)
            return
        a, b = (self.words("labelled", self.words(f"side.{side}"), "") for side in self.sides)
        a, b = (label + " " * (max(columns(a), columns(b)) - columns(label)) for label in (a, b))
        for at, sentence in enumerate(point.a):
            yield from self.quoted(sentence, indent + ("  " if at else "* ") + a, is_query=is_query)
        yield from self.quoted(point.b, f"{indent}  {b}")
        for quantities in point.quantities:
            yield from self.styled(self.words.difference(quantities), indent + "  ", fg="yellow")

    def quoted(self, sentence: Sentence, lead: str, label: str = "", is_query: bool = False) -> list[str]:
        # The speaker comes first, where shortening cannot remove it.
        speaker = "" if is_query and not sentence.voice else f"[{self.words.attribution(sentence)}] "
        text = printable(label + speaker + sentence.text)
        if self.whole:
            pin = self.styled(self.words.pin_cite(sentence), " " * columns(lead), dim=True)
            return [*wrapped(text, lead, self.width), *pin]
        return shortened(text, lead, self.width, QUOTATION_LINES)

    def _labelled(self, rows: Iterable[tuple[str, str]], indent: str, **style: Any) -> Iterator[str]:
        for row in rows:
            yield from self.styled(self.words("labelled", *row), indent, **style)


def print_hits(results: Results, whole: bool, by_authority: bool = False) -> None:
    view = Terminal(results.language, whole)
    if results.causes:
        print_lines([*view.causes(results.causes), ""])
    if results.court:
        print_lines([*view.styled(view.words("terminal.court", results.court.name)), ""])
    for heading, hits in grouped(results, view.language, by_authority, looked_up_first=True):
        if heading:
            print_lines([*view.styled(heading, "== ", bold=True, fg="blue"), ""])
        for rank, hit in hits:
            print_lines([*view.hit(rank, hit), ""])
    if results.next_offset:
        print_lines(view.styled(view.words("terminal.more", results.next_offset)))
    if results.hits:
        print_lines(view.footer(results.standing_notice[view.language]))


def print_comparison(found: Comparison, whole: bool) -> None:
    view = Terminal(found.language, whole, sides=("a", "b"))
    print_lines([*view.comparison(found), "", *view.footer()])
