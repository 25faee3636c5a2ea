"""`legalretrieve reindex`."""

from pathlib import Path

import click

from legalretrieve.cli.options import device_option, encoder_option, index_option, model_option
from legalretrieve.cli.output import counted, note, print_lines, printable, progress_bar
from legalretrieve_indexer import CaseIndex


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
