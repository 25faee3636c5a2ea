"""Measure whether a transformer encoder adds to the default ranking on `asks`.

    python benchmarks/encoders.py DATA --write-training-data DIR
    legalretrieve train encoder DIR --encoder NAME --language L --out MODEL
    python benchmarks/encoders.py DATA [--model MODEL]... [--encoder NAME]... [--language L] [--depth N]

Some answers of `asks` are in the public sets too, so the first command links those sets without them.
The default model searches the whole corpus. Each system then reranks the same first `depth` hits, so the
encoder reads only those cases. "Alone" orders them by the encoder's signal and nothing else.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from quality import load_asks

from legalretrieve import CaseIndex, Reranker
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.data import sources
from legalretrieve_training.evaluation import experiment
from legalretrieve_training.evaluation.benchmark import Benchmark, Rankings
from legalretrieve_training.evaluation.measures import measure, paired_interval

MEASURE = "RR@10"
KINDS = {"lay story": "lay", "question": "issue", "both": ""}
# A judgment is a copy of an answer if it has this share of the answer's long sentences.
COPY_SHARE = 0.3
LONG_SENTENCE = {"zh": re.compile("[^。]{30,}"), "en": re.compile("[^.]{80,}")}


def copies_of_answers(data: Path, language: str) -> Iterator[sources.SourceText]:
    def sentences(text: str) -> set[str]:
        return set(LONG_SENTENCE[language].findall("".join(text.split())))

    benchmark = load_asks(data, language)
    ids = {id for grades in benchmark.qrels.values() for id in grades}
    answers = [sentences(case.text) for case in benchmark.cases if case.id in ids]
    for judgment in sources.judgments(data, language):
        own = sentences(judgment.text)
        if any(answer and len(own & answer) >= COPY_SHARE * len(answer) for answer in answers):
            yield judgment


def write_training_data(data: Path, out: Path) -> None:
    """Link the sets in `data` from `out`, leaving out every copy of an answer."""
    for name in "us-cases", "lecard":
        (out / name).mkdir(parents=True)
    for path in [*data.iterdir(), data / "lecard" / "data"]:
        if path.name not in ("us-cases", "lecard", "asks"):
            (out / path.relative_to(data)).symlink_to(path.resolve())
    copies = {judgment.key for language in LONG_SENTENCE for judgment in copies_of_answers(data, language)}
    kept = (json.dumps(case.fields) for case in sources.us_cases(data) if case.key not in copies)
    (out / "us-cases" / "cases.jsonl").write_text("\n".join(kept), "utf-8")
    barred = (data / "lecard" / "query_sources.txt").read_text("utf-8").split()
    barred += [key[1] for key in copies if key and key[0] == "lecard"]
    (out / "lecard" / "query_sources.txt").write_text("\n".join(barred), "utf-8")
    if others := [key for key in copies if not key or key[0] not in ("us-cases", "lecard")]:
        raise SystemExit(f"These copies of answers could not be left out: {others}")
    print(f"Wrote {out}, without {len(copies)} copies of answers")


def reranked(
    reranker: Reranker, benchmark: Benchmark, first: Rankings, depth: int
) -> tuple[Rankings, Rankings]:
    """Rerank by the score, and by the encoder's signal alone. Later hits keep their places."""
    texts = {case.id: case.text for case in benchmark.cases}
    by_score, by_signal = {}, {}
    for query, ids in first.items():
        [features] = reranker.model.feature_sets([analyse(benchmark.queries[query])])
        found = reranker.match(features, [texts[id] for id in ids[:depth]])
        for run, values in (
            (by_score, {at: own.score for at, own in found.items()}),
            (by_signal, {at: own.signals.get("encoder", 0) for at, own in found.items()}),
        ):
            run[query] = [ids[at] for at in sorted(values, key=values.get, reverse=True)] + ids[depth:]
    return by_score, by_signal


def report(name: str, benchmark: Benchmark, run: Rankings, default: Rankings) -> None:
    """Print the gains over `default`. The interval resamples answers, since each has two queries."""
    values, before = (measure(MEASURE, benchmark.qrels, own) for own in (run, default))
    answers = np.array([min(benchmark.qrels[query]) for query in run])
    print(name)
    for kind, prefix in KINDS.items():
        chosen = np.array([query.startswith(prefix) for query in run])
        gains = (values - before)[chosen]
        by_answer = [gains[answers[chosen] == answer].mean() for answer in np.unique(answers[chosen])]
        print(
            f"  {kind:12}{chosen.sum():4}  {MEASURE} {values[chosen].mean():.3f}  gain {gains.mean():+.3f}",
            "[{:+.3f}, {:+.3f}]".format(*paired_interval(by_answer)),
            f" better {np.sum(gains > 0)}, worse {np.sum(gains < 0)}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write-training-data", type=Path, metavar="DIR", help="do only that")
    parser.add_argument(
        "--model", action="append", default=[], help="a folder from `train encoder` or `heads`"
    )
    parser.add_argument("--encoder", action="append", default=[], help="one to add without training")
    parser.add_argument("--language", choices=["zh", "en"], default="en")
    parser.add_argument("--depth", type=int, default=10)
    parser.add_argument("--indexes", type=Path, help="as for quality.py")
    options = parser.parse_args()
    if options.write_training_data:
        write_training_data(options.data, options.write_training_data)
        return

    benchmark = load_asks(options.data, options.language)
    with (
        TemporaryDirectory() as scratch,
        CaseIndex.open((options.indexes or Path(scratch)) / f"asks-{options.language}", create=True) as index,
    ):
        experiment.fill(index, benchmark, lambda count: None)
        first = {
            query: experiment.answer(
                index, benchmark.protocols[0], query, text, "iot", max(10, options.depth)
            )
            for query, text in benchmark.queries.items()
        }
    read = {id for ids in first.values() for id in ids[: options.depth]}
    print(
        f"{len(benchmark.cases):,} cases, of which {len(read):,} are among some query's first {options.depth}"
    )
    report("The default", benchmark, first, first)
    # All are loaded at once, so that those with one encoder share its vectors.
    systems = {f"--encoder {name}": Reranker(encoder=name) for name in options.encoder}
    systems |= {f"--model {folder}": Reranker(folder) for folder in options.model}
    for name, reranker in systems.items():
        by_score, by_signal = reranked(reranker, benchmark, first, options.depth)
        report(name, benchmark, by_score, first)
        report(f"{name}, alone", benchmark, by_signal, first)


if __name__ == "__main__":
    main()
