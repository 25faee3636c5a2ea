"""Stress a service on the sample cases: service_stress.py soak [--seconds N] | fuzz [--examples N]

`soak` finds how many requests a second the service answers, then sends twice as many. Every answer must be
200 or 429, and memory in the last quarter must stay within 5% of the second quarter's.
`fuzz` runs schemathesis (pip install schemathesis) on the OpenAPI file. No answer may be a 5xx.
"""

import argparse
import json
import random
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from importlib.resources import files
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from timings.measuring import CLI, python, service

from legalretrieve import read_cases

SAMPLES = [str(files("legalretrieve") / "samples" / name) for name in ("chinese.jsonl", "english.jsonl")]
TEXTS = [[case.text for case in read_cases(path)] for path in SAMPLES]
THREADS, CALLERS = 4, 128
CAPACITY_SECONDS = 5
MOST_GROWTH = 1.05


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def ask(address: str, number: int) -> int | str:
    """Send a query that no other request has, and return the status or the kind of failure."""
    rng = random.Random(number)
    texts = rng.choice(TEXTS)
    query = f"{rng.choice(texts)[: rng.randrange(300, 900)]} {number}"
    route, body = rng.choice(
        [
            ("search", {"query": query}),
            ("rerank", {"query": query, "documents": texts}),
            ("compare", {"a": query, "b": rng.choice(texts)}),
        ]
    )
    try:
        with closing(HTTPConnection(address, timeout=60)) as connection:
            connection.request("POST", f"/v1/{route}", json.dumps(body), {"Content-Type": "application/json"})
            answer = connection.getresponse()
            answer.read()
            return answer.status
    except (OSError, HTTPException) as error:
        return type(error).__name__


def resident_mib(address: str) -> float:
    with closing(HTTPConnection(address)) as connection:
        connection.request("GET", "/metrics")
        [size] = re.findall(rb"(?m)^process_resident_memory_bytes (\S+)", connection.getresponse().read())
    return float(size) / (1 << 20)


def soak(address: str, seconds: int) -> bool:
    def answered(caller: int) -> int:
        count, deadline = 0, time.monotonic() + CAPACITY_SECONDS
        while time.monotonic() < deadline:
            count += ask(address, caller * 10**9 + count) == 200
        return count

    statuses, memory = Counter[int | str](), []
    with ThreadPoolExecutor(CALLERS) as pool:
        rate = 2 * sum(pool.map(answered, range(1, THREADS + 1))) // CAPACITY_SECONDS
        started, answers = time.monotonic(), []
        for number in range(rate * seconds):
            time.sleep(max(0, started + number / rate - time.monotonic()))
            answers.append(pool.submit(ask, address, number))
            if number % rate == 0:
                memory.append(resident_mib(address))
    statuses.update(answer.result() for answer in answers)
    quarters = [median(memory[at * seconds // 4 : (at + 1) * seconds // 4]) for at in range(4)]
    print(f"{rate} requests a second for {time.monotonic() - started:.0f} s: {dict(statuses)}")
    print("Resident MiB by quarter:", *(f"{size:.0f}" for size in quarters))
    return statuses.keys() == {200, 429} and quarters[3] <= MOST_GROWTH * quarters[1]


def fuzz(address: str, examples: int, scratch: Path) -> bool:
    command = ["schemathesis", "run", f"http://{address}/openapi.json", "--checks", "not_a_server_error"]
    options = ["--max-examples", str(examples), "--seed", "0"]
    return subprocess.run([*command, *options], cwd=scratch).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=["soak", "fuzz"])
    parser.add_argument("--seconds", type=int, default=900)
    parser.add_argument("--examples", type=int, default=100, help="for each route")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        index = "--index", str(Path(scratch, "cases.idx"))
        python(*CLI, "index", *SAMPLES, *index)
        address = f"127.0.0.1:{(port := free_port())}"
        with service(*index, "--port", str(port), "--threads", str(THREADS)):
            if options.trial == "soak":
                passed = soak(address, options.seconds)
            else:
                passed = fuzz(address, options.examples, Path(scratch))
    sys.exit(None if passed else "FAILED")


if __name__ == "__main__":
    main()
