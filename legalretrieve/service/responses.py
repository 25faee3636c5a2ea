"""JSON answers, and the one shape that every failure takes."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field
from starlette.responses import JSONResponse

from legalretrieve_reranker.notices import Notice, translated
from legalretrieve_reranker.serialisation import to_json


class RawJson(JSONResponse):
    """Content that is JSON already."""

    def render(self, content: str) -> bytes:
        # A quoted lone surrogate has no UTF-8 form. It goes back as the JSON escape that it came as.
        return content.encode(errors="backslashreplace")


class JsonAnswer(RawJson):
    def render(self, content: Any) -> bytes:
        return super().render(to_json(content))


class Failure(BaseModel):
    error: str = Field(description="One line that names the cause, and never quotes case text.")
    code: str | None = Field(None, description="If there is one, `error` follows the header Accept-Language.")
    values: dict[str, str | float] | None = Field(None, description="What a coded error was made from.")


def failure(
    status: int, message: str, headers: Mapping[str, str] | None = None, language: str = "en"
) -> JsonAnswer:
    coded = {"code": message.code, "values": dict(message.values)} if isinstance(message, Notice) else {}
    return JsonAnswer({"error": translated(message, language), **coded}, status, headers)
