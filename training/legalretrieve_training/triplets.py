"""Read triplets of cases, in our format or CAIL2019-SCM's, and split them by anchor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.text.analysis import Analysis, analyse, joined
from legalretrieve_training.pairs import Row, json_rows, parse_row

FIELDS = ("a", "b", "c", "closer")
SCM_FIELDS = ("A", "B", "C", "label")


@dataclass(frozen=True, eq=False)
class Analysed:
    """A text and its analysis. A text that recurs in one reading is one object."""

    text: str = field(repr=False)
    analysis: Analysis = field(repr=False)


@dataclass(frozen=True)
class LabelledTriplet:
    """An anchor and two candidates. Which one was B is not recorded, so their places cannot be learned."""

    anchor: Analysed
    closer: Analysed
    farther: Analysed

    def __iter__(self) -> Iterator[Analysed]:
        return iter((self.anchor, self.closer, self.farther))


def read_triplets(
    path: str | PathLike[str], on_error: Callable[[str], object] | None = None
) -> Iterator[LabelledTriplet]:
    """Yield the triplets in a file, or in a folder's JSON files.

    A bad row raises `Error`. If `on_error` is given, it is called with the message and the row is skipped.
    """
    analysed = cache(lambda text: Analysed(joined(text), analyse(text, "it")))
    for place, raw in json_rows(Path(path)):
        try:
            yield _triplet(parse_row(raw), analysed)
        except Error as cause:
            if on_error is None:
                raise Error(f"{place}: {cause}") from None
            on_error(f"{place}: {cause}")


def _triplet(row: Row, analysed: Callable[[str | tuple[str, ...]], Analysed]) -> LabelledTriplet:
    *sides, label = fields = SCM_FIELDS if "A" in row else FIELDS
    # A misspelt label would silently make B the closer case.
    if unknown := [key for key in row if key not in (*fields, "id")]:
        raise Error(f"unknown field {unknown[0][:40]!r}; the fields are {', '.join(fields)}")
    # SCM's first release has no labels: B is always the closer case.
    closer = row.get(label, "B" if fields == SCM_FIELDS else None)
    if closer not in sides[1:]:
        raise Error(f'{label} must be "{sides[1]}" or "{sides[2]}"')
    cases = []
    for side in sides:
        text = row.get(side)
        if isinstance(text, list) and all(isinstance(sentence, str) for sentence in text):
            text = tuple(text)
        elif not isinstance(text, str):
            raise Error(f"case {side.upper()} must be given, as a text or a list of sentences")
        try:
            cases.append(analysed(text))
        except Error as cause:
            raise Error(f"case {side.upper()}: {cause}") from None
    a, b, c = cases
    if len({case.analysis.language for case in cases}) > 1:
        raise Error("the three cases are not in one language")
    if b.text == c.text:
        raise Error("cases B and C are the same text")
    return LabelledTriplet(a, b, c) if closer == sides[1] else LabelledTriplet(a, c, b)


def anchor_folds(triplets: Sequence[LabelledTriplet], count: int, seed: int = 0) -> list[int]:
    """Return each triplet's fold.

    An anchor has one fold, but may be a candidate in others, as in all of SCM.

    Raises `Error` if there are fewer anchors than `count`.
    """
    anchors = list(dict.fromkeys(triplet.anchor.text for triplet in triplets))
    if len(anchors) < count:
        raise Error(f"cannot split the triplets {count} ways: they have {len(anchors)} different anchor(s)")
    places = dict(zip(anchors, np.random.default_rng(seed).permutation(len(anchors)).tolist(), strict=True))
    return [places[triplet.anchor.text] % count for triplet in triplets]
