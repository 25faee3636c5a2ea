"""Hits and comparisons as a lawyer reads them in a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, get_args

import click

from legalretrieve.cli.labels import LABELS
from legalretrieve.cli.layout import columns, shortened, terminal_width, wrapped
from legalretrieve.cli.output import print_lines, printable
from legalretrieve_reranker.records import Alignment, Comparison, Rationale, Sentence

if TYPE_CHECKING:
    from legalretrieve_indexer import Hit

INDENT = "   "
PAIRS, DIFFERENCES, NAMES, QUOTATION_LINES = 3, 1, 3, 2
VERDICT_COLOURS = {"match": "green", "partial": "yellow", "mismatch": "red"}
# What a court disputed or held sets a case apart more than a circumstance does.
MOST_TELLING = ("dispute", "element", "circumstance")


@dataclass(frozen=True)
class View:
    """Makes styled lines that fit `width`. Unless `whole`, it shows the weightiest few of everything."""

    language: str
    whole: bool = False
    sides: tuple[str, str] = ("query", "case")
    width: int = field(default_factory=terminal_width)

    def query(self, text: str) -> Iterator[str]:
        return self._styled(text, self._label("query") + " ", bold=True)

    def hit(self, rank: int, hit: "Hit") -> Iterator[str]:
        yield from self._styled(hit.case.title or hit.id, f"{rank}. ", bold=True)
        facts = [self._label("score", f"{hit.score:.3f}"), self._label("id", hit.id)]
        if hit.duplicates:
            facts.append(self._label("duplicates", self._listed(hit.duplicates)))
        if hit.explanation is None:
            yield from self._styled(" | ".join(facts), INDENT)
        else:
            yield from self.comparison(hit.explanation, facts, INDENT)

    def comparison(self, found: Comparison, facts: Sequence[str] = (), indent: str = "") -> Iterator[str]:
        headline = [self._label(found.verdict), *(facts or [self._label("score", f"{found.score:.3f}")])]
        yield from self._styled(" | ".join(headline), indent, fg=VERDICT_COLOURS[found.verdict])
        yield from self._styled(found.summary, indent)
        for predicted, label in ((False, "basis"), (True, "predicted")):
            if names := [basis.name for basis in found.shared_basis if basis.predicted == predicted]:
                yield from self._styled(self._label(label, self._listed(names)), indent)
        yield from self._pairs(found, indent)
        yield from self._differences([found.a[at] for at in found.only_a], self.sides[0], indent)
        yield from self._differences([found.b[at] for at in found.only_b], self.sides[1], indent)

    def footer(self) -> Iterator[str]:
        if not self.whole:
            yield from self._styled(self._label("shortened"), "", dim=True)
        yield from self._styled(self._label("caveat"), "", dim=True)

    def _pairs(self, found: Comparison, indent: str) -> Iterator[str]:
        def rationale(pair: Alignment) -> Rationale | None:
            return found.a[pair.a].rationale

        weightiest = sorted(found.alignments, key=lambda pair: -pair.weight)
        shown = weightiest if self.whole else weightiest[:PAIRS]
        for kind in get_args(Rationale):
            if pairs := [pair for pair in shown if rationale(pair) == kind]:
                yield from self._styled(self._label(kind), indent, fg="cyan")
                # Several sentences of A may rest on one of B, which is then quoted once.
                for b in dict.fromkeys(pair.b for pair in pairs):
                    for at, a in enumerate(sorted(pair.a for pair in pairs if pair.b == b)):
                        yield from self._quoted(found.a[a], indent + ("  " if at else "* "), self.sides[0])
                    yield from self._quoted(found.b[b], indent + "  ", self.sides[1])
        if rest := len(weightiest) - len(shown):
            yield from self._styled(self._label("more pairs", rest), indent + "  ", dim=True)

    def _differences(self, sentences: list[Sentence], side: str, indent: str) -> Iterator[str]:
        if not sentences:
            return
        heading = self._label(f"only {side}")
        if not self.whole and len(sentences) > DIFFERENCES:
            heading += self._label("some of", DIFFERENCES, len(sentences))
            sentences = sorted(sentences, key=lambda one: MOST_TELLING.index(one.rationale))[:DIFFERENCES]
        yield from self._styled(heading, indent, fg="magenta")
        for sentence in sentences:
            yield from self._quoted(sentence, indent + "- ")

    def _quoted(self, sentence: Sentence, lead: str, side: str | None = None) -> list[str]:
        if side:
            widest = max(columns(self._label(one)) for one in self.sides)
            lead += self._label(side) + " " * (widest - columns(self._label(side)) + 1)
        text = printable(sentence.text)
        if self.whole:
            return wrapped(text, lead, self.width)
        return shortened(text, lead, self.width, QUOTATION_LINES)

    def _listed(self, names: Sequence[str]) -> str:
        shown = names if self.whole else names[:NAMES]
        rest = self._label("more", len(names) - len(shown)) if len(shown) < len(names) else ""
        return self._label("separator").join(shown) + rest

    def _label(self, key: str, *values: object) -> str:
        return LABELS[self.language][key].format(*values)

    def _styled(
        self, text: str, lead: str, fg: str | None = None, bold: bool | None = None, dim: bool | None = None
    ) -> Iterator[str]:
        for line in wrapped(printable(text), lead, self.width):
            yield click.style(line, fg=fg, bold=bold, dim=dim)


def print_hits(hits: Sequence["Hit"], whole: bool) -> None:
    languages = [hit.explanation.language for hit in hits if hit.explanation]
    view = View(languages[0] if languages else "en", whole)
    for rank, hit in enumerate(hits, 1):
        print_lines([*view.hit(rank, hit), ""])
    if languages:
        print_lines(view.footer())


def print_comparison(found: Comparison, whole: bool) -> None:
    view = View(found.language, whole, sides=("a", "b"))
    print_lines([*view.comparison(found), "", *view.footer()])
