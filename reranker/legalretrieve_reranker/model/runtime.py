"""What a model runs on: the device, and the optional transformers package."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from legalretrieve_reranker.errors import Error

if TYPE_CHECKING:
    import torch


def choose_device(name: str) -> "torch.device":
    import torch

    if name not in ("auto", "cpu", "cuda"):
        raise Error(f"unknown device {name!r}: choose auto, cpu or cuda")
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        raise Error("device 'cuda' was asked for, but torch finds no CUDA device")
    return torch.device("cpu")


def require_transformers() -> None:
    if find_spec("transformers") is None:
        remedy = "run pip install 'legalretrieve[transformers]'"
        raise Error(f"--encoder and train judge need transformers: {remedy}")
