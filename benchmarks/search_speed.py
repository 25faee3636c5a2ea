"""Time search on AILA against a cross-encoder: search_speed.py DATA_FOLDER [--index WHERE] [--queries N]

The folder holds `aila`. A warm search finds and reranks 100 candidates and explains 10, with a query that it
has not seen. The cross-encoder only scores the same 100, and reads only the first 512 tokens of each pair.
A cold search is a whole `legalretrieve search` process. Times are wall-clock medians.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from legalretrieve import CaseIndex
from legalretrieve_training.evaluation.loaders import load_aila

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEPTH, EXPLAINED, TARGET = 100, 10, 100


def seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def process_seconds(*arguments: str) -> float:
    run = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
    return median(seconds(run) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--index", help="keep the corpus in this index, for the next run")
    parser.add_argument("--cases", type=int, help="index only this many, for a trial run")
    parser.add_argument("--queries", type=int, default=5, help="how many the cross-encoder is timed on")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()

    aila = load_aila(options.data / "aila")
    warm_up, *queries = aila.queries.values()
    paired = queries[: options.queries]
    with TemporaryDirectory() as scratch:
        where = options.index or scratch
        with CaseIndex.open(where, create=True, device=options.device) as index:
            index.add(aila.cases[: options.cases])
        with CaseIndex.open(where, device=options.device) as index:
            search = partial(index.search, k=EXPLAINED, depth=DEPTH)
            search(warm_up)
            ours = [seconds(partial(search, query)) for query in queries]
            candidates = [search(query, k=DEPTH, explain=False).hits for query in paired]
            cases = len(index)
        command = ("search", warm_up, "--index", where, "--device", options.device)
        cold = process_seconds("-m", "legalretrieve.cli", *command)

    from sentence_transformers import CrossEncoder

    peer = CrossEncoder(CROSS_ENCODER, device=options.device)
    peer.predict([(warm_up, warm_up)])
    theirs = [
        seconds(partial(peer.predict, [(query, hit.case.text) for hit in hits]))
        for query, hits in zip(paired, candidates, strict=True)
    ]

    print(f"AILA, {cases:,} cases, {len(candidates[0])} reranked, {EXPLAINED} explained, {options.device}")
    for name, taken in {
        f"cross-encoder, {len(paired)} queries": median(theirs),
        "warm search, the same queries": median(ours[: len(paired)]),
        f"warm search, all {len(ours)} queries": median(ours),
        "warm search, the slowest": max(ours),
        "cold search": cold,
        "python -c 'import torch'": process_seconds("-c", "import torch"),
    }.items():
        print(f"{name:32}{taken * 1000:10,.1f} ms")
    ratio = median(theirs) / median(ours[: len(paired)])
    print(f"{ratio:.0f}x faster; target {TARGET}x {'met' if ratio >= TARGET else 'MISSED'}")


if __name__ == "__main__":
    main()
