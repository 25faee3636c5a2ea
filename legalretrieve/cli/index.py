"""`legalretrieve index`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from legalretrieve.cli.options import device_option, encoder_option, index_option, model_option
from legalretrieve.cli.output import counted, note, print_lines, printable, progress_bar
from legalretrieve_indexer import CaseIndex, read_cases, shard_of
from legalretrieve_indexer.readers.columns import FIELDS
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

# Ids that the readers make are of one file alone.
_MADE_ID = re.compile(r"@[0-9a-f]{8,16}(?:-\d+)?$")


def _shard(context: click.Context, parameter: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("expected I/N with I from 1 to N, such as 2/8")
    return int(found[1]), int(found[2])


def _fields(
    context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for pair in pairs:
        field, _, column = map(str.strip, pair.partition("="))
        if field not in FIELDS or not column:
            raise click.BadParameter(f"expected FIELD=COLUMN, with FIELD one of {', '.join(FIELDS)}")
        fields.setdefault(field, []).extend(column.split("+"))
    return fields


def _naming_takeovers(cases: Iterable[Case], index: CaseIndex) -> Iterator[Case]:
    """Files that each number their rows from 1 replace each other's cases, which must not pass unseen."""
    for case in cases:
        if not _MADE_ID.search(case.id) and case.id in index:
            old = index.get(case.id)
            was, now = (each.metadata.get("source", "a file of exported cases") for each in (old, case))
            if was != now and old.text != case.text:
                note(f"Replacing: the id {case.id!r} came from {was}, and now has another text from {now}")
        yield case


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@index_option
@click.option(
    "--field",
    "fields",
    metavar="FIELD=COLUMN",
    multiple=True,
    callback=_fields,
    help="Name an unusual column, as in number=ref or text=facts+result. May be repeated.",
)
@click.option("--shard", metavar="I/N", callback=_shard, help="Add only worker I's share of N (I from 1).")
@model_option
@encoder_option
@device_option
def index(
    paths: tuple[str, ...],
    where: str,
    fields: dict[str, list[str]],
    shard: tuple[int, int] | None,
    model: Path | None,
    encoder: str | None,
    device: str,
) -> None:
    """Add the judgments in files and folders to an index, which is created if need be.

    Reads TXT, Markdown, DOCX, DOC, PDF, HTML, Akoma Ntoso, JSON, JSON Lines, CSV, XLSX, Parquet and ZIP.
    A case replaces the one with the same id. What cannot be read is named and skipped, and the exit status
    is then 1.
    """
    skipped = 0

    def skip(error: Error) -> None:
        nonlocal skipped
        skipped += 1
        note(f"Skipped: {error}")

    cases = read_cases(*paths, fields=fields, on_error=skip, on_notice=lambda notice: note(f"Note: {notice}"))
    if shard:
        cases = shard_of(cases, *shard)
    with CaseIndex.open(where, create=True, model=model, encoder=encoder, device=device) as opened:
        if len(opened):
            cases = _naming_takeovers(cases, opened)
        with progress_bar("Indexing") as advance:
            added = opened.add(cases, on_error=skip, progress=advance)
        info = opened.info()
    counts = f"{added.added:,} added, {added.replaced:,} replaced, {added.unchanged:,} unchanged"
    print_lines(
        [printable(f"{counts}, {skipped:,} skipped. {info.where} holds {counted(info.cases, 'case')}.")]
    )
    if skipped:
        raise click.exceptions.Exit(1)
