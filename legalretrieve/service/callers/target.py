"""The service's address, name and token, as a cluster is to call it."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from legalretrieve_indexer.backends.cluster.connection import Connection
from legalretrieve_reranker.errors import Error


@dataclass
class Target:
    """The service's `url` as the cluster sees it, and the `name` by which the cluster's queries call it.

    A faulty URL or name raises `Error`.
    """

    url: str
    name: str
    token: str = field(repr=False)

    def __post_init__(self) -> None:
        if not _is_plain_url(self.url):
            raise Error("the service's URL must look like http://host:8000, with no credentials or query")
        if not re.fullmatch(r"[a-z0-9]([a-z0-9_.-]*[a-z0-9])?", self.name):
            raise Error("the name may have only a to z and digits, with -, _ or . between them")
        self.url = re.sub(r"((/v[12])?/rerank|/v[12])$", "", self.url.rstrip("/"))

    @contextmanager
    def connected(self, cluster: str) -> Iterator[Connection]:
        """Open a connection whose errors never show the token, though the server's reason may repeat it."""
        with closing(Connection(cluster, with_index=False)) as connection:
            try:
                yield connection
            except Error as error:
                raise Error(str(error).replace(self.token, "***")) from None


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and not set(url) & set("@?#")
