"""A plain BM25 that shares no code with the index or the text analysis."""

import re
from collections.abc import Sequence

import bm25s
import rjieba

from legalretrieve_reranker.records import Case

K1, B = 1.5, 0.75
_HAN = re.compile("[\u4e00-\u9fff]")
_WORD = re.compile(r"\w\w+")


def words(text: str) -> list[str]:
    """Lower-case words, with no stemming and no stop list."""
    if _HAN.search(text):
        return [
            word for word in rjieba.cut(text.lower().encode(errors="replace").decode()) if word[0].isalnum()
        ]
    return _WORD.findall(text.lower())


class Baseline:
    """BM25 with Lucene's IDF over whole texts, with the statistics of the whole corpus."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self._ids = [case.id for case in cases]
        # Numbers take a tenth of the memory that the words would.
        self._numbers: dict[str, int] = {}
        texts = [
            [self._numbers.setdefault(word, len(self._numbers)) for word in words(c.text)] for c in cases
        ]
        self._index = bm25s.BM25(k1=K1, b=B, method="lucene")
        self._index.index((texts, dict(self._numbers)), show_progress=False)

    def scores(self, query: str) -> dict[str, float]:
        known = [self._numbers[word] for word in words(query) if word in self._numbers]
        return dict(zip(self._ids, self._index.get_scores_from_ids(known).tolist(), strict=True))
