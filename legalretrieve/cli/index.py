"""`legalretrieve index`."""

import re
from pathlib import Path

import click

from legalretrieve.cli.options import device_option, index_option, model_option
from legalretrieve.cli.output import note, print_lines, printable, progress_bar
from legalretrieve_indexer import CaseIndex, read_cases, shard_of
from legalretrieve_indexer.notices import counted
from legalretrieve_reranker.errors import Error


def _shard(context: click.Context, parameter: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("expected I/N with I from 1 to N, such as 2/8")
    return int(found[1]), int(found[2])


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@index_option
@click.option("--shard", metavar="I/N", callback=_shard, help="Add only worker I's share of N (I from 1).")
@model_option
@device_option
def index(
    paths: tuple[str, ...], where: str, shard: tuple[int, int] | None, model: Path | None, device: str
) -> None:
    """Add the judgments in files and folders to an index, which is created if need be.

    A case replaces the one with the same id. What cannot be read is named and skipped, and the exit status
    is then 1.
    """
    skipped = 0

    def skip(error: Error) -> None:
        nonlocal skipped
        skipped += 1
        note(f"Skipped: {error}")

    cases = read_cases(*paths, on_error=skip)
    with CaseIndex.open(where, create=True, model=model, device=device) as opened:
        with progress_bar("Indexing") as advance:
            added = opened.add(shard_of(cases, *shard) if shard else cases, on_error=skip, progress=advance)
        info = opened.info()
    counts = f"{added.added:,} added, {added.replaced:,} replaced, {added.unchanged:,} unchanged"
    print_lines(
        [printable(f"{counts}, {skipped:,} skipped. {info.where} holds {counted(info.cases, 'case')}.")]
    )
    if skipped:
        raise click.exceptions.Exit(1)
