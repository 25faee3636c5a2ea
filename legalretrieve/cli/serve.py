"""`legalretrieve serve` and `mcp`: the HTTP service, and the server for assistants."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from legalretrieve.cli.options import (
    INDEX_VARIABLE,
    device_option,
    encoder_option,
    index_option,
    map_option,
    model_option,
    query_dsl_option,
)
from legalretrieve.service.address import check_access
from legalretrieve.service.tokens import TOKEN_VARIABLE, read_tokens, tokens_in_force
from legalretrieve_reranker.errors import require_extra


def _token() -> str | None:
    """Read the token. It is never an option, since the machine's other users can read a command line."""
    return os.environ.get(TOKEN_VARIABLE) or None


@click.command()
@click.option(
    "--index",
    "where",
    metavar="WHERE",
    envvar=INDEX_VARIABLE,
    show_envvar=True,
    help="A folder or a cluster URL to search. Without one, the service only reranks and compares.",
)
@click.option("--create", is_flag=True, help="Make an empty index if there is none.")
@click.option("--field", help="Search a cluster index of your own, which has its text in this field.")
@query_dsl_option
@map_option
@click.option("--host", default="127.0.0.1", help="Any address but loopback needs a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="With 0, any free port.")
@click.option(
    "--tokens",
    "tokens_file",
    metavar="FILE",
    type=click.Path(path_type=Path),
    envvar="LEGALRETRIEVE_TOKENS_FILE",
    show_envvar=True,
    help="Named tokens in TOML, each with its rights and perhaps a forced filter.",
)
@click.option("--open", "opens", is_flag=True, help="Open the web page in your browser.")
@click.option("--read-only", is_flag=True, help="Let nobody add or remove cases.")
@click.option("--threads", type=click.IntRange(min=1), default=4, help="Requests worked on at once.")
@click.option("--queue", type=click.IntRange(min=0), default=32, help="Requests that may wait; more get 429.")
@model_option
@encoder_option
@device_option
def serve(
    where: str | None,
    create: bool,
    field: str | None,
    query_dsl: dict[str, Any] | None,
    fields: dict[str, str],
    host: str,
    port: int,
    tokens_file: Path | None,
    opens: bool,
    read_only: bool,
    threads: int,
    queue: int,
    model: Path | None,
    encoder: str | None,
    device: str,
) -> None:
    """Serve the web page, search and reranking. With LEGALRETRIEVE_TOKEN or --tokens, callers need one."""
    tokens = tokens_in_force(_token(), read_tokens(tokens_file) if tokens_file else [])
    check_access(host, tokens)
    if where is None and (field or create):
        raise click.UsageError("--field and --create need --index")
    if field and create:
        raise click.UsageError("--create cannot go with --field: an index of your own is never written to")
    if (query_dsl is not None or fields) and not field:
        raise click.UsageError("--query-dsl and --map need --field")

    from legalretrieve.service.engine import Engine
    from legalretrieve.service.server import run
    from legalretrieve.service.workload import Threads
    from legalretrieve_indexer import CaseIndex, ExistingIndex
    from legalretrieve_reranker.model.model import Model

    with ExitStack() as opened:
        if where is None:
            engine = Engine(Model(model, device, encoder))
        elif field:
            existing = ExistingIndex.open(
                where, field=field, fields=fields, query=query_dsl, model=Model(model, device, encoder)
            )
            engine = Engine(opened.enter_context(existing))
        else:
            index = CaseIndex.open(where, create=create, model=model, encoder=encoder, device=device)
            engine = Engine(opened.enter_context(index))
        run(engine, Threads(threads, queue), host, port, tokens, read_only=read_only, opens=opens)


@click.command()
@index_option
@device_option
def mcp(where: str, device: str) -> None:
    """Let an assistant search and read an index, by the Model Context Protocol on standard input and output.

    The assistant's provider sees all that it asks and reads.
    """
    require_extra("mcp", "this command", "mcp")

    from legalretrieve.assistant.server import Server
    from legalretrieve_indexer import CaseIndex

    with CaseIndex.open(where, device=device) as index:
        Server(index).run()
