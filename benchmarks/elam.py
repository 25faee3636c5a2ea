"""IOT-Match on ELAM, out of fold: elam.py DATA_FOLDER [--folds N] [--only default|chain] [--shares S...]

For the default score: verdicts, rationales and alignments, with these shares of the alignment labels and by
plain optimal transport through POT; and whether the aligned sentences are what the score rests on.
For the chain behind generated reasons: the same three, and verdicts from parts of the matcher's input.
"""

import argparse
from pathlib import Path

import numpy as np
import ot
import torch
from torch.nn import functional

from legalretrieve_reranker.features.terms import word_hashes
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_training.data.labelled import Pair, Tagged, typed
from legalretrieve_training.evaluation import pair_scores
from legalretrieve_training.evaluation.measures import paired_interval
from legalretrieve_training.generation.scoring import WHOLE, out_of_fold
from legalretrieve_training.generation.stages import Trainer
from legalretrieve_training.generation.written import hard_sentences, with_explanations
from legalretrieve_training.loop import Run
from legalretrieve_training.pairs import read_pairs

LENGTH_TOLERANCE = 0.25


def plain_transport(parameters: LanguageParameters, pair: Pair) -> np.ndarray:
    """Each cell's share of its row: all sentences, uniform masses, Euclidean cost, nothing learned."""

    def vectors(case: Tagged) -> np.ndarray:
        words, lengths = word_hashes(case.analysis)
        return (
            functional.normalize(parameters.encoder(parameters.encoder.rows(words), lengths)).double().numpy()
        )

    a, b = vectors(pair.a), vectors(pair.b)
    return len(a) * ot.sinkhorn(ot.unif(len(a)), ot.unif(len(b)), ot.dist(a, b, "euclidean"), 0.1, warn=False)


def deletions(pair: Pair, found: pair_scores.Prediction) -> list[Pair]:
    """B without its aligned sentences, and without other rationales of about their length, if it has them."""
    sizes = [len(sentence) for sentence in pair.b.sentences]
    aligned = {at for _, at in found.alignments}
    wanted, others = sum(sizes[at] for at in aligned), set[int]()
    for at in sorted(set(np.flatnonzero(found.b).tolist()) - aligned, key=lambda at: -sizes[at]):
        if sum(sizes[own] for own in others) + sizes[at] <= wanted * (1 + LENGTH_TOLERANCE):
            others.add(at)
    if not aligned or sum(sizes[at] for at in others) < wanted * (1 - LENGTH_TOLERANCE):
        return []
    kept = (
        [text for at, text in enumerate(pair.b.sentences) if at not in gone] for gone in (aligned, others)
    )
    return [Pair(pair.a, typed(sentences, None)) for sentences in kept]


def print_scores(title: str, pairs: list[Pair], found: list[pair_scores.Prediction]) -> None:
    print(title)
    for name, score in pair_scores.score_pairs(pairs, found).items():
        print(f"  {name:16}{score.value:.3f}; {score.baseline:.3f} for {score.baseline_is}", flush=True)


def score_chain(data: Path, pairs: list[Pair], folds: int) -> None:
    trainer = Trainer(list(hard_sentences(data)))
    found = out_of_fold(trainer, with_explanations(pairs), folds, True, Run().report)
    print_scores("The chain", pairs, found.pop(WHOLE))
    for name, own in found.items():
        accuracy, macro, *_ = pair_scores.score_pairs(pairs, own).values()
        print(f"  From the {name} alone: {accuracy.value:.3f} / {macro.value:.3f}", flush=True)


def score_default(pairs: list[Pair], folds: int, shares: list[float]) -> None:
    parameters = Model(device="cpu").parameters("zh")
    aligned = [pair for pair in pairs if pair.alignments is not None]

    for share in shares:
        models = pair_scores.fold_models(parameters, pairs, folds, share, Run())
        found = pair_scores.predict_with(models, pairs)
        print_scores(f"The default score, with {share:.0%} of the alignment labels", pairs, found)
        if share == 1:
            drops = np.array(
                [
                    [whole.score - cut.score for cut in pair_scores.predict(model, variants)]
                    for model, pair, whole in zip(models, pairs, found, strict=True)
                    if (variants := deletions(pair, whole))
                ]
            )
            low, high = paired_interval(drops[:, 0] - drops[:, 1])
            print(
                f"  On {len(drops)} pairs the score falls by {drops[:, 0].mean():.3f} without the aligned "
                f"sentences and by {drops[:, 1].mean():.3f} without others; gap [{low:.3f}, {high:.3f}]"
            )

    gold, plans = (
        [set(pair.alignments or ()) for pair in aligned],
        [plain_transport(parameters, p) for p in aligned],
    )
    best = max(
        pair_scores.set_f1(gold, [set(map(tuple, np.argwhere(plan > limit).tolist())) for plan in plans])
        for limit in np.arange(0.1, 1, 0.05)
    )
    print(f"Plain transport through POT, at its best threshold: alignment F1 {best:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--only", choices=["default", "chain"])
    parser.add_argument("--shares", type=float, nargs="+", default=[1.0, 0.1, 0.0])
    options = parser.parse_args()
    torch.set_num_threads(1)
    pairs = list(read_pairs(options.data / "elam"))
    if options.only != "default":
        score_chain(options.data, pairs, options.folds)
    if options.only != "chain":
        score_default(pairs, options.folds, options.shares)


if __name__ == "__main__":
    main()
