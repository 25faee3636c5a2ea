"""Kill one of three OpenSearch nodes while indexing, and another while searching, with one replica.

    python benchmarks/cluster_failover.py [--cases 1200]

It starts its own nodes on loopback with .ci/opensearch, and needs about 3 GB of memory. The cases are
recombined sentences of the fictional samples. The exit status is 1 if anything was lost or partial.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic, sleep

from legalretrieve_indexer import CaseIndex, read_cases
from legalretrieve_indexer.backends.cluster.connection import Connection
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "legalretrieve" / "samples"
PORTS = (19211, 19212, 19213)
CLUSTER = "http://" + ",".join(f"127.0.0.1:{port}" for port in PORTS)
CASES_A_CALL = 40
SEARCH_SECONDS = 15


def node(command: str, port: int) -> None:
    """Start or stop a node. `stop` is SIGKILL, and the node's disk is lost with it."""
    peers = " ".join(map(str, PORTS))
    settings = {"OPENSEARCH_PORT": str(port), "OPENSEARCH_PEERS": peers, "OPENSEARCH_HEAP": "512m"}
    script = ROOT / ".ci" / "opensearch"
    subprocess.run([script, command], env=os.environ | settings, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def three_nodes() -> Iterator[Connection]:
    try:
        for port in PORTS:
            node("start", port)
        with closing(Connection(CLUSTER, with_index=False)) as admin:
            wait_until_green(admin)
            settings = {"number_of_shards": 3, "number_of_replicas": 1}
            template = {"index_patterns": ["failover-g*"], "template": {"settings": settings}}
            admin.request("PUT", "_index_template", "failover", body=template)
            yield admin
    finally:
        for port in PORTS:
            node("stop", port)


def wait_until_green(admin: Connection) -> None:
    # A lost replica is rebuilt only after a minute, which is longer than one request may wait.
    deadline = monotonic() + 180
    while True:
        health = admin.request("GET", "_cluster", "health")
        if (health["status"], health["number_of_nodes"]) == ("green", len(PORTS)):
            return
        if monotonic() > deadline:
            sys.exit(f"the cluster stays {health['status']}")
        sleep(1)


def kill_manager_soon(admin: Connection) -> int:
    """Kill the elected manager, the worst node to lose: it holds shards too, and the rest must vote."""
    state = admin.request("GET", "_cluster", "state", "cluster_manager_node,nodes")
    port = int(state["nodes"][state["cluster_manager_node"]]["name"].removeprefix("node-"))
    sleep(0.2)
    node("stop", port)
    return port


def made_up_cases(count: int) -> list[Case]:
    texts = [case.text for case in read_cases(SAMPLES / "english.jsonl")]
    sentences = [text[start:end] for text in texts for start, end in analyse(text).spans]
    rng = random.Random(0)
    return [Case(f"case-{number}", " ".join(rng.sample(sentences, 20))) for number in range(count)]


def index_through_a_kill(index: CaseIndex, admin: Connection, cases: list[Case]) -> tuple[int, int]:
    """Return the port that was killed, and how many acknowledged cases are missing or changed."""
    acknowledged, failed = [], 0
    starts = range(0, len(cases), CASES_A_CALL)
    with ThreadPoolExecutor(1) as pool:
        for start in starts:
            if start == starts[len(starts) // 3]:
                killing = pool.submit(kill_manager_soon, admin)
            try:
                index.add(some := cases[start : start + CASES_A_CALL])
                acknowledged += some
            except Error:
                failed += 1
        if not killing.done():
            sys.exit("indexing ended before the kill: give more cases")
    stored = {case.id: case for case in index.cases()}
    lost = sum(stored.get(case.id) != case for case in acknowledged)
    print(f"indexing: {len(acknowledged)} of {len(cases)} acknowledged, {lost} lost, {failed} calls failed")
    return killing.result(), lost


def search_through_a_kill(index: CaseIndex, admin: Connection) -> int:
    """Count the answers that differ from those of the whole cluster."""
    listed = json.loads((SAMPLES / "queries.json").read_bytes())
    queries = [query["text"] for query in listed if query["language"] == "en"]

    def answer(query: str) -> list[str]:
        return [hit.id for hit in index.search(query, k=100, explain=False).hits]

    expected = {query: answer(query) for query in queries}
    outcomes, slowest, deadline = Counter[str](), 0.0, monotonic() + SEARCH_SECONDS
    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(kill_manager_soon, admin)
        while monotonic() < deadline or not killing.done():
            query, start = random.choice(queries), monotonic()
            try:
                outcomes["whole" if answer(query) == expected[query] else "different"] += 1
            except Error:
                outcomes["failed"] += 1
            slowest = max(slowest, monotonic() - start)
    killing.result()
    counts = ", ".join(f"{outcomes[name]} {name}" for name in ("whole", "different", "failed"))
    print(f"searching: {counts}; the slowest took {slowest:.1f} s")
    return outcomes["different"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cases", type=int, default=1200)
    cases = made_up_cases(parser.parse_args().cases)
    with three_nodes() as admin, CaseIndex.open(f"{CLUSTER}/failover", create=True) as index:
        wait_until_green(admin)
        killed, lost = index_through_a_kill(index, admin, cases)
        node("start", killed)
        wait_until_green(admin)
        # Retried writes leave deleted documents, which would give copies of a shard different statistics.
        admin.request("POST", "failover", "_forcemerge", max_num_segments="1")
        admin.refresh("failover")
        different = search_through_a_kill(index, admin)
    sys.exit(1 if lost or different else 0)


if __name__ == "__main__":
    main()
