"""Which of two cases is closer to a third."""

from fastapi import APIRouter, Request, Response

from legalretrieve.service.access import Reranking
from legalretrieve.service.requests import OwnRequest, TextOrSentences
from legalretrieve.service.responses import Answer
from legalretrieve.service.workload import Threads
from legalretrieve_reranker.iacn.records import Triplet


class TripletRequest(OwnRequest):
    a: TextOrSentences
    b: TextOrSentences
    c: TextOrSentences


def triplet_routes(workers: Threads) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/triplet", response_model=Triplet)
    async def triplet(body: TripletRequest, request: Request, engine: Reranking) -> Response:
        """Say by IACN whether B or C is closer to A. Offsets in a passage count Unicode code points."""
        return await workers.run(request, lambda: Answer(engine.reranker.triplet(body.a, body.b, body.c)))

    return router
