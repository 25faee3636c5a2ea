"""`legalretrieve search`."""

from pathlib import Path
from typing import Any

import click

from legalretrieve.cli.options import all_option, device_option, index_option, json_option, query_dsl_option
from legalretrieve.cli.output import note, print_json
from legalretrieve.cli.texts import STANDARD_INPUT, looks_like_a_file, read_standard_input
from legalretrieve.cli.view import print_hits
from legalretrieve.payloads import ResultsPayload
from legalretrieve_indexer import MAX_DEPTH, RANKERS, CaseIndex, read_text

COUNT = click.IntRange(1, MAX_DEPTH)


@click.command()
@click.argument("text", required=False)
@click.option("--file", type=click.Path(path_type=Path), help="Read the query from this file.")
@index_option
@click.option("-k", type=COUNT, default=10, help="How many cases to show.")
@click.option("--depth", type=COUNT, default=100, help="How many candidates to compare with the query.")
@click.option("--ranker", type=click.Choice(RANKERS), default="iot", help="All but iot skip reranking.")
@click.option("--field", help="Search a cluster index of your own, which has its text in this field.")
@query_dsl_option
@device_option
@all_option
@json_option
def search(
    text: str | None,
    file: Path | None,
    where: str,
    k: int,
    depth: int,
    ranker: str,
    field: str | None,
    query_dsl: dict[str, Any] | None,
    device: str,
    whole: bool,
    as_json: bool,
) -> None:
    """Find the cases most like TEXT: facts, or a whole judgment. `-` reads standard input."""
    if query_dsl is not None and field is None:
        raise click.UsageError("--query-dsl needs --field")
    if field is not None and ranker != "iot":
        raise click.UsageError("--ranker does not apply with --field: your own query finds the candidates")
    query = _query(text, file)
    if field is None:
        with CaseIndex.open(where, device=device) as index:
            results = index.search(query, k, depth, ranker)
    else:
        from legalretrieve_indexer import ExistingIndex

        with ExistingIndex.open(where, field=field, device=device) as existing:
            results = existing.search(query, k, depth, query=query_dsl)
    for notice in results.notices:
        note(notice)
    if as_json:
        print_json(ResultsPayload.of(results))
    else:
        print_hits(results.hits, whole)


def _query(text: str | None, file: Path | None) -> str:
    if file is not None and text is None:
        return read_text(file)
    if file is not None or text is None:
        raise click.UsageError("give one query: as text in quotes, with --file, or as - for standard input")
    if looks_like_a_file(text):
        raise click.UsageError("the query looks like a file name; to search with a file's text, use --file")
    return read_standard_input() if text == STANDARD_INPUT else text
