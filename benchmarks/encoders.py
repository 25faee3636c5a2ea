"""Whether a transformer encoder adds to the default ranking on `asks`.

    python benchmarks/encoders.py DATA [--model DIR]... [--encoder NAME]... [--language L] [--depth N]

The default model searches the whole corpus. Each system then reorders the same first `depth` hits, so the
encoder reads only those cases. "Alone" orders them by the encoder's signal and nothing else.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from quality import load_asks

from legalretrieve import CaseIndex, Reranker
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.evaluation import experiment
from legalretrieve_training.evaluation.benchmark import Benchmark, Run
from legalretrieve_training.evaluation.measures import measure, paired_interval

MEASURE = "RR@10"
KINDS = {"lay story": "lay", "question": "issue", "both": ""}


def reordered(reranker: Reranker, benchmark: Benchmark, first: Run, depth: int) -> tuple[Run, Run]:
    """By the score, and by the encoder's signal alone. Later hits keep their places."""
    texts = {case.id: case.text for case in benchmark.cases}
    by_score, by_signal = {}, {}
    for query, ids in first.items():
        [features] = reranker.model.feature_sets([analyse(benchmark.queries[query])])
        found = reranker.match(features, [texts[id] for id in ids[:depth]])
        for run, values in (
            (by_score, {at: own.score for at, own in found.items()}),
            (by_signal, {at: own.signals.get("encoder", 0) for at, own in found.items()}),
        ):
            run[query] = [ids[at] for at in sorted(values, key=values.get, reverse=True)] + ids[depth:]
    return by_score, by_signal


def report(name: str, benchmark: Benchmark, run: Run, default: Run) -> None:
    values, before = (measure(MEASURE, benchmark.qrels, own) for own in (run, default))
    print(name)
    for kind, prefix in KINDS.items():
        chosen = np.array([query.startswith(prefix) for query in run])
        gains = (values - before)[chosen]
        print(
            f"  {kind:12}{chosen.sum():4}  {MEASURE} {values[chosen].mean():.3f}  lead {gains.mean():+.3f}",
            "[{:+.3f}, {:+.3f}]".format(*paired_interval(gains)),
            f" better {np.sum(gains > 0)}, worse {np.sum(gains < 0)}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--model", action="append", default=[], help="a folder from `train encoder` or `heads`"
    )
    parser.add_argument("--encoder", action="append", default=[], help="one to add without training")
    parser.add_argument("--language", choices=["zh", "en"], default="en")
    parser.add_argument("--depth", type=int, default=5)
    parser.add_argument("--indexes", type=Path, help="as for quality.py")
    options = parser.parse_args()

    benchmark = load_asks(options.data, options.language)
    with (
        TemporaryDirectory() as scratch,
        CaseIndex.open((options.indexes or Path(scratch)) / f"asks-{options.language}", create=True) as index,
    ):
        experiment.fill(index, benchmark, lambda count: None)
        first = {
            query: experiment.answer(
                index, benchmark.protocols[0], query, text, "iot", max(10, options.depth)
            )
            for query, text in benchmark.queries.items()
        }
    read = {id for ids in first.values() for id in ids[: options.depth]}
    print(
        f"{len(benchmark.cases):,} cases, of which {len(read):,} are among some query's first {options.depth}"
    )
    report("The default", benchmark, first, first)
    # All are loaded at once, so that those with one encoder share its vectors.
    systems = {f"--encoder {name}": Reranker(encoder=name) for name in options.encoder}
    systems |= {f"--model {folder}": Reranker(folder) for folder in options.model}
    for name, reranker in systems.items():
        by_score, by_signal = reordered(reranker, benchmark, first, options.depth)
        report(name, benchmark, by_score, first)
        report(f"{name}, alone", benchmark, by_signal, first)


if __name__ == "__main__":
    main()
