"""Building an index with the command, and adding one case to it."""

import json
import random
import shutil
from pathlib import Path
from statistics import median
from time import perf_counter

from legalretrieve_indexer import CaseIndex
from legalretrieve_indexer.results import unfolded
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.workers import most_workers
from timings.measuring import Peak, alone, python, row, seconds
from timings.setting import SHORT, WHOLE, Setting, stored_bytes

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SAMPLED_CASES, SAMPLED_SENTENCES = 100, 500
ADDED = 10
CLOCKED_CLI = """
import atexit, os, sys
from legalretrieve.cli import main
atexit.register(lambda: print(*os.times()[:4], file=sys.stderr))
main()
"""


def build(setting: Setting) -> None:
    for language in setting.languages:
        corpus, where = setting.corpus(language), setting.places(language)["embedded"]
        name = f"{corpus.name}, {len(corpus.texts):,} cases"
        # The targets are set on LeCaRD.
        bound = {"zh": lambda value: value, "en": lambda value: None}[language]
        shutil.rmtree(where, ignore_errors=True)
        with Peak() as peak:
            started = perf_counter()
            said = python("-c", CLOCKED_CLI, "index", corpus.file, "--index", where)
            taken = perf_counter() - started
        user, system, *workers = map(float, said.split()[-4:])
        spent = "all processes", user + system + sum(workers)
        row("CPU time of the process that stores", user + system, spent, most=0.1)
        row("Cores kept busy", spent[1] / taken, ("cores", most_workers() or 1), unit="")
        words_only = seconds(alone, _words_only, corpus.file, language, setting.work / "words-only")
        row(f"Index {name}, CLI", taken, ("words only, bm25s", words_only), most=bound(2), memory=peak.bytes)
        if language == "zh":
            with CaseIndex.open(where) as index:
                rate = index.info().sentences / taken
            row(
                "Sentences a second",
                rate,
                ("multilingual MiniLM", _encoder_rate(corpus.texts)),
                unit="",
                least=50,
            )
        raw = "the text", sum(len(text.encode()) for text in corpus.texts) / len(corpus.texts) / 1000
        for backend in setting.places(language):
            size = stored_bytes(setting.filled(language, backend)) / len(corpus.texts) / 1000
            row(f"A case on disk, {backend}", size, raw, unit="kB")


def add_one(setting: Setting) -> None:
    for language in setting.languages:
        corpus = setting.corpus(language)
        for backend in setting.places(language):
            where = setting.filled(language, backend)
            (adding, searching), memory = alone(_add, where, corpus.queries[WHOLE], corpus.queries[SHORT])
            work = f"Add a case to {corpus.name}, {backend}, SDK"
            row(work, adding, ("a warm search", searching), most=5, memory=memory)


def _add(where: str, texts: list[str], queries: list[str]) -> tuple[float, float]:
    cases = [Case(f"added-{at}", f"{text}\nzqxjv{at}") for at, text in enumerate(texts[:ADDED])]
    with CaseIndex.open(where) as index:
        searching = median(seconds(index.search, query) for query in queries)
        times = []
        try:
            for case in cases:
                times.append(seconds(index.add, [case]))
                ids = unfolded(index.search(case.text, explain=False).hits)
                assert case.id in ids, "a case was not searchable at once"
        finally:
            index.remove([case.id for case in cases])
    return median(times), searching


def _words_only(corpus: Path, language: str, folder: Path) -> None:
    """The quickest way known to a saved BM25 index: no hidden Markov model, and no texts kept."""
    import bm25s
    import rjieba
    from Stemmer import Stemmer

    with corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    index = bm25s.BM25()
    if language == "zh":
        index.index([rjieba.cut(text, False) for text in texts], show_progress=False)
    else:
        index.index(
            bm25s.tokenize(texts, stemmer=Stemmer("english"), show_progress=False), show_progress=False
        )
    index.save(str(folder))


def _encoder_rate(texts: list[str]) -> float:
    """Loaded and warm, on a sample of the same sentences."""
    from sentence_transformers import SentenceTransformer

    rng = random.Random(0)
    chosen = rng.sample(texts, min(SAMPLED_CASES, len(texts)))
    sentences = [text[start:end] for text in chosen for start, end in analyse(text).spans]
    sample = rng.sample(sentences, min(SAMPLED_SENTENCES, len(texts)))
    encoder = SentenceTransformer(ENCODER, device="cpu")
    encoder.encode(sample[:8])
    return len(sample) / seconds(encoder.encode, sample)
