"""The commands that look after an index: from `check` to `remove`."""

import sys
from pathlib import Path

import click

from legalretrieve.cli.options import device_option, encoder_option, index_option, json_option, model_option
from legalretrieve.cli.output import counted, note, print_json, print_lines, printable, progress_bar
from legalretrieve.cli.terminal import Terminal
from legalretrieve.presentation.wording import Wording
from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.languages import LANGUAGES

NAMES_SHOWN = 10  # of each field's values in `coverage`


@click.command()
@index_option
@click.option("--compact", is_flag=True, help="Rebuild in any case, and wipe removed cases from the files.")
@device_option
def check(where: str, compact: bool, device: str) -> None:
    """Verify the stored cases and the model, and rebuild what is derived from them if it is damaged.

    What cannot be repaired is named with its remedy, and the exit status is then 1.
    """
    with CaseIndex.open(where, device=device) as index, progress_bar("Checking") as advance:
        checked = index.check(compact=compact, progress=advance)
    for problem in checked.problems:
        note(f"Error: {problem}")
    outcome = "sound" if not checked.problems else "damaged"
    done = " and compacted" if compact and not checked.problems else ""
    lines = [f"Repaired: {fault}." for fault in checked.repaired]
    print_lines(
        map(printable, [*lines, f"{counted(checked.cases, 'case')} checked. The index is {outcome}{done}."])
    )
    if checked.problems:
        raise click.exceptions.Exit(1)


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
    words, view = Wording("en", NAMES_SHOWN), Terminal("en")
    fields = (line for text in words.breakdown(found, list(found.counts)) for line in view.styled(text, "- "))
    print_lines([words.extent(found), *fields])


@click.command()
@click.argument("url")
@click.confirmation_option(prompt="Delete this index and all its cases?")
def drop(url: str) -> None:
    """Delete the index at URL, with its model and whatever a killed rebuild has left. It cannot be undone."""
    print_lines([f"Deleted {', '.join(CaseIndex.drop(url))}."])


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


@click.command()
@index_option
@json_option
def info(where: str, as_json: bool) -> None:
    """Describe an index: where it is, what it holds and what made it."""
    with CaseIndex.open(where) as index:
        found = index.info()
    if as_json:
        print_json(found)
        return
    languages = ", ".join(f"{count:,} {LANGUAGES[code].name}" for code, count in found.languages.items())
    rows = {
        "Index": f"{found.where} ({found.backend})",
        "Cases": f"{found.cases:,} ({languages})" if languages else "0",
        "Sentences": f"{found.sentences:,}, of which {found.rationales:,} are key sentences",
        "Model": found.model,
        "Versions": f"format {found.format}, analyser {found.analyser}",
    }
    print_lines(f"{name:11}{printable(value)}" for name, value in rows.items())


@click.command()
@index_option
@model_option
@encoder_option
@click.option("--reset", is_flag=True, help="Go back to the model that ships, with no encoder.")
@device_option
def reindex(where: str, model: Path | None, encoder: str | None, reset: bool, device: str) -> None:
    """Analyse the stored cases again, with --model or this release's model.

    A model that you trained or adapted is kept, and so is an encoder.
    Searches use the old index until the new one is complete.
    """
    with CaseIndex.open(where, device=device) as index:
        with progress_bar("Reindexing", len(index)) as advance:
            index.reindex(model, progress=advance, encoder=encoder, reset=reset)
        info, bundle = index.info(), index.model.bundle
        own, pin = not bundle.is_released, bundle.encoder
    used = f"{'your own ' * own}model {info.model} and {pin.name if pin else 'the small encoder'}"
    print_lines([printable(f"{counted(info.cases, 'case')} reindexed with {used}.")])
    if own and model is None:
        note("Your own model was kept. To take this release's, add --reset.")


@click.command()
@click.argument("names", metavar="ID|PATH...", nargs=-1, required=True)
@index_option
def remove(names: tuple[str, ...], where: str) -> None:
    """Remove cases by id, or all that came from a file or folder, and wipe their texts from an index folder.

    The files themselves are left alone. Unknown names are listed, and the exit status is then 1.
    """
    with CaseIndex.open(where) as index:
        found = {name: [name] if not name or name in index else index.ids_from(name) for name in names}
        unknown = [name for name, ids in found.items() if not (name and ids)]
        # An unknown name still sets off the wipe, which an earlier run may not have finished.
        removed = index.remove([id for name, ids in found.items() for id in ids or [name]])
        print_lines([f"{counted(removed, 'case')} removed."])
    if unknown:
        raise Error(f"not in the index: {', '.join(map(repr, unknown))}")
