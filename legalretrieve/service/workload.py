"""Bounds on the work and memory that requests can take, and the threads that do the work."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from fastapi import Request
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from legalretrieve.service.responses import failure
from legalretrieve_reranker.model.runtime import in_new_thread

MAX_BODY_BYTES = 32 << 20
# Commas and opening brackets bound the number of JSON values. Millions take seconds and gigabytes to parse.
MAX_BODY_SEPARATORS = 1_000_000
UPLOAD_SECONDS = 60


class Threads:
    def __init__(self, threads: int, queue: int) -> None:
        self.capacity = threads + queue
        self.admitted = 0
        self._free = asyncio.Semaphore(threads)

    async def run(self, request: Request, job: Callable[[], Response]) -> Response:
        async with self._free:
            # Callers that time out and retry would otherwise fill the queue with work that nobody awaits.
            if await request.is_disconnected():
                return failure(499, "the client left")
            return await asyncio.wrap_future(in_new_thread(job))


@dataclass
class Admission:
    """The bound on requests. A POST holds its place from its headers on, which bounds the bodies too."""

    app: ASGIApp
    threads: Threads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            await self.app(scope, receive, send)
        elif self.threads.admitted >= self.threads.capacity:
            busy = failure(429, "the service is busy: try again shortly", {"Retry-After": "1"})
            await busy(scope, receive, send)
        else:
            self.threads.admitted += 1
            try:
                await self.app(scope, _limited(scope, receive), send)
            finally:
                self.threads.admitted -= 1


def _limited(scope: Scope, receive: Receive) -> Receive:
    """Stop a body at the limits of size and time, whether or not its length was declared."""
    declared = int(Headers(scope=scope).get("content-length", 0))
    deadline = asyncio.get_running_loop().time() + UPLOAD_SECONDS
    received = separators = 0
    complete = False

    async def receive_within_limits() -> Message:
        nonlocal received, separators, complete
        if complete:
            return await receive()
        _check_size(declared)
        try:
            async with asyncio.timeout_at(deadline):
                message = await receive()
        except TimeoutError:
            late = f"the body did not arrive within {UPLOAD_SECONDS} seconds"
            raise HTTPException(408, late, {"Connection": "close"}) from None
        chunk = message.get("body", b"")
        received += len(chunk)
        _check_size(received)
        separators += len(chunk) - len(chunk.translate(None, b",[{"))
        if separators > MAX_BODY_SEPARATORS:
            raise HTTPException(413, f"the body has more than {MAX_BODY_SEPARATORS:,} commas and brackets")
        complete = not message.get("more_body")
        return message

    return receive_within_limits


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"the body is larger than {MAX_BODY_BYTES >> 20} MiB")
