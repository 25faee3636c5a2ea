"""Score the details read from judgments, and time the reading.

`case_details_labels.csv` is model-labelled, from excerpts and before the output was seen. A label is empty
where the text states nothing. That of a ruling lists offsets at which the court states its order, and the
ruling must cover one of them. Metadata is withheld.
"""

import csv
import json
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import click

from legalretrieve import Case, read_cases
from legalretrieve_reranker.details import Details, describe, number_keys, reference_keys
from legalretrieve_reranker.details.courts import find_court
from legalretrieve_reranker.text.analysis import analyse

LABELS = Path(__file__).with_name("case_details_labels.csv")
FIELDS = ("number", "citations", "court", "date", "ruling")
VERDICTS = ("right", "unknown", "wrong", "unstated")


def text_finders(data: Path) -> dict[str, Callable[[str], str]]:
    """For each set, the text with a given id. Files in `spc` are named after people, so go by CRC-32."""
    spc = {str(zlib.crc32(file.name.encode())): file for file in data.glob("spc/*/*.md")}

    @cache
    def texts(path: str, id_field: str) -> dict[str, str]:
        with (data / path).open(encoding="utf-8") as lines:
            return {str(case[id_field]): case["text"] for case in map(json.loads, lines)}

    return {
        "lecard": lambda key: json.loads(
            next(data.glob(f"lecard/data/candidates/*/{key}.json")).read_bytes()
        )["qw"],
        "spc": lambda key: spc[key].read_text(encoding="utf-8"),
        "us-cases": lambda key: texts("us-cases/cases.jsonl", "original_id")[key],
        "asks-en": lambda key: texts("asks/en/corpus.jsonl", "id")[key],
        "asks-zh": lambda key: texts("asks/zh/corpus.jsonl", "id")[key],
        "uksc": lambda key: texts("en-summaries/uk.jsonl", "id")[key],
        "uk": lambda key: next(read_cases(data / "formats" / "uk" / key, on_notice=lambda _: None)).text,
        "aila": lambda key: (data / "aila" / "Object_casedocs" / f"{key}.txt").read_text(encoding="utf-8"),
    }


def is_right(field: str, value: Any, label: str) -> bool:
    if field == "number":
        # Of several joined cases, one will do.
        keys = set(number_keys(value))
        return value == label or bool(keys and keys <= set(number_keys(label)))
    if field == "citations":
        return {*reference_keys("; ".join(value))} <= {*reference_keys(label)}
    if field == "ruling":
        return any(value[0] <= int(offset) < value[1] for offset in label.split())
    # Labels leave out a Chinese court's province, and a US court's division.
    return bool(
        label in value or find_court(value) == find_court(label) if field == "court" else value == label
    )


def verdict(field: str, found: Details, label: str) -> str:
    if not (value := getattr(found, field)):
        return "unknown" if label else "unstated"
    return "right" if label and is_right(field, value, label) else "wrong"


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--misses", is_flag=True, help="List the answers that are wrong or unknown.")
def main(data: Path, misses: bool) -> None:
    """DATA holds the public data sets, one folder each."""
    finders = text_finders(data)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    seconds: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for row in csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines()):
        case = Case(row["id"], finders[row["set"]](row["id"]))
        describe(case, analyse(case.text))  # loads the tables, which is not timed
        start = time.process_time()
        analysis = analyse(case.text)
        _ = analysis.voices
        middle = time.process_time()
        found = describe(case, analysis)
        seconds[row["set"]].append((middle - start, time.process_time() - middle))
        for field in ("disposition",) if row["check"] == "disposition" else FIELDS:
            result = verdict(field, found, row[field])
            counts[f"{row['check']} {field}"][result] += 1
            if misses and result in ("wrong", "unknown"):
                click.echo(f"{row['set']} {row['id']} {field}: {getattr(found, field)}, not {row[field]}")
    for field, count in counts.items():
        click.echo(f"{field:24}" + "".join(f"  {name} {count[name]:3}" for name in VERDICTS))
    for name, times in seconds.items():
        analysing, describing = (1000 * sum(column) / len(times) for column in zip(*times, strict=True))
        click.echo(f"{name:12} details {describing:.2f} ms a judgment, after analysis {analysing:.1f} ms")


if __name__ == "__main__":
    main()
