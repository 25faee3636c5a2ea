"""The inference endpoint through which Elasticsearch calls the service."""

from typing import Any
from urllib.parse import urlsplit

from legalretrieve_reranker.errors import Error


def endpoint_definition(service_url: str, token: str) -> dict[str, Any]:
    """The body of `PUT _inference/rerank/NAME`.

    `hugging_face` is chosen over `custom`, whose request template treats `${...}` as a placeholder.
    """
    if not _is_plain_url(service_url):
        raise Error("the service's URL must look like http://host:8000, with no credentials or query")
    url = service_url.rstrip("/").removesuffix("/rerank").removesuffix("/v1") + "/rerank"
    return {"service": "hugging_face", "service_settings": {"url": url, "api_key": token}}


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and not set(url) & set("@?#")
