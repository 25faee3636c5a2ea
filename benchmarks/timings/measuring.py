"""Clocks, memory, and the rows of the table."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from multiprocessing import get_context
from threading import Event, Thread
from time import perf_counter
from typing import Any, Self, TypeVar

import psutil

T = TypeVar("T")

HEADING = "| Work | Measured | Beside | Ratio | Target | Peak memory |\n|---|---|---|---|---|---|"
CLI = ("-m", "legalretrieve.cli")
# An installed package has its bytecode, so a checkout must be let to write its own.
_UNSET = ("LEGALRETRIEVE_TOKEN", "LEGALRETRIEVE_INDEX", "PYTHONDONTWRITEBYTECODE")
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in _UNSET}


class Peak:
    """The most memory that this process's descendants held at once, in `bytes`."""

    def __enter__(self) -> Self:
        self.bytes, self._done = 0, Event()
        self._watcher = Thread(target=self._watch)
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._watcher.join()

    def _watch(self) -> None:
        while not self._done.wait(0.2):
            with suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                self.bytes = max(self.bytes, sum(child.memory_info().rss for child in children))


def seconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = perf_counter()
    work(*arguments, **options)
    return perf_counter() - started


def alone(work: Callable[..., T], *arguments: Any) -> tuple[T, int]:
    """The result and the peak memory of work in a new process, which holds no corpus and no peer."""
    with Peak() as peak, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result(), peak.bytes


def python(*arguments: object) -> str:
    """Run a new interpreter, and give what it wrote to standard error."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], env=_ENVIRONMENT, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    return done.stderr


@contextmanager
def serving(*options: str) -> Iterator[str]:
    """Run `legalretrieve serve`, and give its host and port."""
    command = [sys.executable, *CLI, "serve", "--port", "0", *options]
    with subprocess.Popen(command, env=_ENVIRONMENT, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        line = ""
        for line in process.stderr:
            if "Listening on http://" in line:
                break
        _, ready, address = line.partition("Listening on http://")
        log = Thread(target=process.stderr.read)  # a full pipe would stop the service
        log.start()
        try:
            if not ready:
                sys.exit(f"The service did not start: {line}")
            yield address.strip()
        finally:
            process.terminate()
            log.join()


def post(address: str, route: str, body: dict[str, Any]) -> bytes:
    with closing(HTTPConnection(address)) as connection:
        connection.request("POST", route, json.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{route} answered {response.status}: {response.read()!r}")
        return response.read()


@contextmanager
def service(*options: str) -> Iterator[Callable[[str, dict[str, Any]], bytes]]:
    """Run `legalretrieve serve`, and give a function that posts to a route."""
    with serving(*options) as address:
        yield partial(post, address)


def shown(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}".strip()


def row(
    work: str,
    value: float,
    beside: tuple[str, float] | None = None,
    *,
    unit: str = "s",
    faster: float | None = None,
    least: float | None = None,
    most: float | None = None,
    memory: int = 0,
) -> None:
    """The target is to be `faster` times as quick as what stands `beside`, or to bound the ratio to it."""
    peer = ratio = target = ""
    if beside:
        times = beside[1] / value if faster else value / beside[1]
        peer, ratio = (
            f"{beside[0]}, {shown(beside[1], unit)}",
            shown(times, "") + ("× faster" if faster else "×"),
        )
        if floor := faster or least:
            target = f"≥ {floor:g}×, {'met' if times >= floor else 'MISSED'}"
        elif most:
            target = f"≤ {most:g}×, {'met' if times <= most else 'MISSED'}"
    cells = work, shown(value, unit), peer, ratio, target, f"{memory / 1e6:,.0f} MB" if memory else ""
    print(f"| {' | '.join(cells)} |", flush=True)
