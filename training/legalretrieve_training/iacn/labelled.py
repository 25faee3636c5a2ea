"""Training tasks and validation from labelled triplets and labelled pairs (the paper's CNSE variant)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

import numpy as np
import torch
from numpy.typing import NDArray

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.iacn.network import Network
from legalretrieve_reranker.iacn.reading import Lexicon
from legalretrieve_training.data.labelled import Pair, Tagged
from legalretrieve_training.iacn.objective import TripletBatch
from legalretrieve_training.pairs import GRADES
from legalretrieve_training.triplets import Analysed, LabelledTriplet

BATCH_SIZE = 16
MOST_TRIPLETS_AN_ANCHOR = 20


def _read(lexicon: Lexicon, rows: Iterable[Iterable[Analysed | Tagged]]) -> list[tuple[Rows, ...]]:
    """Read each case once, exactly as it would be read in use."""
    read = cache(lambda case: lexicon.read(case.text, case.analysis).rows)
    return [tuple(map(read, row)) for row in rows]


@dataclass(frozen=True)
class RankedExamples:
    """Labelled rows, each an anchor and its candidates: two for a triplet, one for a pair."""

    texts: list[tuple[Rows, ...]]
    likeness: NDArray[np.float32]  # [rows, candidates]

    @classmethod
    def of_triplets(cls, lexicon: Lexicon, triplets: Iterable[LabelledTriplet]) -> "RankedExamples":
        texts = _read(lexicon, triplets)
        return cls(texts, np.tile(np.array([1, 0], np.float32), (len(texts), 1)))

    @classmethod
    def of_pairs(cls, lexicon: Lexicon, pairs: Sequence[Pair]) -> "RankedExamples":
        grades = np.array([pair.grade for pair in pairs], np.float32).reshape(-1, 1)
        return cls(_read(lexicon, [(pair.a, pair.b) for pair in pairs]), grades / np.float32(len(GRADES) - 1))

    def __call__(self, random: np.random.Generator) -> Iterator[TripletBatch]:
        return self._batches(random.permutation(len(self.texts)))

    def _batches(self, order: NDArray[np.int64]) -> Iterator[TripletBatch]:
        for start in range(0, len(order), BATCH_SIZE):
            chosen = order[start : start + BATCH_SIZE]
            anchors = [self.texts[at][0] for at in chosen]
            candidates = [text for at in chosen for text in self.texts[at][1:]]
            yield TripletBatch(
                anchors, candidates, self.likeness[chosen, None], ordinal=self.likeness.shape[1] > 1
            )

    @property
    def trivial_accuracy(self) -> float:
        """The accuracy of a coin for triplets, and of the commonest grade for pairs."""
        return float(np.unique(self.likeness, return_counts=True)[1].max() / self.likeness.size)

    @torch.no_grad()
    def right(self, network: Network) -> NDArray[np.bool_]:
        """Tell for each row whether the closer case scores higher, or the score is in its grade's third."""
        found = []
        for batch in self._batches(np.arange(len(self.texts))):
            sides = (network.encode(texts, len(batch.anchors)) for texts in (batch.anchors, batch.candidates))
            found.append(network.interact(*sides).logits[:, 0].cpu())
        logits = torch.cat(found)
        if self.likeness.shape[1] > 1:
            return (logits[:, 0] > logits[:, 1]).numpy()
        grades = (logits.sigmoid().numpy() * len(GRADES)).astype(int).clip(max=len(GRADES) - 1)
        return np.asarray(grades == self.likeness * (len(GRADES) - 1)).ravel()


def implied_triplets(pairs: Iterable[Pair]) -> Iterator[LabelledTriplet]:
    """Yield triplets whose anchor is a case that stands in two pairs of different grade."""
    partners: dict[str, list[tuple[int, Analysed]]] = defaultdict(list)
    cases: dict[str, Analysed] = {}
    for pair in pairs:
        a, b = (cases.setdefault(side.text, Analysed(side.text, side.analysis)) for side in (pair.a, pair.b))
        if pair.grade is not None:
            partners[a.text].append((pair.grade, b))
            partners[b.text].append((pair.grade, a))
    for text, graded in partners.items():
        found = (
            LabelledTriplet(cases[text], closer, farther)
            for (high, closer), (low, farther) in product(graded, graded)
            if high > low and closer is not farther
        )
        yield from islice(found, MOST_TRIPLETS_AN_ANCHOR)
