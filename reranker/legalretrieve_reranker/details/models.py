"""The linear models that read how a claim stands, and their file."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from legalretrieve_reranker.features.linear import Linear

FILE_NAME = "outcomes.safetensors"


class OutcomeModels(NamedTuple):
    """`signs` weighs the signs in `chinese.claims.shortfall`, and `shortfall` a judgment's as a whole.

    `opinion` weighs the rows of `english.evidence`, and `award` the sums in `english.award`.
    """

    signs: Linear
    shortfall: Linear
    opinion: Linear
    award: Linear

    @classmethod
    def load(cls, folder: Path) -> Self:
        found = load_file(folder / FILE_NAME)
        return cls(
            *(
                Linear(found[f"{name}.terms"], found[f"{name}.weights"].astype(np.float32))
                for name in cls._fields
            )
        )

    def save(self, folder: Path) -> None:
        tensors: dict[str, NDArray[Any]] = {}
        for name, (terms, weights) in self._asdict().items():
            tensors |= {f"{name}.terms": terms, f"{name}.weights": weights.astype(np.float16)}
        save_file(tensors, folder / FILE_NAME)


@cache
def shipped() -> OutcomeModels:
    return OutcomeModels.load(Path(__file__).parents[1] / "weights")
