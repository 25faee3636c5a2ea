"""What a search reads from a cluster, and how long it takes beside the same search in a folder.

    python benchmarks/cluster_search.py cases.idx http://127.0.0.1:19200/cases DATA/asks/en/queries.jsonl

The folder's cases are copied to the cluster if need be, and kept. No query is asked twice of one open index:
some warm it up, others are explained as by default, and yet others are not. Bytes are those of the answers'
bodies. Processor time is that of this process and of all the cluster's nodes, so use an idle cluster.
"""

import argparse
import random
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import mean, median
from time import perf_counter, process_time
from typing import Any, NamedTuple
from unittest.mock import patch

from elastic_transport import Urllib3HttpNode
from timings.setting import stored_bytes

from legalretrieve_indexer import CaseIndex, read_cases
from legalretrieve_indexer.backends.cluster.connection import Connection

COLD_SEARCHES = 10


class Search(NamedTuple):
    ids: list[str]
    read: int
    seconds: float
    processor_seconds: float


@contextmanager
def answer_sizes() -> Iterator[list[int]]:
    sizes, send = [], Urllib3HttpNode.perform_request

    def counting(*arguments: Any, **options: Any) -> Any:
        answer = send(*arguments, **options)
        sizes.append(len(answer.body))
        return answer

    with patch.object(Urllib3HttpNode, "perform_request", counting):
        yield sizes


def measured(index: CaseIndex, text: str, explain: bool) -> Search:
    with answer_sizes() as sizes:
        start, processor_start = perf_counter(), process_time()
        hits = index.search(text, explain=explain).hits
        spent = perf_counter() - start, process_time() - processor_start
    return Search([hit.id for hit in hits], sum(sizes), *spent)


def nodes_seconds(url: str) -> float:
    with closing(Connection(url)) as connection:
        nodes = connection.request("GET", "_nodes", "stats", "process")["nodes"].values()
    return sum(float(node["process"]["cpu"]["total_in_millis"]) for node in nodes) / 1000


def traffic(searches: list[Search]) -> str:
    sizes = [search.read / 1e6 for search in searches]
    over = sum(size > 1 for size in sizes)
    return f"{median(sizes):.2f} MB median, {max(sizes):.2f} MB most, {over} over 1 MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("url")
    parser.add_argument("queries", type=Path)
    parser.add_argument("--warm-up", type=int, default=100, help="how many queries go first")
    parser.add_argument("--measured", type=int, default=40, help="how many for each line")
    arguments = parser.parse_args()
    url, count = arguments.url, arguments.measured
    queries = [query.text for query in read_cases(arguments.queries)]
    if len(queries) < arguments.warm_up + 2 * count:
        parser.error("there are too few queries")
    random.Random(0).shuffle(queries)

    with CaseIndex.open(arguments.folder) as folder, CaseIndex.open(url, create=True) as cluster:
        if len(cluster) != len(folder):
            cluster.add(folder.cases())
        if folder.info().model != cluster.info().model:
            parser.error("the two indexes have different models: reindex them")
        text = sum(len(case.text.encode()) for case in folder.cases())
        print(f"{len(folder):,} cases, {text / 1e6:.0f} MB of text, {stored_bytes(url) / 1e6:.0f} MB stored")

        cold = []
        for query in queries[:COLD_SEARCHES]:
            with CaseIndex.open(url) as fresh:
                cold.append(measured(fresh, query, explain=False))
        print(f"cold, {len(cold)} searches: {traffic(cold)}")

        for at in range(arguments.warm_up):
            for index in folder, cluster:
                index.search(queries[at], explain=at < 3)
        for explain, texts in (True, queries[-count:]), (False, queries[-2 * count : -count]):
            start = nodes_seconds(url)
            # The backends take turns, so that both meet the same load.
            pairs = [(measured(folder, text, explain), measured(cluster, text, explain)) for text in texts]
            nodes = (nodes_seconds(url) - start) / count
            here, there = ([pair[side] for pair in pairs] for side in (0, 1))
            waits = [1000 * median(search.seconds for search in own) for own in (here, there)]
            work = [1000 * mean(search.processor_seconds for search in own) for own in (here, there)]
            print(
                f"warm, {'explained' if explain else 'unexplained'}, {count} searches: {traffic(there)}\n"
                f"  median {waits[1]:.0f} ms against {waits[0]:.0f} ms: {waits[1] / waits[0]:.2f} times\n"
                f"  mean processor time {work[1]:.0f} ms, and {1000 * nodes:.0f} ms in the nodes, against "
                f"{work[0]:.0f} ms: {(work[1] + 1000 * nodes) / work[0]:.2f} times\n"
                f"  the same hits in {sum(one.ids == other.ids for one, other in pairs)}"
            )


if __name__ == "__main__":
    main()
