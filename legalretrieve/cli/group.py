"""The command group: it loads one command, and turns each failure into one line and an exit status."""

import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NoReturn

import click

from legalretrieve.cli.output import note
from legalretrieve_reranker.errors import Error

# Each command's module, and its line in `--help`, which so needs to import none of them.
COMMANDS = {
    "demo": ("demo", "Search a small fictional collection."),
    "index": ("index", "Add judgments to an index."),
    "search": ("searching.search", "Find similar cases, and say why they are similar."),
    "outcomes": ("searching.outcomes", "Summarise who won the similar cases, and how much."),
    "report": ("searching.report", "Write a report on similar cases, as DOCX or HTML."),
    "citing": ("searching.citing", "List the stored cases that cite one."),
    "compare": ("searching.compare", "Explain how two cases are alike and how they differ."),
    "triplet": ("searching.triplet", "Say which of two cases is closer to a third."),
    "remove": ("manage", "Remove cases from an index."),
    "drop": ("manage", "Delete an index on a cluster, with its model."),
    "info": ("manage", "Describe an index."),
    "coverage": ("manage", "Count its cases by court, cause and year."),
    "reindex": ("manage", "Rebuild an index from its stored cases."),
    "adapt": ("training.adapt", "Train an index's model on its own judgments."),
    "check": ("manage", "Verify an index, and repair what is derived."),
    "export": ("manage", "Write every case out as JSON Lines."),
    "serve": ("serve", "Serve the web page, search and reranking."),
    "mcp": ("serve", "Let an assistant search and read an index."),
    "endpoint": ("endpoint", "Make the service a reranker for a cluster."),
    "evaluate": ("evaluation.evaluate", "Measure the rankers beside BM25 on a benchmark."),
    "train": ("training.train", "Train the models."),
}
# As a shell reports death by SIGINT and by SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141
# torch, C++, the dynamic loader and threads have no exception of their own for it.
_NO_MEMORY = re.compile(
    "allocate memory|out of memory|not enough memory|bad_alloc|failed to map segment|can't start new thread"
)


@contextmanager
def _failures_reported() -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except Error as error:
        _fail(str(error))
    except BrokenPipeError:
        # Python flushes standard output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except KeyboardInterrupt:
        _fail("interrupted", INTERRUPTED)
    except Exception as error:
        if not isinstance(error, MemoryError) and not _NO_MEMORY.search(str(error)):
            raise
        _fail("out of memory; free some or raise the limit, and run the command again")


def _fail(message: str, status: int = 1) -> NoReturn:
    note(f"Error: {message}")
    sys.exit(status)


class _Commands(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # torch's imports make many lasting objects, which the collector would go through again and again.
        gc.set_threshold(20_000)
        atexit.register(gc.freeze)
        return super().__call__(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__package__}.{COMMANDS[cmd_name][0]}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failures_reported():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_reported():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="legalretrieve")
def main() -> None:
    """Explainable search for similar legal cases, in Chinese and English."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
