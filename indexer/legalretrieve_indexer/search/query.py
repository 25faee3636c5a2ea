"""The records that every stage of a search reads, and none changes: the query, its scope, the ranker."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

from legalretrieve_indexer.backends.base import View
from legalretrieve_indexer.filtering.selection import Selection
from legalretrieve_indexer.search.dedupe import CaseReader
from legalretrieve_reranker.details import Measure
from legalretrieve_reranker.details.measures import measures
from legalretrieve_reranker.details.records import Court
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import WeightedTerms
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.text.analysis import analyse, joined

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model
    from legalretrieve_reranker.scoring.scorer import Match

Matches = Mapping[str, "Match"]  # by digest


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    features: CaseFeatures
    terms: WeightedTerms | None
    has_content: bool  # a word that is no function word
    measures: tuple[Measure, ...]

    @classmethod
    def of(cls, model: "Model", text: str) -> Self:
        analysis = analyse(text, Notice("the_query"))
        [features] = model.feature_sets([analysis])
        terms = model.query_terms(features) if len(features.terms) else None
        return cls(joined(text), features, terms, any(analysis.words), measures(analysis))

    @property
    def language(self) -> str:
        return self.features.language


@dataclass(frozen=True, slots=True)
class Scope:
    """One view of an index, and the user's options. `notices` are about the filters and the index."""

    view: View
    model: "Model"
    ranker: "Ranker"
    selection: Selection
    cases: CaseReader
    explain: bool
    court: Court | None
    notices: tuple[Notice, ...]


class FirstStage(NamedTuple):
    """The engines that retrieve the candidates."""

    words: bool
    dense: bool


class SecondStage(NamedTuple):
    """A reranker: its scores by digest, and its notices about what it left unread."""

    scores: Callable[[Scope, Query, Matches], dict[str, float]]
    notices: Callable[[Query, Matches], list[Notice]] = lambda query, matches: []


class Ranker(NamedTuple):
    first_stage: FirstStage
    reranker: SecondStage | None = None
