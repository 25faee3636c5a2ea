"""Run the application until a signal stops it."""

import gc
import logging
import signal
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread

import uvicorn

from legalretrieve.service.address import is_loopback, listen, url_of
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.monitoring import log
from legalretrieve.service.tokens import Token
from legalretrieve.service.workload import Threads
from legalretrieve_reranker.model.runtime import in_new_thread

SHUTDOWN_SECONDS = 30
# Longer than callers' pools keep an idle connection, so that none sends on one that we are closing.
KEEP_ALIVE_SECONDS = 75
# Fewer than other commands allow between collections, since a dead cycle can hold a request's body.
YOUNG_OBJECTS = 2000


def run(
    engine: Engine,
    threads: Threads,
    host: str,
    port: int,
    tokens: Sequence[Token],
    *,
    read_only: bool,
    opens: bool,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    engine.reranker.workers.start()
    in_new_thread(engine.warm_up).result()
    config = uvicorn.Config(
        create_app(engine, threads, tokens=tokens, check_host=is_loopback(host), read_only=read_only),
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    # A collection that went through all of torch's objects would hold a request up for a tenth of a second.
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    # Having drained, uvicorn raises the signal again. As an exception, it lets the index be closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        log.info("Listening on %s", url_of(listener))
        if opens:  # some browsers return only when they are closed
            Thread(target=webbrowser.open, args=[url_of(listener)], daemon=True).start()
        uvicorn.Server(config).run([listener])
