"""`legalretrieve coverage`."""

import click

from legalretrieve.cli.options import index_option, json_option
from legalretrieve.cli.output import print_json, print_lines
from legalretrieve.cli.view import View
from legalretrieve.presentation.wording import Wording
from legalretrieve_indexer import CaseIndex

NAMES = 10


@click.command()
@index_option
@json_option
def coverage(where: str, as_json: bool) -> None:
    """Count the stored cases by court, cause, year and the other fields that filters take."""
    with CaseIndex.open(where) as index:
        found = index.coverage()
    if as_json:
        print_json(found)
        return
    words, view = Wording("en", NAMES), View("en")
    fields = (line for text in words.breakdown(found, list(found.counts)) for line in view.styled(text, "- "))
    print_lines([words.extent(found), *fields])
