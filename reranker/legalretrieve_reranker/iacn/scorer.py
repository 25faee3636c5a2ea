"""A bundle's IACN: scores for reranking, and the explained answer to a triplet."""

from collections.abc import Iterator, Sequence
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.errors import Error, MissingWeightsError, TextError
from legalretrieve_reranker.iacn.explanation import passages
from legalretrieve_reranker.iacn.network import OUTPUT_GAIN, WINDOW, Network
from legalretrieve_reranker.iacn.reading import IacnInput, Outline, partly_read
from legalretrieve_reranker.iacn.records import Element, ElementMatch, Triplet
from legalretrieve_reranker.iacn.storage import Weights, file_names
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.notices import Notice

BATCH_WORDS = 1 << 14

# A text, and the features or analysis that were made of it.
Outlined = tuple[str, Outline]

_loaded: WeakKeyDictionary[Bundle, dict[torch.device, "Iacn"]] = WeakKeyDictionary()
_loading = Lock()


class Iacn:
    """A model's IACN, safe across threads. Each language's weights load when first needed."""

    def __init__(self, bundle: Bundle, device: torch.device) -> None:
        listed = {path.name for path in bundle.files}
        self.languages = [code for code in bundle.languages if listed.issuperset(file_names(code))]
        self._folder = bundle.folder
        self._device = device
        self._weights: dict[str, Weights] = {}

    @classmethod
    def of(cls, bundle: Bundle, device: torch.device | str) -> "Iacn":
        """Return the bundle's IACN on the device: the same object for as long as the bundle lives."""
        device = torch.device(device)
        with _loading:
            return _loaded.setdefault(bundle, {}).setdefault(device, cls(bundle, device))

    def weights(self, language: str) -> Weights:
        """Return a language's weights. Raises `MissingWeightsError` if the model has none."""
        if language not in self.languages:
            raise MissingWeightsError(
                f"the model in {self._folder} has no IACN weights for {LANGUAGES[language].name}: "
                "add them with `legalretrieve train iacn`"
            )
        with _loading:
            if language not in self._weights:
                weights = Weights.load(self._folder, language)
                weights.network.to(self._device)
                self._weights[language] = weights
            return self._weights[language]

    def scores(self, query_text: str, query_features: Outline, candidates: Sequence[Outlined]) -> list[float]:
        """Return a score in [0, 1] for each candidate, whatever the others are.

        With no known word it is 0.
        """
        weights = self.weights(_one_language([(query_text, query_features), *candidates]))
        query = weights.lexicon.read(query_text, query_features).rows
        texts = [weights.lexicon.read(*candidate).rows for candidate in candidates]
        scores: list[float] = pair_logits(weights.network, query, texts).sigmoid().tolist()
        return scores

    @torch.inference_mode()
    def triplet(self, a: Outlined, b: Outlined, c: Outlined) -> Triplet:
        """Say which of B and C is closer to A.

        Raises `Error` if their languages differ or one has no known word.
        """
        language = _one_language([a, b, c])
        weights = self.weights(language)
        readings, notices = [], []
        for name, (text, outline) in zip("ABC", (a, b, c), strict=True):
            reading = weights.lexicon.read(text, outline)
            if not len(reading.rows):
                raise TextError(f"text {name} has no word that the model knows")
            if counts := partly_read(outline):
                notices.append(Notice("iacn_long_text", name=name, **counts))
            readings.append(reading)
        # Each pair runs alone, so swapping B and C swaps the two results to the last bit.
        logit_b, with_b = _explained(weights.network, readings[0], readings[1])
        logit_c, with_c = _explained(weights.network, readings[0], readings[2])
        if logit_b == logit_c:
            notices.append(Notice("iacn_tie"))
        # A tie goes by the texts, not by their places.
        b_is_closer = (logit_b, b[0]) >= (logit_c, c[0])
        probability = float(1 / (1 + np.exp(-abs(logit_b - logit_c))))
        return Triplet(language, "b" if b_is_closer else "c", probability, with_b, with_c, notices)


@torch.inference_mode()
def pair_logits(network: Network, query: Rows, texts: Sequence[Rows]) -> Tensor:
    """Return the query's logit with each text, on the CPU; minus infinity where either has no word."""
    logits = torch.full([len(texts)], -torch.inf, dtype=torch.float64)
    if len(query):
        primary = network.encode([query])
        for batch in _batches(len(query), [len(text) for text in texts]):
            found = network.interact(primary, network.encode([texts[at] for at in batch]))
            logits[batch] = found.logits.flatten().to(logits)
    return logits


def _batches(query_size: int, sizes: list[int]) -> Iterator[list[int]]:
    """Group texts of similar length. The query is routed anew for each, so its size counts for each."""
    batch: list[int] = []
    for at in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and (len(batch) + 1) * (query_size + sizes[at] + WINDOW) > BATCH_WORDS:
            yield batch
            batch = []
        if sizes[at]:
            batch.append(at)
    if batch:
        yield batch


def _one_language(texts: Sequence[Outlined]) -> str:
    first, *others = dict.fromkeys(outline.language for _, outline in texts)
    if others:
        names = LANGUAGES[first].name, LANGUAGES[others[0]].name
        raise Error(f"cannot compare across languages: one text is {names[0]} and another {names[1]}")
    return first


def _explained(network: Network, anchor: IacnInput, other: IacnInput) -> tuple[float, ElementMatch]:
    found = network.interact(network.encode([anchor.rows]), network.encode([other.rows]))
    elements = zip(
        found.contributions[0, 0, 0].tolist(),
        passages(anchor, found.couplings_a[0, 0, 0]),
        passages(other, found.couplings_b[0, 0, 0]),
        strict=True,
    )
    logit = found.logits.double()
    return logit.item(), ElementMatch(
        logit.sigmoid().item(),
        OUTPUT_GAIN * network.bias.item(),
        found.matrices[0, 0, 0].clamp(-1, 1).tolist(),
        [Element(*parts) for parts in elements],
    )
