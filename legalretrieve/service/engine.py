"""The service's engine: a model, and perhaps an index."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import cache, partial
from threading import Lock, Thread
from typing import Any, Literal, Self

from legalretrieve.matter import Matter
from legalretrieve.question import Index, Question
from legalretrieve.report.report import Report, UnknownCaseError
from legalretrieve_indexer import CaseIndex, Filters, Outcomes, Results
from legalretrieve_indexer.authority.grouping import checked_court
from legalretrieve_indexer.outcomes import OUTCOME_CASES
from legalretrieve_reranker.details.courts import UnknownCourtError
from legalretrieve_reranker.errors import Error, MissingWeightsError, TextError
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.records import Comparison
from legalretrieve_reranker.reranker import Reranker
from legalretrieve_reranker.serialisation import to_json
from legalretrieve_reranker.text.analysis import Text

MODEL_CHECK_SECONDS = 0.25
Explain = bool | Literal["brief"]


class BackendError(Error):
    """The index or its cluster failed, through no fault of the request."""


class AbsentError(Error):
    """The request names a case that is not stored, or needs an index that the service lacks."""


@contextmanager
def _blaming_the_backend() -> Iterator[None]:
    """Raise `BackendError` for any error but one in a request's text, ids, court or ranker."""
    try:
        yield
    except (TextError, MissingWeightsError, AbsentError, UnknownCaseError, UnknownCourtError, BackendError):
        raise
    except Error as cause:
        raise BackendError(cause.message) from cause


class _SharedReranker:
    """The reranker that all callers share. It follows the index's model."""

    def __init__(self, source: Model | Index) -> None:
        self._index = source if isinstance(source, CaseIndex) else None
        self.latest = Reranker(source if isinstance(source, Model) else source.model)
        self._checking = Lock()

    def without_waiting(self) -> Reranker:
        if self._index is not None and self._checking.acquire(blocking=False):
            check = Thread(target=self._check_model, daemon=True)
            check.start()
            check.join(MODEL_CHECK_SECONDS)
        return self.latest

    def present(self) -> Reranker:
        if self._index is not None:
            with _blaming_the_backend():
                model = self._index.model
            if model is not self.latest.model:
                earlier, self.latest = self.latest, Reranker(model)
                if earlier.workers.ready:
                    self.latest.workers.start()
        return self.latest

    def _check_model(self) -> None:
        try:
            with suppress(BackendError):
                self.present()
        finally:
            self._checking.release()


class Engine:
    def __init__(self, source: Model | Index) -> None:
        self.index = None if isinstance(source, Model) else source
        self._scoring = _SharedReranker(source)
        self._forced: Filters | None = None
        info = source.info() if isinstance(source, CaseIndex) else None
        self.folder = info.where if info and info.backend == "embedded" else None

    def confined(self, filters: Filters) -> Self:
        """Return an engine whose index holds only the cases that pass `filters`."""
        if self.index is None:
            raise Error("a filter needs an index: start the service with --index")
        narrow = copy(self)
        narrow.index, narrow._forced = self.index.confined(filters), filters
        return narrow

    def without_index(self) -> Self:
        """Return an engine with this one's model alone."""
        bare = copy(self)
        bare.index = bare.folder = None
        return bare

    @property
    def reranker(self) -> Reranker:
        """The reranker with the index's model or, while a cluster is slow or down, the last that it gave."""
        return self._scoring.without_waiting()

    def present_reranker(self) -> Reranker:
        """Return the reranker with the index's present model, so that scores are those of a search."""
        return self._scoring.present()

    def compare(self, a: Text, b: Text) -> Comparison:
        return self.present_reranker().compare(a, b)

    @contextmanager
    def asking(self, question: Question) -> Iterator[Index]:
        """Check a question's options, and yield the index to put it to."""
        index = self._required_index()
        question.check(index)
        checked_court(question.court)
        with _blaming_the_backend() if question.like is None else self.own_index(question.like):
            yield index

    @contextmanager
    def own_index(self, *ids: str) -> Iterator[CaseIndex]:
        """Yield the index, if `legalretrieve index` made it and it holds these cases."""
        index = self._required_index()
        if not isinstance(index, CaseIndex):
            raise AbsentError("this does not apply to a cluster index of your own")
        with _blaming_the_backend():
            if not all(id in index for id in ids):
                raise AbsentError("there is no case with that id in the index")
            yield index

    def search(self, question: Question, explain: bool = True) -> Results:
        with self.asking(question) as index:
            return question.ask(index, explain)

    def outcomes(self, question: Question, k: int = OUTCOME_CASES) -> Outcomes:
        if question.is_listing:
            raise Error("give one query: a text, or in `like` the id of a stored case")
        with self.own_index(*filter(None, [question.like])) as index:
            return question.outcomes(index, k)

    def report(self, subject: Matter | Question, **options: Any) -> Report:
        """Make a report. `options` are those of `Report.of`."""
        if isinstance(subject, Question):
            with self.asking(subject) as index:
                return Report.of(index, subject, **options)
        with _blaming_the_backend():
            return Report.of(self._required_index(), subject, **options)

    def search_json(self, question: Question, explain: Explain, crowded: bool = False) -> str:
        """Search, in a worker process if a folder's service is `crowded`, since threads share one core."""
        reranker = self._scoring.latest
        if crowded and self.folder:
            here = partial(self.search_json, question, explain)
            asked = self.folder, self._forced, question, explain
            return reranker.workers.offer(_search_in_worker, asked, here)()
        results = self.search(question, bool(explain))
        return to_json(results.brief() if explain == "brief" else results)

    def warm_up(self) -> None:
        """Load what the first caller would otherwise wait for. A faulty DSL shows itself here too."""
        for language in self._scoring.latest.model.bundle.languages:
            self.compare(LANGUAGES[language].sample, LANGUAGES[language].sample)
            self.check_index(language)

    def check_index(self, language: str | None = None) -> None:
        """Put a small search to the index, if there is one. Raises `BackendError` if that fails."""
        if self.index is not None:
            text = LANGUAGES[language or self._scoring.latest.model.bundle.languages[0]].sample
            self.search(Question(text, k=1, depth=1), explain=False)

    def _required_index(self) -> Index:
        if self.index is None:
            raise AbsentError("this service has no index: start it with --index")
        return self.index


def _search_in_worker(_: Model, asked: tuple[str, Filters | None, Question, Explain]) -> str:
    folder, forced, question, explain = asked
    engine = _engine_of(folder)
    return (engine if forced is None else engine.confined(forced)).search_json(question, explain)


@cache
def _engine_of(folder: str) -> Engine:
    return Engine(CaseIndex.open(folder, device="cpu"))
