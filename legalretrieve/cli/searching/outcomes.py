"""`legalretrieve outcomes`."""

from collections.abc import Iterator
from typing import Any

import click

from legalretrieve.cli.options import json_option
from legalretrieve.cli.output import note, print_json, print_lines
from legalretrieve.cli.searching.asking import COUNT, question_of, question_options
from legalretrieve.cli.terminal import INDENT, Terminal
from legalretrieve.presentation import summary
from legalretrieve.presentation.wrapping import columns
from legalretrieve_indexer import CaseIndex, Hit, Outcomes
from legalretrieve_indexer.outcomes import OUTCOME_CASES

BAR_WIDTH = 40


@click.command()
@question_options
@click.option("-k", type=COUNT, default=OUTCOME_CASES, help="How many of the most similar cases to look at.")
@click.option("--all", "whole", is_flag=True, help="List every case counted, with the words of each figure.")
@json_option
def outcomes(whole: bool, as_json: bool, **options: Any) -> None:
    """Summarise what became of the cases like TEXT: who won, what was awarded, and the sentences.

    It describes the collection, and predicts nothing.
    """
    question = question_of(options, may_list=False)
    with CaseIndex.open(options["where"], model=options["model"], device=options["device"]) as index:
        found = question.outcomes(index, question.k)
    view = Terminal(found.language, whole)
    for notice in found.notices:
        note(notice if as_json else view.words.notice(notice))
    if as_json:
        print_json(found)
    else:
        print_lines(outcome_lines(view, found))


def outcome_lines(view: Terminal, found: Outcomes) -> Iterator[str]:
    words = view.words
    yield from view.styled(summary.basis(found, words))
    for chart in summary.charts(found, words):
        yield ""
        yield from _chart(view, chart)
    for heading, hit in summary.best(found, words):
        yield ""
        yield from view.styled(heading, bold=True)
        yield from _case(view, hit, INDENT) if hit else view.styled(words("outcomes.none"), INDENT)
    if view.whole and found.cases:
        yield ""
        yield from view.styled(words("outcomes.every_case"), bold=True)
        for rank, counted in enumerate(found.cases, 1):
            yield from _case(view, counted, f"{rank}. ".ljust(len(INDENT)))
    yield ""
    if found.cases and not view.whole:
        yield from view.styled(words("outcomes.more"), dim=True)
    yield from view.styled(found.caveat[view.language], dim=True)


def _chart(view: Terminal, chart: summary.Chart) -> Iterator[str]:
    yield from view.styled(chart.title, bold=True)
    yield from view.styled(chart.note, INDENT)
    names = max((columns(bar.label) for bar in chart.bars), default=0)
    amounts = max((len(bar.amount) for bar in chart.bars), default=0)
    # Chinese terminals draw block characters wide.
    room = (view.width - len(INDENT) - names - amounts - 4) // (2 if view.language == "zh" else 1)
    for bar in chart.bars:
        name = bar.label + " " * (names - columns(bar.label))
        drawn = click.style(bar.drawn(max(min(room, BAR_WIDTH), 0)), fg="blue")
        yield f"{INDENT}{name}  {bar.amount:>{amounts}}  {drawn}"


def _case(view: Terminal, hit: Hit, lead: str) -> Iterator[str]:
    words = view.words
    facts = words.cited(hit), words("terminal.score", hit.score), words("terminal.id", hit.id)
    yield from view.styled(" | ".join(facts), lead, fg="cyan")
    for warning in words.warnings(hit):
        yield from view.styled(warning, INDENT + "! ", fg="red", bold=True)
    for heading, quotations in summary.evidence(hit, words) or [(words("outcomes.unreadable"), [])]:
        yield from view.styled(heading, INDENT + "- ")
        for quotation in quotations:
            yield from view.quoted(quotation, INDENT + "  ")
