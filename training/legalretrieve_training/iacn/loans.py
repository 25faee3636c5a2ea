"""The training task on private loans. Few whole cases are public, so they are composed from real clauses."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.iacn.reading import Lexicon
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data import sources
from legalretrieve_training.data.corpus import Corpus
from legalretrieve_training.iacn.loan_terms import Terms, agreement, stated_terms
from legalretrieve_training.iacn.objective import TripletBatch
from legalretrieve_training.iacn.self_made import GROUP, StatedBasisTask

_CLAUSES = re.compile("(?:[^,;。\n]{1,60}[,;]?){1,2}")
_ON_LOANS = re.compile("借[款条据]|[月年]利[率息]|月息")
_MOST_FROM_A_JUDGMENT = 20
TERM_CHANCE = 0.22
MOST_MENTIONS = 3
FEWEST_FILLERS, MOST_FILLERS = 2, 16
OTHER_CASES = 2


def loan_clauses(data: Path, corpus: Corpus) -> list[str]:
    """Return runs of one or two clauses from lending cases, and from other judgments that mention loans."""
    path = data / "zh-civil" / "muser_disputes.json"
    texts = [row["sentence"] for row in json.loads(path.read_bytes())] if path.exists() else []
    cases = ("".join(row["sentence"] for row in case) for case in sources.elements(data / "elements"))
    texts += [case for case in cases if "借款" in case]
    clauses = _CLAUSES.findall(fold("\n".join(texts)))
    for judgment in corpus.judgments:
        if "借条" in judgment.text:
            own = _CLAUSES.findall(fold(judgment.text))
            # The opening names the parties, in words that say nothing about a loan.
            clauses += own[1:6] + list(filter(_ON_LOANS.search, own))[:_MOST_FROM_A_JUDGMENT]
    return list(dict.fromkeys(clauses))


class LoanTask:
    """A task in which two loans are as alike as their terms, and the cases of `others` are unlike both."""

    def __init__(self, lexicon: Lexicon, clauses: list[str], others: StatedBasisTask, batches: int) -> None:
        self.rows = [np.array(rows, np.int64) for rows in lexicon.rows(clauses)]
        self.terms = np.array([stated_terms(clause) for clause in clauses])
        self.stating = [found for column in self.terms.T if len(found := np.flatnonzero(column))]
        self.fillers = np.flatnonzero(~self.terms.any(1))
        self.others = others
        self.batches = batches

    def __call__(self, random: np.random.Generator) -> Iterable[TripletBatch]:
        for _ in range(self.batches):
            anchors, anchor_terms = self._cases(GROUP, random)
            candidates, candidate_terms = self._cases(GROUP - OTHER_CASES, random)
            others = random.integers(len(self.others.views), size=OTHER_CASES)
            candidates += [self.others.excerpt(at, random) for at in others]
            likeness = np.pad(agreement(anchor_terms, candidate_terms), ((0, 0), (0, OTHER_CASES)))
            yield TripletBatch(anchors, candidates, likeness.clip(0, 1)[None], terms=anchor_terms)

    def _cases(self, count: int, random: np.random.Generator) -> tuple[list[Rows], Terms]:
        cases = [random.permutation(list(self._clauses(random))) for _ in range(count)]
        texts = [np.concatenate([self.rows[at] for at in case]) for case in cases]
        return texts, np.array([self.terms[case].any(0) for case in cases])

    def _clauses(self, random: np.random.Generator) -> Iterator[int]:
        """Yield one case's clauses.

        A term may be mentioned several times, so the network learns not to count.
        """
        for term in np.flatnonzero(random.random(len(self.stating)) < TERM_CHANCE):
            yield from random.choice(self.stating[term], random.integers(1, MOST_MENTIONS + 1))
        fillers = self.fillers if len(self.fillers) else len(self.rows)
        yield from random.choice(fillers, random.integers(FEWEST_FILLERS, MOST_FILLERS + 1))
