"""Time indexing LeCaRD against a sentence encoder: index_speed.py DATA_FOLDER [--cases N] [--sample N]

The folder holds `lecard`. Our time is a whole `legalretrieve index` process, from start-up to a searchable
index. The encoder, once loaded and warm, only encodes a random sample of the same sentences. Both times are
wall-clock.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from legalretrieve import CaseIndex
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.evaluation.loaders import load_lecard

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TARGET_RATIO, TARGET_GB = 50, 3
SAMPLED_CASES = 500


def write_corpus(folder: Path, limit: int | None, path: Path) -> list[str]:
    """Returns the sentences of some cases, chosen at random."""
    cases = load_lecard(folder).cases[:limit]
    with path.open("w", encoding="utf-8") as file:
        for case in cases:
            print(json.dumps({"id": case.id, "text": case.text}, ensure_ascii=False), file=file)
    chosen = random.Random(0).sample(cases, min(SAMPLED_CASES, len(cases)))
    return [case.text[start:end] for case in chosen for start, end in analyse(case.text).spans]


def run_index(corpus: Path, where: Path, device: str) -> tuple[float, float]:
    """Seconds, and peak resident memory in GB."""
    command = [sys.executable, "-m", "legalretrieve.cli", "index", corpus, "--index", where]
    started = perf_counter()
    with subprocess.Popen([*command, "--device", device]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("Indexing failed.")
    return perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def encoder_rate(sentences: list[str], device: str) -> float:
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(ENCODER, device=device)
    encoder.encode(sentences[:32])
    started = perf_counter()
    encoder.encode(sentences)
    return len(sentences) / (perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cases", type=int, help="index only this many, for a trial run")
    parser.add_argument("--sample", type=int, default=2000, help="how many sentences the encoder is timed on")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()

    with TemporaryDirectory() as scratch:
        corpus, where = Path(scratch, "lecard.jsonl"), Path(scratch, "lecard.idx")
        # A child's peak memory starts from its parent's, so this process never holds the corpus.
        with ProcessPoolExecutor(1) as pool:
            sentences = pool.submit(write_corpus, options.data / "lecard", options.cases, corpus).result()
        taken, peak = run_index(corpus, where, options.device)
        size = sum(path.stat().st_size for path in where.rglob("*")) / 1e9
        with CaseIndex.open(where) as index:
            info = index.info()
    sample = random.Random(0).sample(sentences, min(options.sample, len(sentences)))
    ours, theirs = info.sentences / taken, encoder_rate(sample, options.device)

    print(f"LeCaRD, {info.cases:,} cases, {info.sentences:,} sentences, {options.device}")
    print(f"legalretrieve index {ours:9,.0f} sentences a second ({taken:.1f} s, {size:.2f} GB on disk)")
    print(f"multilingual MiniLM {theirs:9,.0f} sentences a second (on {len(sample):,})")
    print(f"{ours / theirs:.0f}x faster; target {TARGET_RATIO}x {_verdict(ours >= TARGET_RATIO * theirs)}")
    print(f"{peak:.2f} GB at the peak; target under {TARGET_GB} GB {_verdict(peak < TARGET_GB)}")


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"


if __name__ == "__main__":
    main()
