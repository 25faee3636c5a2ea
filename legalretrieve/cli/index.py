"""`legalretrieve index`: add files and folders to an index."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from legalretrieve.cli.options import device_option, encoder_option, index_option, model_option
from legalretrieve.cli.output import counted, note, print_lines, printable, progress_bar
from legalretrieve_indexer import CaseIndex, Imported
from legalretrieve_indexer.backends.base import NoIndexError
from legalretrieve_indexer.readers.tables.columns import FIELDS

# An inbox that is emptied would otherwise fill the screen on every run.
FILES_NAMED, IDS_NAMED = 20, 5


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


def _preview(imported: Imported) -> Iterator[str]:
    for change in imported.changes:
        old = "" if change.replaces in (None, change.id) else f", which was {change.replaces!r},"
        yield f"{'Add' if change.replaces is None else 'Replace'} {change.id!r}{old} from {change.file}"


def _gone(imported: Imported, *, whole: bool) -> Iterator[str]:
    for file, ids in islice(imported.gone.items(), None if whole else FILES_NAMED):
        shown = ids if whole else ids[:IDS_NAMED]
        more = f" and {len(ids) - len(shown):,} more" if len(ids) > len(shown) else ""
        yield f"Gone: {file}: {', '.join(map(repr, shown))}{more}"
    if not whole and len(imported.gone) > FILES_NAMED:
        rest = counted(len(imported.gone) - FILES_NAMED, "more file")
        yield f"Gone: cases of {rest}; --dry-run names them all"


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
@click.option("--prune", is_flag=True, help="Remove the cases that came from these paths and are gone.")
@click.option("--replace", is_flag=True, help="Let a case replace the one with its id, however unlike.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--shard", metavar="I/N", callback=_shard, help="Add only worker I's share of N (I from 1).")
@model_option
@encoder_option
@device_option
def index(
    paths: tuple[str, ...],
    where: str,
    fields: dict[str, list[str]],
    prune: bool,
    replace: bool,
    dry_run: bool,
    shard: tuple[int, int] | None,
    model: Path | None,
    encoder: str | None,
    device: str,
) -> None:
    """Add the judgments in files and folders to an index, which is created if need be.

    Reads TXT, Markdown, DOCX, DOC, PDF, HTML, Akoma Ntoso, JSON, JSON Lines, CSV, XLSX, Parquet and ZIP.
    A renamed, moved, corrected or redacted case replaces its old self. Cases whose source is gone are named
    and kept. What cannot be read is named and skipped, and the exit status is then 1.
    """
    with ExitStack() as stack:
        opening = partial(CaseIndex.open, model=model, encoder=encoder, device=device)
        try:
            opened = stack.enter_context(opening(where, create=not dry_run))
        except NoIndexError:
            if not dry_run:
                raise
            opened = stack.enter_context(opening(stack.enter_context(TemporaryDirectory()), create=True))
        with progress_bar("Indexing") as advance:
            imported = opened.add_files(
                *paths,
                fields=fields,
                replace=replace,
                prune=prune,
                dry_run=dry_run,
                shard=shard,
                on_error=lambda error: note(f"Skipped: {error}"),
                on_notice=lambda notice: note(f"Note: {notice}"),
                progress=advance,
            )
        info = opened.info()
    for line in _gone(imported, whole=prune or dry_run):
        note(line)
    counts = [f"{getattr(imported, name):,} {name}" for name in ("added", "replaced", "unchanged", "skipped")]
    if gone := sum(map(len, imported.gone.values())):
        counts.append(f"{gone:,} removed" if prune else f"{gone:,} gone but kept (--prune removes them)")
    state = "Nothing was changed" if dry_run else f"{info.where} holds {counted(info.cases, 'case')}"
    print_lines(map(printable, [*_preview(imported), f"{', '.join(counts)}. {state}."]))
    if imported.skipped:
        raise click.exceptions.Exit(1)
