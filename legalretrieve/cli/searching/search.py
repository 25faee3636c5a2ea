"""`legalretrieve search`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from legalretrieve.cli.options import all_option, json_option
from legalretrieve.cli.output import note, print_json, print_lines, printable
from legalretrieve.cli.searching.asking import Options, asking_options, open_index, question_of
from legalretrieve.cli.terminal import print_hits
from legalretrieve.presentation.trec import run_lines, run_notices
from legalretrieve.presentation.wording import Wording, language_of
from legalretrieve.question import Question
from legalretrieve_indexer import MAX_DEPTH, Results, read_cases
from legalretrieve_reranker.errors import Error, TextError


@click.command()
@asking_options
@click.option("--by-authority", is_flag=True, help="Group by authority, as --court does, with no court.")
@click.option(
    "--queries", type=click.Path(path_type=Path), help="Print a TREC run for the queries in a file or folder."
)
@click.option("--offset", type=click.IntRange(0, MAX_DEPTH), default=0, help="Pass over this many hits.")
@all_option
@json_option
@click.option("--brief", is_flag=True, help="With --json: quote only the passage and the pairs.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the hits as CSV.")
def search(
    by_authority: bool,
    offset: int,
    queries: Path | None,
    whole: bool,
    as_json: bool,
    brief: bool,
    as_csv: bool,
    **options: Any,
) -> None:
    """Find the cases most like TEXT: facts, a whole judgment, or a case number. `-` reads standard input.

    A case must pass every filter. Repeat a filter to allow several values. With filters and no query, the
    newest cases that pass them are listed.
    """
    if as_json + as_csv + (queries is not None) > 1:
        raise click.UsageError("choose one of --json, --csv and --queries")
    if brief and not as_json:
        raise click.UsageError("--brief needs --json")
    if queries is not None:
        if offset:
            raise click.UsageError("--offset does not apply to --queries: raise -k")
        return _print_run(queries, options)
    question = replace(question_of(options), offset=offset)
    with open_index(options) as index:
        results = question.ask(index)
    for notice in results.notices:
        note(notice if as_json else Wording(language_of(_typed(question, results), results)).notice(notice))
    if as_json:
        print_json(results.brief() if brief else results)
    elif as_csv:
        from legalretrieve.report.spreadsheet import csv_of

        click.echo(csv_of(results, results.language), nl=False)
    else:
        print_hits(results, whole, by_authority or bool(question.court))
    return None


def _typed(question: Question, results: Results) -> str:
    """Return words that tell the user's language: the query or, with no hit either, the filters."""
    filters = question.filters
    named = filters.required, filters.excluded, filters.cause, filters.court, filters.statute
    return question.text or (
        "" if results.hits else " ".join(value for some in named for value in some or ())
    )


def _print_run(queries: Path, options: Options) -> None:
    if any(options[name] is not None for name in ("text", "file", "like")):
        raise click.UsageError("--queries takes the place of the query")
    shared = question_of(options | {"text": ""})
    skipped = []

    def skip(error: Error) -> None:
        skipped.append(error)
        note(f"Skipped: {error}")

    with open_index(options) as index:
        for query in read_cases(queries, on_error=skip, on_notice=note):
            try:
                results = replace(shared, text=query.text).ask(index, explain=False)
            except TextError as cause:
                skip(Error(f"{query.id}: {cause}"))
                continue
            for notice in run_notices(results):
                note(f"{query.id}: {notice}")
            if results.hits:
                print_lines(map(printable, run_lines(query.id, shared, results)))
    if skipped:
        raise click.exceptions.Exit(1)
