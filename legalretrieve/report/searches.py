"""The report's record of who searched, when, where and how."""

from collections.abc import Iterator
from datetime import datetime
from importlib.metadata import version

from legalretrieve.matter import Search
from legalretrieve.presentation.wording import excerpt
from legalretrieve.report.blocks import Block, Cell, Line, Table, labelled, labels, lines
from legalretrieve.report.record import Record
from legalretrieve.report.wording import ReportWording

COVERED = ("jurisdiction", "level", "case_type", "publication")
RANKED = ("text", "like")
QUERY_CHARACTERS = 600


def search_blocks(report: Record, words: ReportWording) -> Iterator[Block]:
    searches = report.matter.searches
    coverage = [words("unknown")]
    if report.coverage:
        coverage = [words.extent(report.coverage), *words.breakdown(report.coverage, COVERED)]
    collection = words("report.collection", report.collection) if report.collection else ""
    rows = {
        "searcher": [Line(report.matter.searcher)],
        "time": [Line(_period([_local(one.date) for one in searches] or [report.time], words))],
        "platform": lines([words("report.software", version("legalretrieve")) + collection]),
        "coverage": lines(coverage[:1]) + lines(coverage[1:], "note"),
        "notices": lines(map(words.notice, report.notices), "warning"),
    }
    yield labelled((words(f"report.{key}"), cell) for key, cell in rows.items())
    if not searches:
        yield Line(words("report.no_searches"), "body")
        return
    head = labels(*(words(key) for key in ("field.item", "report.time", "report.asked", "report.method")))
    listed = [_row(report, words, at, one) for at, one in enumerate(searches)]
    yield Table((7, 16, 35, 27, 15), [[*head, *labels(words("report.found"))], *listed], has_head=True)
    ranked = (one for one, kind in zip(searches, report.methods, strict=True) if kind in RANKED)
    for ranker in dict.fromkeys(one.question.ranker for one in ranked):
        described = words(f"ranker.{ranker}" if report.coverage else "ranker.existing")
        yield Line(words("labelled", words(f"method.{ranker}"), described), "note")


def _row(report: Record, words: ReportWording, at: int, search: Search) -> list[Cell]:
    question, kind = search.question, report.methods[at]
    if question.like is not None:
        asked = words("report.like", report.names[question.like])
    elif question.text and question.text == report.matter.facts:
        asked = words("report.the_facts")
    else:
        asked = excerpt((question.text or "").strip(), words.limit(QUERY_CHARACTERS))
    method = [Line(words(f"method.{kind}"))]
    if kind in RANKED:
        depth = max(question.k, question.depth)
        method.append(Line(words("report.depth", words(f"method.{question.ranker}"), depth), "note"))
    chosen = sum(case.search == at for case in report.matter.cases)
    return [
        [Line(str(at + 1))],
        [Line(f"{_local(search.date):%Y-%m-%d %H:%M}")],
        lines([asked, *words.filters(question.filters)]),
        method,
        lines([words("report.hits", len(search.hits)), words("report.chosen", chosen)]),
    ]


def _local(time: datetime) -> datetime:
    """Convert a time in UTC, as a browser notes it whatever its user's clock says, to local time."""
    return time if time.utcoffset() else time.astimezone()


def _period(times: list[datetime], words: ReportWording) -> str:
    first, last = words.day(min(times)), words.day(max(times))
    days = first if first == last else words("range.between", first, last)
    offset = f"{max(times):%z}"
    return words("remark", days, f"UTC{offset[:3]}:{offset[3:5]}")
