"""One matter: its facts and issues, the searches made for it, and the cases chosen, with notes."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    StrictStr,
    TypeAdapter,
    ValidationError,
)

from legalretrieve.question import Question
from legalretrieve_indexer import Filters
from legalretrieve_indexer.ingest.records import MAX_ID_BYTES
from legalretrieve_indexer.readers.own_outputs import MATTER_KEY, MAX_MATTER_BYTES
from legalretrieve_indexer.saving import saving
from legalretrieve_indexer.search.rerankers import ranker_named
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS

VERSION = 1
MAX_ISSUES, MAX_SEARCHES, MAX_CASES = 50, 500, 200
MAX_HITS = 1000  # of one search, and its depth too
MAX_NAME, MAX_ISSUE, MAX_NOTE = 2000, 5000, 50_000
YEARS = range(1970, 3000)
# Anything else in a key's place may be a client's text.
_KEY = re.compile(r"[A-Za-z_]{1,40}")
# The code of what we say for each of pydantic's types of error.
_FAULTS = {
    "field_missing": "missing",
    "field_unknown": "unexpected_keyword|extra_forbidden|invalid_key",
    "not_a_string": "string_",
    "not_a_list": "list_",
    "not_a_record": "dict_|dataclass_|model_",
}


def _at_most(limit: int) -> AfterValidator:
    """Limit a text's length. Pydantic's own limit refuses a lone surrogate, which pasted text may hold."""

    def checked(text: str) -> str:
        if len(text) > limit:
            raise ValueError(Notice("field_too_long", limit=limit))
        return text

    return AfterValidator(checked)


Text = Annotated[StrictStr, _at_most(MAX_CHARACTERS)]
Name = Annotated[StrictStr, _at_most(MAX_NAME)]
Note = Annotated[StrictStr, _at_most(MAX_NOTE)]
Id = Annotated[StrictStr, Field(min_length=1, max_length=MAX_ID_BYTES)]
Position = Annotated[int, Field(strict=True, ge=0)]
Count = Annotated[int, Field(ge=1, le=MAX_HITS)]


class _StoredQuestion(BaseModel, strict=True, extra="forbid"):
    query: Text | None = None
    like: Id | None = None
    filters: dict[str, Any] = {}
    ranker: Name = "iot"
    k: Count = 10
    depth: Count = 100
    court: Name | None = None


def _question(given: object) -> Question:
    stored = _StoredQuestion.model_validate(given)
    if stored.filters.keys() - {one.name for one in fields(Filters)}:
        raise ValueError(Notice("unknown_filter"))
    try:
        ranker_named(stored.ranker)
        options = stored.model_dump(exclude={"query", "filters"})
        return Question(stored.query, filters=Filters(**stored.filters), **options)
    except Error as cause:
        raise ValueError(cause.message) from None


def _time(given: object) -> datetime:
    try:
        time = datetime.fromisoformat(given if isinstance(given, str) else "")
    except ValueError:
        time = datetime.min
    if time.year not in YEARS:
        raise ValueError(Notice("not_a_time"))
    return time if time.tzinfo else time.astimezone()


@dataclass(frozen=True)
class Search:
    """A search as it was made. `hits` are the ids that were seen then."""

    question: Annotated[Question, PlainValidator(_question)]
    date: Annotated[datetime, PlainValidator(_time)]
    hits: Annotated[list[Id], Field(max_length=MAX_HITS)] = field(default_factory=list)


@dataclass(frozen=True)
class ChosenCase:
    """A case for the report. `name` serves if it leaves the index.

    `issue` and `search` are positions in the matter: what the case bears on, and where it was met.
    """

    id: Id
    name: Name = ""
    note: Note = field(default="", repr=False)
    issue: Position | None = None
    search: Position | None = None


@dataclass(frozen=True, kw_only=True)
class Matter:
    """A lawyer's research on one pending case. `court` is her own, by which authority is judged."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    name: Name = field(default="", repr=False)
    facts: Text = field(default="", repr=False)
    issues: Annotated[list[Annotated[StrictStr, _at_most(MAX_ISSUE)]], Field(max_length=MAX_ISSUES)] = field(
        default_factory=list, repr=False
    )
    searcher: Name = ""
    court: Name | None = None
    conclusion: Note = field(default="", repr=False)
    searches: Annotated[list[Search], Field(max_length=MAX_SEARCHES)] = field(default_factory=list)
    cases: Annotated[list[ChosenCase], Field(max_length=MAX_CASES)] = field(default_factory=list)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a matter file. Raises `Error` as `from_dict` does, or if the file cannot be read."""
        try:
            with Path(path).open("rb") as file:
                data = file.read(MAX_MATTER_BYTES + 1)
            if len(data) > MAX_MATTER_BYTES:
                raise Error(Notice("matter_too_large", limit=MAX_MATTER_BYTES >> 20))
            return cls.from_dict(json.loads(data))
        except OSError as cause:
            raise Error(f"cannot read {path}: {cause.strerror}") from cause
        except (ValueError, RecursionError):
            raise Error(f"{path}: this is not a matter file: it is not JSON, or is cut short") from None
        except Error as cause:
            raise Error(f"{path}: {cause}") from None

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """Read a matter from a file's parsed JSON. Raises `Error`, naming the field, if it is unsound."""
        if not isinstance(data, Mapping) or type(version := data.get(MATTER_KEY)) is not int or version < 1:
            raise Error(Notice("not_a_matter"))
        if version > VERSION:
            raise Error(Notice("later_matter"))
        try:
            matter: Self = _adapter().validate_python({key: data[key] for key in data if key != MATTER_KEY})
        except ValidationError as cause:
            raise _first_fault(cause) from None
        matter._check_cases()
        return matter

    def to_dict(self) -> dict[str, Any]:
        """Return the file's JSON, with every field but the filters that are not set."""
        searches = [
            {"question": _body(one.question), "date": one.date.isoformat(), "hits": one.hits}
            for one in self.searches
        ]
        own = {one.name: getattr(self, one.name) for one in fields(self)}
        return {MATTER_KEY: VERSION, **own, "searches": searches, "cases": list(map(asdict, self.cases))}

    def checked(self) -> Self:
        """Return the matter as it would be read back from its file. Raises `Error` if it could not be."""
        try:
            return self.from_dict(self.to_dict())
        except (TypeError, AttributeError):
            raise Error(
                "a matter takes lists of Search and of ChosenCase, a Question and a datetime"
            ) from None

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file, for its owner alone. Raises `Error` if the matter is unsound or the write fails."""
        text = json.dumps(self.checked().to_dict(), ensure_ascii=False, indent=1)
        if len(data := text.encode(errors="backslashreplace")) > MAX_MATTER_BYTES:
            raise Error(Notice("matter_too_large", limit=MAX_MATTER_BYTES >> 20))
        with saving(Path(path), force=True) as file:
            file.write(data)

    def _check_cases(self) -> None:
        first: dict[str, int] = {}
        for at, case in enumerate(self.cases):
            if first.setdefault(case.id, at) != at:
                raise _unsound(f"cases[{at}]", Notice("repeated_case", position=first[case.id]))
            for name, listed in ("issue", self.issues), ("search", self.searches):
                if (position := getattr(case, name)) is not None and position >= len(listed):
                    raise _unsound(f"cases[{at}].{name}", Notice("no_such_position", position=position))


@cache
def _adapter() -> TypeAdapter[Any]:
    return TypeAdapter(Matter)


def _body(question: Question) -> dict[str, Any]:
    """Return the question as `POST /v1/search` takes it."""
    asked = {"query": question.text, "like": question.like}
    return {
        **{name: value for name, value in asked.items() if value is not None},
        "filters": {name: value for name, value in asdict(question.filters).items() if value},
        **{name: getattr(question, name) for name in ("ranker", "k", "depth", "court")},
    }


def _first_fault(cause: ValidationError) -> Error:
    fault = cause.errors(include_input=False)[0]
    steps = [
        f"[{step}]" if isinstance(step, int) else f".{step}" if _KEY.fullmatch(step) else ".*"
        for step in fault["loc"]
    ]
    match fault["type"]:
        case "value_error":
            reason = fault["ctx"]["error"].args[0]
        case "too_long":
            reason = Notice("too_many_items", limit=fault["ctx"]["max_length"])
        case kind:
            reason = Notice(
                next((code for code, kinds in _FAULTS.items() if re.match(kinds, kind)), "not_a_count")
            )
    return _unsound("".join(steps).removeprefix("."), reason)


def _unsound(place: str, cause: str) -> Error:
    return Error(Notice("unsound_matter", place=place, cause=cause))
