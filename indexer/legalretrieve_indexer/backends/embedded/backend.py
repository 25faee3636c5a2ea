"""The index's folder: its generations, connections and writer's lock."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock, RLock

from filelock import FileLock, Timeout

from legalretrieve_indexer.backends.base import (
    UNSOUND_MODEL,
    NoIndexError,
    Put,
    SupersededError,
    check_format,
    generation_of,
    holds_model,
)
from legalretrieve_indexer.backends.embedded import store
from legalretrieve_indexer.backends.embedded.integrity import derived_faults
from legalretrieve_indexer.backends.embedded.view import Derived, EmbeddedView
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import Bundle

WRITER_WAIT_SECONDS = 30.0
_SYSTEM_FILES = {".DS_Store", "lost+found"}
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
_RESCUE = "restore a backup, or save what can be read with `legalretrieve export`"
_REMEDIES = {
    sqlite3.SQLITE_CORRUPT: f"; {_RESCUE}",
    sqlite3.SQLITE_IOERR: "; is the disk full?",
    sqlite3.SQLITE_CANTOPEN: "; is the disk full, or the folder read-only?",
}


class EmbeddedBackend:
    name = "embedded"

    def __init__(self, where: str, first_model: Callable[[], Bundle] | None, *, may_use_gpu: bool) -> None:
        if not where.strip():
            raise Error("the name of the index folder is blank")
        self.where, self._may_use_gpu = where, may_use_gpu
        self._root = Path(where).expanduser().absolute()
        self._idle: list[sqlite3.Connection] | None = []
        self._derived: Derived | None = None
        self._identity: tuple[int, ...] | None = None
        self._state = Lock()
        self._writer_thread = RLock()
        self._writer_process = FileLock(self._root / "writer.lock")
        try:
            self._open(first_model)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self, frozen: bool = False) -> Iterator[EmbeddedView]:
        """Open a view. Every view is frozen, since it is one transaction."""
        with self._connection() as database:
            view = None
            try:
                with store.read_transaction(database):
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
            view.record_origins()
            view.catch_up()
            yield view
            # After a failure this falls to the next reader or writer, as it does after a crash.
            view.catch_up()

    @contextmanager
    def rebuilding(self, bundle: Bundle) -> Iterator[Put]:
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

    def faults(self) -> list[str]:
        with self._sole_writer(), self._connection() as database:
            if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise Error(f"the database of the index at {self.where} is damaged; {_RESCUE}")
            # What this process has loaded says nothing about the files.
            generation = store.current_generation(database)
            derived = Derived(self._root, generation, self._writer_at_work, may_use_gpu=False)
            derived.folder.mkdir(exist_ok=True)
            faults = [] if holds_model(derived.model, generation) else [UNSOUND_MODEL]
            return [*faults, *derived_faults(EmbeddedView(database, derived), derived)]

    def compact(self) -> None:
        with self._sole_writer(), self._connection() as database:
            # A rebuild that was killed leaves the next generation's cards.
            generation = store.current_generation(database)
            store.Store(database, generation._replace(number=generation.number + 1)).drop_tables()
            # Zeroing a deleted row misses the copies that SQLite left when it moved the row between pages.
            database.execute("VACUUM")
            busy, _, _ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if busy:
                raise Error(f"a long read keeps the old pages of {self.where} in use; compact it again")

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
                    raise NoIndexError(self.where)
                # Without a model or a usable path, fail before anything is made.
                first_model()
                store.native_name(self._root)
                self._root.mkdir(parents=True, exist_ok=True)
                with suppress(PermissionError):  # an empty folder that someone else lets us write in
                    self._root.chmod(0o700)
                path.touch(0o600)
        with self._connection() as database:
            if first_model and not store.format_of(database):
                with self._sole_writer():
                    if not store.format_of(database):
                        store.initialise(database, self._prepare(1, first_model()).generation)
            self._check_format(database)

    def _check_format(self, database: sqlite3.Connection) -> None:
        if not (found := store.format_of(database)):
            raise NoIndexError(self.where)
        check_format(self.where, found)

    def _prepare(self, number: int, bundle: Bundle) -> Derived:
        """Make a fresh folder for a generation, with its model safely on disk."""
        derived = Derived(self._root, generation_of(number, bundle), self._writer_at_work, self._may_use_gpu)
        shutil.rmtree(derived.folder, ignore_errors=True)
        bundle.copy_to(derived.model)
        for path in derived.model.iterdir():
            with path.open("rb+") as file:
                os.fsync(file)
        return derived

    def _view(self, database: sqlite3.Connection) -> EmbeddedView:
        if self._derived is None:
            self._check_format(database)
        generation = store.current_generation(database)
        with self._state:
            if self._derived is None or self._derived.generation != generation:
                self._derived = Derived(self._root, generation, self._writer_at_work, self._may_use_gpu)
            return EmbeddedView(database, self._derived)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """Lend a connection to one thread, and pool it afterwards."""
        with self._translating():
            with self._state:
                # A frozen connection would never see a change by another user who may write.
                frozen = not self._idle and store.is_frozen(self._root)
                identity = self._follow_folder(frozen)
                database = self._idle.pop() if self._idle else store.connect(self._root, frozen)
            try:
                yield database
            finally:
                with self._state:
                    # Ctrl-C can fall between the start of a transaction and its guard.
                    if self._idle is None or frozen or database.in_transaction or identity != self._identity:
                        database.close()
                    else:
                        self._idle.append(database)

    def _follow_folder(self, frozen: bool) -> tuple[int, ...]:
        """Forget an index that was deleted or swapped for another: open files would go on answering."""
        identity = None
        with suppress(FileNotFoundError):
            identity = store.identity(self._root, frozen)
        if identity != self._identity:
            while self._idle:
                self._idle.pop().close()
            self._identity, self._derived = identity, None
        if identity is None:
            raise NoIndexError(self.where)
        return identity

    @contextmanager
    def _sole_writer(self) -> Iterator[None]:
        if not self._root.exists():
            raise NoIndexError(self.where)
        if not os.access(self._root, os.W_OK):
            raise Error(f"cannot change the index at {self.where}: the folder is read-only")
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
            # The low byte is the kind of failure. Errors of Python's own making have no code.
            remedy = _REMEDIES.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF, "")
            raise Error(f"cannot use the index at {self.where}: {cause}{remedy}") from cause
        except OSError as cause:
            # An error from the caller's own iterator or callback is not ours to reword.
            named = (str(name).startswith(str(self._root)) for name in (cause.filename, cause.filename2))
            if not any(named) and cause.errno not in _NO_ROOM:
                raise
            raise Error(f"cannot use the index at {self.where}: {cause.strerror}") from cause
