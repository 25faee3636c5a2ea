"""Searches whose right answers are known, for each way of asking. No word table has learned from them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.head import Way
from legalretrieve_reranker.scoring.signals import SIGNALS
from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data import citing
from legalretrieve_training.data.corpus import Corpus, analysed
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.data.written import Example
from legalretrieve_training.stages.fitting import Graded
from legalretrieve_training.stages.pair_head import extracted, with_facts_alone
from legalretrieve_training.stages.pool import Pool, features_of, signal_rows

POOL_CHARACTERS = 40_000_000  # of other judgments, beside those that are answers
CANDIDATES = 20
CITING = 300
FACT_WORDS = 200
PAIRS_A_LIST = 8

# By way of asking. The rows have all of `SIGNALS`.
Lists = defaultdict[Way, list[Graded]]


class Searches:
    """Candidate lists with grades. `ranked` lists teach the order, and `graded` ones the verdicts, 0 to 2."""

    def __init__(
        self,
        parameters: LanguageParameters,
        corpus: Corpus,
        examples: Sequence[Example],
        random: np.random.Generator,
    ) -> None:
        self._parameters, self._corpus = parameters, corpus
        self.ranked: Lists = defaultdict(list)
        self.graded: Lists = defaultdict(list)
        self.from_pairs: set[Way] = set()
        links = citing.cited_by_each(corpus) if corpus.language == "en" else {}
        links = {at: links[at] for at in random.permutation(sorted(links))[:CITING].tolist()}
        others = random.permutation(len(corpus.judgments))
        others = others[np.cumsum([len(corpus.judgments[at].text) for at in others]) <= POOL_CHARACTERS]
        answers = [at for example in examples for at in (example.judgment, *example.grades)]
        self._stock = sorted({*answers, *(at for cited in links.values() for at in cited), *others.tolist()})
        self._stock = [at for at in self._stock if corpus.judgments[at].text]
        feature_sets = features_of(parameters, (analyse(corpus.judgments[at].text) for at in self._stock))
        self._pool, self.feature_sets = (
            Pool(parameters, feature_sets),
            dict(zip(self._stock, feature_sets, strict=True)),
        )
        for example in examples:
            self._add_example(example)
        for at, cited in links.items():
            for query in self._queries(citing.uncited_queries(corpus.judgments[at].text)):
                found = [own for own in self._search(query, 2 * CANDIDATES) if own != at]
                self.ranked[query.form].append(self._list(query, {own: int(own in cited) for own in found}))

    def add_pairs(self, pairs: Sequence[Pair], random: np.random.Generator) -> None:
        """Add labelled pairs. Each gives its query only one candidate, so several are ranked together."""
        graded = with_facts_alone([pair for pair in pairs if pair.grade is not None])
        found: Lists = defaultdict(list)
        for pair, (a, b) in zip(graded, extracted(self._parameters, graded), strict=True):
            found[a.form].append(
                Graded(signal_rows(self._parameters, a, [b], list(SIGNALS)), np.array([pair.grade]))
            )
        self.from_pairs = set(found)
        for way, own in found.items():
            signals, grades = map(np.concatenate, zip(*own, strict=True))
            groups = np.array_split(random.permutation(len(own)), 1 + len(own) // PAIRS_A_LIST)
            self.ranked[way] += [Graded(signals[group], grades[group]) for group in groups]
            self.graded[way].append(Graded(signals, grades))

    def _add_example(self, example: Example) -> None:
        for query in self._queries(analysed(self._corpus.language, text) for text in example.asks):
            # Another case on the issue is no wrong answer.
            found = [at for at in self._search(query, CANDIDATES) if example.grades.get(at) != 2]
            self.ranked["ask"].append(self._list(query, {at: int(at == example.judgment) for at in found}))
            if example.grades:
                self.graded["ask"].append(self._list(query, example.grades))
        if example.grades:
            # A story's grades also hold for the judgment that it was written from.
            text = self._corpus.judgments[example.judgment].text
            for query in self._queries(
                analysed(self._corpus.language, own) for own in (opening_facts(text), text)
            ):
                self.graded[query.form].append(self._list(query, example.grades))

    def _queries(self, analyses: Iterable[Analysis | None]) -> list[CaseFeatures]:
        language = self._corpus.language
        return features_of(self._parameters, (own for own in analyses if own and own.language == language))

    def _search(self, query: CaseFeatures, size: int) -> list[int]:
        return [self._stock[at] for at in self._pool.candidates(query, size)]

    def _list(self, query: CaseFeatures, grades: Mapping[int, int]) -> Graded:
        rows = signal_rows(self._parameters, query, [self.feature_sets[at] for at in grades], list(SIGNALS))
        return Graded(rows, np.array(list(grades.values())))


def opening_facts(text: str) -> str:
    whole = analyse(text)
    facts = [at for at, section in enumerate(whole.sections) if section == Section.FACTS]
    facts = facts[: 1 + np.searchsorted(np.cumsum([len(whole.words[at]) for at in facts]), FACT_WORDS)]
    return "\n".join(text[slice(*whole.spans[at])] for at in facts)
