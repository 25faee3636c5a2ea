"""`legalretrieve reindex`."""

from pathlib import Path

import click

from legalretrieve.cli.options import device_option, index_option, model_option
from legalretrieve.cli.output import print_lines, progress_bar
from legalretrieve_indexer import CaseIndex
from legalretrieve_indexer.notices import counted


@click.command()
@index_option
@model_option
@device_option
def reindex(where: str, model: Path | None, device: str) -> None:
    """Analyse the stored cases again, with --model or the model that ships.

    Searches use the old index until the new one is complete.
    """
    with CaseIndex.open(where, device=device) as index:
        with progress_bar("Reindexing", len(index)) as advance:
            index.reindex(model, progress=advance)
        info = index.info()
    print_lines([f"{counted(info.cases, 'case')} reindexed with model {info.model}."])
