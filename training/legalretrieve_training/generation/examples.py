"""The one split that all stages share, and each pair as stages two and three see it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Literal

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.generation.inputs import Marked, Side
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.pairs import GRADES, folds

# Records of training. They are no part of the model, so indexes do not copy them.
CANDIDATES, METRICS = "generation-candidates.json", "generation-metrics.json"

Part = Literal["training", "validation", "test"]
TENTHS: tuple[Part, ...] = ("test",) * 2 + ("validation",) + ("training",) * 7


@dataclass(eq=False)
class Example:
    """The stages fill in `a`, `b` and `candidates`, each from a model that never saw the pair's cases."""

    pair: Pair
    grade: int
    explanation: str
    part: Part = "training"
    fold: int | None = None  # within the training part
    a: Side = field(default_factory=list)
    b: Side = field(default_factory=list)
    candidates: list[str] = field(default_factory=list)


def usable(pairs: Sequence[Pair]) -> list[Example]:
    """The pairs that have both a label and an explanation."""
    examples = [
        Example(pair, pair.grade, pair.explanation)
        for pair in pairs
        if pair.grade is not None and pair.explanation
    ]
    if not examples:
        raise Error("no pair has both a label and an explanation")
    if len({example.pair.a.analysis.language for example in examples}) > 1:
        raise Error("the pairs mix Chinese and English; generators are trained for one language")
    return examples


def split(examples: list[Example], fold_count: int, seed: int) -> None:
    """Assign every example its part and fold, with cases kept apart."""
    for example, tenth in zip(
        examples, folds([own.pair for own in examples], len(TENTHS), seed), strict=True
    ):
        example.part = TENTHS[tenth]
    training = part(examples, "training")
    for example, fold in zip(training, folds([own.pair for own in training], fold_count, seed), strict=True):
        example.fold = fold
    for grade, name in enumerate(GRADES):
        if len({example.fold for example in training if example.grade == grade}) < 2:
            raise Error(f"too few pairs are labelled {name}: its generator needs some in two training folds")


def part(examples: Sequence[Example], name: Part) -> list[Example]:
    return [example for example in examples if example.part == name]


def out_of_fold(examples: Sequence[Example], fold: int | None) -> tuple[list[Example], list[Example]]:
    """What a model learns from, and what it then serves. Fold None is the final model."""
    learnt = [example for example in part(examples, "training") if example.fold != fold]
    return learnt, [example for example in examples if example.fold == fold]


def save_candidates(folder: Path, examples: Sequence[Example]) -> None:
    rows = [
        (own.part, own.fold, [[mark for mark, _ in side] for side in (own.a, own.b)], own.candidates)
        for own in examples
    ]
    stored = json.dumps({"pairs": _digest(examples), "rows": rows}, ensure_ascii=False)
    (folder / CANDIDATES).write_text(stored, "utf-8")


def load_candidates(folder: Path, examples: Sequence[Example]) -> str:
    """Restore the split, the marks and the candidates, and return a digest of them."""
    try:
        data = (folder / CANDIDATES).read_bytes()
        stored = json.loads(data)
        if stored["pairs"] != _digest(examples):
            raise Error(f"the generators in {folder} were trained on other pairs; give the same ones")
        for own, row in zip(examples, stored["rows"], strict=True):
            own.part, own.fold, (marks_a, marks_b), own.candidates = row
            own.a = [Marked(*both) for both in zip(marks_a, own.pair.a.sentences, strict=True)]
            own.b = [Marked(*both) for both in zip(marks_b, own.pair.b.sentences, strict=True)]
    except (OSError, ValueError, KeyError, TypeError):
        raise Error(f"{folder} has no readable {CANDIDATES}: run `legalretrieve train generators`") from None
    return sha256(data).hexdigest()


def _digest(examples: Sequence[Example]) -> str:
    digest = sha256()
    for own in examples:
        digest.update(json.dumps([own.pair.a.text, own.pair.b.text, own.grade, own.explanation]).encode())
    return digest.hexdigest()
