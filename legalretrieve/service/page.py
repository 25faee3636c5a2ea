"""The web page. Its parts are made here, from the same records and words as the terminal and the report."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.responses import FileResponse, HTMLResponse

from legalretrieve.presentation import summary, wording
from legalretrieve.presentation.markup import render
from legalretrieve.presentation.outline import grouped, outline
from legalretrieve.presentation.side_by_side import heat_map, marked_texts
from legalretrieve.presentation.wording import Language, Wording, excerpt
from legalretrieve.service.access import PUBLIC, Searching
from legalretrieve.service.limits import MAX_HITS, MAX_UPLOAD_BYTES
from legalretrieve.service.requests import Id, OwnRequest, QuestionRequest
from legalretrieve.service.workload import Threads
from legalretrieve_indexer.authority.standing import standing_notice
from legalretrieve_indexer.filters import CHOICES
from legalretrieve_indexer.results import MatchedBy
from legalretrieve_reranker.errors import TooLongError

STATIC = Path(__file__).with_name("static")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
RANGE_HINTS = {
    "award": "10000..50000",
    "months": "6..12",
    "fine": "..5000",
    "blood_alcohol": "150..200",
    "amount": "30000..",
    "principal": "..100000",
    "drug_weight": "10..50",
    "disability_grade": "9..10",
}
CITING_CASES = 100  # each is read for its treatment
NAMES_IN_A_LIST = 3


class PartRequest(OwnRequest):
    language: Language


class ResultsRequest(QuestionRequest, PartRequest):
    by_authority: bool = False


class OpenRequest(QuestionRequest, PartRequest):
    id: Id
    matched_by: MatchedBy = "similarity"


def part(template: str, words: Wording, **values: Any) -> Response:
    helpers = {"outline": outline, "excerpt": excerpt, "wording": wording}
    return HTMLResponse(render(template, w=words, **helpers, **values), headers=HEADERS)


def page_routes(workers: Threads, *, has_index: bool, has_details: bool) -> APIRouter:
    router = APIRouter()

    @router.get("/", dependencies=[PUBLIC])
    async def page(request: Request, lang: Language | None = None) -> Response:
        preferred = "zh" if request.headers.get("accept-language", "").lower().startswith("zh") else "en"
        return part(
            "page.html",
            Wording(lang or preferred),
            has_index=has_index,
            has_details=has_details,
            choices=CHOICES,
            ranges=RANGE_HINTS,
            max_hits=MAX_HITS,
            max_upload=MAX_UPLOAD_BYTES,
        )

    @router.get("/page.css", dependencies=[PUBLIC])
    async def styles() -> Response:
        return FileResponse(STATIC / "page.css", headers=HEADERS, media_type="text/css")

    @router.get("/page.js", dependencies=[PUBLIC])
    async def script() -> Response:
        return FileResponse(STATIC / "page.js", headers=HEADERS, media_type="text/javascript")

    @router.post("/page/collection")
    async def collection(body: PartRequest, request: Request, engine: Searching) -> Response:
        def job() -> Response:
            if not has_details:
                return HTMLResponse(headers=HEADERS)
            with engine.own_index() as index:
                return part("collection.html", Wording(body.language), coverage=index.coverage())

        return await workers.run(request, job)

    @router.post("/page/results")
    async def results(body: ResultsRequest, request: Request, engine: Searching) -> Response:
        def job() -> Response:
            found, like = engine.search(body.question()), None
            if body.like is not None:
                with engine.own_index(body.like) as index:
                    like = index.get(body.like).title or body.like
            return part(
                "results.html",
                Wording(body.language, NAMES_IN_A_LIST),
                results=found,
                groups=grouped(found, body.language, body.by_authority),
                like=like,
                has_details=has_details,
            )

        return await workers.run(request, job)

    @router.post("/page/outcomes")
    async def outcomes(body: ResultsRequest, request: Request, engine: Searching) -> Response:
        def job() -> Response:
            found = engine.outcomes(body.question())
            return part("outcomes.html", Wording(body.language), found=found, summary=summary)

        return await workers.run(request, job)

    @router.post("/page/case")
    async def case(body: OpenRequest, request: Request, engine: Searching) -> Response:
        def job() -> Response:
            query, hit = engine.opened(body.question(), body.id, body.matched_by)
            values: dict[str, Any] = {"citing": [], "text": hit.case.text, "heat": None, "no_heat": ""}
            if has_details:
                with engine.own_index(hit.id) as index:
                    values["citing"] = index.citing(hit.id, CITING_CASES)
            if found := hit.explanation:
                values["texts"] = marked_texts(found, query, hit.case.text)
                try:
                    values["heat"] = heat_map(found, engine.present_reranker().plan(query, hit.case.text))
                except TooLongError as cause:
                    values["no_heat"] = str(cause)
            notice = standing_notice()[body.language]
            return part("case.html", Wording(body.language), hit=hit, standing_notice=notice, **values)

        return await workers.run(request, job)

    return router
