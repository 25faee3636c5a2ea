"""Search and comparison, with explanations."""

from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field, model_validator

from legalretrieve.payloads import ComparisonPayload, ResultsPayload
from legalretrieve.service.engine import Engine
from legalretrieve.service.limits import MAX_DEPTH, MAX_HITS, MAX_SENTENCES
from legalretrieve.service.responses import Answer, failure
from legalretrieve.service.workload import Workers
from legalretrieve_indexer import RANKERS

TextOrSentences = str | Annotated[list[str], Field(max_length=MAX_SENTENCES)]


class OwnRequest(BaseModel, strict=True, extra="forbid"):
    """An unknown key is refused: an option that is silently ignored gives a wrong answer."""

    @model_validator(mode="before")
    @classmethod
    def _keep_first_keys(cls, body: Any) -> Any:
        # Enough to hold an unknown key if there is one, without building an error for each of thousands.
        return dict(islice(body.items(), len(cls.model_fields) + 1)) if isinstance(body, dict) else body


class SearchRequest(OwnRequest):
    query: str = Field(description="The facts of a case, or a whole judgment. Never read as query syntax.")
    k: int = Field(10, ge=1, le=MAX_HITS, description="Hits to return.")
    depth: int = Field(100, ge=1, le=MAX_DEPTH, description="Candidates to rerank. It is raised to `k`.")
    ranker: Literal[RANKERS] = "iot"  # type: ignore[valid-type]
    explain: bool = True


class CompareRequest(OwnRequest):
    a: TextOrSentences
    b: TextOrSentences


def search_routes(engine: Engine, workers: Workers) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/search", response_model=ResultsPayload)
    async def search(body: SearchRequest, request: Request) -> Answer:
        """Find the cases most like the query. Offsets in an explanation count Unicode code points."""
        if engine.index is None:
            return failure(404, "this service has no index: start it with --index")
        return await workers.run(
            request,
            lambda: Answer(
                ResultsPayload.of(engine.search(body.query, body.k, body.depth, body.ranker, body.explain))
            ),
        )

    @router.post("/v1/compare", response_model=ComparisonPayload)
    async def compare(body: CompareRequest, request: Request) -> Answer:
        """Explain how far B supports A. Each is a text, or a list of sentences."""
        return await workers.run(
            request, lambda: Answer(ComparisonPayload.of(engine.compare(body.a, body.b)))
        )

    return router
