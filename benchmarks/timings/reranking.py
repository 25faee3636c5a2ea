"""Reranking judgments that were not seen before, and then the same ones for other queries."""

import json
import random
import time
from collections.abc import Callable
from statistics import median

from legalretrieve_reranker.text.analysis import Text
from timings.measuring import Peak, alone, row, seconds, service
from timings.setting import SHORT, Setting

ROUNDS, CACHED_QUERIES = 5, 3
SETTLING_SECONDS = 3  # in which the service's workers load their model
TARGETS = {"unseen": 25, "cached": 200}

Times = dict[str, list[float]]


def run(setting: Setting) -> None:
    for language in setting.languages:
        corpus, peer = setting.corpus(language), setting.cross_encoder(language, setting.depth)
        # A set may hold a judgment twice, and the copy would be found in the cache.
        texts = random.Random(0).sample(sorted(set(corpus.texts)), setting.depth * ROUNDS)
        batches, queries = [texts[at::ROUNDS] for at in range(ROUNDS)], corpus.queries[SHORT]
        for route, (times, memory) in {
            "SDK": alone(_sdk, queries, batches),
            "HTTP": _http(queries, batches),
        }.items():
            name = f"{setting.depth} of {corpus.name}, {route}"
            for state, target in TARGETS.items():
                row(f"Rerank {name}, {state}", median(times[state]), peer, faster=target, memory=memory)
            row(f"Rerank {name}, the first call", times["unseen"][0], peer, faster=TARGETS["unseen"])


def _rounds(
    rerank: Callable[[Text, list[str]], list[float]], queries: list[str], batches: list[list[str]]
) -> Times:
    def checked(query: str, documents: list[str]) -> None:
        assert sum(score > 0 for score in rerank(query, documents)) == len(documents), "some scored 0"

    checked(queries[-1], queries[:2])
    times: Times = {"unseen": [], "cached": []}
    for at, documents in enumerate(batches):
        times["unseen"].append(seconds(checked, queries[at], documents))
        times["cached"] += [
            seconds(checked, query, documents) for query in queries[at + 1 :][:CACHED_QUERIES]
        ]
    return times


def _sdk(queries: list[str], batches: list[list[str]]) -> Times:
    from legalretrieve_reranker.reranker import Reranker

    reranker = Reranker(device="cpu")
    return _rounds(lambda *asked: [ranked.score for ranked in reranker.rerank(*asked)], queries, batches)


def _http(queries: list[str], batches: list[list[str]]) -> tuple[Times, int]:
    with Peak() as peak, service("--device", "cpu") as post:

        def rerank(query: Text, documents: list[str]) -> list[float]:
            answer = json.loads(post("/v1/rerank", {"query": query, "documents": documents}))
            return [result["relevance_score"] for result in answer["results"]]

        time.sleep(SETTLING_SECONDS)
        return _rounds(rerank, queries, batches), peak.bytes
