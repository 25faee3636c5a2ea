"""The commands' output: results on standard output, everything else on standard error."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

# Control characters, bidirectional controls, line separators and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CREDENTIALS = re.compile(r"(?<=://)\S{0,2000}@")


def printable(text: str) -> str:
    """Return one line that a terminal shows as text. Anything that it might obey becomes U+FFFD."""
    return _UNSAFE.sub("\ufffd", " ".join(text.split()))


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


def note(message: str) -> None:
    """Tell the user something, on one line of standard error."""
    # click.echo would go round a progress bar, and write over it.
    print(printable(without_credentials(message)), file=sys.stderr, flush=True)


def print_lines(lines: Iterable[str]) -> None:
    """Print lines that are already printable, but for styles of our own."""
    click.echo("\n".join(lines), color=False if os.environ.get("NO_COLOR") else None)


def print_json(payload: object) -> None:
    """Print JSON as UTF-8 in any locale. Unsafe characters become escapes, so nothing is lost."""
    from legalretrieve_reranker.serialisation import to_json

    text = to_json(payload)
    click.echo(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode())


@contextmanager
def progress_bar(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a bar, which shows only on a terminal and is gone afterwards."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True, soft_wrap=True)
    count = MofNCompleteColumn() if total else "{task.completed:,}"
    columns = (label, BarColumn(), count, TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.advance(task, done)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
