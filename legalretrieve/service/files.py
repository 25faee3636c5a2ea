"""Files in and out. They travel in bodies, and none is opened or kept on the server."""

from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from legalretrieve.presentation.wording import Language
from legalretrieve.report import FORMATS, Report
from legalretrieve.service.access import Searching
from legalretrieve.service.limits import MAX_HITS, MAX_ISSUES
from legalretrieve.service.requests import FileRequest, Id, Name, QuestionRequest
from legalretrieve.service.responses import Answer
from legalretrieve.service.workload import Threads
from legalretrieve_indexer import read_upload


class FileText(BaseModel):
    text: str
    notices: list[str] = Field(description="What could not be read, such as a scanned page.")


class ReportRequest(QuestionRequest):
    format: Literal["docx", "html", "csv"] = "docx"
    ids: list[Id] | None = Field(None, max_length=MAX_HITS, description="Report only these hits.")
    searcher: Name = ""
    issues: list[Annotated[str, Field(max_length=5000)]] = Field([], max_length=MAX_ISSUES)
    language: Language | None = Field(None, description="Of the headings. By default the query's.")


def file_routes(workers: Threads) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/read", response_model=FileText)
    async def read(body: FileRequest, request: Request, _: Searching) -> Response:
        """The text of a file that holds one case or query."""

        def job() -> Answer:
            notices: list[str] = []
            text = read_upload(body.name, body.content(), notices.append)
            return Answer({"text": text, "notices": notices})

        return await workers.run(request, job)

    files = {
        media_type: {"schema": {"type": "string", "format": "binary"}} for media_type in FORMATS.values()
    }

    @router.post("/v1/report", response_class=Response, responses={200: {"content": files}})
    async def report(body: ReportRequest, request: Request, engine: Searching) -> Response:
        """Search, and give a report on the hits as DOCX or HTML, or the hits as CSV."""

        def job() -> Response:
            options = body.model_dump(include={"ids", "searcher", "issues", "language"})
            with engine.asking(body.question()) as (index, question):
                made = Report.of(index, question, **options)
            headers = {"Content-Disposition": f'attachment; filename="report.{body.format}"'}
            return Response(made.render(body.format), headers=headers, media_type=FORMATS[body.format])

        return await workers.run(request, job)

    return router
