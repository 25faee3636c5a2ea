"""Reranking in the two wire formats that search engines and frameworks can call: Cohere's and TEI's."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel, BeforeValidator, Discriminator, Field, Tag, ValidationInfo

from legalretrieve.service.access import Reranking
from legalretrieve.service.engine import Engine
from legalretrieve.service.monitoring import Metrics
from legalretrieve.service.requests import MAX_DOCUMENTS
from legalretrieve.service.responses import JsonAnswer
from legalretrieve.service.workload import Threads
from legalretrieve_reranker.errors import TextError, TooLongError
from legalretrieve_reranker.records import Ranked

NOTICE_HEADER = "Legalretrieve-Notice"
MAX_RANK_FIELDS = 20


class RerankDocument(BaseModel):
    text: str | None


def _text_of(document: object, info: ValidationInfo) -> object:
    """Read a document: a string, an object with the text in its `rank_fields`, or null if it has none."""
    if not isinstance(document, dict):
        return "" if document is None else document
    names = (info.data or {}).get("rank_fields") or ["text"]
    values = [document[name] for name in dict.fromkeys(names) if name in document]
    if not values or any(isinstance(value, dict | list) for value in values):
        raise ValueError("an object must have its text in `text`, or in the keys that `rank_fields` names")
    return "\n".join(str(value) for value in values if value is not None)


DocumentText = Annotated[str, BeforeValidator(_text_of, json_schema_input_type=str | RerankDocument | None)]
Score = Annotated[float, Field(ge=0, le=1)]


class RerankRequest(BaseModel):
    """A rerank request, read leniently, since clients were written for other servers.

    A number or a flag may come as a string, and other keys, such as `model` and `truncate`, are ignored.
    """

    query: str
    top_n: int | None = Field(None, ge=-1, description="Return only the best. With null, 0 or -1, all.")


class CohereRequest(RerankRequest):
    rank_fields: list[str] | None = Field(None, max_length=MAX_RANK_FIELDS)
    documents: list[DocumentText] = Field(max_length=MAX_DOCUMENTS)
    return_documents: bool | None = None


class CohereResult(BaseModel, extra="forbid"):
    """One result. Elasticsearch refuses one with any other key."""

    index: int
    relevance_score: Score
    document: RerankDocument | None = None


class CohereMeta(BaseModel):
    warnings: list[str]


class CohereResponse(BaseModel):
    results: list[CohereResult]
    meta: CohereMeta | None = None


class TeiRequest(RerankRequest):
    texts: list[DocumentText] = Field(max_length=MAX_DOCUMENTS)
    return_text: bool | None = None
    raw_scores: Literal[False] | None = None


class TeiResult(BaseModel):
    index: int
    score: Score
    text: str | None = None


def _shape(body: object) -> str:
    is_coheres = isinstance(body, dict) and "documents" in body and "texts" not in body
    return "Cohere's shape" if is_coheres else "TEI's shape"


EitherRequest = Annotated[
    Annotated[TeiRequest, Tag("TEI's shape")] | Annotated[CohereRequest, Tag("Cohere's shape")],
    Body(discriminator=Discriminator(_shape)),
]


def rerank_routes(threads: Threads, metrics: Metrics) -> APIRouter:
    router = APIRouter()

    def rank(engine: Engine, body: RerankRequest, texts: list[str]) -> tuple[list[Ranked], str | None]:
        """Return the best documents, and a notice that says why any scored 0."""
        # An error would fail the caller's whole search, so what cannot be read scores 0.
        too_long: list[TooLongError] = []
        try:
            ranking = engine.reranker.rerank(body.query, texts, too_long.append)
            cause = "blank, or not in the query's language"
        except TooLongError:
            raise
        except TextError as error:
            # Equal scores leave the caller's own order standing.
            ranking = [Ranked(at, 0.0) for at in range(len(texts))]
            cause = str(error)
        unscored = sum(ranked.score == 0 for ranked in ranking)
        metrics.documents.labels("scored").inc(len(texts) - unscored)
        metrics.documents.labels("unscored").inc(unscored)
        if too_long:
            others = f"; the rest {cause}" if unscored > len(too_long) else ""
            cause = f"{len(too_long)} too long ({too_long[0]}){others}"
        best = ranking[: body.top_n] if body.top_n and body.top_n > 0 else ranking
        return best, f"{unscored} of {len(texts)} documents scored 0: {cause}" if unscored else None

    def in_coheres_shape(engine: Engine, body: CohereRequest) -> JsonAnswer:
        def result(ranked: Ranked) -> dict[str, Any]:
            document = {"document": {"text": body.documents[ranked.index]}} if body.return_documents else {}
            return {"index": ranked.index, "relevance_score": float(ranked.score), **document}

        ranking, notice = rank(engine, body, body.documents)
        meta = {"meta": {"warnings": [notice]}} if notice else {}
        return _answer({"results": [result(ranked) for ranked in ranking], **meta}, notice)

    def in_teis_shape(engine: Engine, body: TeiRequest) -> JsonAnswer:
        def result(ranked: Ranked) -> dict[str, Any]:
            text = {"text": body.texts[ranked.index]} if body.return_text else {}
            return {"index": ranked.index, "score": float(ranked.score), **text}

        ranking, notice = rank(engine, body, body.texts)
        return _answer([result(ranked) for ranked in ranking], notice)

    @router.post("/v2/rerank", response_model=CohereResponse, name="rerank_cohere_v2")
    @router.post("/v1/rerank", response_model=CohereResponse)
    async def rerank_cohere(body: CohereRequest, request: Request, engine: Reranking) -> Response:
        """Score every document, best first, in Cohere's shape."""
        return await threads.run(request, lambda: in_coheres_shape(engine, body))

    @router.post("/rerank", response_model=list[TeiResult] | CohereResponse)
    async def rerank_tei(body: EitherRequest, request: Request, engine: Reranking) -> Response:
        """Score `texts` in the shape of Text Embeddings Inference, or `documents` in Cohere's."""
        if isinstance(body, CohereRequest):
            return await rerank_cohere(body, request, engine)
        return await threads.run(request, lambda: in_teis_shape(engine, body))

    return router


def _answer(content: object, notice: str | None) -> JsonAnswer:
    return JsonAnswer(content, headers={NOTICE_HEADER: notice} if notice else None)
