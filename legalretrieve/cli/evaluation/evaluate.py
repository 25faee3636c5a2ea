"""`legalretrieve evaluate`: measure the rankers on a benchmark."""

from collections.abc import Iterator
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from legalretrieve.cli.evaluation.pairs import pairs
from legalretrieve.cli.evaluation.triplets import triplets
from legalretrieve.cli.options import EXISTING, device_option, encoder_option, json_option, model_option
from legalretrieve.cli.output import note, print_json, print_lines, printable, progress_bar
from legalretrieve.presentation.wrapping import terminal_width, wrapped
from legalretrieve_indexer import MAX_DEPTH, RANKERS, CaseIndex
from legalretrieve_reranker.errors import require_extra
from legalretrieve_training.evaluation.benchmark import Benchmark
from legalretrieve_training.evaluation.loaders import load_aila, load_c3rd, load_irled, load_lecard, load_trec
from legalretrieve_training.evaluation.report import Evaluation, Figure, ScoreTable

LOADERS = {"lecard": load_lecard, "irled": load_irled, "aila": load_aila, "c3rd": load_c3rd}
LAYOUTS = {
    "lecard": "LeCaRD: Chinese criminal cases",
    "irled": "IRLeD: Indian cases and those they cite",
    "aila": "AILA: facts and Indian precedents",
    "c3rd": "C3RD: Chinese civil cases",
    "trec": "your own cases, queries and labels",
}
HEADINGS = {
    "nDCG@10": "NDCG@10",
    "AP": "MAP",
    "AP(rel=3)": "MAP (grade 3)",
    "RR@10": "MRR@10",
    "R@100": "Recall@100",
    "R(rel=2)@100": "Recall@100 (2-3)",
    "Judged@10": "Judged share @10",
}
COLUMNS = 3  # of figures, which fit in 80 characters
LEGEND = (
    "NDCG has linear gain. In brackets: the 95% paired bootstrap interval of the lead over the baseline, "
    "the strongest BM25 that we know for the protocol, which shares no code with the index."
)


@click.command()
@click.argument("path", type=EXISTING)
@click.option("--queries", type=EXISTING, help="For trec: JSON Lines with `id` and `text`.")
@click.option("--qrels", type=EXISTING, help="For trec: lines of QUERY 0 CASE GRADE.")
# Not read from the environment, which names the user's own collection.
@click.option("--index", "where", metavar="WHERE", help="Keep the corpus in this index, for the next run.")
@click.option("--ranker", "rankers", type=click.Choice(RANKERS), multiple=True, help="Only these rankers.")
@click.option(
    "--depth", type=click.IntRange(100, MAX_DEPTH), default=100, help="Cases that a search returns."
)
@model_option
@encoder_option
@device_option
@json_option
@click.pass_context
def _rankers(
    context: click.Context,
    path: Path,
    queries: Path | None,
    qrels: Path | None,
    where: str | None,
    rankers: tuple[str, ...],
    depth: int,
    model: Path | None,
    encoder: str | None,
    device: str,
    as_json: bool,
) -> None:
    """Measure the rankers beside BM25 on a benchmark in this layout.

    PATH is the data set's folder, in its publisher's layout; for trec, it is the corpus.
    """
    require_extra("evaluate", "evaluate", "bm25s", "ir_measures")
    from legalretrieve_training.evaluation import experiment

    benchmark = _load(str(context.info_name), path, queries, qrels)
    with (
        TemporaryDirectory() if where is None else nullcontext(where) as place,
        CaseIndex.open(place, create=True, model=model, encoder=encoder, device=device) as index,
    ):
        with progress_bar("Indexing", len(benchmark.cases)) as advance:
            skipped = experiment.fill(index, benchmark, advance)
        with progress_bar("Searching", sum(len(each.queries) for each in benchmark.protocols)) as advance:
            report = experiment.evaluate(
                index, benchmark, list(dict.fromkeys(rankers or RANKERS)), depth, advance
            )
    report = replace(report, notices=[f"Skipped: {reason}" for reason in skipped] + report.notices)
    for notice in report.notices:
        note(notice)
    if as_json:
        print_json(report)
    else:
        print_lines(_lines(report))


def _for_layout(name: str) -> click.Command:
    command = copy(_rankers)
    command.short_help = f"Measure the rankers on {LAYOUTS[name]}."
    return command


evaluate = click.Group(
    "evaluate",
    {name: _for_layout(name) for name in LAYOUTS} | {"pairs": pairs, "triplets": triplets},
    help="Measure the rankers, the verdicts and explanations, or IACN, each beside a baseline.",
)


def _load(layout: str, path: Path, queries: Path | None, qrels: Path | None) -> Benchmark:
    if layout in LOADERS and not (queries or qrels):
        return LOADERS[layout](path)
    if layout not in LOADERS and queries and qrels:
        return load_trec(path, queries, qrels)
    raise click.UsageError("trec needs both --queries and --qrels; the other layouts take neither")


def _lines(report: Evaluation) -> Iterator[str]:
    yield printable(f"{report.benchmark}: {report.cases:,} cases, model {report.model}")
    for table in report.tables:
        depth = "all candidates" if table.depth is None else f"the top {table.depth:,}"
        queries = "1 query" if table.queries == 1 else f"{table.queries:,} queries"
        heading = f"Protocol {table.protocol}: {table.description}. {queries}, measured on {depth}."
        yield from ("", *wrapped(heading, "", terminal_width()), *_rows(table))
    yield from ("", *wrapped(LEGEND, "", terminal_width()))


def _rows(table: ScoreTable) -> Iterator[str]:
    rows = {"": [HEADINGS[measure] for measure in next(iter(table.rankers.values()))]}
    rows |= {ranker: list(map(_cell, figures.values())) for ranker, figures in table.rankers.items()}
    for start in range(0, len(rows[""]), COLUMNS):
        for name, cells in rows.items():
            yield f"  {name:15}{''.join(f'{cell:21}' for cell in cells[start : start + COLUMNS])}".rstrip()


def _cell(figure: Figure) -> str:
    lead = f" [{figure.lead[0]:+.3f},{figure.lead[1]:+.3f}]" if figure.lead else ""
    return f"{figure.mean:.3f}{lead}".replace("0.", ".")
