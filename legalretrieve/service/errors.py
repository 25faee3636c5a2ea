"""Exceptions to status codes and one-line messages."""

import re

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from legalretrieve.service.engine import AbsentError, BackendError
from legalretrieve.service.requests import language_of
from legalretrieve.service.responses import JsonAnswer, failure
from legalretrieve_indexer.backends.cluster.failures import RefusedError
from legalretrieve_reranker.errors import Error, TooLongError

# Anything else in a key's place may be case text.
FIELD_NAME = re.compile(r"[A-Za-z_][\w-]{0,39}", re.ASCII)


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_: Request, cause: HTTPException) -> JsonAnswer:
        return failure(cause.status_code, cause.detail, cause.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, cause: RequestValidationError) -> JsonAnswer:
        return failure(422, _describe(cause))

    @app.exception_handler(Error)
    async def failed(request: Request, cause: Error) -> JsonAnswer:
        return failure(_status(cause), cause.message, language=language_of(request))


def _status(error: Error) -> int:
    if isinstance(error, BackendError):
        return 502 if isinstance(error.__cause__, RefusedError) else 503
    if isinstance(error, AbsentError):
        return 404
    return 413 if isinstance(error, TooLongError) else 422


def _describe(cause: RequestValidationError) -> str:
    # A misspelt key explains a missing one. Of a union's branches, the one that got furthest was meant.
    fault = max(
        cause.errors(),
        key=lambda error: (error["type"] in ("extra_forbidden", "too_long"), len(error["loc"])),
    )
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON at character {fault['loc'][1]}"
    steps = [
        f"[{step}]" if isinstance(step, int) else f".{step}"
        for step in fault["loc"][1:]
        # Pydantic puts the type of a union's branch among the field names.
        if isinstance(step, int) or (FIELD_NAME.fullmatch(step) and step != "str")
    ]
    return f"{''.join(steps).removeprefix('.') or 'body'}: {fault['msg']}"
