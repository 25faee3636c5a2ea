"""The default score: words, legal basis, whole case and one batched transport over the rationales."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from legalretrieve_reranker.affinity import EPSILON, affinity, transport_plan
from legalretrieve_reranker.errors import TooLongError
from legalretrieve_reranker.networks import Networks
from legalretrieve_reranker.profile import VECTOR_SCALE, Profile
from legalretrieve_reranker.tagger import RATIONALES
from legalretrieve_reranker.terms import (
    Floats,
    Hashes,
    WeightedTerms,
    frequency_weights,
    overlaps,
    term_weights,
)

BATCH_CELLS = 1 << 19
MAX_CELLS = 100_000_000


@dataclass(frozen=True, slots=True)
class Match:
    """A scored pair. `targets` and `gains` have one item for each of the query's rationales."""

    query: Profile
    candidate: Profile
    score: float
    similar: bool  # False when the score is no more than unrelated texts get
    signals: NDArray[np.float64]  # the four `PARTS` before weighting
    targets: NDArray[np.int64]  # the candidate's rationale that receives the most mass
    gains: Floats  # each one's share of the alignment signal; 0 where it is not aligned


def match(networks: Networks, query: Profile, candidates: Sequence[Profile]) -> list[Match]:
    head = networks.head
    targets, gains = _align(networks, query, candidates)
    signals = np.column_stack(
        [
            _shared_words(networks, query, candidates),
            _shared_basis(query, candidates),
            (np.stack([candidate.vector for candidate in candidates]) * query.vector).sum(1).clip(min=0),
            gains.sum(1, dtype=np.float64),
        ]
    )
    scores = 1 / (1 + np.exp(-head.baseline - signals @ head.weights))
    return [
        Match(query, candidate, score, score >= head.similar_from, signals[at], targets[at], gains[at])
        for at, (candidate, score) in enumerate(zip(candidates, scores.tolist(), strict=True))
    ]


def _shared_words(networks: Networks, query: Profile, candidates: Sequence[Profile]) -> NDArray[np.float64]:
    """The square root of the TF-IDF cosine. Both texts' rarities are applied on the query's side."""
    weights = term_weights(networks.rarities, query.terms, query.counts) ** 2
    weights /= frequency_weights(query.counts) * query.term_norm
    terms = [candidate.terms for candidate in candidates]
    at, met = overlaps(WeightedTerms(query.terms, weights), terms)
    counts = np.concatenate([candidate.counts for candidate in candidates])[at]
    norms = np.array([candidate.term_norm for candidate in candidates])
    return np.sqrt(_sum_by_candidate(terms, at, met * frequency_weights(counts)) / norms)


def _shared_basis(query: Profile, candidates: Sequence[Profile]) -> NDArray[np.float64]:
    terms = [candidate.basis_terms for candidate in candidates]
    at, met = overlaps(WeightedTerms(query.basis_terms, query.basis_weights), terms)
    weights = np.concatenate([candidate.basis_weights for candidate in candidates])[at]
    return _sum_by_candidate(terms, at, met * weights)


def _sum_by_candidate(terms: list[Hashes], at: NDArray[np.intp], values: Floats) -> NDArray[np.float64]:
    owners = np.searchsorted(np.cumsum([len(item) for item in terms]), at, side="right")
    return np.bincount(owners, values, len(terms)).astype(np.float64)


@torch.inference_mode()
def _align(
    networks: Networks, query: Profile, candidates: Sequence[Profile]
) -> tuple[NDArray[np.int64], Floats]:
    """Each query rationale's partner in the plan, and its mass times how closely the two agree."""
    targets = np.zeros((len(candidates), len(query.masses)), np.int64)
    gains = np.zeros(targets.shape, np.float32)
    limit = networks.head.aligned_below
    for batch in _batches(query, candidates):
        vectors_a, types_a, mass_a = _padded([query], networks.device)
        vectors_b, types_b, mass_b = _padded([candidates[at] for at in batch], networks.device)
        cost = affinity(vectors_a, vectors_b, types_a, types_b)
        best = transport_plan(cost, mass_a.expand(len(batch), -1), mass_b).max(2, keepdim=True).indices
        closeness = ((limit - cost.gather(2, best)) / (limit - EPSILON)).clamp_min(0)
        targets[batch] = best.squeeze(2).cpu().numpy()
        gains[batch] = (mass_a * closeness.squeeze(2)).cpu().numpy()
    return targets, gains


def _batches(query: Profile, candidates: Sequence[Profile]) -> Iterator[list[int]]:
    """Candidates of like length together, so that little is padding and a batch stays in the cache."""
    rows = len(query.masses)
    sizes = [len(candidate.masses) for candidate in candidates]
    if rows * max(sizes) > MAX_CELLS:
        raise TooLongError(
            f"the texts are too long to align: {rows:,} key sentences against {max(sizes):,}, "
            f"and the limit is {MAX_CELLS:,} pairs"
        )
    batch: list[int] = []
    for at in np.argsort(sizes).tolist():
        # A candidate's vectors cost as much to pad as a few dozen rows of the plan.
        if batch and (len(batch) + 1) * sizes[at] * (rows + 32) > BATCH_CELLS:
            yield batch
            batch = []
        if rows and sizes[at]:
            batch.append(at)
    if batch:
        yield batch


def _padded(profiles: list[Profile], device: torch.device) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Rationale vectors [B, N, D], one-hot types [B, N, 4] and masses [B, N]."""
    shape = len(profiles), max(len(profile.masses) for profile in profiles)
    vectors = np.zeros((*shape, len(profiles[0].vector)), np.int8)
    labels, masses = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
    for row, profile in enumerate(profiles):
        size = len(profile.masses)
        vectors[row, :size] = profile.rationale_vectors
        labels[row, :size] = profile.labels[profile.labels > 0]
        masses[row, :size] = profile.masses
    return (
        torch.as_tensor(vectors, device=device).float().div_(VECTOR_SCALE),
        functional.one_hot(torch.as_tensor(labels, device=device), len(RATIONALES)).float(),
        torch.as_tensor(masses, device=device),
    )
