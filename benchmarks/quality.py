"""Every way of asking, beside the strongest BM25 that we know for it.

quality.py DATA_FOLDER [--indexes FOLDER] [--model FOLDER] [--sets NAME...] [--check]

`--indexes` keeps the indexes for the next run and for the other benchmarks. `--check` measures only the
headline figures, without the baseline, and fails if one has fallen below its floor.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from legalretrieve import CaseIndex
from legalretrieve_training.evaluation import experiment, loaders
from legalretrieve_training.evaluation.baseline import Baseline
from legalretrieve_training.evaluation.benchmark import Benchmark, Bm25, Protocol, Rankings
from legalretrieve_training.evaluation.measures import measure, paired_interval

# A little under the figures in docs/benchmarks.md, since another processor rounds differently.
FLOORS = {
    ("asks-zh", "lay story", "RR@10"): 0.845,
    ("asks-zh", "question", "RR@10"): 0.845,
    ("asks-en", "lay story", "RR@10"): 0.86,
    ("asks-en", "question", "RR@10"): 0.91,
    ("lecard", "facts, judged", "nDCG@10"): 0.855,
    ("lecard", "facts, judged", "AP(rel=3)"): 0.615,
    ("irled", "whole judgment", "AP"): 0.56,
}
DEPTH = 100


class Row(NamedTuple):
    """One way of asking. `queries` are texts by id, and `protocol` says how they are put."""

    way: str
    protocol: Protocol
    queries: dict[str, str]
    measures: tuple[str, ...]
    ranker: str = "iot"
    depth: int = DEPTH


def load_asks(data: Path, language: str) -> Benchmark:
    folder = data / "asks" / language
    return loaders.load_trec(*(folder / name for name in ("corpus.jsonl", "queries.jsonl", "qrels.txt")))


def asks_rows(benchmark: Benchmark, index: CaseIndex, lay: Bm25, issue: Bm25) -> Iterator[Row]:
    """A query is civil or criminal as its answer is. Administrative cases count as civil."""
    criminal = {
        query: index.details(next(iter(own))).case_type == "criminal"
        for query, own in benchmark.qrels.items()
    }
    for way, prefix, setting in ("lay story", "lay", lay), ("question", "issue", issue):
        protocol = replace(benchmark.protocols[0], baseline=setting)
        queries = {query: text for query, text in benchmark.queries.items() if query.startswith(prefix)}
        yield Row(way, protocol, queries, ("RR@10",), depth=10)
        for name in "civil", "criminal":
            own = {query: text for query, text in queries.items() if criminal[query] == (name == "criminal")}
            yield Row(f"{way}, {name}", protocol, own, ("RR@10",), depth=10)
        yield Row(f"{way}, first stage", protocol, queries, ("R@100",), "hybrid")


def lecard_rows(benchmark: Benchmark, index: CaseIndex) -> Iterator[Row]:
    judged, pool, corpus = benchmark.protocols
    yield Row("facts, judged", judged, benchmark.queries, judged.measures)
    yield Row("facts, pool", pool, benchmark.queries, pool.measures)
    yield Row("facts, corpus", corpus, benchmark.queries, corpus.measures)
    yield Row("facts, first stage", corpus, benchmark.queries, ("R(rel=2)@100",), "hybrid")
    # The judgment that a query's facts were taken from, against the other cases judged for those facts.
    sources = {
        query: own for query, own in loaders.own_judgments(benchmark.queries, benchmark.cases).items() if own
    }
    others = {query: [id for id in benchmark.qrels[query] if id not in own] for query, own in sources.items()}
    texts = {query: index.get(min(own)).text for query, own in sources.items()}
    yield Row("whole judgment, judged", replace(judged, candidates=others), texts, judged.measures)


def searched_rows(benchmark: Benchmark, index: CaseIndex, way: str) -> Iterator[Row]:
    protocol = benchmark.protocols[0]
    queries = {query: benchmark.queries[query] for query in protocol.queries}
    yield Row(way, protocol, queries, ("AP", "nDCG@10"))
    if protocol.candidates is None:
        yield Row(f"{way}, first stage", protocol, queries, ("R@100",), "hybrid")


SETS: dict[str, tuple[Callable[[Path], Benchmark], Callable[[Benchmark, CaseIndex], Iterator[Row]]]] = {
    "asks-zh": (
        partial(load_asks, language="zh"),
        partial(asks_rows, lay=Bm25(k1=5), issue=Bm25(k1=2, b=0.9)),
    ),
    "asks-en": (partial(load_asks, language="en"), partial(asks_rows, lay=Bm25(b=0.9), issue=Bm25(k1=5))),
    "lecard": (lambda data: loaders.load_lecard(data / "lecard"), lecard_rows),
    "c3rd": (
        lambda data: loaders.load_c3rd(data / "zh-civil" / "c3rd"),
        partial(searched_rows, way="civil facts"),
    ),
    "aila": (lambda data: loaders.load_aila(data / "aila"), partial(searched_rows, way="facts")),
    "irled": (lambda data: loaders.load_irled(data / "irled"), partial(searched_rows, way="whole judgment")),
}


def score_set(name: str, data: Path, where: Path, model: Path | None, check: bool) -> Iterator[bool]:
    """Print each figure, and yield whether it stands."""
    load, rows = SETS[name]
    benchmark = load(data)
    baseline = lru_cache(maxsize=1)(partial(Baseline, benchmark.cases))
    with CaseIndex.open(where, create=True, model=model) as index:
        experiment.fill(index, benchmark, lambda count: None)
        for way, protocol, queries, measures, ranker, depth in rows(benchmark, index):
            measures = tuple(own for own in measures if not check or (name, way, own) in FLOORS)
            if not (measures and queries):
                continue
            ours = {
                id: experiment.answer(index, protocol, id, text, ranker, depth)
                for id, text in queries.items()
            }
            theirs: Rankings = {
                id: experiment.baseline_answer(baseline(protocol.baseline), protocol, id, text, depth)
                for id, text in queries.items()
                if not check
            }
            for own in measures:
                values, floor = measure(own, benchmark.qrels, ours), FLOORS.get((name, way, own), 0)
                beside = f"floor {floor:.3f}"
                if theirs:
                    others = measure(own, benchmark.qrels, theirs)
                    beside = "BM25 {:.3f}  lead [{:+.3f}, {:+.3f}]".format(
                        others.mean(), *paired_interval(values - others)
                    )
                print(f"{name:8}{way:28}{len(queries):4}  {own:13}{values.mean():.3f}  {beside}", flush=True)
                yield values.mean() >= floor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--indexes", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    names = [name for name in options.sets if not options.check or any(name == key[0] for key in FLOORS)]
    with TemporaryDirectory() as scratch:
        folder = options.indexes or Path(scratch)
        standing = [
            stands
            for name in names
            for stands in score_set(name, options.data, folder / name, options.model, options.check)
        ]
    if options.check and not all(standing):
        sys.exit("A headline figure has fallen below its floor.")


if __name__ == "__main__":
    main()
