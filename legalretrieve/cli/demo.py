"""`legalretrieve demo`."""

import json
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from legalretrieve.cli.options import all_option
from legalretrieve.cli.output import note, print_lines
from legalretrieve.presentation.terminal import Terminal, print_hits
from legalretrieve_indexer import CaseIndex, read_cases

SAMPLES = Path(__file__).parents[1] / "samples"
HITS = 2


@click.command()
@all_option
def demo(whole: bool) -> None:
    """Index a few fictional judgments in a temporary folder, and search them in Chinese and English."""
    files = sorted(SAMPLES.glob("*.jsonl"))
    queries: dict[str, str] = {}
    for query in json.loads((SAMPLES / "queries.json").read_bytes()):
        queries.setdefault(query["language"], query["text"])
    with TemporaryDirectory() as folder, CaseIndex.open(folder, create=True) as index:
        note(f"Indexed {index.add(read_cases(*files)).added} fictional judgments.")
        for language, text in queries.items():
            print_lines(["", *Terminal(language).query(text), ""])
            print_hits(index.search(text, k=HITS), whole)
    print_lines([""])
    note(f"To search them yourself: legalretrieve index {shlex.join(map(str, files))}")
    note('and then: legalretrieve search "the facts of your case"')
    note("or, for the web page: legalretrieve serve --index cases.idx")
