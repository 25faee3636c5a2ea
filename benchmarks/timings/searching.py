"""Warm search through the SDK and HTTP, and cold search with the command."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from legalretrieve_indexer import CaseIndex
from timings.measuring import CLI, Peak, alone, python, row, seconds, service
from timings.setting import ASK, SHORT, Setting

IACN, IACN_DEPTH = "iacn", 20
LISTED = ", unexplained"
CLIENTS = 16
EXPLAINED = 15  # queries of each kind, since these are slow
COLD_RUNS = 3


def warm(setting: Setting) -> None:
    for language in setting.languages:
        corpus, peer = setting.corpus(language), setting.cross_encoder(language, setting.depth)
        embedded: dict[str, float] = {}
        for backend in setting.places(language):
            where, name = setting.filled(language, backend), f"{corpus.name}, {backend}"
            times, memory = alone(_searches, where, corpus.queries, setting.depth)
            for kind in (f"{kind}{form}" for kind in corpus.queries for form in (LISTED, "")):
                work, usual = f"Search {name}, {kind}, SDK", median(times[kind])
                if backend == "embedded":
                    row(
                        work,
                        embedded.setdefault(kind, usual),
                        peer,
                        faster=400 if LISTED in kind else 25,
                        memory=memory,
                    )
                else:
                    row(work, usual, ("embedded", embedded[kind]), most=2, memory=memory)
            row(f"Search {name}, {ASK}, the slowest", max(times[ASK]), ("the median", median(times[ASK])))
            count = min(IACN_DEPTH, setting.depth)
            row(
                f"IACN on {count}, {name}, SDK",
                median(times[IACN]),
                setting.cross_encoder(language, count),
                faster=10,
            )
            _over_http(setting, where, name, corpus.queries, times)


def _searches(where: str, queries: dict[str, list[str]], depth: int) -> dict[str, list[float]]:
    """Nothing about a query is remembered, but for the stems of its words and the pages that it read."""
    with CaseIndex.open(where, device="cpu") as index:
        search = partial(index.search, depth=depth)
        for at, query in enumerate(queries[SHORT]):  # a cluster's virtual machine warms up slowly
            search(query[: len(query) // 2 + 1], explain=at == 0)
        iacn = partial(index.search, depth=min(IACN_DEPTH, depth), ranker=IACN, explain=False)
        listed = partial(search, explain=False)
        return {
            **{f"{kind}{LISTED}": [seconds(listed, query) for query in queries[kind]] for kind in queries},
            **{kind: [seconds(search, query) for query in queries[kind][:EXPLAINED]] for kind in queries},
            IACN: [seconds(iacn, query) for query in queries[SHORT][:9]],
        }


def _over_http(
    setting: Setting, where: str, name: str, queries: dict[str, list[str]], sdk: dict[str, list[float]]
) -> None:
    with Peak() as peak, service("--index", where, "--device", "cpu") as post:

        def search(query: str) -> float:
            return seconds(post, "/v1/search", {"query": query, "depth": setting.depth})

        for kind, texts in queries.items():
            usual = median(map(search, texts[:EXPLAINED]))
            row(f"Search {name}, {kind}, HTTP", usual, ("SDK", median(sdk[kind])), memory=peak.bytes)
        rates, asked = [], queries[SHORT][:CLIENTS]
        for clients in CLIENTS, 1, CLIENTS:  # the first round opens the index in the workers
            with ThreadPoolExecutor(clients) as pool:
                rates.append(len(asked) / seconds(lambda: list(pool.map(search, asked))))
        work = f"Searches a second, {name}, {CLIENTS} clients, no error"
        row(work, rates[2], ("one client", rates[1]), unit="", least=1.5, memory=peak.bytes)


def cold(setting: Setting) -> None:
    def usual(*arguments: str) -> float:
        return median(seconds(python, *arguments) for _ in range(COLD_RUNS))

    torch = "import torch", usual("-c", "import torch")
    for language in setting.languages:
        corpus = setting.corpus(language)
        for backend in setting.places(language):
            where = setting.filled(language, backend)
            with Peak() as peak:
                taken = usual(*CLI, "search", corpus.queries[ASK][0], "--index", where)
            row(f"Cold search, {corpus.name}, {backend}, CLI", taken, torch, most=1.8, memory=peak.bytes)
    for command in ["--help"], ["info", "--index", setting.filled(setting.languages[0])]:
        imported = {line.split()[-1] for line in python("-X", "importtime", *CLI, *command).splitlines()}
        verdict = "IMPORTS torch" if "torch" in imported else "without torch"
        row(f"`{command[0]}`, {verdict}", usual(*CLI, *command), torch)
