"""Score the details read from judgments, and time the reading.

`case_details_labels.csv` is model-labelled, by reading and before the output was seen, on judgments that the
rules were not written on. A label is empty where the text states nothing. Metadata is withheld.
"""

import csv
import json
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

import click

from legalretrieve import Case, read_cases
from legalretrieve_reranker.details import Details, describe, reference_keys
from legalretrieve_reranker.text.analysis import analyse

LABELS = Path(__file__).with_name("case_details_labels.csv")


def text_finders(data: Path) -> dict[str, Callable[[str], str]]:
    """For each set, the text with a given id. Files in `spc` are named after people, so go by CRC-32."""
    spc = {str(zlib.crc32(file.name.encode())): file for file in data.glob("spc/*/*.md")}
    rows = cache(lambda: list(read_cases(data / "formats" / "zh-xlsx")))
    with (data / "us-cases" / "cases.jsonl").open(encoding="utf-8") as lines:
        american = {str(case["original_id"]): case["text"] for case in map(json.loads, lines)}
    return {
        "lecard": lambda key: json.loads(
            next(data.glob(f"lecard/data/candidates/*/{key}.json")).read_bytes()
        )["qw"],
        "xlsx": lambda key: rows()[int(key)].text,
        "spc": lambda key: spc[key].read_text(encoding="utf-8"),
        "us-cases": american.__getitem__,
        "aila": lambda key: (data / "aila" / "Object_casedocs" / f"{key}.txt").read_text(encoding="utf-8"),
    }


def verdict(field: str, found: Details, label: str) -> str:
    value = getattr(found, field)
    if not value:
        return "unknown" if label else "right"
    if field == "number":
        is_right = reference_keys(value) == reference_keys(label)
    else:
        # Labels leave out a court's province.
        is_right = bool(label) and value.endswith(label)
    return "right" if is_right else "wrong"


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
        for field in ("number", "court", "date") if row["check"] == "identity" else ("disposition",):
            result = verdict(field, found, row[field])
            counts[field][result] += 1
            if misses and result != "right":
                click.echo(f"{row['set']} {row['id']} {field}: {getattr(found, field)}, not {row[field]}")
    for field, count in counts.items():
        click.echo(
            f"{field:12} right {count['right']:3}  unknown {count['unknown']:3}  wrong {count['wrong']:3}"
        )
    for name, times in seconds.items():
        analysing, describing = (1000 * sum(column) / len(times) for column in zip(*times, strict=True))
        click.echo(f"{name:12} details {describing:.2f} ms a judgment, after analysis {analysing:.1f} ms")


if __name__ == "__main__":
    main()
