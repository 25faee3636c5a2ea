"""`legalretrieve remove`."""

import click

from legalretrieve.cli.options import index_option
from legalretrieve.cli.output import counted, print_lines
from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.errors import Error


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@index_option
def remove(ids: tuple[str, ...], where: str) -> None:
    """Remove cases by id. Unknown ids are named, and the exit status is then 1."""
    with CaseIndex.open(where) as index:
        unknown = [id for id in dict.fromkeys(ids) if id not in index]
        print_lines([f"{counted(index.remove(ids), 'case')} removed."])
    if unknown:
        raise Error(f"not in the index: {', '.join(map(repr, unknown))}")
