"""`legalretrieve check`."""

import click

from legalretrieve.cli.options import device_option, index_option
from legalretrieve.cli.output import counted, note, print_lines, printable, progress_bar
from legalretrieve_indexer import CaseIndex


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
