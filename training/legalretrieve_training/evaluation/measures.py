"""Rankings from scores, their measures, and confidence intervals for the differences between rankers."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b

import ir_measures
import numpy as np
from numpy.typing import NDArray

from legalretrieve_training.evaluation.benchmark import Qrels, Rankings

RESAMPLES = 10_000


def ranking(query: str, scores: Mapping[str, float]) -> list[str]:
    """Return the cases, best first.

    Ties fall by hash, since ids and file order reveal relevance in some sets.
    """

    def lot(case: str) -> bytes:
        return blake2b(f"{query}\0{case}".encode(errors="surrogatepass"), digest_size=8).digest()

    return sorted(scores, key=lambda case: (-scores[case], lot(case)))


def measure(name: str, qrels: Qrels, run: Rankings) -> NDArray[np.float64]:
    """Return an ir-measures measure for each query of `run`, in order.

    NDCG has linear gain; no answer scores 0.
    """
    # trec_eval would break ties by id, so it gets none.
    scored = {
        query: {case: -float(at) for at, case in enumerate(cases)} for query, cases in run.items() if cases
    }
    found = ir_measures.iter_calc([ir_measures.parse_measure(name)], {q: qrels[q] for q in run}, scored)
    values = {metric.query_id: metric.value for metric in found}
    return np.array([values.get(query, 0.0) for query in run])


def paired_interval(differences: Sequence[float] | NDArray[np.float64]) -> tuple[float, float]:
    """Return the 95% percentile bootstrap interval of the mean of per-query differences."""
    random = np.random.default_rng(0)
    values = np.asarray(differences)
    means = [values[random.integers(len(values), size=len(values))].mean() for _ in range(RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)
