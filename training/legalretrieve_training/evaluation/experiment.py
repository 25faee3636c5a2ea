"""Run the baseline and our rankers under each protocol of a benchmark."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import groupby

from legalretrieve_indexer import MAX_DEPTH, CaseIndex, Results
from legalretrieve_indexer.results import unfolded
from legalretrieve_reranker.errors import Error, TextError
from legalretrieve_training.evaluation.baseline import Baseline
from legalretrieve_training.evaluation.benchmark import Benchmark, Protocol, Qrels, Rankings
from legalretrieve_training.evaluation.measures import measure, paired_interval, ranking
from legalretrieve_training.evaluation.report import BASELINE, Evaluation, Figure, ScoreTable

# The one ranker that can reorder given cases; the others only search.
RERANKER = "iot"


def fill(index: CaseIndex, benchmark: Benchmark, progress: Callable[[int], None]) -> list[str]:
    """Add the corpus, and return why any case was skipped. An index of other cases is left untouched."""
    if len(index) and (others := len(index) - sum(case.id in index for case in benchmark.cases)):
        raise Error(f"{others:,} of the index's cases are not in {benchmark.name}: name a new index")
    skipped = list(benchmark.unread)
    index.add(benchmark.cases, on_error=lambda error: skipped.append(str(error)), progress=progress)
    return skipped


def evaluate(
    index: CaseIndex,
    benchmark: Benchmark,
    rankers: Sequence[str],
    depth: int,
    progress: Callable[[int], None],
) -> Evaluation:
    """Evaluate the rankers on `index`, which holds the corpus.

    Searches return `depth` cases, and `progress` counts each protocol's queries.
    """
    baseline = lru_cache(maxsize=1)(partial(Baseline, benchmark.cases))
    tables, notices = [], {}
    for protocol in benchmark.protocols:
        ours = [ranker for ranker in rankers if protocol.candidates is None or ranker == RERANKER]
        runs: dict[str, Rankings] = {name: {} for name in (BASELINE, *ours)}
        for query in protocol.queries:
            text = benchmark.queries[query]
            runs[BASELINE][query] = baseline_answer(baseline(protocol.baseline), protocol, query, text, depth)
            for ranker in ours:
                try:
                    runs[ranker][query] = answer(index, protocol, query, text, ranker, depth)
                except TextError as error:
                    runs[ranker][query] = []
                    notices[query] = f"Query {query} scores 0: {error}"
            progress(1)
        cut = depth if protocol.candidates is None else None
        figures = _figures(protocol, benchmark.qrels, runs)
        tables.append(ScoreTable(protocol.name, protocol.description, len(protocol.queries), cut, figures))
    return Evaluation(
        benchmark.name, len(benchmark.cases), index.info().model, tables, list(notices.values())
    )


def answer(index: CaseIndex, protocol: Protocol, query: str, text: str, ranker: str, depth: int) -> list[str]:
    """Return the ids that one of our rankers returns for a query, best first."""
    return _listed(protocol, query, _in_order(_ask(index, protocol, query, text, ranker, depth)), depth)


def baseline_answer(baseline: Baseline, protocol: Protocol, query: str, text: str, depth: int) -> list[str]:
    return _listed(protocol, query, baseline.scores(text), depth)


def _ask(index: CaseIndex, protocol: Protocol, query: str, text: str, ranker: str, depth: int) -> Results:
    if protocol.candidates is not None:
        return index.rerank(
            text, [case for case in protocol.candidates[query] if case in index], explain=False
        )
    k = min(depth + len(protocol.excluded.get(query, ())), MAX_DEPTH)
    return index.search(text, k=k, ranker=ranker, explain=False)


def _in_order(results: Results) -> dict[str, float]:
    """Return scores that keep the order of the search.

    Neighbours with equal scores still tie, and fall by lot.
    """
    ties = groupby(unfolded(results.hits).items(), key=lambda item: item[1])
    return {id: -float(place) for place, (_, tied) in enumerate(ties) for id, _ in tied}


def _listed(protocol: Protocol, query: str, scores: dict[str, float], depth: int) -> list[str]:
    if protocol.candidates is not None:
        return ranking(query, {case: scores.get(case, -math.inf) for case in protocol.candidates[query]})
    excluded = protocol.excluded.get(query, ())
    return [case for case in ranking(query, scores) if case not in excluded][:depth]


def _figures(protocol: Protocol, qrels: Qrels, runs: dict[str, Rankings]) -> dict[str, dict[str, Figure]]:
    figures: dict[str, dict[str, Figure]] = {ranker: {} for ranker in runs}
    for name in protocol.measures:
        values = {ranker: measure(name, qrels, run) for ranker, run in runs.items()}
        for ranker, own in values.items():
            lead = None if ranker == BASELINE else paired_interval(own - values[BASELINE])
            figures[ranker][name] = Figure(float(own.mean()), lead)
    return figures
