"""Processes that each hold a model, and run the jobs of one queue.

`multiprocessing` would run the caller's script again, or fork a process that has threads, and loky's workers
outlive a parent that is killed. These start afresh, talk over their own pipes, and end when those close.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any, NamedTuple

from legalretrieve_reranker.model.bundle import Bundle

Process = subprocess.Popen[bytes]

log = logging.getLogger(__name__)


class Reply(NamedTuple):
    """A worker's result. `failure` is only an exception's type, since its message may quote a case."""

    result: Any = None
    failure: str = ""


class Processes:
    """The worker processes. `alive` includes those that are not yet `ready`. A forked copy has none."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._owner, self._stopped = bundle, os.getpid(), False
        self._all: list[Process] = []
        self._alive: set[Process] = set()
        self._ready: set[Process] = set()
        self._jobs: SimpleQueue[tuple[Future[Reply], object] | None] = SimpleQueue()
        self._lock = Lock()

    @property
    def started(self) -> int:
        return len(self._all)

    @property
    def alive(self) -> int:
        return len(self._alive) if os.getpid() == self._owner else 0

    @property
    def ready(self) -> int:
        return len(self._ready) if os.getpid() == self._owner else 0

    def grow(self, count: int) -> None:
        """Start processes until `count` have been started. One that ends is not replaced."""
        if self.started >= count or os.getpid() != self._owner:
            return
        program = f"from {__name__} import serve; serve()"
        command = [sys.executable, "-P", "-c", program, str(self._bundle.folder), self._bundle.digest]
        environment = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with self._lock:
            while self.started < count and not self._stopped:
                try:
                    process = subprocess.Popen(
                        command, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment
                    )
                except OSError as cause:
                    self._stopped = True
                    log.warning("a worker could not start (%s), so there are fewer", cause.strerror)
                    return
                self._all.append(process)
                self._alive.add(process)
                Thread(target=self._feed, args=[process], name="worker", daemon=True).start()

    def put(self, job: Callable[..., object], argument: object) -> Future[Reply]:
        """Queue `job(model, argument)`. It stays queued while no process is alive."""
        future = Future[Reply]()
        self._jobs.put((future, (job, argument)))
        return future

    def stop(self) -> None:
        if os.getpid() == self._owner:
            with self._lock:
                self._stopped = True
                self._alive.clear()
            for process in self._all:
                self._jobs.put(None)
                process.kill()
            for process in self._all:
                process.wait()

    def _feed(self, process: Process) -> None:
        assert process.stdin and process.stdout
        failure, future = "", None
        with suppress(OSError, EOFError, pickle.UnpicklingError), process:
            if not (failure := pickle.load(process.stdout).failure):
                self._ready.add(process)
                while queued := self._jobs.get():
                    future, work = queued
                    if future.set_running_or_notify_cancel():
                        future.set_result(_exchange(process, work))
                    future = queued = work = None  # a waiting thread would keep the texts in memory
        self._ready.discard(process)
        failure = failure or f"exit status {process.wait()}"
        if future:
            future.set_result(Reply(failure=failure))
        elif process in self._alive:
            log.warning("a worker could not start (%s), so there are fewer", failure)
        self._alive.discard(process)


def _exchange(process: Process, work: object) -> Reply:
    assert process.stdin and process.stdout
    try:
        asked = pickle.dumps(work)
    except (TypeError, AttributeError, pickle.PicklingError) as cause:
        return Reply(failure=type(cause).__name__)
    # Pickled twice, so that each side takes a message off the pipe whole, whatever is in it.
    pickle.dump(asked, process.stdin)
    process.stdin.flush()
    return _attempt(pickle.loads, pickle.load(process.stdout))


def _attempt(step: Callable[..., Reply], *arguments: object) -> Reply:
    try:
        return step(*arguments)
    except Exception as cause:
        return Reply(failure=type(cause).__name__)


def serve() -> None:
    """Load the model and run jobs until the pipe closes. The command line gives its folder and digest."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's chatter must not reach the pipe
    gc.disable()
    loaded = _attempt(_load, *sys.argv[1:])
    gc.freeze()
    gc.enable()

    def run(asked: bytes) -> Reply:
        job, argument = pickle.loads(asked)
        return Reply(job(loaded.result, argument))

    pickle.dump(Reply(failure=loaded.failure), replies)
    while True:
        replies.flush()
        pickle.dump(pickle.dumps(_attempt(run, pickle.load(sys.stdin.buffer))), replies)


def _load(folder: str, digest: str) -> Reply:
    from legalretrieve_reranker.model.model import Model

    model = Model(folder, "cpu")
    if model.bundle.digest != digest:
        return Reply(failure="the model has changed")
    for language in model.bundle.languages:
        model.parameters(language)
    return Reply(model)
