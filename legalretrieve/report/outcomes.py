"""The report's section on what became of the similar cases."""

from collections.abc import Collection, Iterator

from legalretrieve.presentation import summary
from legalretrieve.report.blocks import LABELLED_WIDTHS, Block, Cell, Line, Table, labels, lines
from legalretrieve.report.research import Statistics
from legalretrieve.report.wording import ReportWording
from legalretrieve_indexer import Hit


def outcome_blocks(statistics: Statistics, words: ReportWording, said: Collection[str]) -> Iterator[Block]:
    """Yield the figures, leaving out the notices that the report has already `said`."""
    found, search = statistics.outcomes, statistics.search
    scope = [words("report.counted_on_facts") if search is None else words("report.counted_on", search + 1)]
    if filters := words.filters(statistics.filters):
        scope.append(words("report.counted_within", words("separator").join(filters)))
    yield Line(words("space").join([*scope, summary.basis(found, words)]), "body")
    for notice in found.notices:
        if notice.code == "one_cause":  # without its advice on filters
            yield Line(words("report.one_cause", notice.values["cause"], notice.values["count"]), "note")
        elif notice not in said:
            yield Line(words.notice(notice), "note")
    if found.tally is None:
        return
    yield from summary.charts(found, words)
    # Which cases to put before a court is the lawyer's choice, so others are named only if she asks for all.
    if words.whole:
        rows = [
            [*labels(heading), _case(hit, words) if hit else [Line(words("outcomes.none"))]]
            for heading, hit in summary.best(found, words)
        ]
        rows.append(labels(words("outcomes.every_case")))
        rows += [[[Line(str(rank))], _case(hit, words)] for rank, hit in enumerate(found.cases, 1)]
        yield Table(LABELLED_WIDTHS, rows)
    yield Line(found.caveat[words.language] if words.whole else words("report.counted_caveat"), "note")


def _case(hit: Hit, words: ReportWording) -> Cell:
    cell = [Line(words.cited(hit)), *lines(words.warnings(hit), "warning")]
    for heading, quotations in summary.evidence(hit, words) or [(words("outcomes.unreadable"), [])]:
        cell += [Line(heading, "note"), *words.quotations(hit, quotations)]
    return cell
