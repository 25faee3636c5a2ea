"""One language's trained weights and frozen statistics, and their two files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from legalretrieve_reranker.affinity import Projection
from legalretrieve_reranker.basis import BasisPredictor
from legalretrieve_reranker.compression import compress, expand
from legalretrieve_reranker.encoder import Encoder
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.profile import FORMS, Form
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.tagger import Tagger

SIGNALS = ("words", "legal_basis", "whole_case", "transport")


@dataclass(frozen=True)
class Head:
    """An ordinal logistic model: the logit is `baseline` plus a weighted sum of the `SIGNALS`."""

    weights: tuple[float, ...] = (5.0, 5.0, 5.0, 5.0)
    baseline: float = -8.0
    partial_from: float = 0.3  # the lowest score of each verdict
    match_from: float = 0.7
    similar_from: float = 0.1  # a search whose best score is lower has found nothing similar


class Networks(nn.Module):
    def __init__(
        self, vocabulary: list[str], labels: list[Basis], rarities: NDArray[np.uint8], dimensions: int
    ) -> None:
        super().__init__()
        self.labels = labels
        self.rarities = rarities
        self.encoder = Encoder(vocabulary, dimensions)
        self.predictor = BasisPredictor(len(vocabulary), dimensions, labels)
        self.forget_labels()

    @property
    def device(self) -> torch.device:
        return self.encoder.case_embeddings.device

    def forget_labels(self) -> None:
        """Start afresh all that learns from labelled pairs."""
        self.tagger = Tagger(self.encoder.dimensions).to(self.device).eval()
        self.projection = Projection(self.encoder.dimensions).to(self.device)
        # Bare facts state no legal basis and share fewer words, so they are weighed apart from judgments.
        self.heads: dict[Form, Head] = {form: Head() for form in FORMS}
        self.aligned_below = 0.7  # the highest cost at which two sentences make the same point

    def save(self, folder: Path, language: str) -> None:
        tensors = compress(self.state_dict()) | {"rarities": torch.from_numpy(self.rarities)}
        (folder / f"{language}.safetensors").write_bytes(save(tensors))
        description = {
            "heads": {form: asdict(head) for form, head in self.heads.items()},
            "aligned_below": self.aligned_below,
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
            networks.load_state_dict(expand(tensors), strict=False)  # TEMP
            if "heads" in description:  # TEMP
                networks.heads = {form: Head(**description["heads"][form]) for form in FORMS}
                networks.aligned_below = float(description["aligned_below"])
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as cause:
            raise Error(f"the {language} files of the model in {folder} are damaged") from cause
        return networks.eval().requires_grad_(False)
