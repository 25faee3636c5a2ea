"""`legalretrieve demo`: a search of the fictional samples."""

import json
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from legalretrieve.cli.options import all_option
from legalretrieve.cli.output import note, print_lines
from legalretrieve.cli.serve import serve
from legalretrieve.cli.terminal import Terminal, print_hits
from legalretrieve_indexer import CaseIndex, read_cases

SAMPLES = Path(__file__).parents[1] / "samples"
HITS = 2


@click.command()
@click.option(
    "--serve", "in_browser", is_flag=True, help="Open the web page on them, where you can add files."
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="With --serve. With 0, any free port."
)
@all_option
def demo(in_browser: bool, port: int, whole: bool) -> None:
    """Search a few fictional judgments in Chinese and English, in the terminal or on the web page."""
    files = sorted(SAMPLES.glob("*.jsonl"))
    if in_browser:
        _serve(files, port)
    else:
        _search(files, whole)


def _serve(files: list[Path], port: int) -> None:
    """Serve the samples. The index is kept, since the user may add files of her own, or remove some."""
    folder = Path(click.get_app_dir("legalretrieve", roaming=False)) / "demo.idx"
    with CaseIndex.open(folder, create=True) as index:
        if not len(index):
            note(f"Indexed {index.add(read_cases(*files)).added} fictional judgments.")
    kept = f"The samples, and any cases that you add, are kept in {folder}"
    note(kept)
    click.get_current_context().invoke(serve, where=str(folder), port=port, opens=True)
    note(kept)
    note("To come back to them: legalretrieve demo --serve. To discard them, delete that folder.")


def _search(files: list[Path], whole: bool) -> None:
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
    note("To try them on the web page: legalretrieve demo --serve")
