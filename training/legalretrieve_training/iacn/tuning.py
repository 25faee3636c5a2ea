"""Fit a network to a user's labelled triplets and pairs, and stop early on a fifth that is held out."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.iacn.storage import Weights
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.iacn.labelled import RankedExamples
from legalretrieve_training.iacn.trainer import train
from legalretrieve_training.loop import Run
from legalretrieve_training.pairs import folds
from legalretrieve_training.triplets import LabelledTriplet, anchor_folds

EPOCHS = 10
LEARNING_RATE = 0.001
PARTS = 5

Row = TypeVar("Row")


def tune(
    run: Run,
    name: str,
    weights: Weights,
    triplets: Sequence[LabelledTriplet],
    pairs: Sequence[Pair],
    epochs: int | None = None,
) -> dict[str, Any]:
    """Tune `weights` in place. Returns counts, and the held-out accuracy before and after."""
    lexicon, network = weights.lexicon, weights.network
    kinds = {
        "triplets": [
            RankedExamples.of_triplets(lexicon, part) for part in _split(run, triplets, anchor_folds)
        ],
        "pairs": [RankedExamples.of_pairs(lexicon, part) for part in _split(run, pairs, folds)],
    }
    held_out = {kind: held for kind, (_, held) in kinds.items() if held.texts}
    metrics: dict[str, dict[str, float]] = {
        kind: {"fitted": len(fitted.texts), "held_out": len(held.texts)}
        for kind, (fitted, held) in kinds.items()
        if fitted.texts
    }
    for kind, held in held_out.items():
        metrics[kind] |= {"trivial": held.trivial_accuracy, "before": float(held.right(network).mean())}

    def accuracy() -> float:
        return float(np.concatenate([held.right(network) for held in held_out.values()]).mean())

    tasks = [fitted for fitted, _ in kinds.values()]
    train(run, name, network, tasks, epochs or EPOCHS, LEARNING_RATE, accuracy if held_out else None)
    for kind, held in held_out.items():
        metrics[kind]["after"] = float(held.right(network).mean())
    return metrics


def _split(
    run: Run, rows: Sequence[Row], assign: Callable[[Sequence[Row], int, int], list[int]]
) -> tuple[list[Row], list[Row]]:
    """Return the rows to fit, and those held out."""
    try:
        places = assign(rows, PARTS, run.seed) if rows else []
    except Error as cause:
        run.report(f"Nothing is held out, so training cannot stop early: {cause}")
        return list(rows), []
    # Cases that recur can join most pairs into one fold, so the smallest is the one held out.
    smallest = np.bincount(places, minlength=PARTS).argmin()
    fitted = [row for row, place in zip(rows, places, strict=True) if place != smallest]
    return fitted, [row for row, place in zip(rows, places, strict=True) if place == smallest]
