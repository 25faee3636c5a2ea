"""The choice of device and thread, and the check for the optional transformers package."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from legalretrieve_reranker.errors import Error, require_extra

if TYPE_CHECKING:
    import torch

T = TypeVar("T")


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


def in_new_thread(job: Callable[[], T]) -> Future[T]:
    """Run `job` in a thread that ends with it.

    A thread that has used torch keeps its OpenMP team. Once the teams outnumber the cores, their members
    sleep between operations, and an explained search takes twice as long.
    """
    pool = ThreadPoolExecutor(1, "worker")
    future = pool.submit(job)
    pool.shutdown(wait=False)
    return future


def require_transformers() -> None:
    require_extra("transformers", "a Hugging Face model", "transformers")
