"""Build every weight that ships, from nothing, and record what it was built from."""

import hashlib
import json
import shutil
import subprocess
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from legalretrieve_reranker.citator import treatment
from legalretrieve_reranker.details import models
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.generation import chain
from legalretrieve_reranker.generation.generator import SHIPPED_GENERATORS
from legalretrieve_reranker.iacn.storage import file_names
from legalretrieve_reranker.judge.judge import FOLDER as JUDGE
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.bundle import Bundle, register
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.voices import network
from legalretrieve_training import recipe
from legalretrieve_training.data import written
from legalretrieve_training.data.corpus import read_corpus
from legalretrieve_training.data.sources import judgments
from legalretrieve_training.generation.stages import Trainer
from legalretrieve_training.generation.written import hard_sentences, with_explanations
from legalretrieve_training.iacn.public_data import train_on_public_data
from legalretrieve_training.judge.trainer import train_judge
from legalretrieve_training.loop import Run
from legalretrieve_training.pairs import read_pairs
from legalretrieve_training.stages.outcomes import train_outcomes
from legalretrieve_training.stages.treatment import train_treatment
from legalretrieve_training.stages.voices import train_voices

PROVENANCE = "provenance.json"
SETS = (
    *("lecard", "spc", "elam", "elements", "zh-civil", "zh-train", "zh-law", "zh-written"),
    *("aila", "irled", "us-cases", "en-summaries", "roles"),
)


def build(data: Path, out: Path, run: Run) -> Bundle:
    """Train every shipped weight from `data` into `out`. Raises `Error` if a data set is missing.

    Each language has a process with one thread, so the weights do not depend on the number of cores.
    `run.report` must therefore be a function at the top of a module.
    """
    if missing := [name for name in SETS if not (data / name).is_dir()]:
        raise Error(f"{data} lacks these data sets: {', '.join(missing)}")
    provenance: dict[str, object] = {
        "commit": commit(),
        "seed": run.seed,
        "torch": torch.__version__,
        "data": {name: _digest(data / name) for name in SETS} | {"written": _digest(written.FOLDER)},
    }
    out.mkdir(parents=True, exist_ok=True)
    with (
        TemporaryDirectory() as scratch,
        ProcessPoolExecutor(len(LANGUAGES), get_context("spawn")) as pool,
    ):
        folders = {language: Path(scratch, language) for language in LANGUAGES}
        jobs = {code: pool.submit(_language, data, code, own, run) for code, own in folders.items()}
        generators = pool.submit(build_generators, data, out, run.seed)
        jobs["voices"] = pool.submit(_voices, data, out, run)
        jobs["treatment"] = pool.submit(_treatment, data, out)
        outcomes = pool.submit(_outcomes, data, out)
        counts = {name: job.result() for name, job in jobs.items()}
        provenance["counts"] = counts | {"outcomes": outcomes.result()}
        for folder in folders.values():
            shutil.copytree(folder / JUDGE.name, out / JUDGE.name, dirs_exist_ok=True)
            names = [Path(shutil.copy(path, out)).name for path in Bundle(folder).files[1:]]
            register(out, names, languages=list(folders), dimensions=recipe.WIDTHS.cases)
    bundle = Bundle(out)
    apart = [out / network.FILE_NAME, *sorted((out / JUDGE.name).iterdir()), *generators.result()]
    apart += (out / treatment.FILE_NAME, out / models.FILE_NAME)
    provenance["files"] = file_digests(out, [*bundle.files, *apart])
    (out / PROVENANCE).write_text(json.dumps(provenance, indent=2) + "\n", "utf-8")
    return bundle


def build_generators(data: Path, out: Path, seed: int) -> list[Path]:
    torch.set_num_threads(1)
    folder = out / SHIPPED_GENERATORS.name
    folder.mkdir(exist_ok=True)
    pairs = with_explanations(list(read_pairs(data / "elam")))
    Trainer(list(hard_sentences(data)), seed=seed).train(pairs).save(folder)
    return [folder / name for name in chain.FILES]


def file_digests(folder: Path, paths: Iterable[Path]) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths
    }


def _language(data: Path, language: str, out: Path, run: Run) -> recipe.Counts:
    torch.set_num_threads(1)
    pairs = [pair for pair in read_pairs(data / "elam") if pair.a.analysis.language == language]
    corpus = read_corpus(language, [*judgments(data, language), *recipe.texts_of(pairs)])
    parameters, counts = recipe.train_language(data, corpus, pairs, run)
    recipe.save(parameters, language, out, counts)
    train_on_public_data(run, Model(out, "cpu"), data, corpus, None, None).save(out)
    register(out, file_names(language))
    train_judge(Model(out, "cpu"), data, language, run).save(out / JUDGE.name, language)
    return counts


def _voices(data: Path, out: Path, run: Run) -> recipe.Counts:
    torch.set_num_threads(1)
    return train_voices(data, out, run)


def _treatment(data: Path, out: Path) -> recipe.Counts:
    torch.set_num_threads(1)
    return train_treatment(data, out)


def _outcomes(data: Path, out: Path) -> dict[str, recipe.Counts]:
    torch.set_num_threads(1)
    return train_outcomes(data, out)


def commit() -> str | None:
    """Return the code's commit, with "-dirty" if it has uncommitted changes, or None outside a clone."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.check_output(
            command, cwd=Path(__file__).parent, text=True, stderr=subprocess.DEVNULL
        ).strip()
    return None


def _digest(folder: Path) -> str:
    files = file_digests(folder, sorted(filter(Path.is_file, folder.rglob("*"))))
    return hashlib.sha256(json.dumps(files).encode()).hexdigest()
