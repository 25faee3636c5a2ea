"""One language's trained weights and frozen statistics, and their files."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from legalretrieve_reranker.encoders.transformer.pin import Pin, head_files, how_to_train
from legalretrieve_reranker.encoders.transformer.reader import Reader
from legalretrieve_reranker.encoders.word_vectors import Encoder
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.basis_predictor import BasisPredictor
from legalretrieve_reranker.features.profile import FORMS, Form
from legalretrieve_reranker.features.tagger import Tagger
from legalretrieve_reranker.model.compression import compress, expand
from legalretrieve_reranker.model.runtime import require_transformers
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.scoring.alignment import Projection

SIGNALS = ("words", "legal_basis", "whole_case", "transport")
# What a transformer's heads replace or add.
HEAD_MODULES = ("reader.", "tagger.", "projection.")


@dataclass(frozen=True)
class Head:
    """An ordinal logistic model: the logit is `baseline` plus a weighted sum of the `SIGNALS`."""

    weights: tuple[float, ...] = (5.0, 5.0, 5.0, 5.0)
    baseline: float = -8.0
    partial_from: float = 0.3  # the lowest score of each verdict
    match_from: float = 0.7


class LanguageParameters(nn.Module):
    def __init__(
        self, vocabulary: list[str], labels: list[Basis], idfs: NDArray[np.uint8], dimensions: int
    ) -> None:
        super().__init__()
        self.labels = labels
        self.idfs = idfs
        self.encoder = Encoder(vocabulary, dimensions)
        self.predictor = BasisPredictor(len(vocabulary), dimensions, labels)
        self.reader: Reader | None = None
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

    def use_transformer(self, pin: Pin, device: torch.device) -> Reader:
        """Read sentences with this encoder, on `device`. Its heads are still to be trained or loaded."""
        require_transformers()
        from legalretrieve_reranker.encoders.transformer.loading import load_encoder

        self.reader = Reader(pin, load_encoder(pin, device), self.encoder.dimensions).to(self.device)
        return self.reader

    def save(self, folder: Path, language: str) -> None:
        """With a transformer only its heads are written, beside the files that they were loaded with."""
        description: dict[str, object] = {
            "heads": {form: asdict(head) for form, head in self.heads.items()},
            "aligned_below": self.aligned_below,
        }
        if self.reader:
            names, tensors = head_files(language), compress(self._head_weights())
            description["encoder"] = asdict(self.reader.pin)
        else:
            names = f"{language}.json", f"{language}.safetensors"
            tensors = compress(self.state_dict()) | {"rarities": torch.from_numpy(self.idfs)}
            description["labels"] = [(label.kind, label.name) for label in self.labels]
            description["vocabulary"] = self.encoder.vocabulary
        (folder / names[1]).write_bytes(save(tensors))
        (folder / names[0]).write_text(json.dumps(description, ensure_ascii=False), "utf-8")

    @classmethod
    def load(
        cls, folder: Path, language: str, heads_folder: Path | None = None, device: torch.device | None = None
    ) -> Self:
        """With the transformer that `heads_folder`, or else `folder`, names, if any."""
        heads_folder, device = heads_folder or folder, device or torch.device("cpu")
        parameters = cls.load_small(folder, language).to(device)
        if pin := Pin.read(heads_folder):
            parameters._load_heads(heads_folder, language, pin)
        return parameters.requires_grad_(False)

    @classmethod
    def load_small(cls, folder: Path, language: str) -> Self:
        with _reading(folder, language):
            description = json.loads((folder / f"{language}.json").read_bytes())
            tensors = load_file(folder / f"{language}.safetensors")
            labels = [Basis(kind, name) for kind, name in description["labels"]]
            idfs = tensors.pop("rarities").numpy().copy()
            # Initial weights are overwritten at once; drawing them must not move the caller's random state.
            with torch.random.fork_rng(devices=[]):
                parameters = cls(
                    description["vocabulary"], labels, idfs, tensors["encoder.case_embeddings"].shape[1]
                )
            parameters.load_state_dict(expand(tensors))
            parameters._take_heads(description)
        return parameters.eval().requires_grad_(False)

    def _load_heads(self, folder: Path, language: str, pin: Pin) -> None:
        described, stored = (folder / name for name in head_files(language))
        with _reading(folder, language):
            description = json.loads(described.read_bytes())
            if description["encoder"] != asdict(pin):
                raise Error(f"{described} was trained for another encoder: {how_to_train(pin.name)}")
            self.use_transformer(pin, self.device)
            tensors = expand(load_file(stored))
            self.load_state_dict(self.state_dict() | {name: tensors[name] for name in self._head_weights()})
            self._take_heads(description)

    def _take_heads(self, description: dict[str, Any]) -> None:
        self.heads = {form: Head(**description["heads"][form]) for form in FORMS}
        self.aligned_below = float(description["aligned_below"])

    def _head_weights(self) -> dict[str, torch.Tensor]:
        return {name: value for name, value in self.state_dict().items() if name.startswith(HEAD_MODULES)}


@contextmanager
def _reading(folder: Path, language: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as cause:
        raise Error(f"the {language} files of the model in {folder} are damaged") from cause
