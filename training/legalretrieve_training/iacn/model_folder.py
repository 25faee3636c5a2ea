"""The `train iacn` command: from a base model and data to a complete model folder."""

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.iacn import Iacn
from legalretrieve_reranker.iacn.network import Ablation
from legalretrieve_reranker.iacn.storage import Weights, file_names
from legalretrieve_reranker.model.bundle import register
from legalretrieve_reranker.model.model import Model
from legalretrieve_training.data import sources
from legalretrieve_training.data.corpus import read_corpus
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.iacn.public_data import train_on_public_data
from legalretrieve_training.iacn.trainer import untrained
from legalretrieve_training.iacn.tuning import tune
from legalretrieve_training.loop import Run
from legalretrieve_training.triplets import LabelledTriplet

METRICS = "iacn-metrics.json"


@dataclass(frozen=True)
class IacnSettings:
    languages: tuple[str, ...] = ()  # none means all that there is data for
    epochs: int | None = None
    without: Ablation | None = None


def train_iacn(
    run: Run,
    base: Model,
    out: Path,
    settings: IacnSettings,
    data: Path | None = None,
    triplets: Sequence[LabelledTriplet] = (),
    pairs: Sequence[Pair] = (),
) -> dict[str, Any]:
    """Train afresh on `data`, then tune on the labelled rows. A language with neither is left as it is.

    Writes the model to `out` and returns each language's metrics. Raises `Error` if there is nothing to
    train on.
    """
    trained: dict[str, Weights] = {}
    metrics: dict[str, Any] = {}
    for language in settings.languages or base.bundle.languages:
        found: dict[str, Any] = {}
        if data and (corpus := read_corpus(language, sources.judgments(data, language))).judgments:
            trained[language] = train_on_public_data(
                run, base, data, corpus, settings.epochs, settings.without
            )
            found["judgments"] = len(corpus.judgments)
        own_triplets = [triplet for triplet in triplets if triplet.anchor.analysis.language == language]
        own_pairs = [pair for pair in pairs if pair.a.analysis.language == language]
        if own_triplets or own_pairs:
            if language not in trained:
                trained[language] = _start(run, base, language, settings.without)
            name = f"iacn-{language}-labelled"
            found |= tune(run, name, trained[language], own_triplets, own_pairs, settings.epochs)
        if found:
            metrics[language] = found
    if not trained:
        raise Error("found no judgment, triplet or labelled pair to train on")

    base.bundle.copy_to(out)
    for language, weights in trained.items():
        weights.save(out)
        register(out, file_names(language))
    record = {"base": base.bundle.digest, "seed": run.seed, "without": settings.without, "languages": metrics}
    (out / METRICS).write_text(json.dumps(record, indent=2) + "\n", "utf-8")
    return metrics


def _start(run: Run, base: Model, language: str, without: Ablation | None) -> Weights:
    """Return the base's IACN if it has one of this shape; otherwise a fresh one."""
    iacn = Iacn.of(base.bundle, base.device)
    if language in iacn.languages and iacn.weights(language).network.without == without:
        return deepcopy(iacn.weights(language))
    run.random(f"iacn-{language}-start")
    weights = untrained(base.parameters(language), language, without)
    weights.network.to(base.device)
    return weights
