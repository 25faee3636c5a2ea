"""The checks of host, token and content type, all made before a byte of the body is read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from legalretrieve.service.access import CALLER, Callers
from legalretrieve.service.address import is_loopback
from legalretrieve.service.responses import JsonAnswer, failure


@dataclass
class Guard:
    app: ASGIApp
    callers: Callers
    public: Sequence[re.Pattern[str]]  # the paths that need no token
    check_host: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> JsonAnswer | None:
        headers = Headers(scope=scope)
        # A web page can rebind its own name to 127.0.0.1, but the browser still sends that name.
        if self.check_host and not is_loopback(re.sub(r":\d+$", "", headers.get("host", "")).strip("[]")):
            return failure(403, "the Host header must be localhost or a loopback address")
        scope[CALLER] = caller = self.callers.of(scope)
        if caller is None and not any(path.match(scope["path"]) for path in self.public):
            message = "send the service's token in the header 'Authorization: Bearer TOKEN'"
            return failure(401, message, {"WWW-Authenticate": "Bearer"})
        # A page from another site cannot send this type without a preflight, which is never granted.
        media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        if scope["method"] == "POST" and media_type != "application/json":
            return failure(415, "the Content-Type header must be application/json")
        return None
