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
from legalretrieve_reranker.terms import Floats, overlaps
from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.text.stances import conflicts
from legalretrieve_reranker.verdicts import opposed_below, partial_from
from legalretrieve_reranker.wording import shared_words

BATCH_CELLS = 1 << 19
MAX_CELLS = 100_000_000
# The cost from which two sentences have nothing in common: a cosine of about 0.3.
UNRELATED_FROM = 1.1
# Taken off the legal basis between a civil and a criminal case. Few English texts are read as stating either.
OTHER_FIELD = {"zh": 0.4, "en": 0.0}
# Added to a sentence's cost in the plan, so that of two like sentences the court's finding is the partner.
VOICE_COSTS = np.array([0 if voice in (None, "court") else 0.12 for voice in VOICES], np.float32)


@dataclass(frozen=True, slots=True)
class Match:
    """A scored pair. The last four arrays have one item for each of the query's rationales."""

    query: Profile
    candidate: Profile
    score: float
    similar: bool  # whether it is at least a partial match
    signals: NDArray[np.float64]  # the `SIGNALS` before weighting
    targets: NDArray[np.int64]  # the candidate's rationale that receives the most mass
    costs: Floats  # of sending it there
    opposed: NDArray[np.bool_]  # whether the two give opposite answers on one point
    gains: Floats  # each one's share of the transport signal


def match(networks: Networks, query: Profile, candidates: Sequence[Profile]) -> list[Match]:
    head = networks.heads[query.form]
    targets, costs = _align(query, candidates, networks.device)
    related = np.where(costs < opposed_below(networks, query), targets, -1)
    opposed = conflicts(query.stances, [candidate.stances for candidate in candidates], related)
    gains = ~opposed * query.masses * ((UNRELATED_FROM - costs) / (UNRELATED_FROM - EPSILON)).clip(min=0)
    signals = np.column_stack(
        [
            shared_words(networks.rarities, query, candidates),
            _shared_basis(query, candidates),
            (np.stack([candidate.vector for candidate in candidates]) * query.vector).sum(1).clip(min=0),
            gains.sum(1, dtype=np.float64),
        ]
    )
    lowest = partial_from(networks, query)
    scores = 1 / (1 + np.exp(-head.baseline - signals @ head.weights))
    return [
        Match(query, candidate, score, score >= lowest, *own)
        for candidate, score, *own in zip(
            candidates, scores.tolist(), signals, targets, costs, opposed, gains, strict=True
        )
    ]


def _shared_basis(query: Profile, candidates: Sequence[Profile]) -> NDArray[np.float64]:
    owners, at, place = overlaps(query.basis_terms, [candidate.basis_terms for candidate in candidates])
    weights = np.concatenate([candidate.basis_weights for candidate in candidates])[at]
    shared = np.bincount(owners, query.basis_weights[place] * weights, len(candidates))
    apart = np.array([candidate.civil - query.civil for candidate in candidates])
    return shared - OTHER_FIELD[query.language] * apart**2


@torch.inference_mode()
def _align(
    query: Profile, candidates: Sequence[Profile], device: torch.device
) -> tuple[NDArray[np.int64], Floats]:
    """Each query rationale's partner in the plan, and the cost between the two."""
    targets = np.zeros((len(candidates), len(query.masses)), np.int64)
    costs = np.full(targets.shape, UNRELATED_FROM, np.float32)
    for batch in _batches(query, candidates):
        cost, plan = solve(query, [candidates[at] for at in batch], device)
        best = plan.max(2, keepdim=True).indices
        targets[batch] = best.squeeze(2).cpu().numpy()
        costs[batch] = cost.gather(2, best).squeeze(2).cpu().numpy()
    return targets, costs


@torch.inference_mode()
def solve(
    query: Profile, candidates: list[Profile], device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    """The costs and the plans [B, M, N] from the query's rationales to each candidate's."""
    vectors_a, types_a, mass_a, _ = _padded([query], device)
    vectors_b, types_b, mass_b, voice_costs = _padded(candidates, device)
    cost = affinity(vectors_a, vectors_b, types_a, types_b)
    return cost, transport_plan(cost + voice_costs.unsqueeze(1), mass_a.expand(len(candidates), -1), mass_b)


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


def _padded(profiles: list[Profile], device: torch.device) -> tuple[torch.Tensor, ...]:
    """Rationale vectors [B, N, D], one-hot types [B, N, 4], masses [B, N] and voice costs [B, N]."""
    shape = len(profiles), max(len(profile.masses) for profile in profiles)
    vectors = np.zeros((*shape, len(profiles[0].vector)), np.int8)
    labels, voices = np.zeros((2, *shape), np.int64)
    masses = np.zeros(shape, np.float32)
    for row, profile in enumerate(profiles):
        size = len(profile.masses)
        vectors[row, :size] = profile.rationale_vectors
        rationales = profile.labels > 0
        labels[row, :size], voices[row, :size] = profile.labels[rationales], profile.voices[rationales]
        masses[row, :size] = profile.masses
    return (
        torch.as_tensor(vectors, device=device).float().div_(VECTOR_SCALE),
        functional.one_hot(torch.as_tensor(labels, device=device), len(RATIONALES)).float(),
        torch.as_tensor(masses, device=device),
        torch.as_tensor(VOICE_COSTS[voices], device=device),
    )
