"""Score a benchmark's own labels before and after `adapt`, and time it: adaptation.py DATA_FOLDER SET

Adaptation sees the corpus, and no query or label. With --labels it gets them all, and the figures here are
for the queries that it held out. The time is that of a whole `legalretrieve adapt` process, reindex included.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from legalretrieve import Case, CaseIndex
from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_indexer.results import unfolded
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.adaptation.labels import is_held_out
from legalretrieve_training.evaluation.benchmark import Benchmark, Protocol
from legalretrieve_training.evaluation.loaders import load_aila, load_irled, load_lecard
from legalretrieve_training.evaluation.measures import measure, paired_interval, ranking

TARGET_MINUTES = 10


def load_scm(folder: Path) -> Benchmark:
    """A triplet is a query with two candidates, of which B is the closer."""
    rows = [json.loads(line) for line in (folder / "input.txt").read_bytes().splitlines()]
    texts = {digest_of(row[side]): row[side] for row in rows for side in "ABC"}
    queries = {str(at): row["A"] for at, row in enumerate(rows)}
    qrels = {str(at): {digest_of(row["B"]): 1, digest_of(row["C"]): 0} for at, row in enumerate(rows)}
    pools = {query: list(grades) for query, grades in qrels.items()}
    protocol = Protocol("triplets", "", ("P@1",), list(queries), candidates=pools)
    return Benchmark("SCM", [Case(*item) for item in texts.items()], queries, qrels, [protocol])


LOADERS = {"aila": load_aila, "irled": load_irled, "lecard": load_lecard, "scm": load_scm}


def score(where: Path, benchmark: Benchmark, asked: list[str]) -> tuple[dict[str, np.ndarray], str]:
    """The first protocol's measures for each query, and the verdicts of the first ten hits."""
    protocol, run, verdicts, unanswered = benchmark.protocols[0], {}, Counter(), 0
    with CaseIndex.open(where) as index:
        model = index.model
        for query in asked:
            text = benchmark.queries[query]
            if protocol.candidates:
                results = index.rerank(text, protocol.candidates[query], explain=False)
            else:
                results = index.search(text, k=100, explain=False)
            run[query] = ranking(query, unfolded(results.hits))
            unanswered += any(notice.code == "nothing_similar" for notice in results.notices)
            [features] = model.feature_sets([analyse(text)])
            head = model.parameters(features.language).head_for(features)
            verdicts.update(head.verdict(hit.score) for hit in results.hits[:10])
    shares = ", ".join(f"{name} {verdicts[name] / verdicts.total():.0%}" for name in sorted(verdicts))
    values = {name: measure(name, benchmark.qrels, run) for name in protocol.measures}
    return values, f"first ten hits: {shares}; nothing similar for {unanswered} of {len(asked)} queries"


def write_labels(benchmark: Benchmark, scratch: Path) -> list[str | Path]:
    queries, qrels = scratch / "queries.jsonl", scratch / "qrels.txt"
    queries.write_text(
        "\n".join(json.dumps({"id": id, "text": text}) for id, text in benchmark.queries.items())
    )
    lines = (f"{query} 0 {id} {grade}" for query, own in benchmark.qrels.items() for id, grade in own.items())
    qrels.write_text("\n".join(lines))
    return ["--queries", queries, "--qrels", qrels]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=LOADERS)
    parser.add_argument("--model", type=Path, help="start from this model, not the one that ships")
    parser.add_argument("--labels", action="store_true", help="give adapt the queries and labels too")
    parser.add_argument("--index", type=Path, help="keep the index in this new folder")
    options = parser.parse_args()

    benchmark = LOADERS[options.set](options.data / options.set)
    asked = benchmark.protocols[0].queries
    with TemporaryDirectory() as scratch:
        where = options.index or Path(scratch, "cases.idx")
        with CaseIndex.open(where, create=True, model=options.model) as index:
            index.add(benchmark.cases, on_error=lambda error: None)
            print(
                f"{benchmark.name}: {len(index):,} cases, protocol {benchmark.protocols[0].name}", flush=True
            )
        command = [sys.executable, "-m", "legalretrieve.cli", "adapt", "--index", where]
        if options.labels:
            command += write_labels(benchmark, Path(scratch))
            asked = [query for query in asked if is_held_out(benchmark.queries[query])]
        before, verdicts_before = score(where, benchmark, asked)
        started = perf_counter()
        with subprocess.Popen(command) as process:
            _, status, usage = os.wait4(process.pid, 0)
        taken = perf_counter() - started
        if status:
            sys.exit("Adapting failed.")
        after, verdicts_after = score(where, benchmark, asked)

    for name in before:
        low, high = paired_interval(after[name] - before[name])
        print(f"{name}: {before[name].mean():.3f} to {after[name].mean():.3f} [{low:+.3f}, {high:+.3f}]")
    print(f"Before, {verdicts_before}\nAfter, {verdicts_after}")
    # A child's peak starts from its parent's, so this is an upper bound.
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(
        f"adapt took {taken:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} CPU-seconds, at most {peak:.1f} GB"
    )
    print(f"The target is {TARGET_MINUTES} minutes for 10,000 cases on two cores.")


if __name__ == "__main__":
    main()
