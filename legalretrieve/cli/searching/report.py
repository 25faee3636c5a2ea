"""`legalretrieve report`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from legalretrieve.cli.options import all_option
from legalretrieve.cli.output import counted, note, print_lines, printable
from legalretrieve.cli.searching.asking import asking_options, open_index, question_of
from legalretrieve.matter import Matter
from legalretrieve.presentation.vocabulary import LANGUAGES
from legalretrieve.presentation.wording import Wording
from legalretrieve.report import FORMATS, Report

_OF_THE_INDEX = ("where", "model", "device", "field", "fields", "query_dsl")


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="report.docx",
    help="The file to write: .docx, .html or .csv.",
)
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@click.option("--matter", type=click.Path(path_type=Path), help="Report on this saved matter, with no query.")
@click.option("--annexes", is_flag=True, help="Append each whole judgment, with the quoted passages marked.")
@click.option("--searcher", metavar="NAME", default="", help="Who made the search.")
@click.option("--issue", "issues", multiple=True, help="An issue of the pending case. May be repeated.")
@click.option("--case", "ids", metavar="ID", multiple=True, help="Report this case. May be repeated.")
@click.option("--language", type=click.Choice(LANGUAGES), help="Of the headings. By default the query's.")
@asking_options
@all_option
def report(
    output: Path,
    force: bool,
    matter: Path | None,
    annexes: bool,
    searcher: str,
    issues: tuple[str, ...],
    ids: tuple[str, ...],
    language: str | None,
    whole: bool,
    **options: Any,
) -> None:
    """Write a report on a matter saved from the web page; or search as `search` does, and report the hits."""
    if output.suffix[1:].lower() not in FORMATS:
        raise click.UsageError(f"--output must end in one of .{', .'.join(FORMATS)}")
    # It may hold a lawyer's own conclusions by now.
    if output.exists() and not force:
        raise click.UsageError(f"{output} exists: name another file with --output, or add --force")
    if matter is not None:
        _refuse_a_search({"issues", "ids", *options} - set(_OF_THE_INDEX))
    subject = question_of(options) if matter is None else Matter.load(matter)
    with open_index(options) as index:
        made = Report.of(
            index,
            subject,
            ids=ids or None,
            searcher=searcher,
            issues=issues,
            language=language,
            whole=whole,
            annexes=annexes,
        )
    made.save(output)
    words = Wording(made.language)
    for notice in made.notices:
        note(words.notice(notice))
    if made.results.court:
        note(words("terminal.court", made.results.court.name))
    for case in made.removed:
        note(words("labelled", words("report.removed"), made.names[case.id]))
    print_lines([printable(f"Wrote {output}, with {counted(len(made.matter.cases), 'case')}.")])


def _refuse_a_search(names: set[str]) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.get_parameter_source(option.name) == ParameterSource.COMMANDLINE:
            given = option.get_error_hint(context)
            raise click.UsageError(f"{given} cannot go with --matter, which has its own searches and cases")
