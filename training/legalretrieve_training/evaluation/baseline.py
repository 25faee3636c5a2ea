"""BM25 that shares no code with the index or the text analysis."""

import re
from collections.abc import Sequence
from itertools import pairwise

import bm25s
import rjieba
from bm25s.stopwords import STOPWORDS_EN_PLUS
from Stemmer import Stemmer

from legalretrieve_reranker.records import Case
from legalretrieve_training.evaluation.benchmark import Bm25, Unit

_HAN = re.compile("[\u4e00-\u9fff]")
_BIGRAM = re.compile("(?=([\u4e00-\u9fff]{2}))")
_LATIN = re.compile("[0-9a-z\u00df-\u024f]{2,}")
_STOP_WORDS, _STEMMER = frozenset(STOPWORDS_EN_PLUS), Stemmer("english", 100_000)


def terms(text: str, unit: Unit) -> list[str]:
    text = text.lower().encode(errors="replace").decode()
    if unit == "words":
        return (
            [word for word in rjieba.cut(text) if word[0].isalnum()]
            if _HAN.search(text)
            else _LATIN.findall(text)
        )
    stems: list[str] = _STEMMER.stemWords([word for word in _LATIN.findall(text) if word not in _STOP_WORDS])
    pairs = map(" ".join, pairwise(stems)) if unit == "stems_and_pairs" else ()
    return [*stems, *pairs, *_BIGRAM.findall(text)]


class Baseline:
    """BM25 over whole texts, with Lucene's IDF and the statistics of the whole corpus."""

    def __init__(self, cases: Sequence[Case], setting: Bm25) -> None:
        self._ids, self._setting = [case.id for case in cases], setting
        # Numbers take a tenth of the memory that the terms would.
        numbers: dict[str, int] = {}
        texts = [
            [numbers.setdefault(term, len(numbers)) for term in terms(c.text, setting.unit)] for c in cases
        ]
        self._numbers, self._index = numbers, bm25s.BM25(k1=setting.k1, b=setting.b, method="lucene")
        self._index.index((texts, dict(numbers)), show_progress=False)

    def scores(self, query: str) -> dict[str, float]:
        known = [self._numbers[term] for term in terms(query, self._setting.unit) if term in self._numbers]
        asked = known if self._setting.repeats else list(dict.fromkeys(known))
        return dict(zip(self._ids, self._index.get_scores_from_ids(asked).tolist(), strict=True))
