"""One batched transport from a query's rationales to those of each candidate."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from legalretrieve_reranker.errors import TooLongError
from legalretrieve_reranker.features.case_features import VECTOR_SCALE, CaseFeatures
from legalretrieve_reranker.features.tagger import RATIONALES
from legalretrieve_reranker.features.terms import Floats
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.scoring.affinity import EPSILON, affinity, transport_plan
from legalretrieve_reranker.text.language import VOICES

BATCH_CELLS = 1 << 18
MAX_CELLS = 100_000_000
# The cost from which two sentences have nothing in common: a cosine of about 0.3.
UNRELATED_FROM = 1.1
# Added to a sentence's cost in the plan, so that of two like sentences the court's finding is the partner.
VOICE_COSTS = np.array([0 if voice in (None, "court") else 0.12 for voice in VOICES], np.float32)


class Partners(NamedTuple):
    """The result of `align`. Each array has a row per candidate and a column per rationale of the query."""

    targets: NDArray[np.int64]  # the candidate's rationale that receives the most mass
    costs: Floats  # the cost between the two
    gains: Floats  # the pair's share of the alignment signal


class _Padded(NamedTuple):
    vectors: torch.Tensor  # [B, N, D], times `VECTOR_SCALE`
    types: torch.Tensor  # [B, N, 4], one-hot
    masses: torch.Tensor  # [B, N], 0 for padding
    voice_costs: torch.Tensor  # [B, N]


class _RationaleBatch:
    """The rationales of several cases, laid end to end for padding."""

    def __init__(self, cases: Sequence[CaseFeatures]) -> None:
        self._sizes = np.array([len(features.masses) for features in cases])
        self._starts = self._sizes.cumsum() - self._sizes
        self._vectors = [features.rationale_vectors for features in cases]
        self._masses = np.concatenate([features.masses for features in cases])
        labels = np.concatenate([features.labels for features in cases])
        voices = np.concatenate([features.voices for features in cases])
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


@torch.inference_mode()
def align(query: CaseFeatures, candidates: Sequence[CaseFeatures], device: torch.device) -> Partners:
    """Find the partner of each query rationale in each candidate. Raises as `check_alignable` does."""
    targets = np.zeros((len(candidates), len(query.masses)), np.int64)
    costs = np.full(targets.shape, UNRELATED_FROM, np.float32)
    ours, theirs = _RationaleBatch([query]).padded([0], device), _RationaleBatch(candidates)
    for batch in _batches(query, candidates):
        cost, plan = (part.cpu().numpy() for part in _solve(ours, theirs.padded(batch, device)))
        best = targets[batch] = plan.argmax(2)  # several times quicker than torch's
        costs[batch] = np.take_along_axis(cost, best[..., None], 2)[..., 0]
    gains = query.masses * ((UNRELATED_FROM - costs) / (UNRELATED_FROM - EPSILON)).clip(min=0)
    return Partners(targets, costs, gains)


@torch.inference_mode()
def solve(
    query: CaseFeatures, candidates: list[CaseFeatures], device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the costs and the plans [B, M, N] from the query's rationales to each candidate's."""
    everyone = list(range(len(candidates)))
    return _solve(
        _RationaleBatch([query]).padded([0], device), _RationaleBatch(candidates).padded(everyone, device)
    )


def _solve(ours: _Padded, theirs: _Padded) -> tuple[torch.Tensor, torch.Tensor]:
    # Both sides are scaled. Dividing only the query's vectors is quicker, since they are fewer.
    cost = affinity(ours.vectors / VECTOR_SCALE**2, theirs.vectors, ours.types, theirs.types)
    masses = ours.masses.expand(len(cost), -1)
    return cost, transport_plan(cost + theirs.voice_costs.unsqueeze(1), masses, theirs.masses)


def check_alignable(query: CaseFeatures, candidate: CaseFeatures) -> None:
    """Raise `TooLongError` if the plan between the two would have more than `MAX_CELLS`."""
    rows, columns = len(query.masses), len(candidate.masses)
    if rows * columns > MAX_CELLS:
        raise TooLongError(Notice("too_long_to_align", ours=rows, theirs=columns, limit=MAX_CELLS))


def _batches(query: CaseFeatures, candidates: Sequence[CaseFeatures]) -> Iterator[list[int]]:
    """Group candidates of similar length, so that little is padding and a batch stays in the cache."""
    rows = len(query.masses)
    sizes = [len(candidate.masses) for candidate in candidates]
    check_alignable(query, candidates[sizes.index(max(sizes))])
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
