"""Split a text into passages, encode them, and compare a query's with a case's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.encoders.transformer.sentences import Prompts, SentenceEncoder
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.terms import Floats
from legalretrieve_reranker.text.analysis import Analysis

MAX_PASSAGES = 12

Positions = NDArray[np.intp]


@dataclass(frozen=True)
class PassageSettings:
    """The model stores these settings for each language."""

    passage_words: int
    max_passages: int  # of a text
    query_prompt: str
    passage_prompt: str
    baseline_cosine: float  # the usual cosine between a query and a passage on another matter

    @property
    def prompts(self) -> Prompts:
        return Prompts(self.query_prompt, self.passage_prompt)


def split_passages(analysis: Analysis, chosen: NDArray[np.bool_], words: int) -> list[Positions]:
    """Cut the chosen sentences into runs of about `words` words each, and return their positions."""
    positions = np.flatnonzero(chosen)
    lengths = np.array([len(analysis.words[at]) for at in positions])
    total = max(1, lengths.sum())
    numbers = (lengths.cumsum() - lengths / 2) * max(1, round(total / words)) // (total + 1)
    return np.split(positions, np.flatnonzero(np.diff(numbers)) + 1)


def passage_text(analysis: Analysis, sentences: Sequence[int] | Positions) -> str:
    """Join the sentences at these positions into one normalised line."""
    return " ".join(word for at in sentences for word in analysis.folded[slice(*analysis.spans[at])].split())


@dataclass(frozen=True)
class PassageEncoder:
    encoder: SentenceEncoder
    settings: PassageSettings

    def choose(self, analysis: Analysis, body: NDArray[np.bool_], masses: Floats) -> tuple[str, ...]:
        """Return the body's passages with the most mass. `masses` has a value for each sentence."""
        passages = split_passages(analysis, body, self.settings.passage_words)
        passages.sort(key=lambda sentences: -masses[sentences].sum())
        return tuple(
            passage_text(analysis, sentences) for sentences in passages[: self.settings.max_passages]
        )

    def encode(self, texts: Sequence[Sequence[str]]) -> list[NDArray[np.int8]]:
        """Encode each text's passages as int8 vectors [passages, width]. Only their directions count."""
        vectors = self.encoder.encode(list(chain(*texts)), self.settings.passage_prompt).numpy()
        scaled = vectors * (127 / np.abs(vectors).max(1, keepdims=True).clip(min=1e-6))
        ends = np.cumsum([len(own) for own in texts])
        return [own.round().astype(np.int8) for own in np.split(scaled, ends[:-1])]

    def similarity(self, query: CaseFeatures, candidates: Sequence[CaseFeatures]) -> NDArray[np.float64]:
        """Return MaxSim less the baseline: the mean cosine of each query passage to a case's nearest."""
        if query.passages:
            asked = _normalise(self.encoder.encode(query.passages, self.settings.query_prompt).numpy())
        else:
            asked = _normalise(query.passage_vectors)
        nearest = [(_normalise(own.passage_vectors) @ asked.T).max(0).mean() for own in candidates]
        return np.array([cosine - self.settings.baseline_cosine for cosine in nearest])


def _normalise(vectors: NDArray[np.generic]) -> NDArray[np.float64]:
    wide = vectors.astype(np.float64)
    unit: NDArray[np.float64] = wide / np.linalg.norm(wide, axis=1, keepdims=True).clip(min=1e-9)
    return unit
