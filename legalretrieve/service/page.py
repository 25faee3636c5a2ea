"""The web page's routes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Request, Response
from starlette.responses import FileResponse, HTMLResponse

from legalretrieve.presentation.vocabulary import Language
from legalretrieve.presentation.wording import Wording
from legalretrieve.service import page_parts
from legalretrieve.service.access import PUBLIC, Rights, Searching
from legalretrieve.service.requests import Id, Name, OwnRequest, QuestionRequest, ReplyLanguage
from legalretrieve.service.responses import JsonAnswer
from legalretrieve.service.routes.search import SearchRequest
from legalretrieve.service.workload import Threads
from legalretrieve_indexer.results import MatchedBy
from legalretrieve_reranker.details.courts import typed_court

STATIC = Path(__file__).with_name("static")
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class ResultsRequest(SearchRequest):
    by_authority: bool = False


class OpenRequest(OwnRequest):
    id: Id
    question: QuestionRequest | None = None
    matched_by: MatchedBy = "similarity"


class TypedRequest(OwnRequest):
    typed: Name


class ValuesRequest(TypedRequest):
    name: Name
    field: Literal["cause", "court", "statute", "jurisdiction"]


def page_routes(threads: Threads, *, has_index: bool, has_details: bool) -> APIRouter:
    router = APIRouter()

    async def part(request: Request, make: Callable[[], str]) -> Response:
        return await threads.run(request, lambda: HTMLResponse(make(), headers=HEADERS))

    @router.get("/", dependencies=[PUBLIC])
    async def page(language: ReplyLanguage, lang: Language | None = None) -> Response:
        shell = page_parts.shell(lang or language, has_index=has_index, has_details=has_details)
        return HTMLResponse(shell, headers=HEADERS)

    async def static(request: Request) -> Response:
        path = STATIC / Path(request.scope["route"].path).name
        return FileResponse(path, headers=HEADERS, media_type=MEDIA_TYPES[path.suffix])

    for suffix in MEDIA_TYPES:
        for path in STATIC.glob(f"*{suffix}"):
            router.add_api_route(f"/static/{path.name}", static, dependencies=[PUBLIC])

    @router.post("/page/collection")
    async def collection(
        request: Request, engine: Searching, language: ReplyLanguage, rights: Rights
    ) -> Response:
        access = {"may_write": "write" in rights, "has_token": "authorization" in request.headers}
        return await part(request, lambda: page_parts.collection(engine, language, **access))

    @router.post("/page/values")
    async def values(
        body: ValuesRequest, request: Request, engine: Searching, language: ReplyLanguage
    ) -> Response:
        asked = body.name, body.field, body.typed
        return await part(request, lambda: page_parts.suggestions(engine, language, *asked))

    @router.post("/page/court")
    async def court(body: TypedRequest, request: Request, _: Searching, language: ReplyLanguage) -> Response:
        said = partial(Wording(language), "page.understood")
        return await threads.run(request, lambda: JsonAnswer(said(typed_court(body.typed).name)))

    @router.post("/page/results")
    async def results(
        body: ResultsRequest, request: Request, engine: Searching, language: ReplyLanguage
    ) -> Response:
        options = body.model_dump(include={"explain", "by_authority"})
        return await part(request, lambda: page_parts.results(engine, language, body.question(), **options))

    @router.post("/page/outcomes")
    async def outcomes(
        body: QuestionRequest, request: Request, engine: Searching, language: ReplyLanguage
    ) -> Response:
        return await part(request, lambda: page_parts.outcomes(engine, language, body.question()))

    @router.post("/page/case")
    async def case(
        body: OpenRequest, request: Request, engine: Searching, language: ReplyLanguage, rights: Rights
    ) -> Response:
        question = body.question.question() if body.question else None
        asked = body.id, question, body.matched_by, "write" in rights
        return await part(request, lambda: page_parts.case(engine, language, *asked))

    return router
