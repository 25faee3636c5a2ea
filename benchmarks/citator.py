"""Score the links between US instances and the treatments against their model-labelled samples.

`citator_overrulings.csv` has every mention, in opinions that the model did not learn from, that it calls
overruled or that stands near such words as "is overruled".

python benchmarks/citator.py DATA
"""

import csv
import json
import sys
from collections import Counter
from pathlib import Path

from legalretrieve_indexer import read_cases
from legalretrieve_indexer.authority.instances import follows
from legalretrieve_indexer.authority.parties import party_keys
from legalretrieve_indexer.backends.cards import Card
from legalretrieve_reranker.citator.treatment import LABELS, treatments
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.english.splitting import sentences
from legalretrieve_reranker.text.normalise import fold


def rows(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def card(case: Case) -> Card:
    details = describe(case, analyse(case.text))
    return Card(case.id, "", case.title, [], details, party_keys(case, details.jurisdiction))


def score_instances(cases: dict[str, Case]) -> None:
    counts = Counter[tuple[bool, bool]]()
    for row in rows("citator_instances.csv"):
        earlier, later = card(cases[row["earlier"]]), card(cases[row["later"]])
        is_linked = bool(set(earlier.parties) & set(later.parties)) and follows(later, earlier)
        counts[is_linked, row["same_dispute"] == "1"] += 1
    print(f"links: {counts[True, True]} right, {counts[True, False]} wrong, {counts[False, True]} missed")


def score_treatments(cases: dict[str, Case], sample: str) -> None:
    counts = Counter[tuple[str, str]]()
    for row in rows(f"citator_{sample}.csv"):
        text, at = fold(cases[row["case"]].text), int(row["offset"])
        found = treatments(text, sentences(text), lambda one, at=at: one.start <= at < one.end)  # type: ignore[misc]
        counts[next((one.label for one in found), "cited"), row["label"]] += 1
    for label in LABELS:
        truth = {true: count for (said, true), count in counts.items() if said == label}
        if truth:
            right = f"{counts[label, label]} of {sum(truth.values())} right"
            print(f"{sample}, said {label}: {right}; labelled {truth}")


def main(data: Path) -> None:
    cases = {f"asks/{case.id}": case for case in read_cases(data / "asks" / "en" / "corpus.jsonl")}
    for case in read_cases(data / "us-cases" / "cases.jsonl", on_error=lambda error: None):
        cases[f"us-cases/{case.metadata['original_id']}"] = case
    for path in data.glob("irled/Prior_Cases/*.txt"):
        cases[f"irled/{path.stem}"] = Case(path.stem, path.read_text("utf-8", "replace"))
    for path in data.glob("sentences/*.json"):
        for id, row in json.loads(path.read_bytes()).items():
            cases[f"sentences/{id}"] = Case(id, row["text"])
    score_instances(cases)
    score_treatments(cases, "treatments")
    score_treatments(cases, "overrulings")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
