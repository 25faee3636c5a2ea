"""Options that several commands share."""

import json
from pathlib import Path
from typing import Any

import click

INDEX_VARIABLE = "LEGALRETRIEVE_INDEX"
DEFAULT_INDEX = "cases.idx"
EXISTING = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _json_object(context: click.Context, option: click.Parameter, path: Path | None) -> dict[str, Any] | None:
    if path is None:
        return None
    try:
        found = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as cause:
        raise click.BadParameter(f"{path} is not JSON: {cause}") from None
    if not isinstance(found, dict):
        raise click.BadParameter(f"{path} must hold a JSON object")
    return found


def _field_names(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    names = {name.strip(): field.strip() for name, _, field in (pair.partition("=") for pair in pairs)}
    if len(names) < len(pairs) or not all([*names, *names.values()]):
        raise click.BadParameter("expected NAME=FIELD, with each NAME once")
    return names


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
    type=FOLDER,
    help="A model folder made by `train`, instead of the one that ships.",
)
encoder_option = click.option(
    "--encoder", metavar="NAME", help="A Hugging Face encoder, to add as one more signal."
)
query_dsl_option = click.option(
    "--query-dsl",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_json_object,
    help="With --field: a JSON file with the query that finds the candidates.",
)
map_option = click.option(
    "--map",
    "fields",
    metavar="NAME=FIELD",
    multiple=True,
    callback=_field_names,
    help="With --field: your field for the title or a filter, as in date=decided. May be repeated.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the whole answer as JSON.")
all_option = click.option(
    "--all", "whole", is_flag=True, help="Show every matching and differing sentence, unshortened."
)
