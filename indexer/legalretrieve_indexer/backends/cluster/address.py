"""A cluster's URL and the credentials that go with it. No message here may repeat the URL as given."""

import base64
from typing import NamedTuple
from urllib.parse import unquote

from elastic_transport import NodeConfig
from elastic_transport.client_utils import parse_cloud_id, url_to_node_config

from legalretrieve_indexer.backends.cluster.tls import setting, tls_options
from legalretrieve_reranker.errors import Error

_FORM = "a cluster's URL looks like https://host:9200/index-name, or cloud://index-name"


class Address(NamedTuple):
    """A parsed URL. `shown` is the URL without credentials, and `name` the index's."""

    shown: str
    nodes: list[NodeConfig]
    name: str


def parse_address(url: str, *, with_index: bool) -> Address:
    """Parse `scheme://[user:password@]host[:port][,host[:port]...][/prefix][/index]` or `cloud://[index]`."""
    scheme, _, rest = url.strip().partition("://")
    scheme = scheme.lower()
    # Splitting at the last @ keeps out of messages even a password with an unescaped / or #.
    login, _, place = rest.rpartition("@")
    if scheme not in ("http", "https", "cloud") or "?" in place or "#" in place:
        raise Error(_FORM)
    place = place.rstrip("/")
    shown = f"{scheme}://{place}"
    if scheme == "cloud":
        scheme, place = "https", f"{_cloud_host()}/{place}".rstrip("/")
    index = ""
    if with_index:
        place, _, index = place.rpartition("/")
    hosts, slash, prefix = place.partition("/")
    try:
        nodes = [url_to_node_config(f"{scheme}://{host}{slash}{prefix}", True) for host in hosts.split(",")]
    except ValueError:
        raise Error(_FORM) from None
    tls = tls_options() if scheme == "https" else {}
    headers = _authorization(login)
    return Address(shown, [node.replace(headers=headers, **tls) for node in nodes], unquote(index))


def _cloud_host() -> str:
    try:
        address = parse_cloud_id(setting("CLOUD_ID").strip()).es_address
    except ValueError:
        address = None
    if address is None:
        raise Error("a cloud:// URL needs a valid Cloud ID in LEGALRETRIEVE_CLOUD_ID")
    return "{}:{}".format(*address)


def _authorization(login: str) -> dict[str, str]:
    if login:
        user, _, password = login.partition(":")
        return {"authorization": f"Basic {_encoded(f'{unquote(user)}:{unquote(password)}')}"}
    if key := setting("API_KEY").strip():
        if not (key.isascii() and key.isprintable()):
            raise Error("LEGALRETRIEVE_API_KEY has characters that no API key has")
        return {"authorization": f"ApiKey {_encoded(key) if ':' in key else key}"}
    user, password = setting("USERNAME"), setting("PASSWORD")
    if bool(user) != bool(password):
        raise Error("set both LEGALRETRIEVE_USERNAME and LEGALRETRIEVE_PASSWORD, or neither")
    return {"authorization": f"Basic {_encoded(f'{user}:{password}')}"} if user else {}


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()
