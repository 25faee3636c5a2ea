"""Rerank and explain the hits of an index that someone else built. Nothing is written to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from legalretrieve_indexer.authority.citation import CitedCase
from legalretrieve_indexer.authority.grouping import groups_of
from legalretrieve_indexer.authority.standing import standing_flags
from legalretrieve_indexer.backends.base import best_first
from legalretrieve_indexer.backends.existing.query import UserQuery
from legalretrieve_indexer.backends.existing.retriever import Retriever
from legalretrieve_indexer.filtering.confinement import check_forced
from legalretrieve_indexer.filters import Filters
from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_indexer.results import Hit, Results
from legalretrieve_indexer.search.notices import nothing_similar
from legalretrieve_indexer.search.ranking import MAX_DEPTH
from legalretrieve_indexer.search.references import reference_in
from legalretrieve_indexer.search.window import Window
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse, joined

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model
    from legalretrieve_reranker.reranker import Reranker


class ExistingIndex:
    """A cluster index that legalretrieve did not build. Safe across threads; get one from `open`."""

    def __init__(
        self, retriever: Retriever, query: UserQuery, reranker: "Reranker", forced: tuple[Filters, ...] = ()
    ) -> None:
        self._retriever, self._query, self._reranker, self._forced = retriever, query, reranker, forced

    @classmethod
    def open(
        cls,
        url: str,
        *,
        field: str,
        fields: Mapping[str, str] | None = None,
        query: Mapping[str, Any] | None = None,
        client: Any = None,
        model: "str | PathLike[str] | Model | None" = None,
        device: str = "auto",
    ) -> Self:
        """Open the index, alias or pattern at `url`, whose `field` holds the judgments' text.

        `fields` names the field for `title` or for a filter, where that is not its namesake. `query` serves
        the searches that give none. With `client`, `url` is the index's name. `model` and `device` are as for
        `Reranker`. Raises `Error` if the cluster cannot be reached, or a field cannot work.
        """
        from legalretrieve_indexer.backends.cluster.connection import Connection
        from legalretrieve_reranker.reranker import Reranker

        usual, connection = UserQuery.of(query), Connection(url, client)
        try:
            retriever = Retriever(connection, field, fields or {})
            retriever.check(usual, Filters())
            return cls(retriever, usual, Reranker(model, device))
        except BaseException:
            connection.close()
            raise

    @property
    def model(self) -> "Model":
        """The model that reranks and explains the hits."""
        return self._reranker.model

    def check_filters(self, filters: Filters) -> None:
        """Raise `Error` for a filter that this index's fields cannot answer."""
        self._retriever.check(self._query, filters)

    def confined(self, filters: Filters) -> Self:
        """Return the same index, where every search must pass `filters` too.

        Raises `Error` if they are blank, have phrases, or cannot be answered by the index's fields.
        """
        self.check_filters(filters)
        check_forced(filters)
        return type(self)(self._retriever, self._query, self._reranker, (*self._forced, filters))

    def search(
        self,
        text: str,
        k: int = 10,
        depth: int = 100,
        query: Mapping[str, Any] | None = None,
        explain: bool = True,
        filters: Filters | None = None,
        offset: int = 0,
    ) -> Results:
        """Return the `k` best of the `depth` candidates that the cluster finds by `text`'s words.

        `query`, in the cluster's own query language, narrows that search. It replaces that search if it has
        `knn`, a `retriever`, or the placeholder `{{query}}`, which stands for `text`. `explain`, `filters`
        and `offset` are as in `CaseIndex.search`, and so are the errors. A filter that cannot be applied
        raises `Error` too.
        """
        window, filters = Window.checked(k, depth, offset), Filters() if filters is None else filters
        asked = self._query if query is None else UserQuery.of(query, self._query.source)
        self._retriever.check(asked, filters)
        [features] = self.model.feature_sets([analyse(text, Notice("the_query"))])
        text = joined(text)
        cases, notices = self._retriever.find(text, features, asked, window.depth, filters, self._forced)

        copies: dict[str, list[Case]] = {}
        for case in sorted(cases, key=lambda case: case.id):
            if case.text.strip():
                copies.setdefault(digest_of(case.text), []).append(case)
        digests = list(copies)
        # Texts that are too long are counted below, as not comparable.
        found = self._reranker.match(
            features, [copies[digest][0].text for digest in digests], on_too_long=lambda _: None
        )
        matches = {digests[at]: match for at, match in found.items()}
        ranking = best_first((digest, match.score) for digest, match in matches.items())
        best = window.page(ranking)
        hits = []
        for digest, score in best:
            case, *others = copies[digest]
            hits.append(Hit(case.id, score, case, [other.id for other in others], None))
        if explain:
            hits = list(map(_described, hits))
            sources = [CitedCase(hit.case, hit.details) for hit in hits]
            explanations = self.model.explain([matches[digest] for digest, _ in best], text, sources)
            hits = [replace(hit, explanation=one) for hit, one in zip(hits, explanations, strict=True)]

        if blank := sum(not case.text.strip() for case in cases):
            notices.append(Notice("without_text", count=blank, field=self._retriever.fields.text))
        if foreign := len(cases) - blank - sum(len(copies[digest]) for digest in matches):
            notices.append(Notice("not_comparable", count=foreign, language=features.language))
        if (reference := reference_in(text)) and reference.certain:
            notices.insert(0, Notice("no_look_up"))
        reason = "weak" if matches else "none_in_language" if cases else "no_candidate"
        verdict = nothing_similar(hits, matches.values(), reason, language=features.language)
        results = Results(hits, verdict + notices, groups_of(hits, None))
        return window.placed(results, len(ranking), unread=len(cases) >= window.depth)

    def rerank(self, text: str, ids: Sequence[str]) -> Results:
        """Search as `search` does, among these `ids`. One that the cluster does not find is left out."""
        among = type(self)(self._retriever.among(ids), self._query, self._reranker, self._forced)
        most = min(max(len(ids), 1), MAX_DEPTH)
        return among.search(text, most, most)

    def close(self) -> None:
        """Release the connections to the cluster."""
        self._retriever.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"ExistingIndex({self._retriever.connection.where!r}, field={self._retriever.fields.text!r})"


def _described(hit: Hit) -> Hit:
    details = describe(hit.case, analyse(hit.case.text))
    return replace(hit, details=details, flags=standing_flags(details))
