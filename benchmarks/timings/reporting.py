"""A DOCX report on ten hits, beside the search for them, through the SDK, HTTP and the command."""

from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory

from legalretrieve import CaseIndex, Report
from timings.measuring import CLI, python, row, seconds, service
from timings.setting import ASK, Setting

WARM_QUERIES, COLD_QUERIES = 9, 3


def run(setting: Setting) -> None:
    for language in setting.languages:
        corpus = setting.corpus(language)
        measure(setting.filled(language), corpus.name, corpus.queries[ASK])


def measure(where: str, name: str, queries: list[str], clock: Callable[..., float] = seconds) -> None:
    def compare(
        way: str, count: int, search: Callable[[str], object], **reports: Callable[[str], object]
    ) -> None:
        for work in search, *reports.values():
            work(queries[-1])  # to load what it needs
        searched = "the search", median(clock(search, query) for query in queries[:count])
        for kind, work in reports.items():
            taken = median(clock(work, query) for query in queries[:count])
            row(f"Report on {kind.replace('_', ' ')}, {name}, {way}", taken, searched)

    with CaseIndex.open(where, device="cpu") as index:
        matters = {query: Report.of(index, query).matter for query in (*queries[:WARM_QUERIES], queries[-1])}
        compare(
            "SDK",
            WARM_QUERIES,
            index.search,
            a_search=lambda query: Report.of(index, query).render("docx"),
            a_matter=lambda query: Report.of(index, matters[query]).render("docx"),
            a_matter_with_annexes=lambda query: Report.of(index, matters[query], annexes=True).render("docx"),
        )
    with service("--index", where, "--device", "cpu") as post:
        compare(
            "HTTP",
            WARM_QUERIES,
            lambda query: post("/v1/search", {"query": query}),
            a_matter=lambda query: post("/v1/report", {"matter": matters[query].to_dict()}),
        )
    with TemporaryDirectory() as folder:
        written = "--index", where, "--force", "-o", f"{folder}/report.docx"
        compare(
            "cold CLI",
            COLD_QUERIES,
            lambda query: python(*CLI, "search", query, "--index", where),
            a_search=lambda query: python(*CLI, "report", query, *written),
        )
