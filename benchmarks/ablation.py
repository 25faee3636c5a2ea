"""What each part of the score is worth: ablation.py DATA_FOLDER LECARD_INDEX IRLED_INDEX AILA_INDEX

The indexes are those that `legalretrieve evaluate --index` keeps. Each row drops one part and keeps the
other weights. The last rows fit the weights afresh to LeCaRD's grades, in four folds of queries.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

from legalretrieve import CaseIndex
from legalretrieve_indexer.results import unfolded
from legalretrieve_reranker.model.parameters import SIGNALS
from legalretrieve_training.evaluation.benchmark import Benchmark
from legalretrieve_training.evaluation.loaders import load_aila, load_irled, load_lecard
from legalretrieve_training.evaluation.measures import measure, paired_interval, ranking
from legalretrieve_training.stages.head import ordinal_fit

FOLDS = 4
Parts = dict[str, dict[str, np.ndarray]]  # by query and case, in the order of `SIGNALS`


def parts_of(benchmark: Benchmark, where: str) -> Parts:
    protocol, found = benchmark.protocols[0], {}
    with CaseIndex.open(where) as index:
        for query in protocol.queries:
            text = benchmark.queries[query]
            if protocol.candidates:
                ids = protocol.candidates[query]
            else:
                ids = list(unfolded(index.search(text, k=100, explain=False).hits))
            explained = {
                hit.id: hit.explanation.parts for hit in index.rerank(text, ids).hits if hit.explanation
            }
            found[query] = {
                id: np.array([*(own[name] for name in SIGNALS[:3]), own["alignments"] + own["loose_matches"]])
                for id, own in explained.items()
            }
    return found


def scored(benchmark: Benchmark, parts: Parts, name: str, weights: Callable[[str], np.ndarray]) -> np.ndarray:
    run = {
        query: ranking(query, {id: float(own @ weights(query)) for id, own in cases.items()})
        for query, cases in parts.items()
    }
    return measure(name, benchmark.qrels, run)


def refitted(benchmark: Benchmark, parts: Parts, kept: int) -> Callable[[str], np.ndarray]:
    """For each query, weights for the first `kept` parts from the queries of the other folds."""
    queries, weights = list(parts), {}
    for fold in range(FOLDS):
        others = [query for at, query in enumerate(queries) if at % FOLDS != fold]
        signals = [np.array(list(parts[query].values()))[:, :kept] for query in others]
        grades = np.array([benchmark.qrels[query][id] for query in others for id in parts[query]])
        fitted, _ = ordinal_fit(
            np.concatenate([own - own.mean(0) for own in signals]), grades, least=[0] * kept
        )
        weights |= dict.fromkeys(queries[fold::FOLDS], np.pad(fitted, (0, len(SIGNALS) - kept)))
    return weights.__getitem__


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("indexes", nargs=3)
    options = parser.parse_args()
    loaders = {"lecard": load_lecard, "irled": load_irled, "aila": load_aila}
    sets = [load(options.data / name) for name, load in loaders.items()]
    lecard, irled, aila = (
        (own, parts_of(own, where)) for own, where in zip(sets, options.indexes, strict=True)
    )
    columns = [(*lecard, "nDCG@10"), (*lecard, "AP(rel=3)"), (*irled, "AP"), (*aila, "AP")]

    print("LeCaRD judged NDCG@10 and MAP; IRLeD MAP; AILA test MAP")
    rows = {"all": np.ones(len(SIGNALS))}
    rows |= {f"without {name}": 1 - row for name, row in zip(SIGNALS, np.eye(len(SIGNALS)), strict=True)}
    for name, weights in rows.items():
        print(f"{name:22}", *(f"{scored(*own, lambda _, w=weights: w).mean():.3f}" for own in columns))
    whole, without = refitted(*lecard, len(SIGNALS)), refitted(*lecard, len(SIGNALS) - 1)
    for own in columns[:2]:
        a, b = scored(*own, whole), scored(*own, without)
        low, high = paired_interval(a - b)
        print(
            f"refitted {own[2]}: {a.mean():.3f}; without transport {b.mean():.3f} [{low:+.3f}, {high:+.3f}]"
        )


if __name__ == "__main__":
    main()
