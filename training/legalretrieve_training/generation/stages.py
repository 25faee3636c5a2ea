"""Train the chain stage by stage. A stage learns from what earlier ones say of cases that they never saw."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.linear import BIAS, Linear, Row, joined
from legalretrieve_reranker.generation.chain import Chain, Draft
from legalretrieve_reranker.generation.extraction import (
    Alignments,
    Extract,
    aligned,
    alignment_rows,
    rationale_rows,
)
from legalretrieve_reranker.generation.matcher import VERDICTS
from legalretrieve_reranker.generation.points import Points
from legalretrieve_reranker.generation.reading import ChainInput, Clauses, union
from legalretrieve_reranker.generation.statements import choice_rows, true_points
from legalretrieve_reranker.records import Verdict
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data.labelled import NONE, UNLABELLED, Pair, Tagged
from legalretrieve_training.generation.points import LabelledSentence, labelled_sentences, train_points
from legalretrieve_training.linear import FEWEST_ROWS, fit
from legalretrieve_training.pairs import folds

EXTRACTOR_PENALTY, ALIGNER_PENALTY, GENERATOR_PENALTY, MATCHER_PENALTY = 0.2, 0.5, 0.25, 0.7
LEAST_KIND_SHARE = 0.1

Extractor = Callable[[Tagged], Extract]


@dataclass(frozen=True)
class Trainer:
    """The chain's trainer. `sentences` also teach the points. A stage without labels stays as in `start`."""

    sentences: Sequence[LabelledSentence] = ()
    start: Chain | None = None
    folds: int = 2
    seed: int = 0
    read: Callable[[Tagged], ChainInput] = field(
        default_factory=lambda: cache(lambda case: ChainInput(case.analysis))
    )

    def train(self, pairs: Sequence[Pair]) -> Chain:
        chain, drafts = self.first_stages(pairs)
        return replace(chain, matcher=fit_matcher(pairs, drafts))

    def first_stages(self, pairs: Sequence[Pair]) -> tuple[Chain, list[Draft]]:
        """Train all but the matcher, and draft each pair with stages that never learnt from its cases."""
        blank = self._blank(pairs)
        assigned = folds(pairs, self.folds, self.seed)
        others = [
            [pair for pair, own in zip(pairs, assigned, strict=True) if own != at] for at in range(self.folds)
        ]
        rows = cache(lambda case: rationale_rows(blank.idfs, self.read(case)))
        readers = [self._readers(blank, own, rows) for own in (*others, pairs)]
        extractors = [self.extractor(chain) for chain in readers[:-1]]
        extracts = {
            pair: (extractors[at](pair.a), extractors[at](pair.b))
            for pair, at in zip(pairs, assigned, strict=True)
        }
        cells = cache(lambda pair: alignment_rows(blank.idfs, *extracts[pair]))
        chains = []
        for chain, own in zip(readers, (*others, pairs), strict=True):
            aligner = _aligner(own, cells, chain.aligner)
            generators = {
                verdict: _generator(
                    chain,
                    verdict,
                    [
                        (pair, *extracts[pair], aligned(aligner, cells(pair)))
                        for pair in own
                        if pair.grade == grade and pair.explanation is not None
                    ],
                )
                for grade, verdict in enumerate(VERDICTS)
            }
            chains.append(replace(chain, aligner=aligner, generators=generators))
        return chains[-1], [
            chains[at].draft(*extracts[pair]) for pair, at in zip(pairs, assigned, strict=True)
        ]

    def extractor(self, chain: Chain) -> Extractor:
        return cache(lambda case: chain.extract(self.read(case)))

    def _blank(self, pairs: Sequence[Pair]) -> Chain:
        """Return a chain with the parts that need no label: the language, the kinds of text and the IDFs."""
        if not set(range(len(VERDICTS))) <= {pair.grade for pair in pairs}:
            raise Error("the pairs need all three labels: mismatch, partial and match")
        cases = [
            self.read(case) for case in dict.fromkeys(case for pair in pairs for case in (pair.a, pair.b))
        ]
        language, *more = {case.analysis.language for case in cases}
        if more:
            raise Error("the pairs mix Chinese and English; generators are trained for one language")
        kinds = Counter(case.kind for case in cases)
        held = [union(case.grams) for case in cases]
        terms, counts = np.unique(np.concatenate(held), return_counts=True)
        idfs = (1 + np.log(len(cases) / counts)).astype(np.float16).astype(np.float32)
        start = self.start if self.start and self.start.language == language else _untrained(language)
        return replace(
            start,
            kinds=sorted(kind for kind, count in kinds.items() if count >= LEAST_KIND_SHARE * len(cases)),
            idfs=Linear(terms[counts > FEWEST_ROWS], idfs[counts > FEWEST_ROWS, None]),
        )

    def _readers(self, blank: Chain, pairs: Sequence[Pair], rows: Callable[[Tagged], list[Row]]) -> Chain:
        """Train the stages that read a single case."""
        tagged = [case for pair in pairs for case in (pair.a, pair.b) if UNLABELLED not in case.labels]
        taught = [
            (row, label > NONE) for case in tagged for row, label in zip(rows(case), case.labels, strict=True)
        ]
        extractor = _fit_one(taught, EXTRACTOR_PENALTY, blank.extractor)
        sentences = [sentence for pair in pairs for sentence in labelled_sentences(pair, self.read)]
        points = train_points([*self.sentences, *sentences]) if sentences else None
        return replace(blank, extractor=extractor, points=points or blank.points)


def _untrained(language: str) -> Chain:
    """Return a chain that knows no point, and whose probabilities are all 0.5."""

    def nothing(answers: int = 1) -> Linear:
        return Linear(np.zeros(0, np.uint32), np.zeros((0, answers), np.float32))

    points, generators = Points({}, nothing(0), nothing(2)), dict.fromkeys(VERDICTS, nothing())
    return Chain(language, [], nothing(), nothing(), nothing(), points, generators, nothing(2))


def _aligner(
    pairs: Sequence[Pair], cells: Callable[[Pair], dict[tuple[int, int], Row]], untaught: Linear
) -> Linear:
    taught = [
        (row, cell in pair.alignments)
        for pair in pairs
        if pair.alignments is not None
        for cell, row in cells(pair).items()
    ]
    return _fit_one(taught, ALIGNER_PENALTY, untaught)


def _generator(
    chain: Chain, verdict: Verdict, explained: Sequence[tuple[Pair, Extract, Extract, Alignments]]
) -> Linear:
    """Fit one verdict's generator, which learns which of the true points an explanation states."""
    taught: list[tuple[Row, bool]] = []
    for pair, a, b, alignments in explained:
        true, stated = true_points(a, b), _stated(chain.points, pair.explanation or [])
        taught += zip(
            choice_rows(a, b, true, alignments), (point.text in stated for point in true), strict=True
        )
    return _fit_one(taught, GENERATOR_PENALTY, chain.generators[verdict])


def _stated(points: Points, explanation: str | list[str]) -> Collection[str]:
    """Return the points that an explanation states. For prose, they are those that it mentions."""
    if isinstance(explanation, list):
        return explanation
    [probabilities] = points.mentioned([Clauses(fold(explanation))])
    return [
        name for name, probability in zip(points.scopes, probabilities, strict=True) if probability >= 0.5
    ]


def _fit_one(taught: Sequence[tuple[Row, bool]], penalty: float, untaught: Linear) -> Linear:
    return fit([row for row, _ in taught], [[yes] for _, yes in taught], penalty) if taught else untaught


def matcher_row(draft: Draft, inputs: Collection[str] | None = None) -> Row:
    return joined([BIAS, *(row for name, row in draft.inputs.items() if inputs is None or name in inputs)])


def fit_matcher(
    pairs: Sequence[Pair], drafts: Sequence[Draft], inputs: Collection[str] | None = None
) -> Linear:
    """Fit the matcher to the drafts' `inputs`, or to all of them by default."""
    graded = [
        (pair.grade, draft) for pair, draft in zip(pairs, drafts, strict=True) if pair.grade is not None
    ]
    answers = [[grade > 0, grade > 1 if grade else np.nan] for grade, _ in graded]
    return fit([matcher_row(draft, inputs) for _, draft in graded], answers, MATCHER_PENALTY)
