"""A point in time, so that many pages show one state of an index."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from legalretrieve_indexer.backends.cluster.connection import Connection, Json
from legalretrieve_indexer.backends.cluster.dialects import DIALECTS
from legalretrieve_indexer.backends.cluster.layout import Layout
from legalretrieve_reranker.errors import Error

KEEP_ALIVE = "30m"  # between two pages; whoever reads an export may be slow


@contextmanager
def point_in_time(connection: Connection, layout: Layout) -> Iterator[Json]:
    """Open a point in time, and yield the `pit` of its searches."""
    path, key = DIALECTS[layout.dialect].point_in_time
    id = connection.request("POST", layout.alias, *path, keep_alive=KEEP_ALIVE)[key]
    try:
        yield {"id": id, "keep_alive": KEEP_ALIVE}
    finally:
        with suppress(Error):
            connection.request("DELETE", *path, body={key: id})
