"""Score verdicts, rationales and alignments on labelled pairs, each beside a trivial baseline."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.alignment import align
from legalretrieve_reranker.scoring.scorer import match
from legalretrieve_training.data.labelled import NONE, UNLABELLED, Pair
from legalretrieve_training.data.self_made import mutual_nearest
from legalretrieve_training.loop import Run
from legalretrieve_training.pairs import GRADES, folds
from legalretrieve_training.recipe import tune
from legalretrieve_training.stages.pair_head import extracted


@dataclass(frozen=True)
class Score:
    value: float
    baseline: float
    baseline_is: str
    pairs: int


class Prediction(NamedTuple):
    grade: int
    score: float
    a: NDArray[np.bool_]  # whether each sentence is a rationale
    b: NDArray[np.bool_]
    alignments: set[tuple[int, int]]


def predict(parameters: LanguageParameters, pairs: Sequence[Pair]) -> list[Prediction]:
    """Predict with the default score. The alignments are the transport's, not the judge's."""
    predictions = []
    for a, b in extracted(parameters, pairs):
        [found], head = match(parameters, a, [b]), parameters.head_for(a)
        targets, costs, _ = (rows[0] for rows in align(a, [b], parameters.device))
        close = costs < (head.aligned_below if found.similar else head.mismatch_aligned_below)
        cells = np.column_stack([np.flatnonzero(a.labels), np.flatnonzero(b.labels)[targets]])[close]
        aligned = {(i, j) for i, j in cells.tolist()}
        predictions.append(
            Prediction(GRADES.index(found.verdict), found.score, a.labels > 0, b.labels > 0, aligned)
        )
    return predictions


def fold_models(
    parameters: LanguageParameters, pairs: Sequence[Pair], count: int, alignment_share: float, run: Run
) -> list[LanguageParameters]:
    """Return for each pair a model whose tagger, affinity and head have seen neither of its cases."""
    assigned = folds(pairs, count, run.seed)
    hidden = run.random("alignment labels").random(len(pairs)) >= alignment_share
    shown = [
        replace(pair, alignments=None) if hide else pair for pair, hide in zip(pairs, hidden, strict=True)
    ]
    models = [deepcopy(parameters) for _ in range(count)]
    for fold, model in enumerate(models):
        run.report(f"fold {fold + 1} of {count}")
        model.forget_labels()
        tune(model, [pair for pair, own in zip(shown, assigned, strict=True) if own != fold], Run(run.seed))
    return [models[fold] for fold in assigned]


def predict_with(models: Sequence[LanguageParameters], pairs: Sequence[Pair]) -> list[Prediction]:
    """Predict each pair with its own model."""
    found: dict[int, Prediction] = {}
    for model in set(models):
        own = [at for at, other in enumerate(models) if other is model]
        found |= zip(own, predict(model, [pairs[at] for at in own]), strict=True)
    return [found[at] for at in range(len(pairs))]


def score_pairs(pairs: Sequence[Pair], found: Sequence[Prediction]) -> dict[str, Score]:
    """Return each measure that the labels allow. F1 of rationales and alignments pools all pairs' counts."""
    both = list(zip(pairs, found, strict=True))
    scores = {}
    if graded := [(pair.grade, own.grade) for pair, own in both if pair.grade is not None]:
        gold, guessed = np.array(graded).T
        commonest = np.full_like(gold, Counter(gold.tolist()).most_common(1)[0][0])
        accuracy, macro = (
            [float(np.mean(gold == guess)) for guess in (guessed, commonest)],
            [
                float(np.mean([_f1(gold == k, guess == k) for k in range(3)]))
                for guess in (guessed, commonest)
            ],
        )
        scores["match accuracy"] = Score(accuracy[0], accuracy[1], "the commonest label", len(gold))
        scores["match macro-F1"] = Score(macro[0], macro[1], "the commonest label", len(gold))

    tagged = [(pair, own) for pair, own in both if UNLABELLED not in (*pair.a.labels, *pair.b.labels)]
    if tagged:
        gold = np.concatenate([case.labels > NONE for pair, _ in tagged for case in (pair.a, pair.b)])
        guessed = np.concatenate([side for _, own in tagged for side in (own.a, own.b)])
        scores["rationale F1"] = Score(
            _f1(gold, guessed), _f1(gold, gold | True), "all sentences", len(tagged)
        )

    if aligned := [(pair, own) for pair, own in both if pair.alignments is not None]:
        wanted = [set(pair.alignments or ()) for pair, _ in aligned]
        ours = [own.alignments for _, own in aligned]
        nearest = [set(mutual_nearest(pair.a, pair.b, 0)) for pair, _ in aligned]
        scores["alignment F1"] = Score(
            set_f1(wanted, ours), set_f1(wanted, nearest), "mutual nearest by shared words", len(aligned)
        )
    return scores


def set_f1(gold: Sequence[set[tuple[int, int]]], guessed: Sequence[set[tuple[int, int]]]) -> float:
    right = sum(len(a & b) for a, b in zip(gold, guessed, strict=True))
    return 2 * right / max(1, sum(map(len, gold)) + sum(map(len, guessed)))


def _f1(gold: np.ndarray, guessed: np.ndarray) -> float:
    return float(2 * (gold & guessed).sum() / max(1, gold.sum() + guessed.sum()))
