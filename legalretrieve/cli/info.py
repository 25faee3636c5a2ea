"""`legalretrieve info`."""

import click

from legalretrieve.cli.options import index_option, json_option
from legalretrieve.cli.output import print_json, print_lines, printable
from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.text.analysis import LANGUAGE_NAMES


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
    languages = ", ".join(f"{count:,} {LANGUAGE_NAMES[code]}" for code, count in found.languages.items())
    rows = {
        "Index": f"{found.where} ({found.backend})",
        "Cases": f"{found.cases:,} ({languages})" if languages else "0",
        "Sentences": f"{found.sentences:,}, of which {found.rationales:,} are key sentences",
        "Model": found.model,
        "Versions": f"format {found.format}, analyser {found.analyser}",
    }
    print_lines(f"{name:11}{printable(value)}" for name, value in rows.items())
