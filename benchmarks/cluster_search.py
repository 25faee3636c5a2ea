"""Measure what a search reads from a cluster, and time it beside the same search in a folder.

    python benchmarks/cluster_search.py cases.idx http://127.0.0.1:19200/cases DATA/asks/en/queries.jsonl

The folder's cases are copied to the cluster if need be, and kept. No query is asked twice of one open index:
some warm it up, others are explained as by default, and yet others are not. Bytes are those of the answers'
bodies, as sent. Processor time is that of this process and of all the nodes, so use an idle cluster.
"""

import argparse
import random
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from statistics import mean, median
from time import perf_counter, process_time
from typing import Any, NamedTuple
from unittest.mock import patch

from timings.setting import stored_bytes
from urllib3 import HTTPConnectionPool

from legalretrieve_indexer import CaseIndex, read_cases
from legalretrieve_indexer.backends.cluster.connection import Connection

COLD_SEARCHES = 5
PARAGRAPH_CHARACTERS = 400
HEADING = """
| Query | Median MB | Most MB | Over 1 MB | Round trips | Median time | Mean processor time | Same hits |
|---|---|---|---|---|---|---|---|"""
_TWO_WORDS = re.compile(r"[a-z]{5,} [a-z]{5,}|[一-鿿]{4}")


class Search(NamedTuple):
    ids: list[str]
    answer_sizes: list[int]
    seconds: float
    processor_seconds: float


@contextmanager
def answer_sizes() -> Iterator[list[int]]:
    sizes, send = [], HTTPConnectionPool.urlopen

    def counting(*arguments: Any, **options: Any) -> Any:
        answer = send(*arguments, **options)
        sizes.append(answer.tell())
        return answer

    with patch.object(HTTPConnectionPool, "urlopen", counting):
        yield sizes


def measured(index: CaseIndex, text: str, explain: bool) -> Search:
    with answer_sizes() as sizes:
        start, processor_start = perf_counter(), process_time()
        hits = index.search(text, explain=explain).hits
        spent = perf_counter() - start, process_time() - processor_start
    return Search([hit.id for hit in hits], sizes, *spent)


def nodes_seconds(url: str) -> float:
    with closing(Connection(url)) as connection:
        nodes = connection.request("GET", "_nodes", "stats", "process")["nodes"].values()
    return sum(float(node["process"]["cpu"]["total_in_millis"]) for node in nodes) / 1000


def query_kinds(queries: list[str], judgments: list[str]) -> dict[str, Iterator[str]]:
    """Return queries by kind. The kinds share their iterators, so no two queries have the same source."""
    unused, stored = iter(queries), iter(judgments)
    return {
        "two words": (pairs[len(pairs) // 2] for text in unused if (pairs := _TWO_WORDS.findall(text))),
        "story or question": unused,
        "paragraph": (text[len(text) // 3 :][:PARAGRAPH_CHARACTERS] for text in stored),
        "whole judgment": stored,
    }


def traffic(searches: list[Search]) -> list[str]:
    sizes = [sum(search.answer_sizes) / 1e6 for search in searches]
    over = f"{sum(size > 1 for size in sizes)} of {len(sizes)}"
    trips = median(len(search.answer_sizes) for search in searches)
    return [f"{median(sizes):.2f}", f"{max(sizes):.2f}", over, f"{trips:g}"]


def compared(folder: CaseIndex, cluster: CaseIndex, url: str, texts: list[str], explain: bool) -> list[str]:
    def beside(cluster_seconds: float, folder_seconds: float) -> str:
        return f"{1000 * cluster_seconds:.0f} ms, {cluster_seconds / folder_seconds:.2f}×"

    start, pairs = nodes_seconds(url), []
    for at, text in enumerate(texts):
        # The backends take turns to go first, so that both meet the same load and the same caches of stems.
        order = (folder, cluster) if at % 2 else (cluster, folder)
        searches = {index: measured(index, text, explain) for index in order}
        pairs.append((searches[folder], searches[cluster]))
    nodes = (nodes_seconds(url) - start) / len(texts)
    here, there = ([pair[side] for pair in pairs] for side in (0, 1))
    waits = [median(search.seconds for search in own) for own in (there, here)]
    work = [mean(search.processor_seconds for search in own) for own in (there, here)]
    same = sum(one.ids == other.ids for one, other in pairs)
    return [*traffic(there), beside(*waits), beside(work[0] + nodes, work[1]), f"{same} of {len(pairs)}"]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("url")
    parser.add_argument("queries", type=Path)
    parser.add_argument("--warm-up", type=int, default=25, help="how many queries of each kind go first")
    parser.add_argument("--measured", type=int, default=20, help="how many of each kind are not explained")
    parser.add_argument("--explained", type=int, default=10, help="how many of each kind are explained")
    arguments = parser.parse_args()
    url = arguments.url
    queries = [query.text for query in read_cases(arguments.queries)]

    with CaseIndex.open(arguments.folder) as folder, CaseIndex.open(url, create=True) as cluster:
        if len(cluster) != len(folder):
            cluster.add(folder.cases())
        if folder.info().model != cluster.info().model:
            parser.error("the two indexes have different models: reindex them")
        judgments = [case.text for case in folder.cases()]
        size = sum(len(text.encode()) for text in judgments)
        print(f"{len(folder):,} cases, {size / 1e6:.0f} MB of text, {stored_bytes(url) / 1e6:.0f} MB stored")
        for texts in queries, judgments:
            random.Random(0).shuffle(texts)
        kinds = query_kinds(queries, judgments)

        def take(kind: str, count: int) -> list[str]:
            texts = list(islice(kinds[kind], count))
            if len(texts) < count:
                parser.error("there are too few queries")
            return texts

        print(HEADING)
        cold = []
        for query in queries[:COLD_SEARCHES]:
            with CaseIndex.open(url) as fresh:
                cold.append(measured(fresh, query, explain=False))
        print_row("story or question, nothing cached", *traffic(cold), "", "", "")

        for kind in kinds:
            for at, text in enumerate(take(kind, arguments.warm_up)):
                for index in folder, cluster:
                    index.search(text, explain=at == 0)
        for explain, count in (False, arguments.measured), (True, arguments.explained):
            for kind in kinds if count else ():
                name = f"{kind}, {'explained' if explain else 'unexplained'}"
                print_row(name, *compared(folder, cluster, url, take(kind, count), explain))


if __name__ == "__main__":
    main()
