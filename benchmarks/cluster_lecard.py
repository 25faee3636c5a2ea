"""Compare a cluster with the embedded backend on LeCaRD, by overlap and NDCG@10.

    python benchmarks/cluster_lecard.py DATA/lecard lecard.idx http://127.0.0.1:19200/lecard

Both indexes are filled if need be, and kept. Searches use the default settings and the corpus protocol.
"""

import argparse
from pathlib import Path
from statistics import mean
from time import perf_counter

from legalretrieve_indexer import CaseIndex
from legalretrieve_indexer.results import unfolded
from legalretrieve_training.evaluation.loaders import load_lecard
from legalretrieve_training.evaluation.measures import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lecard", type=Path)
    parser.add_argument("folder")
    parser.add_argument("url")
    parser.add_argument("--queries", type=int, help="a sample: only this many queries, and their pools")
    arguments = parser.parse_args()

    benchmark = load_lecard(arguments.lecard)
    protocols = {protocol.name: protocol for protocol in benchmark.protocols}
    queries, cases = dict(list(benchmark.queries.items())[: arguments.queries]), benchmark.cases
    if arguments.queries:
        pooled = {id for query in queries for id in (protocols["pool"].candidates or {})[query]}
        cases = [case for case in cases if case.id in pooled]

    with (
        CaseIndex.open(arguments.folder, create=True) as embedded,
        CaseIndex.open(arguments.url, create=True) as cluster,
    ):
        indexes = {"embedded": embedded, "cluster": cluster}
        if embedded.info().model != cluster.info().model:
            parser.error("the two indexes have different models: reindex them")
        for name, index in indexes.items():
            start = perf_counter()
            print(f"{name}: {index.add(cases)} in {perf_counter() - start:.0f} s; {len(index):,} cases")

        runs: dict[str, dict[str, list[str]]] = {name: {} for name in indexes}
        for query, text in queries.items():
            own = protocols["corpus"].excluded[query]
            for name, index in indexes.items():
                hits = index.search(text, k=10 + len(own), explain=False).hits
                runs[name][query] = [id for id in unfolded(hits) if id not in own][:10]

    for name, run in runs.items():
        ndcg = measure("nDCG@10", benchmark.qrels, run).mean()
        print(f"{name}: NDCG@10 {ndcg:.3f}")
    overlap = mean(len(set(top) & set(runs["cluster"][q])) / len(top) for q, top in runs["embedded"].items())
    print(f"{len(queries)} queries: top-10 overlap {overlap:.1%}")


if __name__ == "__main__":
    main()
