"""JSON answers, and the one shape that every failure takes."""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from pydantic import BaseModel, Field
from starlette.responses import JSONResponse


class Answer(JSONResponse):
    def render(self, content: Any) -> bytes:
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=_fields_of)
        # A quoted lone surrogate has no UTF-8 form. It goes back as the JSON escape that it came as.
        return text.encode(errors="backslashreplace")


def _fields_of(record: Any) -> dict[str, Any]:
    """Unlike `dataclasses.asdict`, copies nothing: an answer can quote thousands of sentences."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


class Failure(BaseModel):
    error: str = Field(description="One line that names the cause, and never quotes case text.")


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Answer:
    return Answer(Failure(error=message).model_dump(), status, headers)
