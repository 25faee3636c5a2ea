"""The routes that add and remove cases."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from legalretrieve.service.access import Writing
from legalretrieve.service.requests import MAX_DOCUMENTS, FileRequest, Id, Name, OwnRequest, ReplyLanguage
from legalretrieve.service.responses import JsonAnswer
from legalretrieve.service.workload import Threads
from legalretrieve_indexer import Received, Upload
from legalretrieve_indexer.filters import MAX_VALUES
from legalretrieve_indexer.readers.tables.columns import FIELDS, Columns
from legalretrieve_reranker.errors import Error, TooLongError
from legalretrieve_reranker.notices import translated
from legalretrieve_reranker.records import Case

MAX_SKIPPED = 10_000  # in one call of /v1/add, whose answer gives a reason for each


class ChangeRequest(OwnRequest):
    wipe: bool = Field(True, description="Rewrite a folder's database, to leave nothing of an old text.")


class NewCase(OwnRequest):
    id: str
    text: str
    title: str = ""
    metadata: dict[str, Any] = Field({})


class AddRequest(ChangeRequest):
    cases: list[NewCase] = Field([], max_length=MAX_DOCUMENTS)
    files: list[FileRequest] = Field([], max_length=MAX_DOCUMENTS)
    fields: dict[Name, Name | Annotated[list[Name], Field(max_length=MAX_VALUES)]] = Field(
        {}, max_length=len(FIELDS), description='Unusual columns in the files, as in {"number": "ref"}.'
    )
    replace: bool = Field(False, description="Let a case replace the one with its id, however unlike.")


class AddAnswer(BaseModel):
    added: int
    replaced: int
    unchanged: int
    skipped: int
    cases: list[Received] = Field(description="The cases that are now stored, in the order sent.")
    errors: list[str] = Field(description="For each thing skipped, its place and the reason.")
    notices: list[str] = Field(description="Such as a scanned page, or an id that was taken.")


class RemoveRequest(ChangeRequest):
    ids: list[Id] = Field(max_length=MAX_DOCUMENTS)


class RemoveAnswer(BaseModel):
    removed: int


def change_routes(threads: Threads) -> APIRouter:
    router = APIRouter()
    turn = asyncio.Lock()

    async def change(request: Request, job: Callable[[], Response]) -> Response:
        # An index has one writer at a time. Those who wait must not hold the threads that searches need.
        async with turn:
            return await threads.run(request, job)

    @router.post("/v1/add", response_model=AddAnswer)
    async def add(body: AddRequest, request: Request, engine: Writing, language: ReplyLanguage) -> Response:
        """Add cases and files. A revised case replaces its old self; an unrelated one gets another id."""
        errors: list[str] = []
        notices: list[str] = []

        def skip(error: Error) -> None:
            if len(errors) == MAX_SKIPPED:
                raise TooLongError(f"stopped after skipping {MAX_SKIPPED:,} things, first {errors[0]}")
            errors.append(translated(error.message, language))

        def job() -> JsonAnswer:
            Columns(body.fields)  # a fault in them is the request's, and not the index's
            cases = [Case(**dict(case)) for case in body.cases]
            files = [Upload(file.name, file.content(f"files[{at}].")) for at, file in enumerate(body.files)]
            with engine.own_index() as index:
                done = index.add_uploads(
                    [*cases, *files],
                    fields=body.fields,
                    replace=body.replace,
                    wipe=body.wipe,
                    on_error=skip,
                    on_notice=lambda notice: notices.append(translated(notice, language)),
                )
            return JsonAnswer(asdict(done) | {"errors": errors, "notices": notices})

        return await change(request, job)

    @router.post("/v1/remove", response_model=RemoveAnswer)
    async def remove(body: RemoveRequest, request: Request, engine: Writing) -> Response:
        """Remove cases, and say how many of them there were."""

        def job() -> JsonAnswer:
            with engine.own_index() as index:
                return JsonAnswer({"removed": index.remove(body.ids, wipe=body.wipe)})

        return await change(request, job)

    return router
