"""What the sections share: corpora, queries, indexes and the cross-encoder."""

import json
import random
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from legalretrieve_indexer import CaseIndex, read_cases
from legalretrieve_indexer.backends.cluster.connection import Connection
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_training.evaluation.loaders import load_aila, load_lecard
from timings.measuring import CLI, python, seconds

LOADERS = {"zh": ("lecard", load_lecard), "en": ("aila", load_aila)}
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
QUERIES = 30
ASK, SHORT, WHOLE = "story or question", "three sentences", "whole judgment"


@dataclass
class Corpus:
    name: str
    file: Path  # JSON Lines
    texts: list[str]
    queries: dict[str, list[str]]  # by kind


@dataclass
class Setting:
    data: Path
    work: Path
    cluster: str | None
    language: str | None
    cases: int | None
    depth: int
    scale_cases: int
    scale_length: str
    _corpora: dict[str, Corpus] = field(default_factory=dict)
    _peer_times: dict[tuple[str, int], float] = field(default_factory=dict)

    @property
    def languages(self) -> list[str]:
        return [self.language] if self.language else list(LOADERS)

    def corpus(self, language: str) -> Corpus:
        if language not in self._corpora:
            folder, load = LOADERS[language]
            loaded, file = load(self.data / folder), self.work / f"{language}.jsonl"
            cases = [case for case in loaded.cases if case.text.strip()][: self.cases]
            with file.open("w", encoding="utf-8") as lines:
                for at, case in enumerate(cases):
                    record = {"id": case.id, "text": case.text, "tenth": at % 10}
                    print(json.dumps(record, ensure_ascii=False), file=lines)
            texts = [case.text for case in cases]
            short = [text[: analyse(text).spans[:3][-1][1]] for text in loaded.queries.values()]
            asks = [query.text for query in read_cases(self.data / "asks" / language / "queries.jsonl")]
            queries = {
                ASK: asks[:QUERIES],
                SHORT: short[:QUERIES],
                WHOLE: random.Random(0).sample(texts, QUERIES),
            }
            self._corpora[language] = Corpus(loaded.name, file, texts, queries)
        return self._corpora[language]

    def places(self, name: str) -> dict[str, str]:
        """Where each backend keeps the index of this name."""
        folder = {"embedded": str(self.work / f"{name}.idx")}
        return folder | ({"cluster": f"{self.cluster}-{name}"} if self.cluster else {})

    def filled(self, language: str, backend: str = "embedded") -> str:
        where, corpus = self.places(language)[backend], self.corpus(language)
        with CaseIndex.open(where, create=True) as index:
            if len(index) < len(corpus.texts):
                python(*CLI, "index", corpus.file, "--index", where)
        return where

    def cross_encoder(self, language: str, count: int) -> tuple[str, float]:
        """Its time on a short query's first candidates. It reads only 512 tokens of a pair, in any case."""
        if (language, count) not in self._peer_times:
            query = self.corpus(language).queries[SHORT][0]
            with CaseIndex.open(self.filled(language)) as index:
                hits = index.search(query, count, count, explain=False).hits
            pairs = [(query, hit.case.text) for hit in hits]
            self._peer_times[language, count] = seconds(self._peer.predict, pairs)
        return f"cross-encoder on {count}", self._peer_times[language, count]

    @cached_property
    def _peer(self) -> Any:
        from sentence_transformers import CrossEncoder

        peer = CrossEncoder(CROSS_ENCODER, device="cpu")
        peer.predict([("A query to warm up with.", "A text to warm up with. " * 100)])
        return peer


def stored_bytes(where: str) -> int:
    """Without the copy of the model, and on a cluster without replicas."""
    if Path(where).is_dir():
        paths = [path for path in Path(where).rglob("*") if path.parent.name != "model"]
        return sum(path.stat().st_size for path in paths if path.is_file())
    # The store's own figure also counts files that a merge has replaced.
    with closing(Connection(where)) as connection:
        [index] = connection.request("GET", connection.index, "_segments")["indices"].values()
    primaries = (copy for shard in index["shards"].values() for copy in shard if copy["routing"]["primary"])
    return sum(
        own["size_in_bytes"] for copy in primaries for own in copy["segments"].values() if own["search"]
    )
