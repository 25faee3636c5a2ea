"""Try an encoder on a few fictional searches, for the scale of its cosines and for how well it reads law."""

import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from legalretrieve_reranker.encoders.transformer.sentences import Prompts, SentenceEncoder
from legalretrieve_reranker.text.normalise import fold

PROBES = Path(__file__).with_suffix(".toml")
MIN_DEVIATION = 1e-3  # of cosines; rounding alone moves them this far


class Separation(NamedTuple):
    """These statistics describe the cosines between the probes' queries and passages."""

    baseline: float  # the mean for a query and another query's passage
    margin: float  # how far above it a query's own passage lies
    deviation: float  # the standard deviation around the baseline

    @property
    def slope(self) -> float:
        """Return Fisher's discriminant: the log-odds of relevance per unit of cosine."""
        return max(self.margin, 0) / max(self.deviation, MIN_DEVIATION) ** 2


def probe(encoder: SentenceEncoder, prompts: Prompts, language: str) -> Separation:
    pairs = tomllib.loads(PROBES.read_text("utf-8"))[language]
    queries, passages = (
        encoder.encode([fold(pair[side]) for pair in pairs], prompt) for side, prompt in enumerate(prompts)
    )
    cosines, own = (queries @ passages.T).double().numpy(), np.eye(len(pairs), dtype=np.bool_)
    baseline = float(cosines[~own].mean())
    return Separation(baseline, float(cosines[own].mean()) - baseline, float(cosines[~own].std()))
