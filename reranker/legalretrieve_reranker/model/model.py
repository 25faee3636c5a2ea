"""A loaded model bundle: the one door to features, scores and explanations."""

from collections.abc import Sequence
from os import PathLike
from threading import Lock

from legalretrieve_reranker.errors import Error, TextError
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.extract import extract_features
from legalretrieve_reranker.features.terms import WeightedTerms
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.model.runtime import choose_device
from legalretrieve_reranker.model.with_encoder import with_encoder
from legalretrieve_reranker.records import Comparison
from legalretrieve_reranker.scoring.lexical import engine_scores, engine_terms
from legalretrieve_reranker.scoring.scorer import Match, match
from legalretrieve_reranker.text.analysis import MAX_SENTENCES, Analysis
from legalretrieve_reranker.text.location import Source


def check_languages(query: CaseFeatures, candidates: Sequence[CaseFeatures]) -> None:
    for candidate in candidates:
        if candidate.language != query.language:
            a, b = LANGUAGES[query.language].name, LANGUAGES[candidate.language].name
            raise Error(f"cannot compare across languages: one text is {a} and the other {b}")


class Model:
    """Safe across threads. Each language's weights load when first needed."""

    def __init__(
        self,
        folder: str | PathLike[str] | None = None,
        device: str = "auto",
        encoder: str | PathLike[str] | None = None,
    ) -> None:
        self.bundle, self.device = Bundle(folder), choose_device(device)
        if encoder is not None:
            self.bundle = with_encoder(self.bundle, encoder, self.device)
        self._parameters: dict[str, LanguageParameters] = {}
        self._loading = Lock()

    def parameters(self, language: str) -> LanguageParameters:
        with self._loading:
            if language not in self._parameters:
                if language not in self.bundle.languages:
                    raise TextError(f"the model was not trained for {LANGUAGES[language].name}")
                self._parameters[language] = LanguageParameters.load(
                    self.bundle.folder, language, self.device
                )
            return self._parameters[language]

    def feature_sets(self, analyses: Sequence[Analysis]) -> list[CaseFeatures]:
        """The features of each analysis, in order. Languages may mix; a few dozen texts make a batch."""
        built = {}
        for language in {analysis.language for analysis in analyses}:
            same = [analysis for analysis in analyses if analysis.language == language]
            # Texts that are each within the limit could together take many gigabytes.
            groups = (
                [[own] for own in same] if sum(len(own.spans) for own in same) > MAX_SENTENCES else [same]
            )
            parameters = self.parameters(language)
            built[language] = iter([each for group in groups for each in extract_features(parameters, group)])
        return [next(built[analysis.language]) for analysis in analyses]

    def query_terms(self, query: CaseFeatures) -> WeightedTerms:
        """The query's weightiest terms, at most `MAX_QUERY_TERMS`, each with the boost for its BM25 score."""
        return engine_terms(self.parameters(query.language), query)

    def bm25(self, terms: WeightedTerms, candidates: Sequence[CaseFeatures]) -> list[float]:
        """BM25 scores for `query_terms` that depend on no other case. The candidates are in one language."""
        return list(engine_scores(self.parameters(candidates[0].language), terms, candidates).tolist())

    def dense_weight(self, query: CaseFeatures) -> float:
        """How much the dense ranking counts in the first stage, against 1 for BM25's."""
        return self.parameters(query.language).head_for(query).dense_weight

    def match(self, query: CaseFeatures, candidates: Sequence[CaseFeatures]) -> list[Match]:
        """One match for each candidate, in order. None depends on the other candidates."""
        check_languages(query, candidates)
        return match(self.parameters(query.language), query, candidates) if candidates else []

    def explain(
        self, matches: Sequence[Match], query_text: str, sources: Sequence[Source]
    ) -> list[Comparison]:
        """Quote one query's matches from the texts that their features were made of."""
        from legalretrieve_reranker.scoring.explanation import explain

        return (
            explain(self.parameters(matches[0].query.language), matches, query_text, sources)
            if matches
            else []
        )
