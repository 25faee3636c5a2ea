"""Train stage three, and score the whole chain on the test part beside trivial baselines."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mode
from typing import TypedDict

import numpy as np
import torch

from legalretrieve_reranker.generation import storage
from legalretrieve_reranker.generation.inputs import rationales
from legalretrieve_reranker.generation.seq2seq import remembering
from legalretrieve_training.generation.examples import METRICS, Example, part
from legalretrieve_training.generation.matcher import FULL, INPUTS, MatcherTrainer
from legalretrieve_training.generation.measures import match_scores, rouge, tokens
from legalretrieve_training.generation.settings import MatcherSettings
from legalretrieve_training.loop import Run

TYPICAL_AMONG = 100

Table = dict[str, dict[str, float]]


class Metrics(TypedDict):
    pairs: dict[str, int]
    match: Table
    explanation: Table


def train_matcher(
    examples: list[Example], folder: Path, device: torch.device, settings: MatcherSettings, run: Run
) -> Metrics:
    """Add the matcher and the metrics to the folder that holds the generators."""
    base = storage.load_pretrained(folder, device)
    frozen = remembering(base.means) if base.shape.frozen_encoder else None
    training, test = part(examples, "training"), part(examples, "test")
    verdicts = _baseline_verdicts(training, test)
    for name in INPUTS if settings.ablation else [FULL]:
        trainer = MatcherTrainer(base, frozen, examples, name, settings, run)
        trainer.fit()
        if name == FULL:
            storage.save_matcher(folder, trainer.reader, trainer.matcher)
            trainer.matcher = storage.load_matcher(folder, trainer.reader)
        verdicts[name] = trainer.logits(test).argmax(1).tolist()
    texts = _baseline_explanations(training, test) | {
        "chosen by the matcher": [own.candidates[at] for own, at in zip(test, verdicts[FULL], strict=True)],
        "true label's generator": [own.candidates[own.grade] for own in test],
    }
    metrics: Metrics = {
        "pairs": dict(Counter(own.part for own in examples)),
        "match": {name: match_scores([own.grade for own in test], found) for name, found in verdicts.items()},
        "explanation": {
            name: rouge([own.explanation for own in test], found) for name, found in texts.items()
        },
    }
    (folder / METRICS).write_text(json.dumps(metrics, indent=2) + "\n", "utf-8")
    return metrics


def _baseline_verdicts(training: Sequence[Example], test: Sequence[Example]) -> dict[str, list[int]]:
    grades = [example.grade for example in training]
    shares = np.cumsum(np.bincount(grades, minlength=3))[:2] / len(grades)

    def thresholded(value: Callable[[Example], float]) -> list[int]:
        """Cut where each label gets its share of the training pairs."""
        cuts = np.quantile([value(example) for example in training], shares)
        return [int(np.searchsorted(cuts, value(example))) for example in test]

    return {
        "commonest label": [mode(grades)] * len(test),
        "rationale count": thresholded(lambda own: min(len(rationales(own.a)), len(rationales(own.b)))),
        "word overlap": thresholded(lambda own: _jaccard(*_words(own))),
    }


def _baseline_explanations(training: Sequence[Example], test: Sequence[Example]) -> dict[str, list[str]]:
    sample = [example.explanation for example in training[:: max(1, len(training) // TYPICAL_AMONG)]]
    spelt = {text: set(tokens(text)) for text in sample}
    typical = max(sample, key=lambda text: sum(_jaccard(spelt[text], spelt[other]) for other in sample))
    words = {example: set.union(*_words(example)) for example in (*training, *test)}
    return {
        "one typical explanation": [typical] * len(test),
        "nearest training pair's": [
            max(training, key=lambda other: _jaccard(words[own], words[other])).explanation for own in test
        ],
    }


def _words(example: Example) -> list[set[str]]:
    """The words in each side's rationales."""
    return [
        {word for (mark, _), words in zip(side, case.analysis.words, strict=True) if mark for word in words}
        for side, case in ((example.a, example.pair.a), (example.b, example.pair.b))
    ]


def _jaccard(a: set[str], b: set[str]) -> float:
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared or 1)
