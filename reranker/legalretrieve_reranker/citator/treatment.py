"""The treatment of a mentioned case: a logistic regression over the words around the mention."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from legalretrieve_reranker.citator.context import Context, context_of, features
from legalretrieve_reranker.citator.mentions import CaseMention, mentions, namesakes, offsets
from legalretrieve_reranker.text.language import Span

# Weakest first. "reported" is the word that someone else has overruled the case; "overruled" does it.
Label = Literal["cited", "followed", "distinguished", "criticised", "reported", "overruled"]
LABELS: tuple[Label, ...] = get_args(Label)
OVERRULING = ("reported", "overruled")
FILE_NAME = "treatment-en.safetensors"
# Below these a case is only cited. The two commonest labels are also the most often wrong.
LEAST_PROBABILITY = dict.fromkeys(LABELS, 0.8) | {"followed": 0.9, "distinguished": 0.9, "overruled": 0.85}

# An overruling is stored at indexing, which has time to read only the sentences with one of these.
_ROOTS = ("verrul", "brogat", "isapprov", " reced", "good law")


class Treated(NamedTuple):
    mention: CaseMention
    sentence: Span
    label: Label
    probability: float


class TreatmentModel(NamedTuple):
    """`weights` has a row for each bucket of features, and a column for each of `LABELS`."""

    weights: NDArray[np.float32]
    bias: NDArray[np.float32]

    @classmethod
    def load(cls, folder: Path) -> Self:
        found = load_file(folder / FILE_NAME)
        return cls(*(found[name].astype(np.float32) for name in cls._fields))

    def save(self, folder: Path) -> None:
        save_file({name: own.astype(np.float16) for name, own in self._asdict().items()}, folder / FILE_NAME)

    def judge(self, context: Context) -> tuple[Label, float]:
        logits = self.weights[features(context)].sum(0) + self.bias
        odds = np.exp(logits - logits.max())
        label, probability = LABELS[odds.argmax()], float(odds.max() / odds.sum())
        words = " ".join([*context.before[::-1], *context.after])
        if probability < LEAST_PROBABILITY[label] or (label in OVERRULING and not _roots_in(words)):
            return "cited", float(odds[0] / odds.sum())
        return label, probability


def treatments(
    text: str,
    spans: Sequence[Span],
    is_wanted: Callable[[CaseMention], bool] = lambda mention: True,
    parts: Sequence[Span] | None = None,
) -> Iterator[Treated]:
    """Judge the wanted mentions in a folded text with sentences `spans`. `parts` is as in `mentions`."""
    found = mentions(text, parts)
    for at, mention in enumerate(found):
        if is_wanted(mention):
            context = context_of(text, spans, found, at)
            yield Treated(mention, context.sentence, *_shipped().judge(context))


def overrulings(text: str, spans: Sequence[Span]) -> Iterator[Treated]:
    """Yield the `treatments` that tell of an overruling, at a fraction of their cost."""

    def sentences(places: Iterable[int]) -> set[Span]:
        return {spans[max(bisect_right(spans, (at, len(text))) - 1, 0)] for at in places}

    if telling := sentences(_roots_in(text)):
        parts = sorted(telling | sentences(at for span in telling for at in namesakes(text, span)))
        found = treatments(text, spans, lambda one: bool(telling & sentences([one.start])), parts)
        yield from (one for one in found if one.label in OVERRULING)


def _roots_in(text: str) -> list[int]:
    return [at for root in _ROOTS for at in offsets(root, text)]


@cache
def _shipped() -> TreatmentModel:
    return TreatmentModel.load(Path(__file__).parents[1] / "weights")
