"""Triplet accuracy of IACN, beside the default ranker and simple baselines."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from math import hypot, log

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.iacn import Iacn
from legalretrieve_reranker.iacn.scorer import pair_logits
from legalretrieve_reranker.iacn.storage import Weights
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.evaluation.benchmark import Benchmark
from legalretrieve_training.iacn.tuning import tune
from legalretrieve_training.loop import Run
from legalretrieve_training.triplets import Analysed, LabelledTriplet, anchor_folds

RESAMPLES = 2000

# An anchor's score with each of its candidates.
Scorer = Callable[[Analysed, list[Analysed]], Sequence[float]]
Credits = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Accuracy:
    """The share of triplets that are right, and its 95% bootstrap interval over anchors."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class TripletReport:
    triplets: int
    anchors: int
    model: str
    accuracy: dict[str, Accuracy]


def graded_triplets(benchmark: Benchmark) -> Iterator[LabelledTriplet]:
    """Yield each query with every pair of a case of grade 3 and one of grade 0 or 1."""
    texts = {case.id: case.text for case in benchmark.cases}
    analysed = cache(lambda text: Analysed(text, analyse(text)))
    for query, grades in benchmark.qrels.items():
        closer = [texts[case] for case, grade in grades.items() if grade == 3]
        farther = [texts[case] for case, grade in grades.items() if grade <= 1]
        for pair in product(closer, farther):
            yield LabelledTriplet(*map(analysed, (benchmark.queries[query], *pair)))


def evaluate_triplets(
    run: Run, model: Model, triplets: Sequence[LabelledTriplet], folds: int | None = None
) -> TripletReport:
    """Measure accuracy on the triplets.

    With `folds`, IACN is also tuned and scored out of fold. Raises `Error` if there is no triplet.
    """
    if not triplets:
        raise Error("found no triplet to evaluate")
    weights = Iacn.of(model.bundle, model.device).weights
    found = {
        "IACN": credits(_iacn(weights), triplets),
        "default ranker": credits(_default_ranker(model), triplets),
        "TF-IDF": credits(_tf_idf(triplets), triplets),
    }
    if folds:
        found |= _out_of_fold(run, weights, triplets, folds)
    numbers: dict[str, int] = {}
    anchors = np.array([numbers.setdefault(triplet.anchor.text, len(numbers)) for triplet in triplets])
    accuracy = {name: _accuracy(values, anchors) for name, values in found.items()}
    return TripletReport(len(triplets), len(numbers), model.bundle.digest, accuracy)


def credits(score: Scorer, triplets: Sequence[LabelledTriplet]) -> Credits:
    """Return 1 for each triplet whose closer case scores higher, 0.5 for a tie, and otherwise 0."""
    candidates: dict[Analysed, dict[Analysed, None]] = defaultdict(dict)
    for anchor, closer, farther in triplets:
        candidates[anchor] |= {closer: None, farther: None}
    scores = {
        anchor: dict(zip(own, score(anchor, list(own)), strict=True)) for anchor, own in candidates.items()
    }
    high, low = np.array([[scores[anchor][case] for case in pair] for anchor, *pair in triplets]).T
    return np.asarray((high > low) + (high == low) / 2)


def _accuracy(values: Credits, anchors: NDArray[np.intp]) -> Accuracy:
    """Return the mean and its interval. Triplets that share an anchor are resampled together."""
    right, counts = np.bincount(anchors, values), np.bincount(anchors)
    random = np.random.default_rng(0)
    draws = (random.integers(len(counts), size=len(counts)) for _ in range(RESAMPLES))
    low, high = np.quantile([right[draw].sum() / counts[draw].sum() for draw in draws], [0.025, 0.975])
    return Accuracy(float(values.mean()), float(low), float(high))


def _iacn(weights: Callable[[str], Weights]) -> Scorer:
    read = cache(lambda case: weights(case.analysis.language).lexicon.read(case.text, case.analysis).rows)
    return lambda anchor, cases: pair_logits(
        weights(anchor.analysis.language).network, read(anchor), [read(case) for case in cases]
    ).tolist()


def _default_ranker(model: Model) -> Scorer:
    features = cache(lambda case: model.feature_sets([case.analysis])[0])
    return lambda anchor, cases: [
        found.score for found in model.match(features(anchor), list(map(features, cases)))
    ]


def _tf_idf(triplets: Sequence[LabelledTriplet]) -> Scorer:
    """Return a scorer by TF-IDF cosine, over characters in Chinese and words in English."""
    counts = {
        case: Counter(
            filter(str.isalnum, case.text) if case.analysis.language == "zh" else chain(*case.analysis.words)
        )
        for case in dict.fromkeys(chain(*triplets))
    }
    frequencies = Counter(chain(*counts.values()))

    @cache
    def vector(case: Analysed) -> dict[str, float]:
        own = {
            term: count * (1 + log((1 + len(counts)) / (1 + frequencies[term])))
            for term, count in counts[case].items()
        }
        length = hypot(*own.values())
        return {term: weight / length for term, weight in own.items()}

    return lambda anchor, cases: [
        sum(weight * other.get(term, 0) for term, weight in vector(anchor).items())
        for other in map(vector, cases)
    ]


def _ignoring_the_anchor(fitted: Sequence[LabelledTriplet]) -> Scorer:
    """Return a scorer by how often a case was the closer one, which shows what recurring cases leak."""
    wins = Counter(triplet.closer.text for triplet in fitted)
    wins.subtract(triplet.farther.text for triplet in fitted)
    return lambda anchor, cases: [wins[case.text] for case in cases]


def _out_of_fold(
    run: Run, weights: Callable[[str], Weights], triplets: Sequence[LabelledTriplet], folds: int
) -> dict[str, Credits]:
    places = np.array(anchor_folds(triplets, folds, run.seed))
    tuned_credits, blind_credits = np.zeros((2, len(triplets)))
    for fold in range(folds):
        fitted, tested = (
            [triplets[at] for at in np.flatnonzero(mask).tolist()]
            for mask in (places != fold, places == fold)
        )
        tuned = {}
        for language in dict.fromkeys(triplet.anchor.analysis.language for triplet in tested):
            tuned[language] = deepcopy(weights(language))
            own = [triplet for triplet in fitted if triplet.anchor.analysis.language == language]
            tune(run, f"iacn-{language}-fold-{fold + 1}", tuned[language], own, ())
        tuned_credits[places == fold] = credits(_iacn(tuned.__getitem__), tested)
        blind_credits[places == fold] = credits(_ignoring_the_anchor(fitted), tested)
    return {"IACN, tuned out of fold": tuned_credits, "ignoring A, out of fold": blind_credits}
