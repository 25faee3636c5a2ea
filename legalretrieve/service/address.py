"""The addresses that the service may listen on. Nothing heavy is imported, so a refusal is immediate."""

import socket
from collections.abc import Sequence
from ipaddress import ip_address

from legalretrieve.service.tokens import TOKEN_VARIABLE, Token
from legalretrieve_reranker.errors import Error


def is_loopback(host: str) -> bool:
    """Judge a host by its spelling alone: any other name could be made to resolve elsewhere."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_access(host: str, tokens: Sequence[Token]) -> None:
    if not tokens and not is_loopback(host):
        raise Error(
            f"other machines could reach {host!r}: set {TOKEN_VARIABLE} to a secret, or give --tokens"
        )


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as cause:
        reason = (cause.strerror or str(cause)).partition(" (while")[0]
        raise Error(f"cannot listen on {host} port {port}: {reason}") from None
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
