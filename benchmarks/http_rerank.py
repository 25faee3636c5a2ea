"""Time reranking over HTTP against a cross-encoder: http_rerank.py DATA_FOLDER [--documents N] [--rounds N]

The folder holds `aila`. Each round sends one query and judgments that the service has not seen, then sends
them again with other queries, for the cached time. The cross-encoder scores the same pairs in this process,
with no HTTP, and reads only their first 512 tokens. Times are wall-clock medians over the rounds.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from time import perf_counter

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
TARGETS = {"unseen": 20, "cached": 100}
CACHED_QUERIES = 5


@contextmanager
def service(device: str) -> Iterator[HTTPConnection]:
    command = [sys.executable, "-m", "legalretrieve.cli", "serve", "--port", "0", "--device", device]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LEGALRETRIEVE_")}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            _, ready, address = (line := process.stderr.readline()).partition("Listening on http://")
            if not ready:
                sys.exit(f"The service did not start: {line}")
            # It connects for each request, since a round of the cross-encoder can outlast keep-alive.
            yield HTTPConnection(address.strip())
        finally:
            process.terminate()
            process.communicate()


def rerank(connection: HTTPConnection, query: str, documents: list[str]) -> None:
    body = json.dumps({"query": query, "documents": documents})
    with closing(connection):
        connection.request("POST", "/v1/rerank", body, {"Content-Type": "application/json"})
        answer = json.load(connection.getresponse())
    if sum(result["relevance_score"] > 0 for result in answer.get("results", [])) != len(documents):
        sys.exit(f"Not every document was scored: {answer.get('error', 'some scored 0')}")


def seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()

    from sentence_transformers import CrossEncoder

    folder, size, chance = options.data / "aila", options.documents, random.Random(0)
    queries = [line.partition("||")[2] for line in (folder / "Query_doc.txt").read_text("utf-8").splitlines()]
    # The set holds some judgments twice, and a copy would be found in the cache.
    texts = {path.read_text("utf-8") for path in (folder / "Object_casedocs").glob("*.txt")}
    judgments = chance.sample(sorted(texts), size * options.rounds)
    peer = CrossEncoder(CROSS_ENCODER, device=options.device)
    peer.predict([("A query to warm up with.", "A text to warm up with.")])

    times: dict[str, list[float]] = {"cross-encoder": [], "unseen": [], "cached": []}
    with service(options.device) as connection:
        for start in range(0, len(judgments), size):
            documents = judgments[start : start + size]
            query, *others = chance.sample(queries, 1 + CACHED_QUERIES)
            times["unseen"].append(seconds(partial(rerank, connection, query, documents)))
            times["cached"] += [seconds(partial(rerank, connection, other, documents)) for other in others]
            times["cross-encoder"].append(
                seconds(partial(peer.predict, [(query, text) for text in documents]))
            )

    characters = sum(map(len, judgments)) // len(judgments)
    print(
        f"{size} judgments of {characters:,} characters on average, {options.rounds} rounds, {options.device}"
    )
    baseline = median(times["cross-encoder"])
    print(f"{'cross-encoder':14}{baseline * 1000:10,.1f} ms")
    for name, target in TARGETS.items():
        ours = median(times[name])
        verdict = "met" if baseline / ours >= target else "MISSED"
        print(f"{name:14}{ours * 1000:10,.1f} ms {baseline / ours:7.1f}x  target {target}x {verdict}")


if __name__ == "__main__":
    main()
