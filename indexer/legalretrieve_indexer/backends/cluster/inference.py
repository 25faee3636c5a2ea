"""Registering a reranking service with Elasticsearch's inference API."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any

from legalretrieve_indexer.backends.cluster.failures import RefusedError
from legalretrieve_reranker.errors import Error


def install_inference_endpoint(url: str, name: str, definition: Mapping[str, Any]) -> None:
    """Create the `rerank` endpoint `name` on the cluster at `url`, which tries the service out at once."""
    from legalretrieve_indexer.backends.cluster.connection import Connection

    if not name.strip("."):
        raise Error("the inference endpoint needs a name")
    with closing(Connection(url, with_index=False)) as connection:
        try:
            connection.request("PUT", "_inference", "rerank", name, body=dict(definition))
        except Error as error:
            message = str(error)
            if isinstance(error, RefusedError) and (error.status in (404, 405) or "no handler" in message):
                message = f"{connection.where} has no inference API; give the root URL of an Elasticsearch"
            # The server's reason may repeat the definition.
            for secret in _secrets(definition.get("service_settings", {})):
                message = message.replace(secret, "***")
            raise Error(message) from None


def _secrets(settings: Mapping[str, Any]) -> Iterator[str]:
    values = (settings.get("api_key"), *settings.get("secret_parameters", {}).values())
    return (str(value) for value in values if value)
