"""Kill commands at random moments, and see what is left: kill.py [--trials N] [--commands ...] [--model M]

A trial runs a command on a copy of a small index and sends it SIGKILL, or with --interrupt Ctrl-C. Then:
the index opens; each case is as it was before or after, and as after if its batch was acknowledged; `check`
finds nothing to repair; words and vectors lead to just the stored cases; and the same command finishes the
job. Every step is forked from this process, which has the libraries loaded already.
"""

import argparse
import io
import os
import random
import shutil
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.resources import files
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from legalretrieve import Case, CaseIndex, Error, Reranker, read_cases
from legalretrieve.cli import index as index_command
from legalretrieve.cli import main as command_line
from legalretrieve_indexer.backends.embedded import snapshots, view
from legalretrieve_indexer.ingest import batches as ingest
from legalretrieve_indexer.results import unfolded
from legalretrieve_indexer.saving import write_cases
from legalretrieve_reranker.details import describe
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.adaptation import original

COMMANDS = ("create", "index", "move", "remove", "reindex", "compact", "adapt")
TOY_MODEL = Path(__file__).parents[1] / "tests" / "indexer" / "format-1" / "generation-1" / "model"
FORK = get_context("fork")
Cases = dict[str, Case]

acknowledged = FORK.RawValue("i")


@contextmanager
def counting_progress(*_: object) -> Iterator[Callable[[int], None]]:
    def advance(count: int) -> None:
        acknowledged.value += count

    yield advance


def run(arguments: list[str]) -> None:
    sys.stdout = sys.stderr = io.StringIO()
    command_line(arguments)


def forked(action: Callable[[], object], stop_after: float | None = None, by: int = signal.SIGKILL) -> Any:
    """The exit status."""
    child = FORK.Process(target=action)
    child.start()
    child.join(stop_after)
    if child.exitcode is None and child.pid:
        os.kill(child.pid, by)
        child.join()
    return child.exitcode


def verify(where: Path, before: Cases, after: Cases, done: int) -> None:
    try:
        index = CaseIndex.open(where)
    except Error as error:
        assert not before and not done and "there is no index" in str(error), error
        return
    with index:
        stored = {case.id: case for case in index.cases()}
        for id in {*before, *after, *stored}:
            assert stored.get(id) in (before.get(id), after.get(id)), f"{id} is neither old nor new"
        assert all(stored.get(id) == after[id] for id in list(after)[:done]), "an acknowledged case is lost"
        assert len(stored) >= min(len(before), len(after)), "a case went before its new self came"
        # Before `check`, so that it is a reader that meets whatever the killed writer left.
        for case in stored.values():
            for ranker in ("bm25", "dense"):
                found = set(unfolded(index.search(case.text, k=50, ranker=ranker, explain=False).hits))
                assert case.id in found and found <= stored.keys(), f"{ranker} disagrees about {case.id}"
        checked = index.check()
        assert not checked.problems + checked.repaired, checked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument("--model", type=Path, default=TOY_MODEL)
    parser.add_argument("--interrupt", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    # Started in the background, a process ignores Ctrl-C, and so would every command under trial.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Small steps, so that a few cases pass through every stage of a long write.
    ingest.BATCH_CASES, ingest.UPKEEP_CASES, view.SNAPSHOT_AFTER = 2, 3, 4
    index_command.progress_bar = counting_progress
    # Threads do not survive a fork.
    torch.set_num_threads(1)
    snapshots.faiss.omp_set_num_threads(1)
    samples = files("legalretrieve") / "samples"
    zh, en = (list(read_cases(str(samples / name)))[:5] for name in ("chinese.jsonl", "english.jsonl"))
    for case in zh + en:
        describe(case, analyse(case.text))
    Reranker(options.model).compare(en[0].text, en[1].text)

    old = {case.id: case for case in zh[:3] + en[:3]}
    new = {
        case.id: case for case in [replace(zh[0], text=zh[4].text), zh[3], *en[3:], replace(en[0], title="")]
    }
    gone = [zh[1].id, en[1].id]
    # Redacted, and under such ids as the readers make.
    moved = {
        (id := f"{case.id}@0123abcd"): replace(case, id=id, text=case.text.replace(" the ", " [sealed] ", 3))
        for case in old.values()
    }
    rng, outcomes = random.Random(options.seed), Counter[tuple[str, str]]()
    with TemporaryDirectory() as scratch:
        start, where, old_file, new_file = (Path(scratch, name) for name in ("a", "b", "a.jsonl", "b.jsonl"))
        moved_file = Path(scratch, "moved.jsonl")
        for cases, path in (old, old_file), (new, new_file), (moved, moved_file):
            with path.open("wb") as file:
                write_cases(cases.values(), file)
        os.link(old_file, kept_file := Path(scratch, "kept"))
        # Adapting takes hundreds of cases. Undoing it takes none, and changes the index in the same way.
        Bundle(options.model).copy_to(adapted := Path(scratch, "model"))
        original.put_language(adapted, "en", LanguageParameters.load(adapted, "en"))
        model = ["--model", str(adapted)]
        jobs: dict[str, tuple[list[str], Cases, Cases]] = {
            "create": (["index", str(old_file), *model], {}, old),
            "index": (
                ["index", str(new_file), "--replace"],
                old,
                new | {id: old[id] for id in old if id not in new},
            ),
            "move": (["index", str(moved_file)], old, moved),
            "remove": (["remove", *gone], old, {id: old[id] for id in old if id not in gone}),
            "reindex": (["reindex", *model], old, old),
            "compact": (["check", "--compact"], old, old),
            "adapt": (["adapt", "--undo"], old, old),
        }
        import_module("legalretrieve_training.adaptation.adapting")
        for name in options.commands:
            command_line.get_command(None, jobs[name][0][0])
        assert forked(partial(run, [*jobs["create"][0], "--index", str(start)])) == 0

        def prepared(name: str) -> Callable[[], None]:
            arguments, before, _ = jobs[name]
            shutil.rmtree(where, ignore_errors=True)
            if before:
                shutil.copytree(start, where)
            old_file.unlink(missing_ok=True)
            if name != "move":
                os.link(kept_file, old_file)
            acknowledged.value = 0
            return partial(run, [*arguments, "--index", str(where)])

        seconds = {}
        for name in options.commands:
            command, started = prepared(name), time.perf_counter()
            assert forked(command) == 0, f"{name} fails even when left alone"
            seconds[name] = time.perf_counter() - started

        by = signal.SIGINT if options.interrupt else signal.SIGKILL
        for trial in range(options.trials):
            name = options.commands[trial % len(options.commands)]
            _, before, after = jobs[name]
            # A command that finishes first is tried again, so that every trial is a kill.
            while forked(command := prepared(name), rng.uniform(0, seconds[name]), by) == 0:
                seconds[name] *= 0.9
            sound = (
                forked(partial(verify, where, before, after, acknowledged.value)) == 0
                # These two say so if the job is done already.
                and forked(command) in ((0, 1) if name in ("remove", "adapt") else (0,))
                and forked(partial(verify, where, after, after, len(after))) == 0
            )
            outcomes[name, "sound" if sound else "FAILED"] += 1
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"{name:8}{count:4} {outcome}")
    sys.exit(any(outcome == "FAILED" for _, outcome in outcomes))


if __name__ == "__main__":
    main()
