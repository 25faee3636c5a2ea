"""`legalretrieve report`."""

from pathlib import Path
from typing import Any

import click

from legalretrieve.cli.options import all_option
from legalretrieve.cli.output import counted, note, print_lines, printable
from legalretrieve.cli.searching.asking import asking_options, open_index, question_of
from legalretrieve.presentation.wording import LANGUAGES, Wording
from legalretrieve.report import FORMATS, Report


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="report.docx",
    help="The file to write: .docx, .html or .csv.",
)
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@click.option("--searcher", metavar="NAME", default="", help="Who made the search.")
@click.option("--issue", "issues", multiple=True, help="An issue of the pending case. May be repeated.")
@click.option("--case", "ids", metavar="ID", multiple=True, help="Report only this hit. May be repeated.")
@click.option("--language", type=click.Choice(LANGUAGES), help="Of the headings. By default the query's.")
@asking_options
@all_option
def report(
    output: Path,
    force: bool,
    searcher: str,
    issues: tuple[str, ...],
    ids: tuple[str, ...],
    language: str | None,
    whole: bool,
    **options: Any,
) -> None:
    """Search as `search` does, and write a report on the cases found."""
    if output.suffix[1:].lower() not in FORMATS:
        raise click.UsageError(f"--output must end in one of .{', .'.join(FORMATS)}")
    # It may hold a lawyer's own conclusions by now.
    if output.exists() and not force:
        raise click.UsageError(f"{output} exists: name another file with --output, or add --force")
    question = question_of(options)
    with open_index(options) as index:
        made = Report.of(
            index, question, ids=ids or None, searcher=searcher, issues=issues, language=language, whole=whole
        )
    made.save(output)
    for notice in made.results.notices:
        note(Wording(made.language).notice(notice))
    print_lines([printable(f"Wrote {output}, with {counted(len(made.ids), 'case')}.")])
