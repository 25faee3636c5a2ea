"""IOT-Match's extraction on ELAM, out of fold: elam.py DATA_FOLDER [--folds N]

Gives verdicts, rationales and alignments; alignments with a tenth and with none of their labels, and by plain
optimal transport through POT; and whether the aligned sentences are what the score rests on.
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
from legalretrieve_reranker.records import Comparison
from legalretrieve_training.data.labelled import Pair, Tagged, typed
from legalretrieve_training.evaluation import pair_scores
from legalretrieve_training.evaluation.measures import paired_interval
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


def deletions(pair: Pair, found: Comparison) -> list[Pair]:
    """B without its aligned sentences, and without other rationales of about their length, if it has them."""
    sizes = [len(sentence.text) for sentence in found.b]
    aligned = {cell.b for cell in found.alignments}
    wanted, others = sum(sizes[at] for at in aligned), set[int]()
    for at in sorted(found.only_b, key=lambda at: -sizes[at]):
        if sum(sizes[own] for own in others) + sizes[at] <= wanted * (1 + LENGTH_TOLERANCE):
            others.add(at)
    if not aligned or sum(sizes[at] for at in others) < wanted * (1 - LENGTH_TOLERANCE):
        return []
    kept = ([one.text for at, one in enumerate(found.b) if at not in gone] for gone in (aligned, others))
    return [Pair(pair.a, typed(sentences, None)) for sentences in kept]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--folds", type=int, default=5)
    options = parser.parse_args()
    torch.set_num_threads(1)
    parameters, pairs = Model(device="cpu").parameters("zh"), list(read_pairs(options.data / "elam"))
    aligned = [pair for pair in pairs if pair.alignments is not None]

    for share in (1.0, 0.1, 0.0):
        models = pair_scores.fold_models(parameters, pairs, options.folds, share, Run())
        found = pair_scores.compare_with(models, pairs)
        print(f"With {share:.0%} of the alignment labels")
        for name, score in pair_scores.score_pairs(pairs, found).items():
            print(f"  {name:16}{score.value:.3f}; {score.baseline:.3f} for {score.baseline_is}", flush=True)
        if share == 1:
            drops = np.array(
                [
                    [whole.score - cut.score for cut in pair_scores.compare_all(model, variants)]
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


if __name__ == "__main__":
    main()
