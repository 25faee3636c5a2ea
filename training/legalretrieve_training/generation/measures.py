"""Accuracy, macro-F1 and ROUGE."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

# A Chinese character, or a word in any other script.
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


def match_scores(true: Sequence[int], predicted: Sequence[int]) -> dict[str, float]:
    """Macro-F1 is the mean over the labels that are true or predicted at least once."""
    hits = Counter(a for a, b in zip(true, predicted, strict=True) if a == b)
    uses = Counter(true) + Counter(predicted)
    return {
        "accuracy": hits.total() / len(true),
        "macro_f1": fmean(2 * hits[label] / count for label, count in uses.items()),
    }


def rouge(references: Sequence[str], texts: Sequence[str]) -> dict[str, float]:
    """Mean F1 over characters in Chinese and lower-case words in English, without punctuation or stemming."""
    pairs = [(tokens(a), tokens(b)) for a, b in zip(references, texts, strict=True)]
    return {
        "rouge_1": fmean(_gram_f1(a, b, 1) for a, b in pairs),
        "rouge_2": fmean(_gram_f1(a, b, 2) for a, b in pairs),
        "rouge_l": fmean(2 * _longest_common(a, b) / (len(a) + len(b) or 1) for a, b in pairs),
    }


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _gram_f1(a: list[str], b: list[str], size: int) -> float:
    x, y = (Counter(zip(*(own[at:] for at in range(size)), strict=False)) for own in (a, b))
    return 2 * (x & y).total() / (x.total() + y.total() or 1)


def _longest_common(a: list[str], b: list[str]) -> int:
    """The length of the longest common subsequence, with one row of the usual table held as bits."""
    places: dict[str, int] = {}
    for at, token in enumerate(a):
        places[token] = places.get(token, 0) | 1 << at
    row = everything = (1 << len(a)) - 1
    for token in b:
        matched = row & places.get(token, 0)
        row = ((row + matched) | (row - matched)) & everything
    return len(a) - row.bit_count()
