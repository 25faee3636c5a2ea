"""A loaded model, through which callers get features, scores and explanations."""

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
from legalretrieve_reranker.text.location import QuotedText


def check_languages(query: CaseFeatures, candidates: Sequence[CaseFeatures]) -> None:
    for candidate in candidates:
        if candidate.language != query.language:
            a, b = LANGUAGES[query.language].name, LANGUAGES[candidate.language].name
            raise Error(f"cannot compare across languages: one text is {a} and the other {b}")


class Model:
    """A loaded model, safe across threads. Each language's weights load when first needed.

    The arguments and errors are those of `Reranker`.
    """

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
        """Return a language's weights.

        Raises `TextError` if the model lacks it, and `Error` if they are damaged.
        """
        with self._loading:
            if language not in self._parameters:
                if language not in self.bundle.languages:
                    raise TextError(f"the model was not trained for {LANGUAGES[language].name}")
                self._parameters[language] = LanguageParameters.load(
                    self.bundle.folder, language, self.device
                )
            return self._parameters[language]

    def feature_sets(self, analyses: Sequence[Analysis]) -> list[CaseFeatures]:
        """Return the features of each analysis, in order.

        Languages may mix; a few dozen texts make a batch.
        """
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
        """Return the query's top `MAX_QUERY_TERMS` terms, each with the boost for its BM25 score."""
        return engine_terms(self.parameters(query.language), query)

    def bm25(self, terms: WeightedTerms, candidates: Sequence[CaseFeatures]) -> list[float]:
        """Return BM25 scores for `query_terms` that depend on no other case.

        The candidates share a language.
        """
        return list(engine_scores(self.parameters(candidates[0].language), terms, candidates).tolist())

    def dense_weight(self, query: CaseFeatures) -> float:
        """Return the weight of the dense ranking in the first stage, where BM25's is 1."""
        return self.parameters(query.language).head_for(query).dense_weight

    def match(self, query: CaseFeatures, candidates: Sequence[CaseFeatures]) -> list[Match]:
        """Return a match for each candidate, in order. None depends on the other candidates.

        Raises `Error` if one is in another language, and `TooLongError` if one is too long to align.
        """
        check_languages(query, candidates)
        return match(self.parameters(query.language), query, candidates) if candidates else []

    def explain(
        self, matches: Sequence[Match], query_text: str, sources: Sequence[QuotedText]
    ) -> list[Comparison]:
        """Quote one query's matches from the texts that their features were made of."""
        from legalretrieve_reranker.scoring.explanation import explain

        return (
            explain(self.parameters(matches[0].query.language), matches, query_text, sources)
            if matches
            else []
        )
