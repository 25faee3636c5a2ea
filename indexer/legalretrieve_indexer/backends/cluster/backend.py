"""A cluster index's generations: finding, creating and replacing them."""

import re
import shutil
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from legalretrieve_indexer.backends.base import (
    UNSOUND_MODEL,
    DamagedError,
    Entry,
    NoIndexError,
    SupersededError,
    holds_model,
)
from legalretrieve_indexer.backends.cluster import layout as layouts
from legalretrieve_indexer.backends.cluster.connection import Connection
from legalretrieve_indexer.backends.cluster.failures import RefusedError, UnavailableError
from legalretrieve_indexer.backends.cluster.layout import Layout
from legalretrieve_indexer.backends.cluster.view import ClusterView
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import SHIPPED, Bundle

_NAME = re.compile("[a-z0-9][a-z0-9._-]{0,199}")


class ClusterBackend:
    name = "cluster"

    def __init__(self, where: str, first_model: Callable[[], Bundle] | None, client: Any) -> None:
        self._connection = connection = Connection(where, client)
        self.where = connection.where
        self._layout: Layout | None = None
        try:
            if not _NAME.fullmatch(connection.index):
                raise Error(
                    f"the index's name in {self.where} may only have a to z, digits, '.', '_' and '-'"
                )
            self._layout = layouts.current_layout(connection)
            if self._layout is None and first_model:
                layouts.create_first(connection, first_model())
            self._current()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[ClusterView]:
        try:
            yield ClusterView(self._connection, self._current(), self._model_folder)
        except RefusedError as error:
            if error.kind != "index_not_found_exception":
                raise
            self._layout = None
            raise SupersededError from None

    @contextmanager
    def writing(self) -> Iterator[ClusterView]:
        self._layout = None
        layout = self._current()
        with self.reading() as view:
            layouts.map_origins(self._connection, layout)
            try:
                yield view
            except UnavailableError:
                raise  # the cluster's own periodic refresh will show what was written
            except BaseException:
                with suppress(Error):
                    self._connection.refresh(layout.alias)
                raise
            self._connection.refresh(layout.alias)

    @contextmanager
    def rebuilding(self, bundle: Bundle) -> Iterator[Callable[[Sequence[Entry]], None]]:
        connection = self._connection
        self._layout = None
        old = self._current()
        # A rebuild that is still running loses its index here, and stops.
        layouts.discard(connection, old, layouts.unfinished(connection))
        new = layouts.create_next(connection, old.number + 1, bundle)
        views = [ClusterView(connection, layout, self._model_folder) for layout in (old, new)]
        try:
            connection.request("PUT", old.index, "_block", "write")
            connection.refresh(old.alias)
            yield lambda entries: views[1].put(views[0].with_origins(entries))
            connection.refresh(new.alias)
            before, after = (sum(total.cases for total in view.totals().values()) for view in views)
            if before != after:
                raise Error(f"the index at {self.where} changed during the rebuild; run it again")
            layouts.switch(connection, old, new)
        except BaseException:
            with suppress(Error):
                layouts.discard(connection, old, [new.index, new.companion])
                connection.request("PUT", old.index, "_settings", body={"blocks": {"write": False}})
            raise
        finally:
            self._layout = None

    def faults(self) -> list[str]:
        """A case is one document, so its terms and vector cannot fall out of step with it."""
        self._layout = None
        try:
            self._downloaded(self._current())
        except DamagedError:
            return [UNSOUND_MODEL]
        return []

    def compact(self) -> None:
        """Only a rebuild is sure to: it deletes the old generation's files whole."""

    def close(self) -> None:
        self._connection.close()

    def _current(self) -> Layout:
        layout = self._layout = self._layout or layouts.current_layout(self._connection)
        if layout is None:
            raise NoIndexError(self.where)
        return layout

    def _model_folder(self, layout: Layout) -> Path:
        """The shipped model if it is the same, or a download that lasts as long as this object."""
        return SHIPPED if holds_model(SHIPPED, layout.generation) else self._downloaded(layout)

    def _downloaded(self, layout: Layout) -> Path:
        try:
            folder = Path(mkdtemp(prefix="legalretrieve-model-"))
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            layouts.download_model(self._connection, layout, folder)
        except OSError as cause:
            raise Error(f"cannot keep the index's model in the temporary folder: {cause.strerror}") from cause
        except RefusedError as error:
            # The model goes with its generation. If that is still current, only the model is lost.
            if (
                error.kind != "index_not_found_exception"
                or layouts.current_layout(self._connection) != layout
            ):
                raise
        if not holds_model(folder, layout.generation):
            raise DamagedError(f"the model in {layout.companion}")
        return folder
