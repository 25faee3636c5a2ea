"""Share work among processes, since one interpreter can give text analysis only one core."""

import logging
import os
import sys
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Generic, TypeVar

from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.processes import Processes, Reply

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model

A = TypeVar("A")
T = TypeVar("T")

# This much text is analysed in the time that a worker takes to start.
CHARACTERS_A_WORKER = 1_500_000
BACKLOG_A_WORKER = 2_000_000
BYTES_A_WORKER = 1 << 30  # about twice what one takes, which leaves room for the main process
FIRST_WORKERS = 3
_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")

log = logging.getLogger(__name__)


def most_workers() -> int:
    """Return the number of workers that the cores, `OMP_NUM_THREADS` and the memory allow; 0 if just one."""
    import psutil
    from loky import cpu_count

    limits = [cpu_count(), psutil.virtual_memory().available // BYTES_A_WORKER]
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        limits.append(int(threads))
    if _CONTAINER_MEMORY.exists() and (memory := _CONTAINER_MEMORY.read_text("ascii").strip()).isdecimal():
        limits.append(int(memory) // BYTES_A_WORKER)
    return int(min(limits)) if min(limits) > 1 else 0


@dataclass
class Job(Generic[T]):
    """Work that has been handed out. Calling it waits for the result, or does the work if no worker has."""

    here: Callable[[], T]
    processes: Processes
    future: Future[Reply] | None

    @property
    def is_under_way(self) -> bool:
        return bool(self.future and self.processes.alive and not self.future.done())

    def __call__(self) -> T:
        if self.future is None:
            return self.here()
        while self.processes.alive or not self.future.cancel():
            if wait([self.future], timeout=1).done:
                reply = self.future.result()
                if not reply.failure:
                    result: T = reply.result
                    return result
                # Bad input raises its own error again here. If nothing is raised, the worker was at fault.
                result = self.here()
                log.warning("a worker failed (%s), so the main process did its work", reply.failure)
                return result
        return self.here()


class Workers:
    """A pool of processes that grows with the work. Each has its own model on the CPU. Safe across threads.

    `model` gives this process's model, and is called only if a job has to run here. If `patient`, a job
    waits for workers that are still starting, which suits a long task and not a caller who waits for one.
    """

    def __init__(self, bundle: Bundle, model: Callable[[], "Model"], *, patient: bool = False) -> None:
        self._bundle, self._model, self._patient = bundle, model, patient
        self._processes = Processes(bundle)
        self._characters = 0
        self._lock = Lock()
        self.close = weakref.finalize(self, self._processes.stop)

    @property
    def ready(self) -> int:
        """The number of workers that can take a job now."""
        return self._processes.ready

    @property
    def backlog(self) -> int:
        """The number of characters to hand out ahead of the results, so that no worker waits."""
        return BACKLOG_A_WORKER * max(2, self._processes.alive)

    def start(self, count: int = FIRST_WORKERS) -> None:
        """Start workers until there are `count`, or all that fit. Returns at once."""
        self._processes.grow(min(count, self._most))

    def submit(self, job: Callable[["Model", A], T], argument: A, characters: int) -> Job[T]:
        """Hand out `job(model, argument)`, which takes about as long as analysing `characters` of text.

        `job` must be a function at the top of a module.
        """
        self._grow(characters)
        return self.offer(job, argument, lambda: job(self._model(), argument))

    def run(self, work: Callable[[], T], characters: int = 0) -> Job[T]:
        """Hand out work that needs no model and can be pickled. `characters` is as for `submit`."""
        self._grow(characters)
        return self.offer(_without_model, work, work)

    def offer(self, job: Callable[["Model", A], T], argument: A, here: Callable[[], T]) -> Job[T]:
        """Hand out a job without starting a worker for it. `here` does the same job in this process."""
        processes = self._processes
        may_start = not processes.started and self._characters < 2 * CHARACTERS_A_WORKER
        shared = processes.ready or (self._patient and (processes.alive or may_start))
        return Job(here, processes, processes.put(job, argument) if shared else None)

    def _grow(self, characters: int) -> None:
        with self._lock:
            self._characters += characters
        if (wanted := self._characters // CHARACTERS_A_WORKER) > 1:
            self.start(wanted)

    @cached_property
    def _most(self) -> int:
        # A transformer keeps every core busy by itself, and a frozen program cannot start Python.
        return 0 if self._bundle.encoder or hasattr(sys, "frozen") else most_workers()


def _without_model(_: "Model", work: Callable[[], T]) -> T:
    return work()
