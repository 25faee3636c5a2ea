"""The bodies that our own routes take, and their limits. None can name a file, an index or a server."""

import base64
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import Depends, Request
from pydantic import BaseModel, Field, model_validator

from legalretrieve.presentation.vocabulary import Language
from legalretrieve.question import Question
from legalretrieve_indexer import OPTIONAL_RANKERS, RANKERS, Filters
from legalretrieve_indexer.filters import MAX_CHARACTERS, MAX_VALUES
from legalretrieve_indexer.ingest.records import MAX_ID_BYTES
from legalretrieve_reranker.errors import Error

MAX_DOCUMENTS = 1000
MAX_SENTENCES = 20_000
MAX_HITS = 100
MAX_DEPTH = 1000
MAX_OFFSET = 10_000
# In Base64, which is a third longer, a file must still fit in a body.
MAX_UPLOAD_BYTES = 20 << 20

TextOrSentences = str | Annotated[list[str], Field(max_length=MAX_SENTENCES)]
OneOrMore = str | Annotated[list[str], Field(max_length=MAX_VALUES)] | None
Scalar = str | bool | int | float
Id = Annotated[str, Field(min_length=1, max_length=MAX_ID_BYTES)]
Name = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Range = Name | float | Annotated[list[float | None], Field(max_length=2)] | None
ALL_RANKERS = (*RANKERS, *OPTIONAL_RANKERS)


def language_of(request: Request) -> Language:
    """Return the language in which the caller wants errors and notes about files."""
    return "zh" if request.headers.get("accept-language", "").lower().startswith("zh") else "en"


ReplyLanguage = Annotated[Language, Depends(language_of)]


class OwnRequest(BaseModel, strict=True, extra="forbid"):
    """An unknown key is refused: an option that is silently ignored gives a wrong answer."""

    @model_validator(mode="before")
    @classmethod
    def _keep_first_keys(cls, body: Any) -> Any:
        # Enough to hold an unknown key if there is one, without building an error for each of thousands.
        return dict(islice(body.items(), len(cls.model_fields) + 1)) if isinstance(body, dict) else body


class FileRequest(OwnRequest):
    name: Name = Field(description="Its suffix gives the format.")
    data: str = Field(description="The file, in Base64.")

    def content(self, place: str = "") -> bytes:
        try:
            return base64.b64decode(self.data, validate=True)
        except ValueError:
            raise Error(f"{place}data: must be Base64") from None


class FiltersRequest(OwnRequest):
    """A case must pass every filter, by any one of its values.

    Phrases are substrings, and may be joined: `a | b`, `a /10 b`, `a /s b`, `reasoning: a`, `ruling: a`.
    A range is `[low, high]` or `"low..high"`, and either end may be null or left out.
    """

    jurisdiction: OneOrMore = None
    court: OneOrMore = None
    level: OneOrMore = None
    case_type: OneOrMore = None
    document_type: OneOrMore = None
    procedure: OneOrMore = None
    publication: OneOrMore = None
    date_from: str | int | None = None
    date_to: str | int | None = None
    cause: OneOrMore = None
    statute: OneOrMore = None
    metadata: dict[str, Scalar | Annotated[list[Scalar], Field(max_length=MAX_VALUES)]] = Field(
        default={}, max_length=MAX_VALUES
    )
    required: OneOrMore = None
    excluded: OneOrMore = None
    outcome: OneOrMore = None
    penalty: OneOrMore = None
    disposition: OneOrMore = None
    award: Range = None
    months: Range = None
    fine: Range = None
    blood_alcohol: Range = None
    amount: Range = None
    principal: Range = None
    drug_weight: Range = None
    disability_grade: Range = None

    def checked(self) -> Filters:
        return Filters(**dict(self))


class RankingRequest(OwnRequest):
    k: int = Field(10, ge=1, le=MAX_HITS, description="Hits to return.")
    depth: int = Field(100, ge=1, le=MAX_DEPTH, description="Candidates to rerank. It is raised to `k`.")
    ranker: Literal[ALL_RANKERS] = "iot"  # type: ignore[valid-type]
    filters: FiltersRequest = FiltersRequest()

    def question_for(self, text: str | None, like: str | None = None, court: str | None = None) -> Question:
        filters = self.filters.checked()
        return Question(
            text, like=like, k=self.k, depth=self.depth, ranker=self.ranker, filters=filters, court=court
        )


class QuestionRequest(RankingRequest):
    query: str | None = Field(
        None, description="Facts, a judgment or a case number. Never syntax. Leave it out to list by filters."
    )
    like: Id | None = Field(None, description="Instead of `query`: the id of a stored case.")
    court: Name | None = Field(None, description="Your own court, for grouping by authority.")

    def question(self) -> Question:
        return self.question_for(self.query, self.like, self.court)
