"""Options that several commands share."""

from pathlib import Path

import click

INDEX_VARIABLE = "LEGALRETRIEVE_INDEX"
DEFAULT_INDEX = "cases.idx"

index_option = click.option(
    "--index",
    "where",
    metavar="WHERE",
    default=DEFAULT_INDEX,
    envvar=INDEX_VARIABLE,
    show_envvar=True,
    help="A folder, or a cluster URL such as https://host:9200/cases.",
)
device_option = click.option(
    "--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto", help="Where the model runs."
)
model_option = click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A model folder made by `train`, instead of the one that ships.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the whole answer as JSON.")
all_option = click.option(
    "--all", "whole", is_flag=True, help="Show every matching and differing sentence, unshortened."
)
