"""Real clauses beside their opposites and restatements, made by exchanging one phrase or the two parties."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from legalretrieve_reranker.text.measures import any_of

_ROWS = {
    language: [[[phrase.replace("_", " ") for phrase in side.split()] for side in row] for row in rows]
    for language, rows in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
# For each phrase, those that say the same and those that say the opposite.
_SIDES = {
    language: {
        phrase: (row[at], row[1 - at]) for row in reversed(rows) for at in (0, 1) for phrase in row[at]
    }
    for language, rows in _ROWS.items()
}
PHRASES = {
    "zh": re.compile(any_of(_SIDES["zh"])),
    # Only as a predicate, where any of them can stand.
    "en": re.compile(
        rf"(?:(?<= is )|(?<= be )|(?<= was )|(?<= are )|(?<= were ))(?:{any_of(_SIDES['en'])})\b"
    ),
}
# A flip under another negation, or in a condition, need not be an opposite.
_UNSAFE = re.compile(r"[不未无没非否若如或?]|\b(?i:not?|nor|never|cannot|if|whether|unless|or|when|where)\b")
_PARTIES = re.compile(
    "(原告|被告)([^原被与和及、]{0,8}(?:向|给|赔偿|支付|返还|偿还|欠)[^原被]{0,2})(?!\\1)(原告|被告)"
)
SHORTEST, LONGEST = 21, 96  # bytes of UTF-8


def flipped(language: str, sentence: str, random: np.random.Generator) -> Iterator[tuple[str, str, str]]:
    """Yield pairs with their relations, from a folded sentence's last clause, where a court concludes."""
    start, _, clause = sentence.rstrip("。;").rpartition(",")
    if not SHORTEST <= len(clause.encode()) <= LONGEST:
        return
    found = list(PHRASES[language].finditer(clause))
    if found and not _UNSAFE.search(clause[: found[-1].start()] + clause[found[-1].end() :]):
        same, opposite = (
            clause[: found[-1].start()] + side[random.integers(len(side))] + clause[found[-1].end() :]
            for side in _SIDES[language][found[-1][0]]
        )
    elif not found and _PARTIES.search(clause) and not _UNSAFE.search(clause):
        same, opposite = clause, _PARTIES.sub(r"\3\2\1", clause, count=1)
    else:
        return
    whole = sentence if len(start.encode()) <= LONGEST and random.random() < 0.5 else clause
    yield same, whole, "agrees"
    yield opposite, whole, "opposite"
