"""The material from which each part of a report is written."""

from dataclasses import dataclass, field
from datetime import datetime

from legalretrieve.matter import ChosenCase, Matter
from legalretrieve.report.research import CourtView, Method, Statistics, Topic
from legalretrieve_indexer import Coverage, Results
from legalretrieve_reranker.notices import Notice


@dataclass(frozen=True)
class Record:
    """A matter, with all that a report on it must record.

    `results` has the matter's chosen cases, but for those `removed` from the index since. `notices` are those
    of a search that was made for the report. `topics` and `views` are by the case's id.
    """

    matter: Matter
    results: Results = field(repr=False)
    removed: list[ChosenCase]
    notices: list[Notice]
    methods: list[Method]
    topics: dict[str, Topic] = field(repr=False)
    views: dict[str, CourtView] = field(repr=False)
    names: dict[str, str] = field(repr=False)
    statistics: Statistics | None = field(repr=False)
    language: str
    whole: bool
    annexes: bool
    time: datetime
    collection: str | None
    coverage: Coverage | None
    model: str
