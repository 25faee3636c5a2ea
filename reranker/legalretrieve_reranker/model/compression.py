"""Storage of weights: word tables in 8 bits with a scale for each row, and all else in half precision."""

from collections.abc import Mapping

import torch
from torch import Tensor

SCALE = ".scale"


def compress(weights: Mapping[str, Tensor], matrices: str | None = None) -> dict[str, Tensor]:
    """Return the weights as stored. Matrices whose names start with `matrices` are treated as word tables."""
    stored = {}
    for name, tensor in weights.items():
        if name.endswith("embeddings") or (matrices and name.startswith(matrices) and tensor.dim() == 2):
            scale = tensor.abs().amax(1, keepdim=True).clamp_min(1e-12) / 127
            stored[name], stored[name + SCALE] = (tensor / scale).round().to(torch.int8), scale
        else:
            stored[name] = tensor.half()
    return {name: tensor.cpu().contiguous() for name, tensor in stored.items()}


def expand(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor.float().mul_(stored[name + SCALE]) if name + SCALE in stored else tensor.float()
        for name, tensor in stored.items()
        if not name.endswith(SCALE)
    }
