"""Comparisons of two or three texts, which need no index."""

from fastapi import APIRouter, Request, Response

from legalretrieve.service.access import Reranking
from legalretrieve.service.requests import OwnRequest, TextOrSentences
from legalretrieve.service.responses import JsonAnswer
from legalretrieve.service.workload import Threads
from legalretrieve_reranker.iacn.records import Triplet
from legalretrieve_reranker.records import Comparison, Plan


class CompareRequest(OwnRequest):
    a: TextOrSentences
    b: TextOrSentences


class TripletRequest(CompareRequest):
    c: TextOrSentences


def compare_routes(threads: Threads) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/compare", response_model=Comparison)
    async def compare(body: CompareRequest, request: Request, engine: Reranking) -> Response:
        """Explain how far B supports A. Each is a text, or a list of sentences."""
        return await threads.run(request, lambda: JsonAnswer(engine.compare(body.a, body.b)))

    @router.post("/v1/plan", response_model=Plan)
    async def plan(body: CompareRequest, request: Request, engine: Reranking) -> Response:
        """Get the whole transport plan behind a comparison."""
        return await threads.run(request, lambda: JsonAnswer(engine.present_reranker().plan(body.a, body.b)))

    @router.post("/v1/triplet", response_model=Triplet)
    async def triplet(body: TripletRequest, request: Request, engine: Reranking) -> Response:
        """Say by IACN whether B or C is closer to A. Offsets in a passage count Unicode code points."""
        return await threads.run(request, lambda: JsonAnswer(engine.reranker.triplet(body.a, body.b, body.c)))

    return router
