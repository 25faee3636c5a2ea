"""The folder, its generations, and who may write when."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock, RLock

from filelock import FileLock, Timeout

from legalretrieve_indexer.backend import Entry, SupersededError, check_format, generation_of, no_index
from legalretrieve_indexer.embedded import store
from legalretrieve_indexer.embedded.view import Derived, EmbeddedView
from legalretrieve_reranker.bundle import Bundle
from legalretrieve_reranker.errors import Error

WRITER_WAIT_SECONDS = 30.0
_SYSTEM_FILES = {".DS_Store", "lost+found"}


class EmbeddedBackend:
    name = "embedded"

    def __init__(self, where: str, first_model: Callable[[], Bundle] | None, *, may_use_gpu: bool) -> None:
        if not where.strip():
            raise Error("the name of the index folder is blank")
        self.where, self._may_use_gpu = where, may_use_gpu
        self._root = Path(where).expanduser().absolute()
        self._idle: list[sqlite3.Connection] | None = []
        self._derived: Derived | None = None
        self._state = Lock()
        self._writer_thread = RLock()
        self._writer_process = FileLock(self._root / "writer.lock")
        try:
            self._open(first_model)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[EmbeddedView]:
        with self._connection() as database:
            view = None
            try:
                with store.transaction(database, "DEFERRED"):
                    view = self._view(database)
                    yield view
            except (Error, OSError):
                # A rebuild takes the old generation's files away.
                if view and view.generation != store.current_generation(database):
                    raise SupersededError from None
                raise

    @contextmanager
    def writing(self) -> Iterator[EmbeddedView]:
        with self._sole_writer(), self._connection() as database:
            view = self._view(database)
            view.catch_up()
            yield view
            # After a failure this falls to the next reader or writer, as it does after a crash.
            view.catch_up()

    @contextmanager
    def rebuilding(self, bundle: Bundle) -> Iterator[Callable[[Sequence[Entry]], None]]:
        with self._sole_writer(), self._connection() as database:
            old = self._view(database)
            new = EmbeddedView(database, self._prepare(old.generation.number + 1, bundle))
            try:
                new.create_tables()
                yield new.put_derived
                new.catch_up()
                new.take_over_from(old)
            finally:
                current = self._view(database)
                for folder in self._root.glob("generation-[0-9]*"):
                    if folder != current.model_folder().parent:
                        shutil.rmtree(folder, ignore_errors=True)
                if current.generation != new.generation:
                    new.drop_tables()

    def close(self) -> None:
        with self._state:
            idle, self._idle, self._derived = self._idle, None, None
        for database in idle or ():
            database.close()

    def _open(self, first_model: Callable[[], Bundle] | None) -> None:
        path = self._root / store.DATABASE
        with self._translating():
            present = {item.name for item in self._root.iterdir()} if self._root.exists() else set()
            if path.name not in present:
                if present - _SYSTEM_FILES:
                    raise Error(f"{self.where} is not an index and holds other files; name another folder")
                if first_model is None:
                    raise no_index(self.where)
                first_model()  # without a model, fail before anything is made
                self._root.mkdir(parents=True, exist_ok=True)
                path.touch()
        with self._connection() as database:
            if first_model and not store.format_of(database):
                with self._sole_writer():
                    if not store.format_of(database):
                        store.initialise(database, self._prepare(1, first_model()).generation)
            if not (found := store.format_of(database)):
                raise no_index(self.where)
            check_format(self.where, found)

    def _prepare(self, number: int, bundle: Bundle) -> Derived:
        """A fresh folder for a generation, with its model safely on disk."""
        derived = Derived(self._root, generation_of(number, bundle), self._writer_at_work, self._may_use_gpu)
        shutil.rmtree(derived.folder, ignore_errors=True)
        bundle.copy_to(derived.model)
        for path in derived.model.iterdir():
            with path.open("rb+") as file:
                os.fsync(file)
        return derived

    def _view(self, database: sqlite3.Connection) -> EmbeddedView:
        generation = store.current_generation(database)
        with self._state:
            if self._derived is None or self._derived.generation != generation:
                self._derived = Derived(self._root, generation, self._writer_at_work, self._may_use_gpu)
            return EmbeddedView(database, self._derived)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """A connection for one thread's use, kept for the next afterwards."""
        with self._translating():
            with self._state:
                database = self._idle.pop() if self._idle else store.connect(self._root)
            try:
                yield database
            finally:
                with self._state:
                    if self._idle is None:
                        database.close()
                    else:
                        self._idle.append(database)

    @contextmanager
    def _sole_writer(self) -> Iterator[None]:
        with self._writer_thread, self._translating():
            try:
                held = self._writer_process.acquire(WRITER_WAIT_SECONDS)
            except Timeout:
                raise Error(
                    f"another process is writing to {self.where}; try again when it is done"
                ) from None
            with held:
                yield

    def _writer_at_work(self) -> bool:
        try:
            with FileLock(self._writer_process.lock_file, timeout=0):
                return False
        except Timeout:
            return True

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as cause:
            raise Error(f"cannot use the index at {self.where}: {cause}") from cause
        except OSError as cause:
            # An error from the caller's own iterator or callback is not ours to reword.
            if not str(cause.filename).startswith(str(self._root)) and cause.errno != errno.ENOSPC:
                raise
            raise Error(f"cannot use the index at {self.where}: {cause.strerror}") from cause
