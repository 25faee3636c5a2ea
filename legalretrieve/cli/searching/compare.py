"""`legalretrieve compare`."""

from pathlib import Path

import click

from legalretrieve.cli.options import all_option, device_option, encoder_option, json_option, model_option
from legalretrieve.cli.output import print_json
from legalretrieve.cli.terminal import print_comparison
from legalretrieve.cli.texts import STANDARD_INPUT, case_text


@click.command()
@click.argument("a")
@click.argument("b")
@model_option
@encoder_option
@device_option
@all_option
@json_option
def compare(
    a: str, b: str, model: Path | None, encoder: str | None, device: str, whole: bool, as_json: bool
) -> None:
    """Explain how far case B supports case A. Each is a file, a text in quotes, or `-` for standard input."""
    if a == b == STANDARD_INPUT:
        raise click.UsageError("only one of A and B can be read from standard input")
    texts = case_text(a, "A"), case_text(b, "B")
    from legalretrieve_reranker.reranker import Reranker

    reranker = Reranker(model, device, encoder)
    comparison = reranker.compare(*texts)
    if as_json:
        print_json(comparison)
    else:
        print_comparison(comparison, whole)
