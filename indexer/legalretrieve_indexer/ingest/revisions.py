"""Tell whether a case is a corrected or redacted version of another. In doubt, both are kept."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import numpy as np

from legalretrieve_reranker.details import Details, describe
from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import analyse


class Tolerance(NamedTuple):
    """A revision may have a few new `words` and a `share` of its length more, but never over `most` of it."""

    words: int
    share: float
    most: float


# The facts of two drunk-driving cases from one court can differ in under 1% of their words.
LINKED, UNLINKED = Tolerance(8, 0.03, 0.4), Tolerance(4, 0.005, 0.25)
LEAST_LENGTH = 0.3  # of the longer text, which otherwise may just quote the shorter
SHINGLE_WORDS = 4
SKETCH_HASHES = 32
MAX_SHARING = 50  # a hash that more texts have is boilerplate

_MASK = re.compile(r"\[[^\]\n]{0,30}\]|某+|(?<![a-z])(?:x+|redacted)(?![a-z])")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


def is_revision(old: Case, new: Case, *, linked: bool) -> bool:
    """Tell whether `new` revises `old`. `linked` cases have one id in one file, so less need agree."""
    given = [(old.metadata.get(name), new.metadata.get(name)) for name in ("number", "citations")]
    renumbered = any(was and now and was != now for was, now in given)
    if old.text == new.text:
        return old.title == new.title or not renumbered
    if renumbered:
        return False
    alike = _alike(old.text, new.text, LINKED if linked else UNLINKED)
    if not (alike or linked):
        return False
    # Judgments of a series differ in little but their numbers.
    was, now = _details(old), _details(new)
    if not (was and now and was.keys and now.keys):
        return alike
    if set(was.keys).isdisjoint(now.keys):
        return False
    return alike or (was.date, was.document_type) == (now.date, now.document_type)


class Lookalikes:
    """A MinHash index of texts, to find the few that are worth comparing with one."""

    def __init__(self) -> None:
        self._ids: defaultdict[int, list[str]] = defaultdict(list)

    def add(self, case: Case) -> None:
        for value in _sketch(case.text):
            if len(self._ids[value]) < MAX_SHARING:
                self._ids[value].append(case.id)

    def of(self, case: Case) -> list[str]:
        """Return the ids of the likeliest three, best first."""
        sketch = _sketch(case.text)
        shared = Counter(id for value in sketch for id in self._ids.get(value, ()))
        return [id for id, count in shared.most_common(3) if 8 * count >= len(sketch)]


def _alike(one: str, other: str, tolerance: Tolerance) -> bool:
    """Tell whether one text has few words that the other lacks. Cuts, masks and insertions are free."""
    short, long = sorted((_WORD.findall(_MASK.sub(" ", text.casefold())) for text in (one, other)), key=len)
    allowed = min(tolerance.most * len(short), tolerance.words + tolerance.share * len(short))
    if not short or len(short) < LEAST_LENGTH * len(long):
        return False
    return _new_words(short, long) <= allowed or _new_words(long, short) <= allowed


def _new_words(words: list[str], known: list[str]) -> int:
    """Count the words in no shingle of `known`. A name that is changed throughout counts once."""
    shingles = set(_shingles(known))
    found = [shingle in shingles for shingle in _shingles(words)]
    runs = groupby(range(len(words)), lambda at: any(found[at : at + SHINGLE_WORDS]))
    return sum(map(len, {tuple(words[at] for at in run) for covered, run in runs if not covered}))


def _shingles(words: list[str]) -> list[tuple[str, ...]]:
    edge = [""] * (SHINGLE_WORDS - 1)
    padded = [*edge, *words, *edge]
    return list(zip(*(padded[at:] for at in range(SHINGLE_WORDS)), strict=False))


def _sketch(text: str) -> list[int]:
    """Return the least hashes of the text's runs of 16 bytes."""
    data = bytes(8) + "".join(text.split()).encode() + bytes(8)
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    hashes = eights[:-8] * np.uint64(0x9E3779B97F4A7C15) + eights[8:]
    hashes = (hashes ^ hashes >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
    count = min(SKETCH_HASHES, len(hashes))
    return list(set(np.partition(hashes, count - 1)[:count].tolist()))


def _details(case: Case) -> Details | None:
    with suppress(TextError):
        return describe(case, analyse(case.text))
    return None
