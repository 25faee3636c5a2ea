"""One language's trained weights, frozen statistics and thresholds, and their files."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from legalretrieve_reranker.encoders.base import Encoder
from legalretrieve_reranker.encoders.transformer.adapter import Adapter
from legalretrieve_reranker.encoders.transformer.passages import PassageEncoder, PassageSettings
from legalretrieve_reranker.encoders.transformer.pin import Pin, head_files
from legalretrieve_reranker.encoders.transformer.sentences import SentenceEncoder
from legalretrieve_reranker.encoders.word_vectors import WordEncoder
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.basis_predictor import BasisPredictor
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.features.legal_matter import LegalMatter
from legalretrieve_reranker.features.tagger import Tagger
from legalretrieve_reranker.features.terms import BOOST_STEPS, TermKind
from legalretrieve_reranker.model import migrations
from legalretrieve_reranker.model.bundle import BUNDLE_FORMAT
from legalretrieve_reranker.model.compression import compress, expand
from legalretrieve_reranker.model.runtime import require_transformers
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.scoring.affinity import Projection
from legalretrieve_reranker.scoring.head import Head, Way, blend
from legalretrieve_reranker.scoring.word_transport import WordAffinity

# The modules that are stored beside a model's own files for a transformer. Only format 1 has an adapter.
HEAD_MODULES = ("adapter.", "tagger.", "projection.")
# A model of format 1 lacks these, and weighs their signals 0.
LATER_MODULES = ("affinity.", "legal_matter.")
UNTRAINED = Head(dict.fromkeys(("tf_idf", "charge_or_cause", "whole_case", "alignment"), 5.0))


class Widths(NamedTuple):
    """The widths of the word tables. The legal-basis predictor's is as wide as the sentences'."""

    sentences: int
    cases: int
    affinity: int


@dataclass(frozen=True)
class Settings:
    terms: TermKind
    block_words: int = 40
    usual_terms: float = 3000.0  # in a judgment, for BM25's allowance for length
    # In distinct terms. Between the two, a query's head is a blend, so that one more word changes little.
    longest_ask: int = 100
    shortest_facts: int = 200


class LanguageParameters(nn.Module):
    def __init__(
        self,
        vocabulary: list[str],
        labels: list[Basis],
        idfs: NDArray[np.uint8],
        widths: Widths,
        settings: Settings,
    ) -> None:
        super().__init__()
        self.labels, self.widths, self.settings = labels, widths, settings
        self.idfs = idfs
        self.boosts = np.full(1, BOOST_STEPS, np.uint8)
        self.encoder = WordEncoder(vocabulary, widths.sentences, widths.cases)
        self.affinity = WordAffinity(len(vocabulary), widths.affinity)
        self.predictor = BasisPredictor(len(vocabulary), widths.sentences, labels)
        self.legal_matter = LegalMatter(widths.cases)
        self.pin: Pin | None = None
        self.passages: PassageEncoder | None = None
        self.adapter: Adapter | None = None
        self.forget_labels()

    @property
    def device(self) -> torch.device:
        return self.encoder.case_embeddings.device

    @property
    def text_encoder(self) -> Encoder:
        return self.adapter or self.encoder

    def shares_of(self, query: CaseFeatures) -> dict[Way, float]:
        """Return each head's share of the score. The query's form and length decide, never its words."""
        if query.form == "judgment" or "ask" not in self.heads:
            return {query.form: 1.0}
        ends = np.log([self.settings.longest_ask, self.settings.shortest_facts])
        facts = float(np.interp(np.log(max(len(query.terms), 1)), ends, [0, 1]))
        shares: dict[Way, float] = {"ask": 1 - facts, "facts": facts}
        return {way: share for way, share in shares.items() if share}

    def head_for(self, query: CaseFeatures) -> Head:
        shares = self.shares_of(query)
        heads = [self.heads[way] for way in shares]
        return heads[0] if len(heads) == 1 else blend(heads, list(shares.values()))

    def legal_matter_logits(self, queries: Sequence[CaseFeatures]) -> Tensor:
        vectors = self.encoder.whole_texts([query.words.astype(np.int64) for query in queries]).detach()
        logits: Tensor = self.legal_matter(self.idfs, queries, vectors)
        return logits

    def forget_labels(self) -> None:
        """Reset the tagger, the projection and the heads, which learn from labelled pairs."""
        self.tagger = Tagger(self.encoder.dimensions).to(self.device).eval()
        self.projection = Projection(self.encoder.dimensions).to(self.device)
        self.heads: dict[Way, Head] = {"facts": UNTRAINED, "judgment": UNTRAINED}

    def save(self, folder: Path, language: str) -> None:
        """Write the language's files. With a transformer only its heads are written, beside the others."""
        description: dict[str, object] = {
            "format": BUNDLE_FORMAT,
            "heads": {way: asdict(head) for way, head in self.heads.items()},
        }
        if self.pin:
            names, tensors = head_files(language), compress(self._weights_of(HEAD_MODULES))
            description["encoder"] = asdict(self.pin)
            if self.passages:
                description["passages"] = asdict(self.passages.settings)
        else:
            names = f"{language}.json", f"{language}.safetensors"
            tensors = compress(self.state_dict())
            tensors |= {"idfs": torch.from_numpy(self.idfs), "boosts": torch.from_numpy(self.boosts)}
            description["settings"] = asdict(self.settings)
            description["labels"] = [(label.kind, label.name) for label in self.labels]
            description["vocabulary"] = self.encoder.vocabulary
        (folder / names[1]).write_bytes(save(tensors))
        (folder / names[0]).write_text(json.dumps(description, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path, language: str, device: torch.device | None = None) -> Self:
        """Load a language, with the folder's transformer if it has heads for it.

        Raises `Error` for damaged files.
        """
        parameters = cls.load_small(folder, language).to(device or "cpu")
        if (pin := Pin.read(folder)) and (folder / head_files(language)[0]).exists():
            parameters._load_heads(folder, language, pin)
        return parameters.requires_grad_(False)

    @classmethod
    def load_small(cls, folder: Path, language: str) -> Self:
        with _reading(folder, language):
            description, tensors = _read(folder, language, f"{language}.json", f"{language}.safetensors")
            labels = [Basis(kind, name) for kind, name in description["labels"]]
            idfs, boosts = tensors.pop("idfs").numpy().copy(), tensors.pop("boosts", None)
            widths = Widths(
                tensors["encoder.sentence_embeddings"].shape[1],
                tensors["encoder.case_embeddings"].shape[1],
                tensors.get("affinity.embeddings", torch.empty(1, 1)).shape[1],
            )
            settings = Settings(**description["settings"])
            # Initial weights are overwritten at once; drawing them must not move the caller's random state.
            with torch.random.fork_rng(devices=[]):
                parameters = cls(description["vocabulary"], labels, idfs, widths, settings)
            if boosts is not None:
                parameters.boosts = boosts.numpy().copy()
            parameters.load_state_dict(parameters._weights_of(LATER_MODULES) | expand(tensors), assign=True)
            parameters._take_heads(description)
        return parameters.eval().requires_grad_(False)

    def _load_heads(self, folder: Path, language: str, pin: Pin) -> None:
        with _reading(folder, language):
            description, stored = _read(folder, language, *head_files(language))
            if Pin(**description["encoder"]) != pin:
                raise Error(f"{folder / head_files(language)[0]} was trained for another encoder")
            self.pin, encoder = pin, transformer_of(pin, folder, self.device)
            if "passages" in description:
                self.passages = PassageEncoder(encoder, PassageSettings(**description["passages"]))
            else:
                self.adapter = Adapter(encoder, self.widths.sentences, self.widths.cases).to(self.device)
            tensors = expand(stored)
            heads = {name: tensors[name] for name in self._weights_of(HEAD_MODULES)}
            self.load_state_dict(self.state_dict() | heads)
            self._take_heads(description)

    def _take_heads(self, description: dict[str, Any]) -> None:
        stored = description["heads"]
        self.heads = {way: Head(**stored[way]) for way in dict.fromkeys([*stored, *self.heads])}

    def _weights_of(self, modules: tuple[str, ...]) -> dict[str, Tensor]:
        return {name: value for name, value in self.state_dict().items() if name.startswith(modules)}


def transformer_of(pin: Pin, model: Path, device: torch.device) -> SentenceEncoder:
    """Load the encoder that the folder `model` pins. transformers is an extra, and slow to import."""
    require_transformers()
    from legalretrieve_reranker.encoders.transformer.loading import load_encoder

    return load_encoder(pin, device, model)


def _read(
    folder: Path, language: str, described: str, stored: str
) -> tuple[dict[str, Any], dict[str, Tensor]]:
    description = json.loads((folder / described).read_bytes())
    return migrations.described(description, language), migrations.renamed(load_file(folder / stored))


@contextmanager
def _reading(folder: Path, language: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as cause:
        raise Error(f"the {language} files of the model in {folder} are damaged") from cause
