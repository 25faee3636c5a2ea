"""A text's legal basis as a vector: what it states, and what its facts suggest where it is silent."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.encoders.word_vectors import bag, count_rows
from legalretrieve_reranker.features.terms import Floats, WeightedTerms, hash_basis, idf
from legalretrieve_reranker.records import Basis

# Charges and causes are rival answers to one question, so they share a distribution.
GROUPS = {"charge": 0, "cause": 0, "statute": 1, "case": 2}
# These shares only keep the vector within unit length: the head has its own weight for each group.
GROUP_SHARES = np.array([0.6, 0.25, 0.15])
MIN_PROBABILITY = 0.004
# Two vague guesses would otherwise agree as well as two judgments that state one charge.
PREDICTED_WEIGHT = 0.7


class BasisPredictor(nn.Module):
    """A linear classifier of low rank over TF-IDF words, with one softmax for each group of labels."""

    importance: Tensor

    def __init__(self, words: int, dimensions: int, labels: list[Basis]) -> None:
        super().__init__()
        self.labels = labels
        self.terms = hash_basis(labels)
        self.groups = np.array([GROUPS[label.kind] for label in labels], np.int64)
        self.is_cause = np.array([label.kind == "cause" for label in labels], np.bool_)
        self.embeddings = nn.Parameter(torch.zeros(words + 1, dimensions))
        self.classify = nn.Linear(dimensions, max(1, len(labels)))
        self.register_buffer("importance", torch.zeros(words + 1))

    def forward(self, texts: Sequence[Rows]) -> Tensor:
        """Return log-probabilities [len(texts), len(labels)]."""
        owners, rows, counts = count_rows(texts, len(self.embeddings))
        weights = counts**0.3 * self.importance.cpu().numpy()[rows]
        weights /= np.sqrt(np.bincount(owners, weights**2))[owners] + 1e-9
        vectors = bag(self.embeddings, rows, np.bincount(owners, minlength=len(texts)), weights)
        logits = self.classify(vectors)[:, : len(self.labels)]
        result = torch.empty_like(logits)
        for group in set(self.groups.tolist()):
            members = torch.as_tensor(self.groups == group, device=logits.device)
            result[:, members] = logits[:, members].log_softmax(1)
        return result


def basis_vector(
    predictor: BasisPredictor, idfs: NDArray[np.uint8], stated: list[Basis], predicted: Floats
) -> WeightedTerms:
    """Return square roots of probabilities, so that a dot product is a Bhattacharyya coefficient.

    Stated items share their group's probability by IDF. `predicted` has a probability for each label.
    """
    terms, groups = hash_basis(stated), np.array([GROUPS[item.kind] for item in stated], np.int64)
    weights = idf(idfs, terms)
    totals = np.bincount(groups, weights, len(GROUP_SHARES))
    likely = (predicted >= MIN_PROBABILITY) & (totals[predictor.groups] == 0)
    shares = np.concatenate(
        [
            weights / totals[groups] * GROUP_SHARES[groups],
            predicted[likely] * GROUP_SHARES[predictor.groups[likely]] * PREDICTED_WEIGHT**2,
        ]
    )
    terms, first = np.unique(np.concatenate([terms, predictor.terms[likely]]), return_index=True)
    return WeightedTerms(terms, np.sqrt(shares[first], dtype=np.float32))


def civil_probability(predictor: BasisPredictor, stated: list[Basis], predicted: Floats) -> float:
    """Return the probability that the case is civil and not criminal, or 0.5 without evidence."""
    if kinds := {item.kind for item in stated} & {"charge", "cause"}:
        return float("charge" not in kinds)
    civil, total = float(predicted[predictor.is_cause].sum()), float(predicted[predictor.groups == 0].sum())
    return civil / total if total else 0.5


def probability(kind: str, weight: float) -> float:
    """Return the predicted probability behind a weight of `basis_vector`."""
    return float((weight / PREDICTED_WEIGHT) ** 2 / GROUP_SHARES[GROUPS[kind]])
