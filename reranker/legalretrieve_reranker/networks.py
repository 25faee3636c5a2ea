"""One language's trained weights and frozen statistics, and their two files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from legalretrieve_reranker.affinity import Projection
from legalretrieve_reranker.compression import compress, expand
from legalretrieve_reranker.encoder import Encoder
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.tagger import Tagger

PARTS = ("words", "legal_basis", "whole_case", "alignments")


@dataclass(frozen=True)
class Head:
    """An ordinal logistic model: the logit is `baseline` plus a weighted sum of the four `PARTS`."""

    weights: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    baseline: float = -2.0
    partial_from: float = 0.3  # the lowest score of each verdict
    match_from: float = 0.7
    similar_from: float = 0.1  # a search whose best score is lower has found nothing similar
    aligned_below: float = 0.9  # the highest cost at which two sentences make the same point


class Networks(nn.Module):
    def __init__(
        self, vocabulary: list[str], labels: list[Basis], rarities: NDArray[np.uint8], dimensions: int
    ) -> None:
        super().__init__()
        self.labels = labels
        self.rarities = rarities
        self.head = Head()
        self.encoder = Encoder(vocabulary, dimensions, len(labels))
        self.tagger = Tagger(dimensions)
        self.projection = Projection(dimensions)

    @property
    def device(self) -> torch.device:
        return self.encoder.case_embeddings.device

    def save(self, folder: Path, language: str) -> None:
        tensors = compress(self.state_dict())
        save_file(tensors | {"rarities": torch.from_numpy(self.rarities)}, folder / f"{language}.safetensors")
        description = {
            "head": asdict(self.head),
            "labels": [(label.kind, label.name) for label in self.labels],
            "vocabulary": self.encoder.vocabulary,
        }
        (folder / f"{language}.json").write_text(json.dumps(description, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path, language: str) -> Self:
        try:
            description = json.loads((folder / f"{language}.json").read_bytes())
            tensors = load_file(folder / f"{language}.safetensors")
            labels = [Basis(kind, name) for kind, name in description["labels"]]
            rarities = tensors.pop("rarities").numpy().copy()
            # Initial weights are overwritten at once; drawing them must not move the caller's random state.
            with torch.random.fork_rng(devices=[]):
                networks = cls(
                    description["vocabulary"], labels, rarities, tensors["encoder.case_embeddings"].shape[1]
                )
            networks.load_state_dict(expand(tensors))
            networks.head = Head(**description["head"])
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as cause:
            raise Error(f"the {language} files of the model in {folder} are damaged") from cause
        return networks.eval().requires_grad_(False)
