"""Requests to a cluster, whose answers are either whole or an error."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

from elastic_transport import (
    ConnectionTimeout,
    SerializationError,
    TlsError,
    Transport,
    TransportError,
)

from legalretrieve_indexer.backends.cluster.address import parse_address
from legalretrieve_indexer.backends.cluster.failures import (
    READ_RETRIES,
    WRITE_RETRIES,
    RefusedError,
    UnavailableError,
    refusal,
    retrying,
)
from legalretrieve_indexer.backends.cluster.senders import Request, sender_for, through_transport
from legalretrieve_indexer.backends.cluster.tls import tls_failure
from legalretrieve_reranker.errors import Error

Json = dict[str, Any]
Operation = tuple[str, str, Json | None]  # a bulk action, its document's id, and the document

READ_TIMEOUT_SECONDS = 30
WRITE_TIMEOUT_SECONDS = 120
_COMPLETENESS = ("timed_out", "_shards.total", "_shards.successful", "_shards.failed")

# Without a handler, the transport's warnings about retries would reach standard error with tracebacks.
logging.getLogger("elastic_transport").addHandler(logging.NullHandler())


class Connection:
    """A connection by our own transport, or by the user's `client`, which is left open."""

    def __init__(self, url: str, client: Any = None, *, with_index: bool = True) -> None:
        self._transport = None
        if client is None:
            self.where, nodes, self.index = parse_address(url, with_index=with_index)
            self._transport = Transport(nodes, max_retries=len(nodes) - 1, retry_on_status=())
        else:
            self.where = self.index = url.rpartition("@")[2].rstrip("/").rpartition("/")[2]
        self._sender = partial(through_transport, self._transport) if self._transport else sender_for(client)

    def request(self, method: str, *path: str, body: Json | None = None, **params: str) -> Any:
        """Send a request that can safely be repeated."""
        timeout = None if method == "GET" else WRITE_TIMEOUT_SECONDS
        return retrying(lambda: self._send(method, path, body, params, timeout), READ_RETRIES)

    def get_if_there(self, *path: str) -> Any:
        """Return the answer to a GET, or None for 404."""
        try:
            return self.request("GET", *path)
        except RefusedError as error:
            if error.status != 404:
                raise
            return None

    def search(
        self, index: str | None, bodies: Sequence[Json], keep: Sequence[str] = (), compressed: bool = False
    ) -> list[Json]:
        """Run several searches in one round trip. With `keep`, only the parts that it names come back.

        Searches that name a point in time take no `index`. `compressed` asks for the answer in gzip.
        """
        whole: Json = {"allow_partial_search_results": False}
        # A summary needs no scores, and the cluster caches it only without this search type.
        scored = whole | {"search_type": "dfs_query_then_fetch"}
        lines = [line for body in bodies for line in (whole if body.get("size") == 0 else scored, body)]
        path = (index, "_msearch") if index else ("_msearch",)
        wanted = ",".join(f"responses.{part}" for part in ("status", "error", *_COMPLETENESS, *keep))
        params = {"filter_path": wanted} if keep else {}

        def attempt() -> list[Json]:
            answers: list[Json] = self._send("POST", path, lines, params, compressed=compressed)["responses"]
            for answer in answers:
                if "error" in answer:
                    raise refusal(self.where, answer.get("status", 500), answer)
                shards = answer["_shards"]
                if answer["timed_out"] or shards["failed"] or shards["successful"] < shards["total"]:
                    raise UnavailableError(f"a shard of the index at {self.where} is missing or timed out")
            return answers

        return retrying(attempt, READ_RETRIES)

    def documents(self, index: str, ids: Sequence[str], fields: str) -> dict[str, Json]:
        """Get some fields of the documents that exist, as last written, even before a refresh."""

        def attempt() -> dict[str, Json]:
            found = self._send("POST", (index, "_mget"), {"ids": list(ids)}, {"_source_includes": fields})
            for document in found["docs"]:
                if "error" in document:
                    raise refusal(self.where, 500, document)
            return {document["_id"]: document["_source"] for document in found["docs"] if document["found"]}

        return retrying(attempt, WRITE_RETRIES) if ids else {}

    def bulk(self, alias: str, operations: Sequence[Operation]) -> list[str]:
        """Run the operations and return their results. Items that are rejected for now are sent again."""
        pending, results = list(operations), []
        # Requiring an alias keeps a write from creating an index where ours has gone.
        params = {"require_alias": "true", "filter_path": "items.*.status,items.*.result,items.*.error"}

        def attempt() -> None:
            lines = [line for action, id, body in pending for line in ({action: {"_id": id}}, body) if line]
            items = self._send("POST", (alias, "_bulk"), lines, params, WRITE_TIMEOUT_SECONDS)["items"]
            rejected = []
            for operation, item in zip(pending, items, strict=True):
                outcome = item[operation[0]]
                if "error" not in outcome:
                    results.append(outcome["result"])
                    continue
                error = refusal(self.where, outcome["status"], outcome, quote=False)
                if not isinstance(error, UnavailableError):
                    error.args = (f"cannot write {operation[1]!r}: {error}",)
                    raise error
                rejected.append((operation, error))
            pending[:] = [operation for operation, _ in rejected]
            if rejected:
                raise rejected[0][1]

        if pending:
            retrying(attempt, WRITE_RETRIES)
        return results

    def refresh(self, index: str) -> None:
        def attempt() -> None:
            if self._send("POST", (index, "_refresh"), None, {}, WRITE_TIMEOUT_SECONDS)["_shards"]["failed"]:
                raise UnavailableError(f"a shard of the index at {self.where} is missing")

        retrying(attempt, WRITE_RETRIES)

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    def _send(
        self,
        method: str,
        path: Sequence[str],
        body: Json | list[Json] | None,
        params: dict[str, str],
        timeout: float | None = None,
        compressed: bool = False,
    ) -> Any:
        target = "/" + "/".join(quote(part, safe="*,") for part in path)
        target += f"?{urlencode(params)}" if params else ""
        headers = {"accept": "application/json"} | ({"accept-encoding": "gzip"} if compressed else {})
        if body is not None:
            headers["content-type"] = "application/x-ndjson" if isinstance(body, list) else "application/json"
        try:
            status, answer = self._sender(
                Request(method, target, headers, body, timeout or READ_TIMEOUT_SECONDS)
            )
        except TransportError as cause:
            raise self._unreachable(cause) from None
        if status >= 300:
            raise refusal(self.where, status, answer)
        if not isinstance(answer, dict):
            raise self._unreachable(SerializationError("not a JSON object"))
        return answer

    def _unreachable(self, cause: TransportError) -> Error:
        if isinstance(cause, SerializationError):
            return Error(f"the server at {self.where} does not answer as Elasticsearch or OpenSearch does")
        if isinstance(cause, ConnectionTimeout):
            return Error(f"the cluster at {self.where} did not answer in time")
        if isinstance(cause, TlsError):
            return tls_failure(self.where, cause, own=self._transport is not None)
        return UnavailableError(f"cannot connect to the cluster at {self.where}")
