"""The routes for stored cases. An id goes in a body, since a URL ends up in proxies' logs."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from legalretrieve.service.access import Searching
from legalretrieve.service.engine import Engine
from legalretrieve.service.requests import Id, OwnRequest
from legalretrieve.service.responses import JsonAnswer
from legalretrieve.service.workload import Threads
from legalretrieve_indexer import CaseIndex, Citing, Coverage
from legalretrieve_reranker.records import Case


class CaseRequest(OwnRequest):
    id: Id


class CitingCases(BaseModel):
    """The stored cases that cite one, newest first."""

    cases: list[Citing]


def case_routes(threads: Threads) -> APIRouter:
    router = APIRouter()

    async def answer(
        request: Request, engine: Engine, read: Callable[[CaseIndex], object], *ids: str
    ) -> Response:
        def job() -> JsonAnswer:
            with engine.own_index(*ids) as index:
                return JsonAnswer(read(index))

        return await threads.run(request, job)

    @router.post("/v1/case", response_model=Case)
    async def case(body: CaseRequest, request: Request, engine: Searching) -> Response:
        """Get a stored case, with the text to which offsets refer."""
        return await answer(request, engine, lambda index: index.get(body.id), body.id)

    @router.post("/v1/citing", response_model=CitingCases)
    async def citing(body: CaseRequest, request: Request, engine: Searching) -> Response:
        """List the stored cases that cite this one by its number or citation, and how they treat it."""
        return await answer(request, engine, lambda index: {"cases": index.citing(body.id)}, body.id)

    @router.get("/v1/coverage", response_model=Coverage)
    async def coverage(request: Request, engine: Searching) -> Response:
        """Count the cases by each value of the fields that filters take."""
        return await answer(request, engine, CaseIndex.coverage)

    return router
