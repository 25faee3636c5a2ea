"""A cluster index's generations: finding, creating, replacing and deleting them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from typing import Any

from legalretrieve_indexer.backends.base import (
    UNSOUND_MODEL,
    AnalysedCase,
    DamagedError,
    NoIndexError,
    SupersededError,
)
from legalretrieve_indexer.backends.cluster import layout as layouts
from legalretrieve_indexer.backends.cluster.connection import Connection
from legalretrieve_indexer.backends.cluster.failures import RefusedError, UnavailableError
from legalretrieve_indexer.backends.cluster.layout import Layout
from legalretrieve_indexer.backends.cluster.model_files import ModelFiles
from legalretrieve_indexer.backends.cluster.point_in_time import point_in_time
from legalretrieve_indexer.backends.cluster.view import ClusterView
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.cache import FeatureCache
from legalretrieve_reranker.model.bundle import Bundle

_NAME = re.compile("[a-z0-9][a-z0-9._-]{0,199}")
_GONE = ("index_not_found_exception", "search_context_missing_exception")


class ClusterBackend:
    name = "cluster"

    def __init__(self, where: str, first_model: Callable[[], Bundle] | None, client: Any) -> None:
        self._connection = connection = _connect(where, client)
        self.where = connection.where
        self._layout: Layout | None = None
        self._features = FeatureCache()
        self._models = ModelFiles(connection)
        try:
            if (layout := layouts.current_layout(connection)) is None and first_model:
                layouts.create_first(connection, first_model())
            self._layout = layout
            self._current()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self, frozen: bool = False) -> Iterator[ClusterView]:
        if frozen:
            self._layout = None
        try:
            layout = self._current()
            with point_in_time(self._connection, layout) if frozen else nullcontext() as pit:
                yield ClusterView(self._connection, layout, self._models, self._features, pit)
        except RefusedError as error:
            if error.kind not in _GONE:
                raise
            self._layout = None
            raise SupersededError from None

    @contextmanager
    def writing(self) -> Iterator[ClusterView]:
        layout = self._writable()
        with self.reading() as view:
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
    def rebuilding(self, bundle: Bundle) -> Iterator[Callable[[Sequence[AnalysedCase]], None]]:
        connection = self._connection
        old = self._writable()
        # A rebuild that is still running loses its index here, and stops.
        layouts.discard(connection, old, layouts.unfinished(connection))
        new = layouts.create_next(connection, old.number + 1, bundle)
        views = [ClusterView(connection, layout, self._models, self._features) for layout in (old, new)]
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
                layouts.discard(connection, old, [new.index, new.model_index])
                connection.request("PUT", old.index, "_settings", body={"blocks": {"write": False}})
            raise
        finally:
            self._layout = None

    def faults(self) -> list[str]:
        """Check only the model. A case is one document, so no derived structure can fall out of step."""
        self._layout = None
        self._features.clear()
        try:
            self._models.downloaded(self._current())
        except DamagedError:
            return [UNSOUND_MODEL]
        return []

    def compact(self) -> None:
        """Do nothing. Only a rebuild is sure to wipe removed cases, by deleting the old files whole."""

    def close(self) -> None:
        self._connection.close()

    def _current(self) -> Layout:
        layout = self._layout or layouts.current_layout(self._connection)
        if layout is None:
            raise NoIndexError(self.where)
        # A copy has no alias that ends with its generation, so nothing would tell us that it was replaced.
        self._layout = None if layout.copy_of else layout
        return layout

    def _writable(self) -> Layout:
        self._layout = None
        if (layout := self._current()).copy_of:
            try:
                bundle = Bundle(self._models.folder(layout))
            except DamagedError:
                bundle = None
            layouts.adopt(self._connection, layout, bundle)
        return self._current()


def delete_index(where: str, client: Any) -> list[str]:
    with closing(_connect(where, client)) as connection:
        if not (deleted := layouts.delete_all(connection)):
            raise NoIndexError(connection.where)
        return deleted


def _connect(where: str, client: Any) -> Connection:
    connection = Connection(where, client)
    if not _NAME.fullmatch(connection.index):
        connection.close()
        raise Error(f"the index's name in {connection.where} may only have a to z, digits, '.', '_' and '-'")
    return connection
