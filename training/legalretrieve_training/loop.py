"""The one training loop: seeded, with early stopping, progress, and resumption after a kill."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import torch
from torch import Tensor, nn

CHECKPOINTS = ".checkpoints"
SECONDS_BETWEEN_CHECKPOINTS = 20


@dataclass(frozen=True)
class Run:
    """The seed, checkpoint folder and progress callback that all stages of a training command share."""

    seed: int = 0
    checkpoints: Path | None = None
    report: Callable[[str], object] = lambda line: None

    def random(self, name: str, epoch: int = 0) -> np.random.Generator:
        """Return a generator, and seed torch.

        Each stage and epoch has its own, so a resumed run draws the same.
        """
        random = np.random.default_rng([self.seed, crc32(name.encode()), epoch])
        torch.manual_seed(int(random.integers(1 << 62)))
        return random


@contextmanager
def resumable(
    out: Path, inputs: Iterable[Path], settings: object, seed: int, report: Callable[[str], object]
) -> Iterator[Run]:
    """Yield a run whose checkpoints stay in `out` until it succeeds.

    Other inputs or settings start afresh.
    """
    files = sorted(file for path in inputs for file in (path.rglob("*") if path.is_dir() else [path]))
    own = [file for file in files if file.is_file() and out.resolve() not in file.resolve().parents]
    state = repr(
        (settings, seed, [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in own])
    )
    checkpoints = out / CHECKPOINTS / sha256(state.encode()).hexdigest()[:16]
    checkpoints.mkdir(parents=True, exist_ok=True)
    yield Run(seed, checkpoints, report)
    shutil.rmtree(out / CHECKPOINTS)


def fit(
    run: Run,
    name: str,
    module: nn.Module,
    optimiser: torch.optim.Optimizer,
    losses: Callable[[np.random.Generator], Iterable[Tensor]],
    epochs: int,
    *,
    validate: Callable[[], float] | None = None,
    patience: int = 3,
    max_norm: float | None = None,
) -> float | None:
    """Step on each loss that `losses` yields in an epoch. The learning rate falls over the second half.

    With `validate` (higher is better), stop after `patience` epochs without a gain, keep the best weights and
    return their score. `name` is unique in the run. The module is left in evaluation mode.
    """
    path = run.checkpoints / f"{name}.pt" if run.checkpoints else None
    rates = [group["lr"] for group in optimiser.param_groups]
    state: dict[str, Any] = {"epoch": 0, "best_epoch": 0, "best_score": None, "best": None}
    if path and path.exists():
        state = torch.load(path, "cpu", weights_only=True)
        module.load_state_dict(state.pop("module"))
        optimiser.load_state_dict(state.pop("optimiser"))
        run.report(f"{name}: resuming after epoch {state['epoch']}")

    def finished() -> bool:
        stalled = validate is not None and state["epoch"] - state["best_epoch"] >= patience
        return bool(stalled or state["epoch"] >= epochs)

    saved_at = time.monotonic()
    while not finished():
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(1, 2 - (2 * state["epoch"] + 1) / epochs)
        state["epoch"] += 1
        loss = _epoch(module, optimiser, losses(run.random(name, state["epoch"])), max_norm)
        line = f"{name}: epoch {state['epoch']} of {epochs}, loss {loss:.3f}"
        if validate:
            with torch.no_grad():
                score = float(validate())
            line += f", validation {score:.3f}"
            if state["best"] is None or score > state["best_score"]:
                state |= {
                    "best_epoch": state["epoch"],
                    "best_score": score,
                    "best": deepcopy(module.state_dict()),
                }
        run.report(line)
        if path and (finished() or time.monotonic() - saved_at >= SECONDS_BETWEEN_CHECKPOINTS):
            whole = state | {"module": module.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(whole, path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)
            saved_at = time.monotonic()
    if state["best"] is not None:
        module.load_state_dict(state["best"])
    module.eval()
    best_score: float | None = state["best_score"]
    return best_score


def _epoch(
    module: nn.Module, optimiser: torch.optim.Optimizer, losses: Iterable[Tensor], max_norm: float | None
) -> float:
    module.train()
    values = []
    for loss in losses:
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        if max_norm:
            nn.utils.clip_grad_norm_(module.parameters(), max_norm)
        optimiser.step()
        values.append(loss.item())
    module.eval()
    return sum(values) / max(1, len(values))
