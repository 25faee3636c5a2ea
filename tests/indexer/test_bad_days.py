"""The real command in a real process, with a full disk, a read-only folder, Ctrl-C or SIGKILL."""

import os
import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from legalretrieve import Case, CaseIndex, Error, read_cases
from legalretrieve_indexer.backends.embedded.words import WordIndex

from .format_1 import CASES

KILL = Path(__file__).parents[2] / "benchmarks" / "kill.py"
# Permissions do not bind root while it has this capability.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture(scope="module")
def backend():
    return "embedded"


@contextmanager
def files_limited_to(size):
    """Longer files fail to be written, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def is_sound(index):
    checked = index.check()
    return not checked.problems + checked.repaired


@pytest.mark.parametrize("size", [0, 20_000, 200_000])
def test_a_full_disk_is_named_and_loses_nothing(index, samples, small_model, tmp_path, size):
    index.add(CASES)
    for write in (
        lambda: index.add(samples.values()),
        lambda: index.remove(["rent"]),
        lambda: index.reindex(small_model),
    ):
        with pytest.raises(Error, match=r"disk .*full|too large"), files_limited_to(size):
            write()
        assert list(index.cases()) == CASES
    with pytest.raises(Error, match=r"cannot write .* too large"), files_limited_to(100):
        index.export(tmp_path / "cases.jsonl")
    assert list(tmp_path.iterdir()) == []
    assert is_sound(index)
    assert index.add(samples.values()).added == len(samples)


def test_a_word_index_that_could_not_be_written_is_not_taken_for_current(index, monkeypatch):
    def with_no_room(self, store, catch_up=WordIndex.catch_up):
        with files_limited_to(2000):
            catch_up(self, store)

    long = Case("long", " ".join(f"Invoice {number * 7919} is unpaid." for number in range(500)))
    index.add(CASES)
    with monkeypatch.context() as patch:
        patch.setattr(WordIndex, "catch_up", with_no_room)
        with pytest.raises(Error, match="disk is full"):
            index.add([long])
    assert [hit.id for hit in index.search("invoice", ranker="bm25").hits] == ["long"]
    assert is_sound(index)


def test_a_commit_that_was_killed_before_its_last_step_is_replayed(index, where):
    index.add(CASES)
    folder = where / "generation-1" / "words-en"
    before = {name: (folder / name).read_bytes() for name in ("meta.json", "sequence")}
    index.remove(["spill"])
    for name, data in before.items():
        (folder / name).write_bytes(data)
    assert index.search("oil", ranker="bm25").hits == []
    assert is_sound(index)


def test_a_path_that_is_not_in_utf_8_is_refused_before_anything_is_made(tmp_path, small_model):
    with pytest.raises(Error, match="not in UTF-8"):
        CaseIndex.open(tmp_path / os.fsdecode("案例".encode("gbk")), create=True, model=small_model)
    assert list(tmp_path.iterdir()) == []


def test_a_chinese_path_works_in_an_ascii_locale(index, where):
    index.add(CASES)
    command = [sys.executable, "-m", "legalretrieve.cli", "check", "--index", where]
    done = subprocess.run(command, env={"LC_ALL": "C", "PYTHONUTF8": "0"}, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("5 cases checked. The index is sound.\n", "")


def test_a_read_only_folder_can_be_read_and_refuses_changes(index, where, tmp_path):
    def run(*arguments):
        command = [*UNPRIVILEGED, sys.executable, "-m", "legalretrieve.cli", *arguments, "--index", frozen]
        return subprocess.run(command, capture_output=True, text=True)

    index.add(CASES)
    index.close()
    frozen = shutil.copytree(where, tmp_path / "frozen")
    for path in [frozen, *frozen.rglob("*")]:
        path.chmod(0o555)
    assert run("export", tmp_path / "cases.jsonl").returncode == 0
    assert list(read_cases(tmp_path / "cases.jsonl")) == CASES
    assert '"id":"rent"' in run("search", "tenant", "--ranker", "bm25", "--json").stdout.replace(" ", "")
    refusal = f"Error: cannot change the index at {frozen}: the folder is read-only\n"
    assert run("remove", "rent").stderr == refusal


@pytest.mark.parametrize(
    "options", [["--trials", "6"], ["--trials", "2", "--interrupt", "--commands", "index", "reindex"]]
)
def test_stopping_a_command_at_any_moment_loses_nothing(options):
    done = subprocess.run([sys.executable, KILL, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert sum(int(line.split()[1]) for line in done.stdout.splitlines()) == int(options[1])
