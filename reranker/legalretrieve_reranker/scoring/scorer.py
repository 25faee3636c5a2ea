"""The default score: words, legal basis, whole case and one batched transport over the rationales."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from legalretrieve_reranker.errors import TooLongError
from legalretrieve_reranker.features.profile import VECTOR_SCALE, Profile
from legalretrieve_reranker.features.tagger import RATIONALES
from legalretrieve_reranker.features.terms import Floats, overlaps
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.alignment import EPSILON, affinity, transport_plan
from legalretrieve_reranker.scoring.head import opposed_below, partial_from
from legalretrieve_reranker.scoring.lexical import shared_words
from legalretrieve_reranker.text.language import VOICES
from legalretrieve_reranker.text.stances import conflicts

BATCH_CELLS = 1 << 18
MAX_CELLS = 100_000_000
# The cost from which two sentences have nothing in common: a cosine of about 0.3.
UNRELATED_FROM = 1.1
# Taken off the legal basis between a civil and a criminal case. Few English texts are read as stating either.
OTHER_FIELD = {"zh": 1.0, "en": 0.0}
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


class _Padded(NamedTuple):
    vectors: torch.Tensor  # [B, N, D], times `VECTOR_SCALE`
    types: torch.Tensor  # [B, N, 4], one-hot
    masses: torch.Tensor  # [B, N], 0 for padding
    voice_costs: torch.Tensor  # [B, N]


class _Rationales:
    """Those of some profiles, end to end."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._sizes = np.array([len(profile.masses) for profile in profiles])
        self._starts = self._sizes.cumsum() - self._sizes
        self._vectors = [profile.rationale_vectors for profile in profiles]
        self._masses = np.concatenate([profile.masses for profile in profiles])
        labels = np.concatenate([profile.labels for profile in profiles])
        voices = np.concatenate([profile.voices for profile in profiles])
        self._types = np.eye(len(RATIONALES), dtype=np.float32).take(labels[labels > 0], 0)
        self._voice_costs = VOICE_COSTS.take(voices[labels > 0])

    def padded(self, chosen: list[int], device: torch.device) -> _Padded:
        sizes = self._sizes[chosen]
        columns = np.arange(sizes.max())
        real = columns < sizes[:, None]
        places = (self._starts[chosen, None] + columns) * real
        vectors = np.empty((*real.shape, self._vectors[0].shape[1]), np.float32)
        for row, at, size in zip(vectors, chosen, sizes.tolist(), strict=True):
            row[:size], row[size:] = self._vectors[at], 0
        parts = vectors, self._types.take(places, 0), self._masses[places] * real, self._voice_costs[places]
        return _Padded(*(torch.as_tensor(part, device=device) for part in parts))


def match(parameters: LanguageParameters, query: Profile, candidates: Sequence[Profile]) -> list[Match]:
    head = parameters.heads[query.form]
    targets, costs = _align(query, candidates, parameters.device)
    related = np.where(costs < opposed_below(parameters, query), targets, -1)
    opposed = conflicts(query.stances, [candidate.stances for candidate in candidates], related)
    gains = ~opposed * query.masses * ((UNRELATED_FROM - costs) / (UNRELATED_FROM - EPSILON)).clip(min=0)
    signals = np.column_stack(
        [
            shared_words(parameters.idfs, query, candidates),
            _shared_basis(query, candidates),
            (np.stack([candidate.vector for candidate in candidates]) * query.vector).sum(1).clip(min=0),
            gains.sum(1, dtype=np.float64),
        ]
    )
    lowest = partial_from(parameters, query)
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
    apart: NDArray[np.float64] = np.array([candidate.civil - query.civil for candidate in candidates])
    return shared - OTHER_FIELD[query.language] * apart**4


@torch.inference_mode()
def _align(
    query: Profile, candidates: Sequence[Profile], device: torch.device
) -> tuple[NDArray[np.int64], Floats]:
    """Each query rationale's partner in the plan, and the cost between the two."""
    targets = np.zeros((len(candidates), len(query.masses)), np.int64)
    costs = np.full(targets.shape, UNRELATED_FROM, np.float32)
    ours, theirs = _Rationales([query]).padded([0], device), _Rationales(candidates)
    for batch in _batches(query, candidates):
        cost, plan = (part.cpu().numpy() for part in _solve(ours, theirs.padded(batch, device)))
        best = targets[batch] = plan.argmax(2)  # several times quicker than torch's
        costs[batch] = np.take_along_axis(cost, best[..., None], 2)[..., 0]
    return targets, costs


@torch.inference_mode()
def solve(
    query: Profile, candidates: list[Profile], device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    """The costs and the plans [B, M, N] from the query's rationales to each candidate's."""
    everyone = list(range(len(candidates)))
    return _solve(_Rationales([query]).padded([0], device), _Rationales(candidates).padded(everyone, device))


def _solve(ours: _Padded, theirs: _Padded) -> tuple[torch.Tensor, torch.Tensor]:
    # Both sides' scale is taken off the smaller.
    cost = affinity(ours.vectors / VECTOR_SCALE**2, theirs.vectors, ours.types, theirs.types)
    masses = ours.masses.expand(len(cost), -1)
    return cost, transport_plan(cost + theirs.voice_costs.unsqueeze(1), masses, theirs.masses)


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
