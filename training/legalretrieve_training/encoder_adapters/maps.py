"""Fit the two linear maps from a transformer's width to the model's, in closed form and without labels."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.encoders.transformer.adapter import Adapter
from legalretrieve_reranker.encoders.word_vectors import WordEncoder
from legalretrieve_reranker.features.extract import body
from legalretrieve_reranker.features.terms import word_hashes
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_training.loop import Run

CASES_AT_ONCE = 256
STRETCH_SENTENCES = (2, 6, 18, 54)
# 0 keeps each direction's spread, and 0.5 makes them all equal.
WHITENING = 0.25
RIDGE = 0.01


def sentence_map(moments: Tensor, total: Tensor, dimensions: int) -> Tensor:
    """The principal directions [W, dimensions] of vectors X, given XᵀX and their sum, partly whitened.

    The direction of the mean goes first: all legal sentences share it, and it makes any two look alike.
    """
    mean = functional.normalize(total, dim=0)
    without_mean = torch.eye(len(mean), dtype=mean.dtype) - mean.outer(mean)
    values, directions = torch.linalg.eigh(without_mean @ moments @ without_mean)
    values, directions = values.flip(0)[:dimensions], directions.flip(1)[:, :dimensions]
    scaled = without_mean @ directions / (values / values[0]).clamp_min(1e-3) ** WHITENING
    return functional.pad(scaled, (0, dimensions - len(values)))


def ridge(moments: Tensor, cross: Tensor) -> Tensor:
    """The B that brings XB closest to Y, given XᵀX and XᵀY."""
    penalty = RIDGE * moments.diagonal().mean() * torch.eye(len(moments), dtype=moments.dtype)
    solution: Tensor = torch.linalg.solve(moments + penalty, cross)
    return solution


@torch.no_grad()
def fit_maps(adapter: Adapter, small: WordEncoder, analyses: Sequence[Analysis], run: Run) -> None:
    """A general encoder does not know what makes two cases alike in law. The small one does, and teaches it.

    Each stretch of a case, short or long, is mapped as near as can be to the small encoder's vector for it.
    """
    width = adapter.encoder.width
    moments, stretch_moments = torch.zeros(2, width, width, dtype=torch.float64)
    total, cross = moments.new_zeros(width), moments.new_zeros(width, small.case_dimensions)
    for start in range(0, len(analyses), CASES_AT_ONCE):
        batch = analyses[start : start + CASES_AT_ONCE]
        bodies = [body(np.array(analysis.sections)) for analysis in batch]
        read = adapter.read(batch, bodies)
        units = functional.normalize(read, dim=1).double()
        moments += units.T @ units
        total += units.sum(0)
        by_case = torch.split(read, list(map(len, bodies)))
        for analysis, inside, vectors in zip(batch, bodies, by_case, strict=True):
            given, wanted = _stretches(small, analysis, np.flatnonzero(inside), vectors)
            stretch_moments += given.T @ given
            cross += given.T @ wanted
        run.report(f"{batch[0].language}: encoded {start + len(batch):,} of {len(analyses):,} cases")
    adapter.sentence_map.copy_(sentence_map(moments, total, small.dimensions))
    adapter.case_map.copy_(ridge(stretch_moments, cross))


def _stretches(
    small: WordEncoder, analysis: Analysis, inside: np.ndarray, vectors: Tensor
) -> tuple[Tensor, Tensor]:
    """Unit vectors for runs of the sentences `inside`: the transformer's, and the small encoder's."""
    words, lengths = word_hashes(analysis)
    rows = np.split(small.rows(words), np.cumsum(lengths)[:-1])
    stretches = [inside[at : at + size] for size in STRETCH_SENTENCES for at in range(0, len(inside), size)]
    given = functional.normalize(torch.stack([vectors[own].sum(0) for own in stretches]), dim=1)
    wanted = small.whole_texts([np.concatenate([rows[at] for at in own]) for own in stretches])
    return given.double(), wanted.double()
