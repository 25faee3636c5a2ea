"""`legalretrieve adapt`: train an index's model on its own judgments."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from legalretrieve.cli.options import EXISTING, device_option, index_option, json_option
from legalretrieve.cli.output import note, print_json, print_lines, progress_bar
from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.languages import LANGUAGES

if TYPE_CHECKING:
    from legalretrieve_training.adaptation.adapting import Attempt


@click.command()
@index_option
@click.option("--queries", type=EXISTING, help="Your own queries: JSON Lines with `id` and `text`.")
@click.option("--qrels", type=EXISTING, help="Their relevance labels: lines of QUERY 0 CASE GRADE.")
@click.option("--undo", is_flag=True, help="Go back to the model from before any adaptation.")
@device_option
@json_option
def adapt(
    where: str, queries: Path | None, qrels: Path | None, undo: bool, device: str, as_json: bool
) -> None:
    """Train the index's model on its own judgments. No labels are needed.

    The index changes only if the result is clearly better on judgments that training did not see.
    """
    if (queries is None) != (qrels is None):
        raise click.UsageError("give both --queries and --qrels, or neither")
    if undo and queries:
        raise click.UsageError("--undo takes no --queries or --qrels")
    with CaseIndex.open(where, device=device) as index:
        from legalretrieve_training.adaptation import adapting
        from legalretrieve_training.adaptation.labels import read_queries
        from legalretrieve_training.loop import Run

        labelled, unusable = read_queries(index, queries, qrels) if queries and qrels else ([], 0)
        if unusable:
            note(f"Queries left out as repeated or without a relevant case in the index: {unusable:,}.")
        was, attempts = index.info().model, []
        with progress_bar("Cases reindexed", len(index)) as advance:
            if undo:
                adapting.undo(index, advance)
            else:
                attempts = adapting.adapt(index, labelled, Run(report=note), advance)
        model = index.info().model
    if as_json:
        print_json({"model": model, "changed": model != was, "languages": attempts})
    elif undo:
        print_lines([f"The index is back on model {model}."])
    else:
        switched = f"The index now uses model {model}; `legalretrieve adapt --undo` goes back."
        lines = [line for attempt in attempts for line in _lines(attempt)]
        print_lines([*lines, "The index is unchanged." if model == was else switched])


def _lines(attempt: "Attempt") -> Iterator[str]:
    result = f"not adapted: {attempt.objection}" if attempt.objection else "adapted"
    yield f"{LANGUAGES[attempt.language].name}: {result}."
    yield from (f"  {name}: {count:,}" for name, count in attempt.counts.items())
    if attempt.measures:
        yield f"  {'':38}before   after"
    for own in attempt.measures:
        finding = "better" if own.better else "worse" if own.worse else "no clear change"
        figures = f"{own.before:6.3f}{own.after:8.3f}"
        yield f"  {f'NDCG@10, {own.name}':38}{figures}  {finding}, {own.queries} queries"
    for name, drift in attempt.nothing_similar.items():
        yield f"  {f'Nothing similar, {name}':38}{drift.before:6.0%}{drift.after:8.0%}"
