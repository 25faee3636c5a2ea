"""Labelled pairs of sentences: written, flipped, aligned by ELAM's experts, and met in real searches."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from legalretrieve_reranker.text.analysis import language_module
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.data.sources import Key, SourceText, json_lines, judgments
from legalretrieve_training.data.written import FOLDER, is_held_out
from legalretrieve_training.judge.flips import PHRASES, flipped
from legalretrieve_training.languages import TRAINING

_PLAIN_SENTENCE = re.compile(r"(?<=[a-z]{3}\.\s)[A-Z][^.\n]{20,200}[a-z]{3}\.(?=\s+[A-Z])")
RELATION_OF = {"s": "agrees", "x": "opposite", "p": "open", "n": "other"}


class LabelledPair(NamedTuple):
    a: str  # from the query
    b: str
    relation: str  # one of `RELATIONS`, or several if it is not known which
    held_out: bool


class WrittenPair(NamedTuple):
    key: Key
    story: str
    question: str
    answer: list[str]
    point: str
    same: str
    opposite: str
    other: str


class JudgeExamples:
    """A language's written and labelled examples, with the judgments that they point into."""

    def __init__(self, data: Path, language: str) -> None:
        self.language = language
        self.sources: Mapping[Key, SourceText] = {
            source.key: source for source in reversed(list(judgments(data, language))) if source.key
        }
        self.written = [*self._own(), *self._public(data)]

    def rows(self, name: str) -> Iterator[tuple[Key, Any]]:
        for row in json_lines(FOLDER, f"{name}-{self.language}.jsonl"):
            if (key := (row["set"], row["case"])) in self.sources:
                yield key, row

    def _own(self) -> Iterator[WrittenPair]:
        for key, row in self.rows("examples"):
            text = self.sources[key].fields[row["field"]]
            *answer, point = (text[start:end] for start, end in (*row["answer"], row["point"]))
            yield WrittenPair(
                key, row["story"], row["question"], answer, point, row["same"], row["opposite"], row["other"]
            )

    def _public(self, data: Path) -> Iterator[WrittenPair]:
        for row in json_lines(data, f"{self.language}-written/*.jsonl"):
            if (key := (row["set"], row["case"])) in self.sources:
                yield WrittenPair(key, *(row[name] for name in ("lay", "issue", *WrittenPair._fields[3:])))


def written_pairs(written: Sequence[WrittenPair], random: np.random.Generator) -> Iterator[LabelledPair]:
    """Yield pairs of written sentences.

    Each also stands beside another case's, so that style does not reveal its class.
    """
    for held_out in False, True:
        part = [one for one in written if is_held_out(one.key[1]) == held_out]
        for one, at in zip(part, random.permutation(len(part)), strict=True):
            either = (one.same, one.opposite)[random.integers(2)]
            pairs = [
                (one.same, one.point, "agrees"),
                (one.opposite, one.point, "opposite"),
                (one.other, one.point, "other"),
                (one.same, one.opposite, "opposite"),
            ]
            if part[at].key != one.key:
                pairs.append((either, part[at].point if random.random() < 0.4 else part[at].same, "other"))
            if one.point in one.answer and random.random() < 0.5:
                pairs.append((one.question, either, "open"))
            else:
                pairs.append((one.other, either, "other"))
            yield from (LabelledPair(*pair, held_out) for pair in pairs)


def restated_pairs(examples: JudgeExamples, random: np.random.Generator) -> Iterator[LabelledPair]:
    """Yield pairs of restatements. Those of different sentences of a case are on different points."""
    cases = defaultdict(list)
    for key, row in examples.rows("restatements"):
        real = [examples.sources[key].text[slice(*row["sentence"])]] if "sentence" in row else []
        cases[key].append(([*row["same"], *real], row["opposite"]))
    for key, points in cases.items():
        for same, opposite in points:
            pairs = [(a, b, "agrees") for side in (same, opposite) for a, b in combinations(side, 2)]
            opposed = list(product(opposite, same))
            chosen = [opposed[at] for at in random.permutation(len(opposed))[: len(pairs)]]
            pairs += [(a, b, "opposite") for a, b in chosen]
            yield from (LabelledPair(*pair, is_held_out(key[1])) for pair in pairs)
        for (same, opposite), (others, _) in zip(points, points[::-1], strict=True):
            if same is not others:
                yield LabelledPair(same[0], others[-1], "other", is_held_out(key[1]))
                yield LabelledPair(opposite[-1], others[1], "other", is_held_out(key[1]))


def near_misses(examples: JudgeExamples) -> Iterator[LabelledPair]:
    """Yield pairs that share most of their words, where counting negations gives the wrong answer."""
    for key, row in examples.rows("contrasts"):
        for label, text in row["beside"]:
            yield LabelledPair(row["sentence"], text, RELATION_OF[label], is_held_out(key[1]))


def flipped_pairs(examples: JudgeExamples, random: np.random.Generator) -> Iterator[LabelledPair]:
    language, keys = examples.language, [key for key in examples.sources if not is_held_out(key[1])]
    sentences, most_alike = TRAINING[language].judge_flips
    met = Counter[str]()
    for at in random.permutation(len(keys)):
        if met.total() >= sentences:
            break
        for sentence in _conclusions(language, examples.sources[keys[at]].text):
            # Stock phrases would crowd out the rest.
            kind = sentence[-12:] if language == "zh" else PHRASES[language].findall(sentence)[-1]
            if met[kind] < most_alike and (pairs := list(flipped(language, sentence, random))):
                met[kind] += 1
                yield from (LabelledPair(*pair, False) for pair in pairs)


def _conclusions(language: str, text: str) -> list[str]:
    """Return the start of a Chinese court's reasoning, or the English sentences with a phrase to flip."""
    if language == "zh":
        text = fold(text[max(text.rfind("本院认为"), 0) :][:1500])
        return [text[start:end] for start, end in language_module(language).sentences(text)]
    return [own for own in _PLAIN_SENTENCE.findall(text[-40_000:]) if PHRASES[language].search(own)]


def aligned_pairs(pairs: Iterable[Pair]) -> Iterator[LabelledPair]:
    """Yield ELAM's aligned sentences, whose agreement is unknown, and each beside another's partner."""
    for pair in pairs:
        a, b, cells = pair.a.sentences, pair.b.sentences, pair.alignments or []
        for (ours, theirs), (_, other) in zip(cells, cells[1:] + cells[:1], strict=True):
            yield LabelledPair(a[ours], b[theirs], "agrees opposite open", False)
            if (ours, other) not in cells:
                yield LabelledPair(a[ours], b[other], "other", False)
