"""`legalretrieve compare`."""

import os
import re
from pathlib import Path

import click

from legalretrieve.cli.options import all_option, device_option, json_option, model_option
from legalretrieve.cli.output import note, print_json
from legalretrieve.cli.texts import STANDARD_INPUT, looks_like_a_file, read_standard_input
from legalretrieve.cli.view import print_comparison
from legalretrieve.payloads import ComparisonPayload, generator_of
from legalretrieve_indexer import read_text
from legalretrieve_reranker.records import Case

_ONE_ASCII_WORD = re.compile(r"[!-~]{1,255}")
_SENTENCE_END = re.compile(r"[.?!](?:\s|$)|[。？！；，]")


@click.command()
@click.argument("a")
@click.argument("b")
@model_option
@device_option
@all_option
@json_option
def compare(a: str, b: str, model: Path | None, device: str, whole: bool, as_json: bool) -> None:
    """Explain how far case B supports case A. Each is a file, a text in quotes, or `-` for standard input."""
    if a == b == STANDARD_INPUT:
        raise click.UsageError("only one of A and B can be read from standard input")
    texts = _text(a, "A"), _text(b, "B")
    from legalretrieve_reranker.reranker import Reranker

    reranker = Reranker(model, device)
    found = reranker.compare(*texts)
    comparison = ComparisonPayload.of(found, Case("B", texts[1]), generator_of(reranker.model))
    if as_json:
        print_json(comparison)
    else:
        print_comparison(comparison, whole)


def _text(argument: str, name: str) -> str:
    if argument == STANDARD_INPUT:
        return read_standard_input()
    # Unlike Path.exists, lexists takes a text too long for a file name.
    if os.path.lexists(argument) or looks_like_a_file(argument) or _ONE_ASCII_WORD.fullmatch(argument):
        return read_text(argument, note)
    if argument.strip() and not _SENTENCE_END.search(argument):
        note(f"{name} names no file, so it is compared as text.")
    return argument
