"""Who may ask. Every check here is made before a byte of the body is read."""

import hmac
import re
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from legalretrieve.service.address import is_loopback
from legalretrieve.service.responses import Answer, failure

# The empty page and its two files hold nothing of the collection. The page then asks for the token.
PUBLIC_PATHS = {"/health", "/openapi.json", "/", "/page.css", "/page.js"}


@dataclass
class Guard:
    app: ASGIApp
    token: str | None
    check_host: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Answer | None:
        headers = Headers(scope=scope)
        # A web page can rebind its own name to 127.0.0.1, but the browser still sends that name.
        if self.check_host and not is_loopback(re.sub(r":\d+$", "", headers.get("host", "")).strip("[]")):
            return failure(403, "the Host header must be localhost or a loopback address")
        if scope["path"] not in PUBLIC_PATHS and not self._authorised(headers.get("authorization", "")):
            message = "send the service's token in the header 'Authorization: Bearer TOKEN'"
            return failure(401, message, {"WWW-Authenticate": "Bearer"})
        # A page from another site cannot send this type without a preflight, which is never granted.
        media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        if scope["method"] == "POST" and media_type != "application/json":
            return failure(415, "the Content-Type header must be application/json")
        return None

    def _authorised(self, authorization: str) -> bool:
        if self.token is None:
            return True
        scheme, _, given = authorization.partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), self.token.encode())
