"""Try an encoder on a few fictional searches, for the scale of its cosines and for how well it reads law."""

import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from legalretrieve_reranker.encoders.transformer.sentences import Prompts, SentenceEncoder
from legalretrieve_reranker.text.normalise import fold

PROBES = Path(__file__).with_suffix(".toml")
LEAST_SPREAD = 1e-3  # of cosines; rounding alone moves them this far


class Separation(NamedTuple):
    """Of the cosines between the probes' queries and their passages."""

    unrelated: float  # the mean for a query and another query's passage
    gap: float  # how far above it a query's own passage lies
    spread: float  # the standard deviation of the unrelated

    @property
    def slope(self) -> float:
        """Fisher's discriminant: the log-odds for a passage's being the query's own, per unit of cosine."""
        return max(self.gap, 0) / max(self.spread, LEAST_SPREAD) ** 2


def probe(encoder: SentenceEncoder, prompts: Prompts, language: str) -> Separation:
    pairs = tomllib.loads(PROBES.read_text("utf-8"))[language]
    queries, passages = (
        encoder.encode([fold(pair[side]) for pair in pairs], prompt) for side, prompt in enumerate(prompts)
    )
    cosines, own = (queries @ passages.T).double().numpy(), np.eye(len(pairs), dtype=np.bool_)
    unrelated = float(cosines[~own].mean())
    return Separation(unrelated, float(cosines[own].mean()) - unrelated, float(cosines[~own].std()))
