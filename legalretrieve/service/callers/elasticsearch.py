"""The inference endpoint through which Elasticsearch calls the service."""

import secrets

from legalretrieve.service.callers.target import Target
from legalretrieve_indexer.backends.cluster.connection import Connection, Json
from legalretrieve_indexer.backends.cluster.failures import RefusedError
from legalretrieve_reranker.errors import Error

# Chosen over `custom`, whose request template would read `${...}` in a case as a placeholder.
SERVICE = "hugging_face"
_RERANK = ("_inference", "rerank")


def definition(target: Target) -> Json:
    """Return the body of `PUT _inference/rerank/NAME`."""
    return {"service": SERVICE, "service_settings": {"url": f"{target.url}/rerank", "api_key": target.token}}


def install(cluster: str, target: Target) -> bool:
    """Create the endpoint on the cluster at that URL, or update it, and return whether it was there before.

    Elasticsearch calls the service at once. If that or a request fails, this raises `Error`.
    """
    with target.connected(cluster) as connection:
        try:
            return _install(connection, target)
        except RefusedError as error:
            if error.status == 405 or "no handler" in str(error):
                raise Error(
                    f"{connection.where} has no inference API; give the root URL of an Elasticsearch, "
                    "or add --engine opensearch"
                ) from None
            raise


def _install(connection: Connection, target: Target) -> bool:
    wanted, path = definition(target), (*_RERANK, target.name)
    found = connection.get_if_there(*path)
    if found is None:
        connection.request("PUT", *path, body=wanted)
        return False
    present = found["endpoints"][0]
    if present["service"] != SERVICE:
        raise Error(f"the inference endpoint {target.name} is another service's; choose another --name")
    # An update takes a new token without trying it, and no new URL. A trial keeps a working endpoint safe.
    trial = (*_RERANK, f"{target.name}-trial-{secrets.token_hex(4)}")
    connection.request("PUT", *trial, body=wanted)
    connection.request("DELETE", *trial)
    if present["service_settings"]["url"] == wanted["service_settings"]["url"]:
        secret = {"service": SERVICE, "service_settings": {"api_key": target.token}}
        connection.request("PUT", *path, "_update", body=secret)
    else:
        connection.request("DELETE", *path)
        connection.request("PUT", *path, body=wanted)
    return True
