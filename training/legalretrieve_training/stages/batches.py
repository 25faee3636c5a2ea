"""Batches of views, in which each piece has to pick out its partner among the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.stages.views import Random

EPOCHS = 20
MOST_PASSES = 100  # over a small corpus
# Half of a batch comes in groups of one charge, cause or statute: cases that are hard to tell apart.
GROUP_SIZE, GROUP_POWER = 32, 0.7


class _OfJudgment(Protocol):
    @property
    def judgment(self) -> int | None: ...


V = TypeVar("V", bound=_OfJudgment, covariant=True)


class Task(NamedTuple, Generic[V]):
    views: Sequence[V]
    share: float  # of the batches


class Batches(Generic[V]):
    """A source of batches, each drawn from one task. Calling it yields an epoch."""

    def __init__(self, corpus: Corpus, tasks: Sequence[Task[V]], size: int, steps: int) -> None:
        self._tasks = [task for task in tasks if task.views]
        self._groups = [_groups(corpus, task.views) for task in self._tasks]
        self._size = size
        most = MOST_PASSES * sum(len(task.views) for task in tasks) // size
        self._steps = max(1, min(steps, most) // EPOCHS)
        self.epochs = EPOCHS if self._tasks else 0

    def __call__(self, random: Random) -> Iterator[list[V]]:
        shares = np.array([task.share for task in self._tasks])
        for at in random.choice(len(shares), self._steps, p=shares / shares.sum()):
            views, groups = self._tasks[at].views, self._groups[at]
            odds = np.array(list(map(len, groups))) ** GROUP_POWER
            drawn = random.choice(len(groups), max(1, self._size // (2 * GROUP_SIZE)), p=odds / odds.sum())
            alike = [random.permutation(groups[group])[:GROUP_SIZE] for group in drawn]
            others = random.choice(len(views), min(self._size, len(views)), replace=False)
            chosen = dict.fromkeys(np.concatenate([*alike, others]).tolist())
            yield [views[place] for place in list(chosen)[: self._size]]


def _groups(corpus: Corpus, views: Sequence[_OfJudgment]) -> list[list[int]]:
    groups = defaultdict(list)
    for at, view in enumerate(views):
        name: object = None
        if view.judgment is not None:
            judgment = corpus.judgments[view.judgment]
            name = next((item for item in judgment.basis if item.kind != "case"), None)
        groups[name].append(at)
    return list(groups.values())
