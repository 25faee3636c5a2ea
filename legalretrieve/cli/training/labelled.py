"""Options and helpers shared by the commands that train or score on labelled rows."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from legalretrieve.cli.output import counted, note
from legalretrieve_reranker.languages import LANGUAGES

if TYPE_CHECKING:
    from legalretrieve_reranker.model.bundle import Bundle

Row = TypeVar("Row")

out_option = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The model folder to write.",
)
seed_option = click.option("--seed", type=click.IntRange(0), default=0, help="Fixes every random choice.")
language_option = click.option(
    "--language",
    "languages",
    type=click.Choice(list(LANGUAGES)),
    multiple=True,
    help="Only this language.",
)


def refuse_to_overwrite(base: "Bundle", out: Path) -> None:
    if out.resolve() == base.folder.resolve():
        raise click.UsageError("--out must not be the folder of the model that training starts from")


def good_rows(
    read: Callable[[Path, Callable[[str], object]], Iterable[Row]], path: Path, noun: str
) -> list[Row]:
    """Return the rows that can be read, and name and count the others."""
    problems: list[str] = []
    rows = list(read(path, problems.append))
    for problem in problems:
        note(f"Skipped {problem}")
    note(f"Read {counted(len(rows), noun)}; skipped {counted(len(problems), 'bad row')}.")
    return rows
