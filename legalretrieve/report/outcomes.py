"""The report's section on what became of the similar cases."""

from collections.abc import Collection, Iterator

from legalretrieve.presentation import summary
from legalretrieve.presentation.wording import Wording
from legalretrieve.report.blocks import Block, Cell, Line, Table
from legalretrieve_indexer import Hit, Outcomes


def outcome_blocks(found: Outcomes, words: Wording, whole: bool, said: Collection[str]) -> Iterator[Block]:
    """`said` are the notices that the report has already."""
    yield Line(words("outcomes.title"), "h2")
    yield Line(summary.basis(found, words))
    yield from (Line(words.notice(notice), "note") for notice in found.notices if notice not in said)
    if found.tally is None:
        return
    yield from summary.charts(found, words)
    rows = [
        [[Line(heading, "label")], _case(hit, words) if hit else [Line(words("outcomes.none"))]]
        for heading, hit in summary.best(found, words)
    ]
    if whole:
        rows.append([[Line(words("outcomes.every_case"), "label")]])
        rows += [[[Line(str(rank))], _case(hit, words)] for rank, hit in enumerate(found.cases, 1)]
    yield Table((22, 78), rows)
    yield Line(found.caveat[words.language], "note")


def _case(hit: Hit, words: Wording) -> Cell:
    cell = [Line(words.cited(hit)), *(Line(warning, "warning") for warning in words.warnings(hit))]
    for heading, quotations in summary.evidence(hit, words) or [(words("outcomes.unreadable"), [])]:
        cell.append(Line(heading, "note"))
        cell += [Line(one.text, "quotation", f"[{words.attribution(one)}] ") for one in quotations]
    return cell
