"""Processes that share work which in one interpreter can use only one core, such as analysing many texts.

`multiprocessing` would run the caller's script again, or fork a process that has threads. These workers
start afresh, talk over their own pipes, and end when those close, even if their parent was killed.
"""

import gc
import os
import pickle
import subprocess
import sys
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model

A = TypeVar("A")
T = TypeVar("T")
Process = subprocess.Popen[bytes]

# Less text than this is analysed in the time that workers take to start.
START_AFTER_CHARACTERS = 3_000_000
MOST_WORKERS = 3  # storing their results takes a third of the time, in one process


class Workers:
    """As many as torch has threads, so `OMP_NUM_THREADS=1` means none. Safe across threads."""

    def __init__(self, model: "Model") -> None:
        self.ready = 0
        self._model, self._owner, self._characters = model, os.getpid(), 0
        self._processes: list[Process] = []
        self._idle: SimpleQueue[Process] = SimpleQueue()
        self._threads = ThreadPoolExecutor(MOST_WORKERS, "analysis")
        self._lock = Lock()
        self.close = weakref.finalize(self, _stop, self._owner, self._processes, self._threads)

    def start(self) -> None:
        """Returns at once. Until a worker is ready, jobs run in this process."""
        import torch

        model, threads = self._model, torch.get_num_threads()
        # A transformer keeps every core busy by itself, and a frozen program is no interpreter.
        if threads == 1 or model.device.type != "cpu" or model.bundle.encoder or hasattr(sys, "frozen"):
            return
        command = [sys.executable, "-P", "-m", __name__, str(model.bundle.folder), model.bundle.digest]
        environment = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
        pipes: dict[str, Any] = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.DEVNULL,
        }
        with self._lock, suppress(OSError):
            while len(self._processes) < min(threads, MOST_WORKERS):
                self._processes.append(subprocess.Popen(command, env=environment, **pipes))
                self._threads.submit(self._welcome, self._processes[-1])

    def submit(self, job: Callable[["Model", A], T], argument: A, characters: int) -> Callable[[], T]:
        """What gives `job(model, argument)` when it is called. `job` is a function at the top of a module."""
        self._characters += characters
        if self._characters >= START_AFTER_CHARACTERS and not self._processes:
            self.start()
        return self.offer(job, argument, partial(job, self._model, argument))

    def offer(self, job: Callable[["Model", A], T], argument: A, here: Callable[[], T]) -> Callable[[], T]:
        """As `submit`. `here` does the same in this process, if there is no worker or it fails."""
        if not self.ready or os.getpid() != self._owner:
            return here
        asked = self._threads.submit(self._ask, job, argument)
        return lambda: answer[0] if (answer := asked.result()) else here()

    def _welcome(self, process: Process) -> None:
        if _answer(process):
            self._idle.put(process)
            with self._lock:
                self.ready += 1

    def _ask(self, job: Callable[["Model", A], T], argument: A) -> list[T]:
        process = self._idle.get()
        try:
            assert process.stdin
            process.stdin.write(pickle.dumps((job, argument)))
            process.stdin.flush()
            return _answer(process)
        except (OSError, TypeError, AttributeError, pickle.PicklingError):
            return []
        finally:
            self._idle.put(process)


def _answer(process: Process) -> list[Any]:
    """One result, or none if the job failed or the worker is gone."""
    assert process.stdout
    try:
        return list(pickle.load(process.stdout))
    except (EOFError, pickle.UnpicklingError):
        process.kill()
        return []


def _stop(owner: int, processes: list[Process], threads: ThreadPoolExecutor) -> None:
    if os.getpid() == owner:
        threads.shutdown(wait=False, cancel_futures=True)
        for process in processes:
            with suppress(OSError), process:
                process.kill()


def _work(folder: str, digest: str) -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's chatter must not reach the pipe
    gc.disable()
    from legalretrieve_reranker.model.model import Model

    model = Model(folder, "cpu")
    if model.bundle.digest != digest:
        return
    for language in model.bundle.languages:
        model.parameters(language)
    gc.freeze()
    gc.enable()
    answer: list[object] = ["ready"]
    while True:
        answers.write(pickle.dumps(answer))
        answers.flush()
        job, argument = pickle.load(sys.stdin.buffer)
        answer = []
        with suppress(Exception):
            answer = [job(model, argument)]


if __name__ == "__main__":
    _work(*sys.argv[1:])
