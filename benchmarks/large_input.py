"""Very large and very repetitive texts, under caps on memory and time: large_input.py [--fragments N]

Each text is indexed and found again with its explanation, or compared, in a process of its own, at full size
and at a quarter of it: linear cost gives a ratio of about 4. Then random fragments of the samples are
repeated, to find patterns on which the parsers are slow. Times are CPU seconds.
"""

import argparse
import random
import re
import resource
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.resources import files
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from time import process_time

import torch

from legalretrieve import Case, CaseIndex, Error, Reranker, read_cases
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.text.analysis import MAX_CHARACTERS, MAX_SENTENCES, analyse

MEMORY_CAP_BYTES = 3 << 30
CPU_CAP_SECONDS = 60
FRAGMENT_CHARACTERS = 10_000
# Eight times the text may take this many times as long.
SLOW_RATIO = 24
FORK = get_context("fork")


def indexed(text: str) -> None:
    with TemporaryDirectory() as folder, CaseIndex.open(folder, create=True) as index:
        index.add([Case("large", text)])
        [hit] = index.search(text[:300]).hits
        assert hit.explanation and all(text[each.start : each.end] == each.text for each in hit.explanation.b)


def measured(name: str, work: Callable[[int], object], size: int) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP_SECONDS, CPU_CAP_SECONDS))
    seconds = []
    for amount in (size // 4, size):
        started, outcome = process_time(), ""
        try:
            work(amount)
        except Error as error:
            outcome = f"refused: {error}"
        seconds.append(process_time() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{name:44}{seconds[1]:6.2f} s {peak:6,} MiB  {outcome or f'ratio {seconds[1] / seconds[0]:.1f}'}")


def parse_seconds(text: str) -> float:
    started = process_time()
    with suppress(Error):
        analysis = analyse(text)
        assert len(analysis.voices) == len(analysis.spans)
        describe(Case("repeated", text), analysis)
    return process_time() - started


def slow_fragments(judgments: list[str], count: int) -> list[str]:
    rng, slow = random.Random(0), []
    for _ in range(count):
        judgment = rng.choice(judgments)
        start = rng.randrange(len(judgment))
        fragment = judgment[start : start + rng.choice([1, 2, 3, 5, 8, 13, 30])]
        # The run stands where it was found, so that the parser is in the state that the fragment needs.
        short, long = (
            parse_seconds(judgment[:start] + fragment * (size // len(fragment)) + judgment[start:])
            for size in (FRAGMENT_CHARACTERS // 2, 4 * FRAGMENT_CHARACTERS)
        )
        if long > max(SLOW_RATIO * short, 0.2):
            slow.append(f"{fragment!r}: {short:.2f} s, then {long:.2f} s")
    return slow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fragments", type=int, default=500)
    options = parser.parse_args()

    torch.set_num_threads(1)  # threads do not survive a fork
    reranker, failed, judgments = Reranker(), False, []
    for language, shortest in ("Chinese", "借款。\n"), ("English", "Rent due.\n\n"):
        texts = [
            case.text
            for case in read_cases(str(files("legalretrieve") / f"samples/{language.lower()}.jsonl"))
        ]
        judgments += texts
        reranker.compare(*texts[:2])
        parse_seconds(texts[0])
        prose = "\n".join(texts) * 100
        bare = re.sub(r"[^\w ]", "", prose)
        facts = [
            each.text for text in texts for each in reranker.compare(text, text).a if each.rationale
        ] * 100
        trials: dict[str, tuple[Callable[[int], object], int]] = {
            "a million characters": (lambda n, text=prose: indexed(text[:n]), 1_000_000),
            "the same with no punctuation": (lambda n, text=bare: indexed(text[:n]), 1_000_000),
            "two of 5,000 sentences compared": (
                lambda n, own=facts: reranker.compare(own[:n], own[7 : n + 7]),
                5000,
            ),
            "the most sentences": (lambda n, own=shortest: indexed(own * n), MAX_SENTENCES),
            "too many sentences": (lambda n, own=shortest: analyse(own * n), MAX_CHARACTERS // len(shortest)),
            "too many characters": (lambda n, own=shortest: analyse(own * n), 20 * MAX_CHARACTERS),
        }
        for name, (work, size) in trials.items():
            child = FORK.Process(target=partial(measured, f"{language}, {name}", work, size))
            child.start()
            child.join()
            if child.exitcode:
                failed = True
                print(f"{language}, {name}: FAILED with status {child.exitcode}", flush=True)
    slow = slow_fragments(judgments, options.fragments)
    print(f"{len(slow)} of {options.fragments} repeated fragments are slow", *slow, sep="\n")
    sys.exit(failed or bool(slow))


if __name__ == "__main__":
    main()
