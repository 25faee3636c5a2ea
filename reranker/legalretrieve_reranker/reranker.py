"""Compare and rerank texts without an index."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from os import PathLike

from legalretrieve_reranker.errors import Error, TextError, TooLongError
from legalretrieve_reranker.features.cache import FeatureCache
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.generation import Generator
from legalretrieve_reranker.iacn import Iacn
from legalretrieve_reranker.iacn.records import Triplet
from legalretrieve_reranker.model.model import Model, check_languages
from legalretrieve_reranker.records import Comparison, Plan, Ranked
from legalretrieve_reranker.scoring.alignment import check_alignable, solve
from legalretrieve_reranker.scoring.scorer import Match
from legalretrieve_reranker.text.analysis import Analysis, Text, analyse, joined
from legalretrieve_reranker.text.location import QuotedText
from legalretrieve_reranker.workers import Workers

BATCH_SIZE = 8
MAX_PLAN_CELLS = 2_000_000

OnTooLong = Callable[[TooLongError], object] | None


class Reranker:
    """A reranker for texts, safe across threads. Analysed documents are cached by content."""

    def __init__(
        self,
        model: str | PathLike[str] | Model | None = None,
        device: str = "auto",
        encoder: str | PathLike[str] | None = None,
    ) -> None:
        """Load a model.

        `model` is a model folder, or None for the shipped one. `device` is "auto", "cpu" or "cuda".
        `encoder` is the name or folder of a Hugging Face encoder to add. Raises `Error` if one of the three
        cannot be used.
        """
        if isinstance(model, Model) and encoder is not None and not model.bundle.uses(encoder):
            raise Error(f"the model is loaded already, without the encoder {encoder}")
        self.model = model if isinstance(model, Model) else Model(model, device, encoder)
        self._cache = FeatureCache()
        loaded = self.model  # a closure over `self` would keep the workers until the next collection
        self.workers = Workers(loaded.bundle, lambda: loaded)

    def compare(self, a: Text, b: Text) -> Comparison:
        """Explain how far B supports A. Each is a text, or a list of sentences.

        Raises `Error` if one is blank, too long or in an unsupported language, or their languages differ.
        """
        analyses = analyse(a, "text A"), analyse(b, "text B")
        query, candidate = self.model.feature_sets(analyses)
        [found] = self.model.explain(self.model.match(query, [candidate]), joined(a), [QuotedText(joined(b))])
        return replace(found, generated=self._generator.write(*analyses, found.verdict))

    @cached_property
    def _generator(self) -> Generator:
        return Generator.of(self.model.bundle)

    def plan(self, a: Text, b: Text) -> Plan:
        """Return the whole transport plan behind `compare`, between the two texts' rationales.

        Raises `Error` as `compare` does, and for a plan of more than two million cells.
        """
        query, candidate = self.model.feature_sets([analyse(a, "text A"), analyse(b, "text B")])
        rows, columns = (features.labels.nonzero()[0].tolist() for features in (query, candidate))
        if len(rows) * len(columns) > MAX_PLAN_CELLS:
            raise TooLongError(
                f"the plan has {len(rows):,} by {len(columns):,} cells; the limit is {MAX_PLAN_CELLS:,}"
            )
        check_languages(query, [candidate])
        return Plan(rows, columns, solve(query, [candidate], self.model.device)[1][0].tolist())

    def triplet(self, a: Text, b: Text, c: Text) -> Triplet:
        """Say by IACN which of B and C is closer to A. Each is a text, or a list of sentences.

        Raises `Error` as `compare` does, and if the model has no IACN weights for the language.
        """
        named = {"text A": a, "text B": b, "text C": c}
        analyses = {name: analyse(text, name) for name, text in named.items()}
        iacn = Iacn.of(self.model.bundle, self.model.device)
        return iacn.triplet(*((joined(named[name]), analysis) for name, analysis in analyses.items()))

    def rerank(self, query: Text, documents: Sequence[str], on_too_long: OnTooLong = None) -> list[Ranked]:
        """Score every document, best first. One that is blank or in another language scores 0.

        A document past a limit raises `TooLongError`. If `on_too_long` is given, it is called with that
        error instead, and the document scores 0. A query that cannot be read raises `TextError`.
        """
        if isinstance(documents, str):
            raise Error("documents must be a list of texts, not one text")
        if not isinstance(documents, Sized):
            raise Error(f"documents must be a list of texts, not {type(documents).__name__}")
        [features] = self.model.feature_sets([analyse(query, "the query")])
        scores = {at: found.score for at, found in self.match(features, documents, on_too_long).items()}
        ranking = [Ranked(at, scores.get(at, 0.0)) for at in range(len(documents))]
        return sorted(ranking, key=lambda ranked: -ranked.score)

    def match(
        self, query: CaseFeatures, documents: Sequence[str], on_too_long: OnTooLong = None
    ) -> dict[int, Match]:
        """Return the match of each document in the query's language, by position. Raises as `rerank` does."""
        keys = [_key(document, at) for at, document in enumerate(documents)]
        feature_sets = self._cache.among(keys)
        unseen = list({key: at for at, key in enumerate(keys) if key not in feature_sets}.values())
        jobs = []
        for start in range(0, len(unseen), BATCH_SIZE):
            batch = {at: documents[at] for at in unseen[start : start + BATCH_SIZE]}
            jobs.append(
                self.workers.submit(_feature_sets, (query.language, batch), sum(map(len, batch.values())))
            )
        too_long: dict[bytes, TooLongError] = {}
        for job in jobs:
            read, refused = job()
            too_long |= {keys[at]: error for at, error in refused.items()}
            built = {keys[at]: features for at, features in read.items()}
            feature_sets |= built
            self._cache.update(built)
        comparable = {}
        for at, key in enumerate(keys):
            try:
                if key in too_long:
                    raise too_long[key]
                if (features := feature_sets.get(key)) and features.language == query.language:
                    check_alignable(query, features)
                    comparable[at] = features
            except TooLongError as error:
                if on_too_long is None:
                    raise
                on_too_long(error)
        return dict(zip(comparable, self.model.match(query, list(comparable.values())), strict=True))


def _key(document: str, at: int) -> bytes:
    if not isinstance(document, str):
        raise Error(f"document {at} must be a string, not {type(document).__name__}")
    return sha256(document.encode(errors="surrogatepass")).digest()


def _feature_sets(
    model: Model, batch: tuple[str, dict[int, str]]
) -> tuple[dict[int, CaseFeatures], dict[int, TooLongError]]:
    """Return by position the features of the documents in the language, and the errors of those too long."""
    language, documents = batch
    analyses: dict[int, Analysis] = {}
    too_long = {}
    for at, document in documents.items():
        try:
            analysis = analyse(document, f"document {at}")
        except TooLongError as error:
            too_long[at] = error
        except TextError:
            pass
        else:
            if analysis.language == language:
                analyses[at] = analysis
    built = model.feature_sets(list(analyses.values()))
    stored = (replace(features, sequence=None, passages=()) for features in built)
    return dict(zip(analyses, stored, strict=True)), too_long
