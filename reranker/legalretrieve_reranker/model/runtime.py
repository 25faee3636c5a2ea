"""What a model runs on: the device, and the optional transformers package."""

from typing import TYPE_CHECKING

from legalretrieve_reranker.errors import Error, require_extra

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
    require_extra("transformers", "a Hugging Face model", "transformers")
