"""`legalretrieve reindex`."""

from pathlib import Path

import click

from legalretrieve.cli.options import device_option, encoder_option, index_option, model_option
from legalretrieve.cli.output import counted, print_lines, printable, progress_bar
from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.model.bundle import Bundle


@click.command()
@index_option
@model_option
@encoder_option
@device_option
def reindex(where: str, model: Path | None, encoder: str | None, device: str) -> None:
    """Analyse the stored cases again, with --model or the model that ships.

    Name the --encoder again to keep one. Searches use the old index until the new one is complete.
    """
    with CaseIndex.open(where, device=device) as index:
        with progress_bar("Reindexing", len(index)) as advance:
            index.reindex(model, progress=advance, encoder=encoder)
        info = index.info()
    pin = Bundle(model, encoder).encoder
    used = f"model {info.model} and {pin.name if pin else 'the small encoder'}"
    print_lines([printable(f"{counted(info.cases, 'case')} reindexed with {used}.")])
