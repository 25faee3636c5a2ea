"""Read benchmarks in their publishers' layouts."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from legalretrieve_indexer import read_cases
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case
from legalretrieve_training.evaluation.benchmark import Benchmark, Bm25, Protocol, Qrels

CORPUS_MEASURES = ("AP", "nDCG@10", "R@100", "RR@10")
AILA_TRAINING_QUERIES = {f"AILA_Q{number}" for number in range(1, 11)}
C3RD_PARTS = ("CaseRecord", "JudgeAccusation", "JudgeReason", "JudgeResult")
FOR_CHINESE_FACTS = Bm25(k1=1.2, b=0.75, repeats=False)
_LONG_CLAUSE = re.compile(r"\w{8,}")


def load_lecard(folder: Path) -> Benchmark:
    """Load LeCaRD's full texts (`qw`) and query facts (`q`) only, since users have no sections or charges."""
    data = folder / "data" if (folder / "data").is_dir() else folder
    path = data / "query" / "query.json"
    with _layout(path):
        rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        queries = {str(row["ridx"]): row["q"] for row in rows}
    path = data / "label" / "label_top30_dict.json"
    with _layout(path):
        qrels = {query: dict(grades) for query, grades in json.loads(path.read_bytes()).items()}
    queries, qrels = _judged(queries, qrels, path)

    cases: dict[str, Case] = {}
    pools: dict[str, list[str]] = defaultdict(list)
    # The full release nests the pools one level deeper, in candidates1 and candidates2.
    for path in _files(data / "candidates", "*.json"):
        pools[path.parent.name].append(path.stem)
        if path.stem not in cases:
            with _layout(path):
                cases[path.stem] = Case(path.stem, json.loads(path.read_bytes())["qw"])
    for query in queries:
        if missing := qrels[query].keys() - pools[query]:
            raise Error(f"{data / 'candidates'} lacks {len(missing)} of the cases judged for query {query}")

    asked, graded = list(queries), ("nDCG@10", "AP(rel=3)")
    own = own_judgments(queries, cases.values())
    protocols = [
        Protocol(
            "judged",
            "reorder each query's judged cases",
            graded,
            asked,
            candidates={query: list(qrels[query]) for query in asked},
            baseline=FOR_CHINESE_FACTS,
        ),
        Protocol(
            "pool",
            "reorder each query's whole pool; unjudged cases count as grade 0",
            graded,
            asked,
            candidates={query: pools[query] for query in asked},
            baseline=FOR_CHINESE_FACTS,
        ),
        Protocol(
            "corpus",
            "search all cases but the query's own judgment, unless that is judged. Unjudged cases count as "
            "grade 0, which favours BM25: lexical rankers chose the cases to judge",
            ("nDCG@10", "R(rel=2)@100", "Judged@10"),
            asked,
            excluded={query: own[query] - qrels[query].keys() for query in asked},
            baseline=Bm25("words", 1.5, 0.75),
        ),
    ]
    return Benchmark("LeCaRD", list(cases.values()), queries, qrels, protocols)


def load_irled(folder: Path) -> Benchmark:
    # The publisher's marks stand where a citation of an answer was cut out.
    queries = {case.id: case.text.replace("[?CITATION?]", "") for case in _texts(folder / "Current_Cases")}
    found = _searched("IRLeD", _texts(folder / "Prior_Cases"), queries, folder / "irled-qrel.txt")
    return replace(found, protocols=[replace(found.protocols[0], baseline=Bm25("stems_and_pairs", 5))])


def load_aila(folder: Path) -> Benchmark:
    path = folder / "Query_doc.txt"
    with _layout(path):
        queries = dict(line.split("||", 1) for line in _read(path).split("\n") if line.strip())
    cases = _texts(folder / "Object_casedocs")
    whole = _searched("AILA", cases, queries, folder / "relevance_judgments_priorcases.txt")
    test = [query for query in whole.queries if query not in AILA_TRAINING_QUERIES]
    training = [query for query in whole.queries if query in AILA_TRAINING_QUERIES]
    protocols = [
        Protocol("test", "search all cases with the track's test queries", CORPUS_MEASURES, test),
        Protocol("training", "search all cases with queries 1 to 10", CORPUS_MEASURES, training),
    ]
    return replace(whole, protocols=[protocol for protocol in protocols if protocol.queries])


def load_c3rd(folder: Path) -> Benchmark:
    """Load C3RD. A candidate is its judgment's parts in order, without its title or its listed cause."""
    cases, queries, qrels = [], {}, {}
    for path in _files(folder, "*.json"):
        with _layout(path):
            row = json.loads(path.read_bytes())
            queries[path.stem] = row["query"]
            qrels[path.stem] = {f"{path.stem}/{at}": int(int(at) in row["gt_idx"]) for at in row["ctxs"]}
            cases += [
                Case(f"{path.stem}/{at}", "\n".join(own.get(part) or "" for part in C3RD_PARTS))
                for at, own in row["ctxs"].items()
            ]
    description = "reorder each query's pool; a case with the query's cause of action is relevant"
    pools = {query: list(grades) for query, grades in qrels.items()}
    protocol = Protocol(
        "pool", description, ("nDCG@10", "AP"), list(queries), candidates=pools, baseline=FOR_CHINESE_FACTS
    )
    return Benchmark("C3RD", cases, queries, qrels, [protocol])


def load_trec(corpus: Path, queries: Path, qrels: Path) -> Benchmark:
    """Load cases and queries in any form that `index` reads, with TREC qrels.

    Raises `Error` if their ids do not meet.
    """
    unread: list[Error] = []
    cases = list(read_cases(corpus, on_error=unread.append))
    if unread and not cases:
        raise unread[0]
    asked = {query.id: query.text for query in read_cases(queries)}
    return replace(_searched(corpus.resolve().name, cases, asked, qrels), unread=list(map(str, unread)))


def read_qrels(path: Path) -> Qrels:
    qrels: Qrels = defaultdict(dict)
    for number, line in enumerate(_read(path).splitlines(), 1):
        if line.strip():
            try:
                query, _, case, grade = line.split()
                qrels[query][case] = int(grade)
            except ValueError:
                raise Error(f"{path}, line {number}: expected QUERY 0 CASE GRADE") from None
    return dict(qrels)


def _searched(name: str, cases: list[Case], queries: dict[str, str], qrels_path: Path) -> Benchmark:
    queries, qrels = _judged(queries, read_qrels(qrels_path), qrels_path)
    if not any(case.id in grades for grades in qrels.values() for case in cases):
        raise Error(f"no case id in {qrels_path} is the id of a case in the corpus")
    protocol = Protocol("corpus", "search all cases", CORPUS_MEASURES, list(queries))
    return Benchmark(name, cases, queries, qrels, [protocol])


def _judged(queries: dict[str, str], qrels: Qrels, qrels_path: Path) -> tuple[dict[str, str], Qrels]:
    """Return the queries that have judgments, and their judgments."""
    judged = {query: text for query, text in queries.items() if query in qrels}
    if not judged:
        raise Error(f"no query id in {qrels_path} is the id of a query")
    return judged, {query: qrels[query] for query in judged}


def own_judgments(queries: dict[str, str], cases: Iterable[Case]) -> dict[str, set[str]]:
    """Return the cases that hold most of a query's long clauses word for word. LeCaRD's ids do not tell."""
    clauses = {query: set(_LONG_CLAUSE.findall(text)) for query, text in queries.items()}
    wanted: set[str] = set().union(*clauses.values())
    own: dict[str, set[str]] = {query: set() for query in queries}
    for case in cases:
        if held := wanted.intersection(_LONG_CLAUSE.findall(case.text)):
            for query in queries:
                if 2 * len(held & clauses[query]) > len(clauses[query]):
                    own[query].add(case.id)
    return own


def _texts(folder: Path) -> list[Case]:
    return [Case(path.stem, _read(path)) for path in _files(folder, "*.txt")]


def _files(folder: Path, pattern: str) -> list[Path]:
    paths = sorted(path for path in folder.rglob(pattern) if not path.name.startswith("."))
    if not paths:
        raise Error(f"found no {pattern} files in {folder}")
    return paths


def _read(path: Path) -> str:
    # One IRLeD query has a few Windows punctuation marks.
    return path.read_text(encoding="utf-8-sig", errors="replace")


@contextmanager
def _layout(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Error(f"{path} is not in the publisher's format") from None
