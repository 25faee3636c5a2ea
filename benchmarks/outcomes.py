"""Score the outcomes, awards and sentences read from judgments, and time a summary beside a search.

`outcomes_labels.csv` is model-labelled, from excerpts and before the output was seen. A label is empty where
the text states nothing or leaves the claim open. A criminal case's labels are of the first defendant whom its
ruling sentences, or else the order that it upholds. The `acquittal` sample has rulings that acquit somebody.
A sample that is named after a measure has cases of its kind, labelled with the court's one figure or total,
or with that for the first defendant.
"""

import csv
import gc
import json
import time
from collections import Counter, defaultdict
from contextlib import AbstractContextManager, ExitStack
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from unittest.mock import patch

import click

from legalretrieve import Case, CaseIndex, Details
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.text.analysis import analyse

LABELS = Path(__file__).with_name("outcomes_labels.csv")
SENTENCE = ("convicted", "months", "probation_months", "fine")
MEASURES = ("blood_alcohol", "amount", "principal", "drug_weight", "disability_grade")
FIELDS = {"criminal": SENTENCE, "acquittal": ("convicted",)} | {name: (name,) for name in MEASURES}
QUERIES, WARM_UP, INDEXED = 40, 60, {"zh": 500, "en": 200}
READERS = (
    "legalretrieve_reranker.details.description.measures",
    "legalretrieve_reranker.details.chinese.reading._result",
    "legalretrieve_reranker.details.english.reading.Opinion",
    "legalretrieve_reranker.details.english.reading.claim",
    "legalretrieve_indexer.ingest.batches.party_keys",
    "legalretrieve_indexer.ingest.batches.overrulings_in",
)


def texts(data: Path, name: str, language: str) -> dict[str, str]:
    with (data / "asks" / language / name).open(encoding="utf-8") as lines:
        return {row["id"]: row["text"] for row in map(json.loads, lines)}


def value_of(details: Details, field: str) -> str | float | None:
    if field in SENTENCE:
        return getattr(details.defendants[0], field) if details.defendants else None
    if field in MEASURES:
        return next((one.value for one in details.measures if one.name == field), None)
    return getattr(details, field)


def verdict(value: str | float | None, label: str) -> str:
    if value is None:
        return "unknown" if label else "right"
    is_right = bool(label) and (
        value == label if isinstance(value, str) else abs(value - float(label)) < 0.005
    )
    return "right" if is_right else "wrong"


def time_indexing(data: Path) -> None:
    """Print what the steps in `READERS` add to the CPU time of indexing, all in this process."""
    spent = Counter[str]()

    def timed(target: str) -> AbstractContextManager[object]:
        step = resolve_name(target)

        def wrapper(*arguments: object) -> object:
            start = time.process_time()
            result = step(*arguments)
            spent["readers"] += time.process_time() - start
            return result

        return patch(target, wrapper)

    for language, count in INDEXED.items():
        cases = [Case(*row) for row in islice(texts(data, "corpus.jsonl", language).items(), WARM_UP + count)]
        with (
            TemporaryDirectory() as folder,
            CaseIndex.open(Path(folder, "index"), create=True) as index,
            ExitStack() as stack,
        ):
            stack.enter_context(patch("legalretrieve_reranker.workers.CHARACTERS_A_WORKER", 1 << 60))
            index.add(cases[:WARM_UP])
            gc.freeze()  # or a sweep of the whole corpus is charged to whichever step it interrupts
            for target in READERS:
                stack.enter_context(timed(target))
            start = time.process_time()
            index.add(cases[WARM_UP:])
            readers = spent.pop("readers")
            click.echo(
                f"{language}: they add {readers / (time.process_time() - start - readers):.1%} to indexing"
            )


def time_summaries(where: str, data: Path) -> None:
    with CaseIndex.open(where) as index:
        for language in index.info().languages:
            queries = list(islice(texts(data, "queries.jsonl", language).values(), QUERIES))
            index.search(queries[0])
            searching = summarising = 0.0
            for query in queries:
                start = time.process_time()
                index.outcomes(query)
                middle = time.process_time()
                index.search(query)
                summarising, searching = (
                    summarising + middle - start,
                    searching + time.process_time() - middle,
                )
            click.echo(f"{language}: a summary takes {summarising / searching:.2f} times an explained search")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--misses", is_flag=True, help="List the answers that are wrong or unknown.")
@click.option("--index", "where", help="Also time summaries in this index of the `asks` judgments.")
@click.option("--indexing", is_flag=True, help="Also time what outcomes and the citator add to indexing.")
def main(data: Path, misses: bool, where: str | None, indexing: bool) -> None:
    """DATA holds the public data sets, one folder each."""
    corpus = texts(data, "corpus.jsonl", "zh") | texts(data, "corpus.jsonl", "en")
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for row in csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines()):
        case = Case(row["id"], corpus[row["id"]])
        details = describe(case, analyse(case.text))
        for field in FIELDS.get(row["sample"], ("outcome", "award")):
            label = row["measure" if field in MEASURES else field]
            result = verdict(value := value_of(details, field), label)
            counts[row["sample"], field].update([result, *[f"stated {result}", "stated"] * bool(label)])
            if misses and result != "right":
                click.echo(f"{row['sample']} {case.id} {field}: {value}, not {label or None}")
    for (sample, field), count in counts.items():
        figures = "  ".join(f"{name} {count[name]:3}" for name in ("right", "unknown", "wrong"))
        click.echo(
            f"{sample:16} {field:17} {figures}  right where stated {count['stated right']}/{count['stated']}"
        )
    if indexing:
        time_indexing(data)
    if where:
        time_summaries(where, data)


if __name__ == "__main__":
    main()
