"""A large collection beside one of LeCaRD's size. Both are made by recombining LeCaRD's sentences."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from time import perf_counter

from legalretrieve_indexer import CaseIndex, Filters
from legalretrieve_reranker.records import Case
from timings.measuring import alone, row, seconds
from timings.setting import SHORT, Setting, stored_bytes

SHORT_SENTENCES = 4
FOREIGN_SHARE = 0.25  # of a case's sentences, which come from a second judgment
RECALL_DEPTH = 100
OPENINGS = 3


def run(setting: Setting) -> None:
    corpus, length = setting.corpus("zh"), setting.scale_length
    small, large, queries = len(corpus.texts), setting.scale_cases, corpus.queries[SHORT]
    name = f"{large:,} {length} cases"
    base = str(setting.work / f"{length}-{small}.idx")
    base_pace, base_memory = alone(_fill, base, corpus.file, length, small)
    base_openings, base_search, *_ = _searches(base, queries)
    exact: list[set[str]] = []
    for backend, where in setting.places(f"{length}-{large}").items():
        pace, memory = alone(_fill, where, corpus.file, length, large)
        if pace and base_pace:
            row(f"Indexing a case, {name}, {backend}", pace, (f"at {small:,}", base_pace), most=1.2)
            row(f"Its memory, {backend}", memory / 1e6, (f"at {small:,}", base_memory / 1e6), unit="MB")
        row(f"A case on disk, {backend}", stored_bytes(where) / large / 1000, unit="kB")
        openings, search, found, memory = _searches(where, queries)
        beside, in_folder = f"at {small:,}", backend == "embedded"
        most = (2 if length == "full" else 5) if in_folder else None
        row(f"Search {name}, unexplained, {backend}", search, (beside, base_search), most=most, memory=memory)
        opening = f"Opening and a first search, {backend}"
        most_opening = 1.5 if in_folder and length == "full" else None
        row(f"{opening}, the first time", openings[0], (beside, base_openings[0]))
        row(f"{opening}, the median", median(openings), (beside, median(base_openings)), most=most_opening)
        exact = exact or alone(_exact, where, queries)[0]
        shared = mean(len(ours & wanted) for ours, wanted in zip(found, exact, strict=True))
        row(f"Dense recall, {backend}", shared, ("exact", mean(map(len, exact))), unit="cases", least=0.95)


def _made(corpus: Path, length: str, count: int) -> Iterator[Case]:
    """Without the sentences that hold a case number, which would make copies of one judgment."""
    with corpus.open(encoding="utf-8") as lines:
        texts = (json.loads(line)["text"] for line in lines)
        sources = [
            [part + "。" for part in text.split("。") if part.strip() and "号" not in part] for text in texts
        ]
    sources, rng = [own for own in sources if len(own) > SHORT_SENTENCES], random.Random(0)
    for at in range(count):
        main, other = rng.sample(sources, 2)
        kept = main if length == "full" else rng.sample(main, SHORT_SENTENCES)
        text = "".join(rng.choice(other) if rng.random() < FOREIGN_SHARE else own for own in kept)
        yield Case(str(at), f"被告人第{at}名。{text}", metadata={"made": True})


def _fill(where: str, corpus: Path, length: str, count: int) -> float | None:
    """The seconds a case took, unless an earlier run left some."""
    with CaseIndex.open(where, create=True) as index:
        held = len(index)
        taken = seconds(index.add, _made(corpus, length, count)) if held < count else 0
    return None if held else taken / count


def _searches(where: str, queries: list[str]) -> tuple[list[float], float, list[set[str]], int]:
    """Each new process's opening, of which the first may wait for the disk; then the last one's figures."""
    runs = [alone(_search, where, queries) for _ in range(OPENINGS)]
    (_, search, found), memory = runs[-1]
    return [opening for (opening, _, _), _ in runs], search, found, memory


def _search(where: str, queries: list[str]) -> tuple[float, float, list[set[str]]]:
    import faiss  # noqa: F401  (imports take the same time at any size)
    import rjieba  # noqa: F401

    import legalretrieve_reranker.model.model  # noqa: F401

    started = perf_counter()
    with CaseIndex.open(where) as index:
        index.search(queries[0], explain=False)
        opening = perf_counter() - started
        usual = median(seconds(index.search, query, explain=False) for query in queries * 2)
        return opening, usual, [_nearest(index, query, None) for query in queries]


def _exact(folder: str, queries: list[str]) -> list[set[str]]:
    """In a folder, dense search under a filter is exact, and every case passes this one."""
    with CaseIndex.open(folder) as index:
        return [_nearest(index, query, Filters(metadata={"made": True})) for query in queries]


def _nearest(index: CaseIndex, query: str, filters: Filters | None) -> set[str]:
    hits = index.search(query, RECALL_DEPTH, ranker="dense", explain=False, filters=filters).hits
    return {hit.id for hit in hits}
