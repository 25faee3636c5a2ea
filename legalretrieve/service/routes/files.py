"""Files in and out. They travel in bodies, and none is opened or kept on the server."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from legalretrieve.matter import MAX_ISSUE, MAX_ISSUES, Matter
from legalretrieve.presentation.vocabulary import Language
from legalretrieve.question import Question
from legalretrieve.report import FORMATS
from legalretrieve.service.access import Searching
from legalretrieve.service.requests import (
    MAX_HITS,
    FileRequest,
    Id,
    Name,
    OwnRequest,
    QuestionRequest,
    ReplyLanguage,
)
from legalretrieve.service.responses import JsonAnswer
from legalretrieve.service.workload import Threads
from legalretrieve_indexer import read_upload
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import translated


class FileText(BaseModel):
    text: str
    notices: list[str] = Field(description="The parts that could not be read, such as a scanned page.")


class MatterRequest(OwnRequest):
    matter: dict[str, Any] = Field(description="The JSON of a matter file.")


class ReportRequest(QuestionRequest):
    matter: dict[str, Any] | None = Field(
        None, description="The JSON of a matter file, in place of a search."
    )
    annexes: bool = Field(False, description="Append each whole judgment, with the quoted passages marked.")
    format: Literal["docx", "html", "csv"] = "docx"
    ids: list[Id] | None = Field(None, max_length=MAX_HITS, description="Report these cases, not all hits.")
    searcher: Name = ""
    issues: list[Annotated[str, Field(max_length=MAX_ISSUE)]] = Field([], max_length=MAX_ISSUES)
    language: Language | None = Field(None, description="Of the headings. By default the query's.")

    def subject(self) -> Matter | Question:
        if self.matter is None:
            return self.question()
        if beside := self.model_fields_set - {"matter", "format", "language", "annexes", "searcher"}:
            raise Error(
                f"{min(beside)}: cannot go with a matter, which has its own searches, cases and issues"
            )
        return Matter.from_dict(self.matter)


def file_routes(threads: Threads) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/read", response_model=FileText)
    async def read(body: FileRequest, request: Request, _: Searching, language: ReplyLanguage) -> Response:
        """Get the text of a file that holds one case or query."""

        def job() -> JsonAnswer:
            notices: list[str] = []
            text = read_upload(body.name, body.content(), notices.append)
            return JsonAnswer({"text": text, "notices": [translated(one, language) for one in notices]})

        return await threads.run(request, job)

    @router.post("/v1/matter", response_model=dict[str, Any])
    async def matter(body: MatterRequest, request: Request, _: Searching) -> Response:
        """Check a matter file, and give it back with every field, in its plainest form."""
        return await threads.run(request, lambda: JsonAnswer(Matter.from_dict(body.matter).to_dict()))

    files = {
        media_type: {"schema": {"type": "string", "format": "binary"}} for media_type in FORMATS.values()
    }

    @router.post("/v1/report", response_class=Response, responses={200: {"content": files}})
    async def report(body: ReportRequest, request: Request, engine: Searching) -> Response:
        """Report on a matter, or on the hits of one search: DOCX, HTML, or the cases as CSV."""

        def job() -> Response:
            options = body.model_dump(include={"ids", "searcher", "issues", "language", "annexes"})
            made = engine.report(body.subject(), **options)
            headers = {"Content-Disposition": f'attachment; filename="report.{body.format}"'}
            return Response(made.render(body.format), headers=headers, media_type=FORMATS[body.format])

        return await threads.run(request, job)

    return router
