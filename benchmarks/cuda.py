"""Run every CUDA test and timing, in a few minutes and without network: python benchmarks/cuda.py [PATH...]

The script runs this checkout, installed or not. It needs the product's dependencies, pytest and hypothesis,
and names each part that it leaves out for lack of an extra. PATHs hold judgments; without them, cases are
made from the sentences of the fictional samples. It fails if a test does, if the devices score differently,
or if a part breaks. Without a CUDA device it is a small dry run on the CPU, which says nothing about CUDA.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import torch

ROOT = Path(__file__).resolve().parents[1]
SOURCES = [str(ROOT / name) for name in (".", "training", "indexer", "reranker")]
sys.path[:0] = SOURCES

from legalretrieve import Case, CaseIndex, Reranker, read_cases  # noqa: E402
from legalretrieve_reranker.text.analysis import analyse  # noqa: E402

SAMPLES = ROOT / "legalretrieve" / "samples"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
DEVICES = ("cpu", "auto")
SENTENCES_PER_CASE = 120
QUERIES, RERANKED = 10, 100
# The sizes on a card, and in a dry run.
INDEXED_CASES = {"cuda": 3000, "cpu": 40}
ENCODED_CASES = {"cuda": 1000, "cpu": 10}
TUNING_STEPS = {"cuda": 20, "cpu": 1}
SCORE_TOLERANCE = 0.01
NO_CARD = "torch finds no CUDA device, so no CUDA test or timing runs: this is a small dry run on the CPU."


def python(*arguments: object) -> float:
    """Run a new interpreter, and return its seconds. Its output is shown only if it fails."""
    started = perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=ROOT)
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)
    return perf_counter() - started


def command(*arguments: object) -> float:
    return python("-m", "legalretrieve.cli", *arguments)


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = perf_counter()
    work(*arguments, **options)
    return perf_counter() - started


def row(work: str, on_cpu: float, on_auto: float) -> None:
    print(f"  {work:44}cpu {on_cpu:8.3f} s   auto {on_auto:8.3f} s   {on_cpu / on_auto:5.2f}×", flush=True)


def synthetic_cases() -> Iterator[Case]:
    """Wrap a sample's opening and end around sentences of others. Languages take turns."""
    draw, languages = random.Random(0), []
    for name in "chinese", "english":
        texts = [case.text for case in read_cases(SAMPLES / f"{name}.jsonl")]
        languages.append([[text[slice(*span)] for span in analyse(text).spans] for text in texts])
    for number in range(sys.maxsize):
        samples = languages[number % 2]
        own = draw.choice(samples)
        # The number keeps passages distinct, so that no cache helps.
        filling = [f"({number}) {draw.choice(draw.choice(samples)[3:-3])}" for _ in range(SENTENCES_PER_CASE)]
        yield Case(f"made-{number}", "\n".join([*own[: len(own) // 2], *filling, *own[len(own) // 2 :]]))


def write_cases(path: Path, cases: list[Case]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"id": case.id, "text": case.text}) + "\n" for case in cases), "utf-8")
    return path


class Suite:
    """Each part is a method that prints its figures, and raises if something is wrong."""

    def __init__(self, work: Path, cases: list[Case]) -> None:
        self.work, self.cases = work, cases

    def tests(self) -> None:
        # Only these files are collected, since others import the development tools.
        files = [
            path for path in sorted(ROOT.glob("tests/**/test_*.py")) if b"mark.cuda" in path.read_bytes()
        ]
        subprocess.run([sys.executable, "-m", "pytest", "-q", "-m", "cuda", *files], cwd=ROOT, check=True)

    def indexing(self) -> None:
        file = write_cases(self.work / "cases.jsonl", self.cases)
        command("--help")  # neither device pays for reading the libraries from disk
        python("-c", "import legalretrieve_reranker.reranker")
        taken = [command("index", file, "--index", self.work / own, "--device", own) for own in DEVICES]
        row(f"Index {len(self.cases):,} cases, CLI", *taken)
        query = self.cases[0].text[:200]
        row(
            "A cold search, CLI",
            *(command("search", "--index", self.work / own, "--device", own, "--", query) for own in DEVICES),
        )

    def searching(self) -> None:
        """Search the indexes of `indexing`, each on the device that made it."""
        stories = [own["text"] for own in json.loads((SAMPLES / "queries.json").read_bytes())]
        stories = stories[:: len(stories) // QUERIES][:QUERIES]
        wholes = [case.text for case in self.cases[:QUERIES]]
        ways = {
            "Ranked list for a story": (stories, {"explain": False}),
            "Ranked list for a whole judgment": (wholes, {"explain": False}),
            "Explained search for a story": (stories, {}),
            "IACN on 20, for a story": (stories, {"ranker": "iacn", "depth": 20, "explain": False}),
        }
        with (
            CaseIndex.open(self.work / "cpu", device="cpu") as plain,
            CaseIndex.open(self.work / "auto") as chosen,
        ):
            # A median is not moved by each language's first search, which loads its weights.
            for name, (queries, options) in ways.items():
                row(
                    name,
                    *(
                        median(seconds(own.search, text, **options) for text in queries)
                        for own in (plain, chosen)
                    ),
                )
            gaps = [
                abs(ours.score - theirs.score)
                for text in stories + wholes
                for ours, theirs in zip(
                    *(own.search(text, explain=False).hits for own in (plain, chosen)), strict=True
                )
            ]
        print(f"  The two devices' scores differ by at most {max(gaps):.5f} at any rank")
        if max(gaps) > SCORE_TOLERANCE:
            raise RuntimeError("the devices score differently")

    def reranking(self) -> None:
        language = analyse(self.cases[0].text).language
        same = (case.text for case in self.cases if analyse(case.text).language == language)
        query, *texts = islice(same, RERANKED + 1)
        rerankers = [Reranker(device=own) for own in DEVICES]
        for state in "unseen, first call", "cached":
            row(f"Rerank {len(texts)} {state}", *(seconds(own.rerank, query, texts) for own in rerankers))

    def encoding(self) -> None:
        """Index with random weights of MiniLM's shape, which take as long as the real ones."""
        from encoder_speed import random_model

        random_model(self.work / "encoder", [case.text for case in self.cases[:50]])
        cases = self.cases[: ENCODED_CASES[DEVICE]]
        file = write_cases(self.work / "data" / "judgments" / "cases.jsonl", cases)
        taken = command("index", file, "--index", self.work / "encoded", "--encoder", self.work / "encoder")
        print(f"  Index {len(cases):,} cases with --encoder, on {DEVICE}: {taken:.1f} s", flush=True)

    def baseline(self) -> None:
        """Time the encoding against sentence-transformers'."""
        subprocess.run([sys.executable, ROOT / "benchmarks" / "encoder_speed.py", "--random"], check=True)

    def tuning(self) -> None:
        """Tune the encoder that `encoding` wrote."""
        steps, language = TUNING_STEPS[DEVICE], analyse(self.cases[0].text).language
        write_cases(self.work / "data" / "judgments" / "cases.jsonl", self.cases[:1000])
        places = self.work / "data", "--encoder", self.work / "encoder", "--out", self.work / "tuned"
        taken = command("train", "encoder", *places, "--language", language, "--steps", steps)
        print(f"  train encoder --steps {steps}, on {DEVICE}: {taken:.1f} s")


# Each part, and the modules that it needs beside the product's.
PARTS = {
    "tests": ["pytest", "hypothesis"],
    "indexing": [],
    "searching": [],
    "reranking": [],
    "encoding": ["transformers"],
    "baseline": ["sentence_transformers"],
    "tuning": ["sentence_transformers", "datasets", "accelerate"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--cases", type=int, default=INDEXED_CASES[DEVICE], help="how many to index")
    parser.add_argument("--skip", nargs="+", choices=PARTS, default=[])
    options = parser.parse_args()
    os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*SOURCES, os.environ.get("PYTHONPATH")]))

    card = torch.cuda.get_device_name() if DEVICE == "cuda" else NO_CARD
    print(f"torch {torch.__version__}; {torch.get_num_threads()} threads; {card}")
    if not options.paths:
        print("Left out: real judgments, as no PATH was given. These cases are made from the samples.")
    cases = list(islice(read_cases(*options.paths) if options.paths else synthetic_cases(), options.cases))
    failed = []
    with TemporaryDirectory() as scratch:
        suite = Suite(Path(scratch), cases)
        for part in (name for name in PARTS if name not in options.skip):
            print(f"\n{part.capitalize()}", flush=True)
            if missing := [name for name in PARTS[part] if not find_spec(name)]:
                print(f"  Left out: it needs {', '.join(missing)}")
                continue
            try:
                getattr(suite, part)()
            except Exception as error:  # time on a card is short, so the other parts still run
                print(f"  FAILED: {type(error).__name__}: {error}", flush=True)
                failed.append(part)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")
    print("\nNo part failed." if DEVICE == "cuda" else f"\nNo part failed, but {NO_CARD}")


if __name__ == "__main__":
    main()
