"""What is asked, and where. Every stage reads these two records, and none changes them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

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
    from legalretrieve_indexer.search.rerankers import Ranker
    from legalretrieve_reranker.model.model import Model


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
