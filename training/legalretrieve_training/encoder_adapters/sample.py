"""What the heads learn from: the recipe's sources, each capped, as a transformer is slow to read them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np

from legalretrieve_reranker.features.extract import extract_features
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_training.data import sources
from legalretrieve_training.data.corpus import analysed, read_corpus
from legalretrieve_training.data.labelled import Pair, Tagged
from legalretrieve_training.data.rationales import public_examples

T = TypeVar("T")


@dataclass(frozen=True)
class Sample:
    made_pairs: list[Pair]
    case_sets: list[list[Tagged]]  # the first holds judgments that the small model tagged
    cases: list[Tagged]  # of those, and of the labelled pairs


def draw_sample(
    small: LanguageParameters,
    language: str,
    data: Path,
    own: Sequence[str],
    pairs: Sequence[Pair],
    limit: int,
    random: np.random.Generator,
) -> Sample:
    """About `limit` sentences from each source. `pairs` are scarce, so all of them are used."""
    texts = _shuffled(
        list(dict.fromkeys(chain((source.text for source in sources.judgments(data, language)), own))), random
    )
    judgments = _capped(_tagged(small, language, texts), _size, limit)
    made, sets = public_examples(data, read_corpus(language, (case.text for case in judgments)), random)
    made = _capped(_shuffled(made, random), lambda pair: _size(pair.a) + _size(pair.b), limit)
    sets = [judgments, *(_capped(_shuffled(cases, random), _size, limit) for cases in sets)]
    paired = (case for pair in (*pairs, *made) for case in (pair.a, pair.b))
    return Sample(made, sets, list(dict.fromkeys(chain(*sets, paired))))


def _tagged(small: LanguageParameters, language: str, texts: Iterable[str]) -> Iterator[Tagged]:
    for text in texts:
        if analysis := analysed(language, text):
            [features] = extract_features(small, [analysis])
            yield Tagged(analysis, features.labels.astype(np.int64), text)


def _size(case: Tagged) -> int:
    return len(case.labels)


def _shuffled(items: Sequence[T], random: np.random.Generator) -> list[T]:
    return [items[at] for at in random.permutation(len(items))]


def _capped(items: Iterable[T], size: Callable[[T], int], limit: int) -> list[T]:
    taken = []
    for item in items:
        taken.append(item)
        limit -= size(item)
        if limit <= 0:
            break
    return taken
