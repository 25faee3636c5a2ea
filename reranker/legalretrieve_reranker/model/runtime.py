"""The choice of device, and the check for the optional transformers package."""

from typing import TYPE_CHECKING

from legalretrieve_reranker.errors import Error, require_extra

if TYPE_CHECKING:
    import torch


def check_device(name: str) -> None:
    """Raise `Error` for a device that is unknown or absent. Only `cuda` makes it import torch."""
    if name not in ("auto", "cpu", "cuda"):
        raise Error(f"unknown device {name!r}: choose auto, cpu or cuda")
    if name == "cuda" and not _has_cuda():
        raise Error("device 'cuda' was asked for, but torch finds no CUDA device")


def choose_device(name: str) -> "torch.device":
    import torch

    check_device(name)
    return torch.device("cuda" if name != "cpu" and _has_cuda() else "cpu")


def fastest_dtype(device: "torch.device") -> "torch.dtype":
    """Choose bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    import torch

    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def _has_cuda() -> bool:
    import torch

    return torch.cuda.is_available()


def require_transformers() -> None:
    require_extra("transformers", "a Hugging Face model", "transformers")
