"""Training tasks that need no labelled triplet: from what judgments state, and from legal-element tags."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.encoders.word_vectors import UNKNOWN
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.iacn.reading import Lexicon
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data.corpus import Corpus, Judgment
from legalretrieve_training.iacn.objective import TripletBatch
from legalretrieve_training.stages.encoder import StatedBasis
from legalretrieve_training.stages.views import case_views

GROUP = 12
SEEDS, NEIGHBOURS_A_SEED, NEIGHBOURHOOD = 2, 4, 150
OPENING_WORDS, RULING_WORDS = 60, 40
WORD_DROPOUT = 0.15
# In the likeness: of the stated basis, the predicted basis, and the encoder's whole-case vector.
SHARES = (0.4, 0.4, 0.2)


def stretch(rows: Rows, longest: int, random: np.random.Generator) -> Rows:
    """Return some consecutive words, more often than not from near the start, with a few left out."""
    length = int(random.integers(longest // 4, longest + 1))
    spare = max(1, len(rows) - length)
    start = random.integers(min(spare, OPENING_WORDS) if random.random() < 0.7 else spare)
    words = rows[start : start + length]
    return words[random.random(len(words)) >= WORD_DROPOUT]


def _ruling(parameters: LanguageParameters, judgment: Judgment) -> Rows:
    rows = parameters.encoder.rows(
        judgment.words[np.repeat(judgment.sections, judgment.lengths) == Section.RULING]
    )
    return np.extract(rows != UNKNOWN, rows)


class StatedBasisTask:
    """A task in which facts are closest to their own judgment, then to those with the same legal basis.

    The default model has a share in the likeness. It has read far more, and its predictions say which
    legal bases are near each other.
    """

    def __init__(self, parameters: LanguageParameters, corpus: Corpus, batches: int) -> None:
        self.encoder, self.predictor = parameters.encoder, parameters.predictor
        self.views = case_views(parameters, corpus)
        if not self.views:
            raise Error("the judgments have too few words that the model knows")
        self.batches = batches
        self.rulings = [_ruling(parameters, corpus.judgments[view.judgment]) for view in self.views]
        basis = StatedBasis(parameters, corpus)
        self.stated = basis.stated[[view.judgment for view in self.views]]
        self.idfs = -basis.prior.log()
        self.claims = torch.tensor(
            [label.kind in ("charge", "cause") for label in parameters.labels], dtype=torch.bool
        )
        # Rare charges are drawn more often than they occur.
        claimed = self.stated[:, self.claims].numpy().astype(np.float64)
        odds = (claimed / claimed.sum(0).clip(min=1)).max(1, initial=1 / len(claimed)) ** 0.5
        self.probabilities = odds / odds.sum()
        texts = [np.concatenate([view.facts[:400], view.reasoning[:400]]) for view in self.views]
        self.vectors = self.encoder.whole_texts(texts).cpu().numpy()

    def __call__(self, random: np.random.Generator) -> Iterator[TripletBatch]:
        for _ in range(self.batches):
            group = self._group(random)
            views = [self.views[at] for at in group]
            facts = [view.masked_facts if random.random() < 0.7 else view.facts for view in views]
            anchors = [stretch(rows, 160, random) for rows in facts]
            candidates = [self.excerpt(at, random) for at in group]
            yield TripletBatch(anchors, candidates, self._likeness(group, anchors + candidates).numpy()[None])

    def _likeness(self, group: NDArray[np.int64], texts: list[Rows]) -> Tensor:
        vectors = self.encoder.whole_texts(texts)
        stated = self._basis_vectors(self.stated[group])
        predicted = self._basis_vectors(self.predictor(texts).exp().cpu())
        sides = (stated, stated), predicted.chunk(2), vectors.cpu().chunk(2)
        cosines = torch.stack([a @ b.T for a, b in sides], 2).clamp_min(0)
        own = torch.as_tensor(group[:, None] == group)
        return (cosines @ torch.tensor(SHARES)).masked_fill(own, 1).clamp_max(1)

    def _basis_vectors(self, probabilities: Tensor) -> Tensor:
        """Return unit vectors. Charges and causes get a part of their own, or statutes would drown them."""
        claims = functional.normalize(probabilities[:, self.claims], eps=0.2) * 2
        return functional.normalize(torch.cat([claims, functional.normalize(probabilities * self.idfs)], 1))

    def excerpt(self, at: int, random: np.random.Generator) -> Rows:
        """Return a sample of a judgment like IACN's input.

        The ruling is often left out, as users' texts may have none.
        """
        view = self.views[at]
        ruling = self.rulings[at][: RULING_WORDS if random.random() < 0.7 else 0]
        return np.concatenate(
            [stretch(view.facts, 200, random), stretch(view.reasoning, 120, random), ruling]
        )

    def _group(self, random: np.random.Generator) -> NDArray[np.int64]:
        """Draw a group of judgments, most of which look alike, as the candidates of a search do."""
        group = random.choice(len(self.views), GROUP, p=self.probabilities)
        size = min(NEIGHBOURHOOD, len(self.views))
        for seed in range(SEEDS):
            near = np.argpartition(self.vectors @ -self.vectors[group[-1 - seed]], size - 1)[:size]
            probabilities = self.probabilities[near] / self.probabilities[near].sum()
            group[seed * NEIGHBOURS_A_SEED :][:NEIGHBOURS_A_SEED] = random.choice(
                near, NEIGHBOURS_A_SEED, p=probabilities
            )
        return group


class TagTask:
    """A task in which cases are as alike as the legal-element tags of the sentences drawn from them."""

    SENTENCES, LONGEST_SENTENCE = 6, 48

    def __init__(self, lexicon: Lexicon, cases: Sequence[list[dict[str, Any]]], batches: int) -> None:
        self.batches = batches
        tags = sorted({tag for case in cases for row in case for tag in row["labels"]})
        # A tag's letters name its kind of dispute, which counts as one more tag.
        tags += sorted({tag[:2] for tag in tags})
        self.cases = []
        for case in cases:
            if tagged := [row for row in case if row["labels"]]:
                held = [{*row["labels"], row["labels"][0][:2]} for row in tagged]
                flags = np.array([[tag in own for tag in tags] for own in held])
                self.cases.append((lexicon.rows([row["sentence"] for row in tagged]), flags))

    def __call__(self, random: np.random.Generator) -> Iterator[TripletBatch]:
        for _ in range(self.batches if self.cases else 0):
            texts, flags = zip(*(self._draw(random) for _ in range(2 * GROUP)), strict=True)
            vectors = np.array(flags) / np.linalg.norm(flags, axis=1, keepdims=True)
            yield TripletBatch(
                texts[:GROUP], texts[GROUP:], (vectors[:GROUP] @ vectors[GROUP:].T).clip(0, 1)[None]
            )

    def _draw(self, random: np.random.Generator) -> tuple[Rows, NDArray[np.bool_]]:
        sentences, flags = self.cases[random.integers(len(self.cases))]
        chosen = random.permutation(len(sentences))[: self.SENTENCES]
        rows = [row for at in chosen for row in sentences[at][: self.LONGEST_SENTENCE]]
        return np.array(rows, np.int64), np.asarray(flags[chosen].any(0))
