"""A cluster's errors, their messages, and the retrying of transient ones."""

import random
import re
import time
from collections.abc import Callable
from typing import Any, TypeVar

from legalretrieve_reranker.errors import Error

T = TypeVar("T")

READ_RETRIES = 5  # up to 3 s of pauses
WRITE_RETRIES = 9  # up to 51 s
FIRST_PAUSE_SECONDS = 0.1
_TRANSIENT_STATUSES = {429, 502, 503, 504}
# These come with status 500, or with none, while a node leaves or a shard moves.
_TRANSIENT_KINDS = re.compile(
    "no_shard_available|unavailable_shards|illegal_index_shard|^node_|transport_exc"
)


class RefusedError(Error):
    """A refusal that no retry would change. `kind` is the server's name for the cause."""

    def __init__(self, message: str, status: int, kind: str) -> None:
        super().__init__(message)
        self.status, self.kind = status, kind


class UnavailableError(Error):
    """A transient failure."""


def refusal(where: str, status: int, body: Any, quote: bool = True) -> Error:
    """Turn an error answer into an `Error`. Clear `quote` where the reason may repeat a case's text."""
    error = body.get("error") if isinstance(body, dict) else None
    if not isinstance(error, dict):
        error = {"reason": error if isinstance(error, str) else ""}
    error = (error.get("root_cause") or [error])[0]
    kind, reason = error.get("type") or "", " ".join(str(error.get("reason") or "").split())
    detail = f"{kind or f'HTTP {status}'}{f': {reason[:300]}' if quote and reason else ''}"
    # It comes with status 429, but waiting does not help.
    if kind == "cluster_block_exception" and "disk usage exceeded" in reason:
        return RefusedError(
            f"the cluster at {where} blocks writes until its disk has room again", status, kind
        )
    if status in _TRANSIENT_STATUSES or _TRANSIENT_KINDS.search(kind):
        state = "is overloaded" if status == 429 else "is restarting, or a shard of the index is missing"
        return UnavailableError(f"the cluster at {where} {state} ({detail})")
    if status == 401:
        message = (
            "did not accept the credentials; set LEGALRETRIEVE_API_KEY, "
            "or LEGALRETRIEVE_USERNAME and LEGALRETRIEVE_PASSWORD"
        )
    elif kind == "cluster_block_exception":
        message = (
            "blocks writes to the index; wait for `legalretrieve reindex`, or run it again if it was killed"
        )
    elif status == 403 and "non-compliant" in reason:
        message = "has a licence that does not cover this; it needs Elastic's Enterprise licence or a trial"
    elif status == 403:
        # The rest of the reason names the user or the key.
        action = re.search(r"\[((?:indices|cluster):[\w/*]+)", reason)
        message = f"does not allow these credentials to do this{f' ({action[1]})' if action else ''}"
    else:
        message = f"refused the request ({detail})"
    return RefusedError(f"the cluster at {where} {message}", status, kind)


def retrying(action: Callable[[], T], retries: int) -> T:
    """Back off exponentially, with jitter so that workers do not come back in step."""
    for attempt in range(retries):
        try:
            return action()
        except UnavailableError:
            time.sleep(FIRST_PAUSE_SECONDS * 2**attempt * random.SystemRandom().uniform(0.5, 1))
    return action()
