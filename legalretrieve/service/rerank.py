"""Reranking in the two wire formats that search engines can call: Cohere's and TEI's."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from legalretrieve.service.access import Reranking
from legalretrieve.service.engine import Engine
from legalretrieve.service.limits import MAX_DOCUMENTS
from legalretrieve.service.monitoring import Metrics
from legalretrieve.service.responses import Answer
from legalretrieve.service.workload import Threads
from legalretrieve_reranker.errors import TextError, TooLongError
from legalretrieve_reranker.records import Ranked

NOTICE_HEADER = "Legalretrieve-Notice"


class Document(BaseModel):
    text: str


def _text_of(document: object) -> object:
    return document.get("text") if isinstance(document, dict) else document


DocumentText = Annotated[str, BeforeValidator(_text_of, json_schema_input_type=str | Document)]
Score = Annotated[float, Field(ge=0, le=1)]


class RerankRequest(BaseModel, strict=True):
    """Other keys, such as `model` and `truncate`, are ignored: they are meant for other servers."""

    query: str
    top_n: int | None = Field(None, ge=1, description="Return only the best. By default, every document.")


class CohereRequest(RerankRequest):
    documents: list[DocumentText] = Field(max_length=MAX_DOCUMENTS)
    return_documents: bool | None = None
    rank_fields: list[Literal["text"]] | None = Field(None, max_length=1)


class CohereResult(BaseModel, extra="forbid"):
    """Elasticsearch refuses a result with any other key."""

    index: int
    relevance_score: Score
    document: Document | None = None


class CohereResponse(BaseModel):
    results: list[CohereResult]


class TeiRequest(RerankRequest):
    texts: list[str] = Field(max_length=MAX_DOCUMENTS)
    return_text: bool | None = None
    raw_scores: Literal[False] | None = None


class TeiResult(BaseModel):
    index: int
    score: Score
    text: str | None = None


def rerank_routes(workers: Threads, metrics: Metrics) -> APIRouter:
    router = APIRouter()

    def rank(engine: Engine, body: RerankRequest, texts: list[str]) -> tuple[list[Ranked], dict[str, str]]:
        """The best documents, and a header that says why any scored 0."""
        try:
            ranking = engine.reranker.rerank(body.query, texts)
            cause = "blank, or not in the query's language"
        except TooLongError:
            raise
        except TextError as error:
            # An error would fail the caller's whole search. Equal scores leave its own order standing.
            ranking = [Ranked(at, 0.0) for at in range(len(texts))]
            cause = str(error)
        unscored = sum(ranked.score == 0 for ranked in ranking)
        metrics.documents.labels("scored").inc(len(texts) - unscored)
        metrics.documents.labels("unscored").inc(unscored)
        notice = f"{unscored} of {len(texts)} documents scored 0: {cause}"
        return ranking[: body.top_n], {NOTICE_HEADER: notice} if unscored else {}

    @router.post("/v1/rerank", response_model=CohereResponse)
    async def rerank_cohere(body: CohereRequest, request: Request, engine: Reranking) -> Response:
        """Score every document, best first, in Cohere's shape."""

        def result(ranked: Ranked) -> dict[str, Any]:
            document = {"document": {"text": body.documents[ranked.index]}} if body.return_documents else {}
            return {"index": ranked.index, "relevance_score": float(ranked.score), **document}

        def job() -> Answer:
            ranking, headers = rank(engine, body, body.documents)
            return Answer({"results": [result(ranked) for ranked in ranking]}, headers=headers)

        return await workers.run(request, job)

    @router.post("/rerank", response_model=list[TeiResult])
    async def rerank_tei(body: TeiRequest, request: Request, engine: Reranking) -> Response:
        """Score every text, best first, in the shape of Hugging Face's Text Embeddings Inference."""

        def result(ranked: Ranked) -> dict[str, Any]:
            text = {"text": body.texts[ranked.index]} if body.return_text else {}
            return {"index": ranked.index, "score": float(ranked.score), **text}

        def job() -> Answer:
            ranking, headers = rank(engine, body, body.texts)
            return Answer([result(ranked) for ranked in ranking], headers=headers)

        return await workers.run(request, job)

    return router
