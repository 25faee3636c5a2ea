"""The callers' rights, and the dependencies through which alone a route gets an engine.

A route takes a parameter such as `engine: Searching`, or has `dependencies=[PUBLIC]`. With neither, the
service does not start.
"""

import hmac
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.dependencies.models import Dependant
from fastapi.routing import APIRoute
from starlette.datastructures import Headers
from starlette.types import Scope

from legalretrieve.service.engine import Engine
from legalretrieve.service.tokens import READING, Right, Token
from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.errors import Error

CALLER = "legalretrieve.caller"  # the key in a request's scope
PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")
NO_LOCAL_WRITE = (
    "a change needs a token with the right 'write', or a direct request with 'Connection: keep-alive' "
    "to a folder that is served on loopback without --read-only"
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Caller:
    """A caller's rights and engine. `name` is that of its token, if the service has any."""

    name: str | None
    rights: frozenset[Right]
    engine: Engine


class Callers:
    """The known callers. With no tokens anyone may read, and local users may write to a folder."""

    def __init__(self, engine: Engine, tokens: Sequence[Token], *, loopback: bool, read_only: bool) -> None:
        self._named = [(token.secret.encode(), _caller(token, engine, read_only)) for token in tokens]
        self._anyone = Caller(None, READING, engine)
        self._local_writes = loopback and not (tokens or read_only) and engine.folder is not None
        if self._local_writes:
            log.info("Users of this machine may add and remove cases. --read-only or a token stops that")

    def of(self, scope: Scope) -> Caller | None:
        """Return the caller behind a request, or None if it lacks a token that the service knows."""
        headers = Headers(scope=scope)
        if not self._named:
            may_write = self._local_writes and _is_direct(headers)
            return replace(self._anyone, rights=READING | {"write"}) if may_write else self._anyone
        scheme, _, given = headers.get("authorization", "").partition(" ")
        sent = given.strip().encode() if scheme.lower() == "bearer" else b""
        return next((caller for secret, caller in self._named if hmac.compare_digest(sent, secret)), None)


def _caller(token: Token, engine: Engine, read_only: bool) -> Caller:
    try:
        own = engine if token.filters is None else engine.confined(token.filters)
    except Error as cause:
        raise Error(f"the token {token.name!r}: {cause}") from None
    if token.filters is not None and isinstance(own.index, CaseIndex):
        # The count gives a misspelt filter away.
        log.info("The token %s is confined to %d cases", token.name, len(own.index))
    return Caller(token.name, token.rights & READING if read_only else token.rights, own)


def _is_direct(headers: Headers) -> bool:
    """Tell whether a request to loopback came neither through a proxy nor from another site's page."""
    # A proxy may add nothing, as a bare nginx does, but it never passes its client's Connection header on.
    if headers.get("connection", "").lower() != "keep-alive":
        return False
    if any(name.startswith(PROXY_HEADERS) for name in headers):
        return False
    # Under the page's referrer policy some browsers hide its origin, but they still say that it is ours.
    if headers.get("origin") == "null":
        return headers.get("sec-fetch-site") == "same-origin"
    return headers.get("origin") in (None, f"http://{headers.get('host')}")


@dataclass(frozen=True)
class Needs:
    """A dependency that refuses a caller without the right, and gives the others their own engine."""

    right: Right

    async def __call__(self, request: Request) -> Engine:
        caller: Caller = request.scope[CALLER]
        if self.right in caller.rights:
            return caller.engine if self.right in ("search", "write") else caller.engine.without_index()
        if caller.name is None:
            raise HTTPException(403, NO_LOCAL_WRITE)
        raise HTTPException(403, f"the token {caller.name!r} lacks the right {self.right!r}")


async def _anyone() -> None:
    """Mark a route that holds nothing of the collection, and so needs no token."""


async def _rights(request: Request) -> frozenset[Right]:
    caller: Caller | None = request.scope[CALLER]
    return caller.rights if caller else frozenset()


Reranking = Annotated[Engine, Depends(Needs("rerank"))]
Searching = Annotated[Engine, Depends(Needs("search"))]
Writing = Annotated[Engine, Depends(Needs("write"))]
Rights = Annotated[frozenset[Right], Depends(_rights)]
PUBLIC = Depends(_anyone)


def right_of(route: APIRoute) -> Right | None:
    """Return a route's right, or None if it is public. Raise TypeError unless it declares just one."""
    calls = {call for call in _calls(route.dependant) if isinstance(call, Needs) or call is _anyone}
    if len(calls) != 1:
        raise TypeError(f"the route {route.path} must declare one right, or that it is public")
    [call] = calls
    return call.right if isinstance(call, Needs) else None


def _calls(dependant: Dependant) -> Iterator[object]:
    for dependency in dependant.dependencies:
        yield dependency.call
        yield from _calls(dependency)
