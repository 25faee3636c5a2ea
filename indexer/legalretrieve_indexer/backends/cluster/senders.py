"""The ways to send a request: our own transport, or the user's Elasticsearch or OpenSearch client.

Each gives the answer's status and body, or raises one of elastic-transport's `TransportError`s.
"""

from collections.abc import Callable
from functools import partial
from inspect import iscoroutinefunction
from typing import Any, NamedTuple

import elastic_transport
from elastic_transport import ApiError, Transport

from legalretrieve_reranker.errors import Error


class Request(NamedTuple):
    """An HTTP request. A list as the `body` is sent as NDJSON. A user's client ignores `timeout`."""

    method: str
    target: str
    headers: dict[str, str]
    body: dict[str, Any] | list[dict[str, Any]] | None
    timeout: float


Answer = tuple[int, Any]


def through_transport(transport: Transport, request: Request) -> Answer:
    method, target, headers, body, timeout = request
    meta, answer = transport.perform_request(
        method, target, body=body, headers=headers, request_timeout=timeout
    )
    return meta.status, answer


def sender_for(client: Any) -> Callable[[Request], Answer]:
    """Return a function that sends through a user's client. A client of another kind raises `Error`."""
    kind = type(client)
    if iscoroutinefunction(getattr(getattr(client, "transport", None), "perform_request", None)):
        raise Error(
            f"client must be synchronous, and {kind.__name__} is not; "
            "pass the synchronous class, and call us through asyncio.to_thread"
        )
    if hasattr(client, "perform_request"):
        return partial(_through_elasticsearch, client)
    if any(base.__module__ == "opensearchpy.client" for base in kind.__mro__):
        return partial(_through_opensearch, client.transport)
    raise Error(
        "client must be an elasticsearch.Elasticsearch, of version 8 or later, "
        f"or an opensearchpy.OpenSearch, not {kind.__name__}"
    )


def _through_elasticsearch(client: Any, request: Request) -> Answer:
    try:
        response = client.perform_request(
            request.method, request.target, headers=request.headers, body=request.body
        )
    except ApiError as cause:
        if cause.meta.status < 300:
            raise Error("that client only works with Elasticsearch; give a URL or opensearch-py's") from None
        if "media_type_header_exception" in str(cause.body):
            raise Error(
                "the cluster refuses that client's version; use one of its own major version"
            ) from None
        return cause.meta.status, cause.body
    return response.meta.status, response.body


def _through_opensearch(transport: Any, request: Request) -> Answer:
    from opensearchpy import exceptions

    method, target, headers, body, _ = request
    data = (
        "".join(f"{transport.serializer.dumps(line)}\n" for line in body) if isinstance(body, list) else body
    )
    try:
        return 200, transport.perform_request(method, target, body=data, headers=headers)
    except exceptions.ConnectionTimeout:
        raise elastic_transport.ConnectionTimeout("timed out") from None
    except exceptions.SSLError as cause:
        raise elastic_transport.TlsError(cause.error) from None
    except exceptions.ConnectionError:
        raise elastic_transport.ConnectionError("not connected") from None
    except exceptions.SerializationError:
        raise elastic_transport.SerializationError("not JSON") from None
    except exceptions.TransportError as cause:
        return int(cause.status_code), cause.info
