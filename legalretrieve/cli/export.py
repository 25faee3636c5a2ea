"""`legalretrieve export`."""

import sys
from pathlib import Path

import click

from legalretrieve.cli.options import index_option
from legalretrieve.cli.output import counted, note
from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.errors import Error


@click.command()
@click.argument("file", metavar="[FILE]", default="-")
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@index_option
def export(file: str, force: bool, where: str) -> None:
    """Write every case to FILE, or to standard output, as JSON Lines that `index` reads back unchanged.

    It needs neither the model nor anything derived. A damaged case is named and skipped, and the exit
    status is then 1.
    """
    if file != "-" and Path(file).is_file() and not force:
        raise click.UsageError(f"{file} exists: name another file, or add --force")
    damaged: list[Error] = []
    with CaseIndex.open(where) as index:
        count = index.export(sys.stdout.buffer if file == "-" else file, force=force, on_error=damaged.append)
    for error in damaged:
        note(f"Skipped: {error}")
    note(f"{counted(count, 'case')} exported.")
    if damaged:
        raise click.exceptions.Exit(1)
