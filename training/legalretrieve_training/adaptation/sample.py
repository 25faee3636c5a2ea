"""Draw judgments from an index, and set some aside. Texts decide both, so ids and order play no part."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from legalretrieve_indexer import CaseIndex
from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.features.terms import TermKind
from legalretrieve_reranker.text.detection import detect_language
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data.corpus import Corpus, read_corpus
from legalretrieve_training.languages import TRAINING

MAX_JUDGMENTS, MAX_BYTES = 5000, 80_000_000
HELD_OUT_ONE_IN, MAX_HELD_OUT = 5, 400
OPENING_CHARACTERS = 2000
SKETCH_SIZE, NEAR_COPY_FROM = 64, 0.7


@dataclass(frozen=True)
class Sample:
    training: Corpus
    held_out: list[str]


def draw_ids(index: CaseIndex, preferred: Collection[str]) -> dict[str, list[str]]:
    """Return up to `MAX_JUDGMENTS` ids of distinct texts by language: the preferred ones, then by hash."""
    drawn: defaultdict[str, dict[tuple[bool, str], str]] = defaultdict(dict)
    for case in index.cases():
        try:
            language = detect_language(fold(case.text[:OPENING_CHARACTERS]))
        except TextError:
            continue
        drawn[language][case.id not in preferred, digest_of(case.text)] = case.id
        if len(drawn[language]) > 2 * MAX_JUDGMENTS:
            drawn[language] = dict(sorted(drawn[language].items())[:MAX_JUDGMENTS])
    return {code: [own[lot] for lot in sorted(own)[:MAX_JUDGMENTS]] for code, own in drawn.items()}


def split(language: str, texts: Iterable[str], kind: TermKind | None = None) -> Sample:
    """Split texts by hash, so that one held out stays so as the collection grows, and is never trained on."""
    distinct = sorted(_without_near_copies(language, texts), key=digest_of)
    held_out = [text for text in distinct if int(digest_of(text), 16) % HELD_OUT_ONE_IN == 0][:MAX_HELD_OUT]
    barred = set(held_out)
    return Sample(read_corpus(language, (text for text in distinct if text not in barred), kind), held_out)


def _without_near_copies(language: str, texts: Iterable[str]) -> Iterator[str]:
    """Yield one text of each series, up to `MAX_BYTES`. Near copies on both sides would reward memorising."""
    sketches, size = np.empty((0, SKETCH_SIZE), np.uint32), 0
    for text in texts:
        sketch = _sketch(text, TRAINING[language].shingle_characters)
        if (sketches == sketch).sum(1).max(initial=0) < NEAR_COPY_FROM * SKETCH_SIZE:
            sketches, size = np.vstack([sketches, sketch]), size + len(text.encode())
            yield text
        if size >= MAX_BYTES:
            return


def _sketch(text: str, width: int) -> NDArray[np.uint32]:
    """Return a one-permutation MinHash. Two agree in about the share of shingles that their texts share."""
    characters = np.frombuffer("".join(text.split()).ljust(width).encode("utf-32-le"), np.uint32)
    hashes = np.zeros(len(characters) - width + 1, np.uint32)
    for offset in range(width):
        hashes = (hashes ^ characters[offset : offset + len(hashes)]) * np.uint32(0x9E3779B1)
        hashes ^= hashes >> 15
    # A bin that a short text leaves empty must not agree with every other short text's.
    sketch = np.full(SKETCH_SIZE, ~hashes.min(), np.uint32)
    np.minimum.at(sketch, hashes % SKETCH_SIZE, hashes)
    return sketch
