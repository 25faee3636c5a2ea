"""Searches of the index: hits, their outcomes, and TREC runs."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from legalretrieve.presentation.trec import run_lines, run_notices
from legalretrieve.question import Question
from legalretrieve.service.access import Searching
from legalretrieve.service.engine import Explain
from legalretrieve.service.requests import (
    MAX_DEPTH,
    MAX_HITS,
    MAX_OFFSET,
    FiltersRequest,
    Id,
    OwnRequest,
    QuestionRequest,
    RankingRequest,
)
from legalretrieve.service.responses import JsonAnswer, RawJson
from legalretrieve.service.workload import Threads
from legalretrieve_indexer import Outcomes, Results
from legalretrieve_indexer.outcomes import OUTCOME_CASES
from legalretrieve_reranker.errors import TextError

MAX_QUERIES = 100


class SearchRequest(QuestionRequest):
    offset: int = Field(0, ge=0, le=MAX_OFFSET, description="Hits to pass over: an answer's `next_offset`.")
    explain: Explain = Field(True, description="`brief` quotes only the passage and the pairs.")

    def question(self) -> Question:
        return replace(super().question(), offset=self.offset)


class OutcomesRequest(OwnRequest):
    query: str | None = Field(None, description="Facts or a judgment. Never query syntax.")
    like: Id | None = Field(None, description="Instead of `query`: the id of a stored case.")
    k: int = Field(OUTCOME_CASES, ge=1, le=MAX_HITS, description="The most similar cases to look at.")
    depth: int = Field(100, ge=1, le=MAX_DEPTH, description="Candidates to rerank. It is raised to `k`.")
    filters: FiltersRequest = FiltersRequest()


class RunRequest(RankingRequest):
    queries: dict[Id, str] = Field(max_length=MAX_QUERIES, description="Each query's text, by its id.")


class TrecRun(BaseModel):
    run: str = Field(description="The lines of a TREC run.")
    notices: dict[str, list[str]] = Field(description="By query id.")
    notice_codes: dict[str, list[str]] = Field(description="The code of each of those notices.")


def search_routes(threads: Threads) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/search", response_model=Results)
    async def search(body: SearchRequest, request: Request, engine: Searching) -> Response:
        """Find the cases most like the query. Offsets in an explanation count Unicode code points."""

        def job() -> Response:
            return RawJson(engine.search_json(body.question(), body.explain, crowded=threads.admitted > 1))

        return await threads.run(request, job)

    @router.post("/v1/outcomes", response_model=Outcomes)
    async def outcomes(body: OutcomesRequest, request: Request, engine: Searching) -> Response:
        """Summarise what became of the similar cases. It describes the collection, and predicts nothing."""

        def job() -> JsonAnswer:
            filters = body.filters.checked()
            question = Question(body.query, like=body.like, depth=body.depth, filters=filters)
            return JsonAnswer(engine.outcomes(question, body.k))

        return await threads.run(request, job)

    @router.post("/v1/run", response_model=TrecRun)
    async def run(body: RunRequest, request: Request, engine: Searching) -> Response:
        """Search with each of several queries, and give the hits as a TREC run."""

        def job() -> JsonAnswer:
            lines, notices = [], {}
            for number, (id, text) in enumerate(body.queries.items(), 1):
                try:
                    with engine.asking(question := body.question_for(text)) as index:
                        results = question.ask(index, explain=False)
                except TextError as cause:
                    raise type(cause)(f"query {number}: {cause}") from None
                lines += run_lines(id, question, results)
                notices[id] = run_notices(results)
            codes = {id: [notice.code for notice in own] for id, own in notices.items()}
            run = "".join(f"{line}\n" for line in lines)
            return JsonAnswer({"run": run, "notices": notices, "notice_codes": codes})

        return await threads.run(request, job)

    return router
