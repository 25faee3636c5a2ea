"""The encoder's examples: two pieces of one judgment that belong together."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from legalretrieve_reranker.encoders.word_vectors import UNKNOWN, Rows
from legalretrieve_reranker.features.terms import word_hashes
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data.corpus import Corpus

SHORTEST_STRETCH, LONGEST_STRETCH = 15, 300
SHORTEST_SENTENCE = 5
OPENING_WORDS = 60
# A Chinese judgment opens each section with the gist, and goes on to pages of evidence.
SENTENCES_A_SECTION = {"zh": 14, "en": 60}
OPENING_SHARE = {"zh": 0.55, "en": 0.15}


class Views(Protocol):
    @property
    def judgment(self) -> int:
        """Its position in the corpus."""

    def draw(self, random: np.random.Generator) -> tuple[Rows, Rows]: ...


@dataclass(frozen=True)
class CaseViews:
    """A stretch of the facts, like a query, and a stretch of the reasoning or of other facts."""

    judgment: int
    facts: Rows
    masked_facts: Rows  # without the words of the judgment's charges and cause, which a query seldom names
    reasoning: Rows
    opening_share: float

    def draw(self, random: np.random.Generator) -> tuple[Rows, Rows]:
        facts = self.masked_facts if random.random() < 0.5 else self.facts
        query = _stretch(facts, random, self.opening_share)
        if random.random() < 0.2:
            return query, _stretch(self.facts, random, 0)
        return query, _stretch(self.reasoning, random, self.opening_share)


@dataclass(frozen=True)
class SentenceViews:
    """Some of a sentence's words, and its other words, another sample of them, or the next sentence."""

    judgment: int
    sentences: list[Rows]

    def draw(self, random: np.random.Generator) -> tuple[Rows, Rows]:
        at = random.integers(len(self.sentences) - 1)
        sentence, kind = self.sentences[at], random.random()
        kept, kept_again = random.random((2, len(sentence))) < 0.6
        if kind < 0.2:
            return sentence[kept], self.sentences[at + 1]
        return sentence[kept], sentence[~kept if kind < 0.6 else kept_again]


def _stretch(rows: Rows, random: np.random.Generator, opening_share: float) -> Rows:
    """Short and long ones alike, with three words in ten dropped."""
    length = int(SHORTEST_STRETCH * (LONGEST_STRETCH / SHORTEST_STRETCH) ** random.random())
    spare = max(1, len(rows) - length)
    start = random.integers(min(spare, OPENING_WORDS) if random.random() < opening_share else spare)
    stretch = rows[start : start + length]
    return stretch[random.random(len(stretch)) >= 0.3]


def rows_of(parameters: LanguageParameters, text: str) -> Rows:
    return parameters.encoder.rows(word_hashes(analyse(text))[0])


def giveaways(parameters: LanguageParameters) -> dict[Basis, Rows]:
    """The words in the name of each charge and cause."""
    return {
        item: rows_of(parameters, item.name) for item in parameters.labels if item.kind in ("charge", "cause")
    }


def case_views(parameters: LanguageParameters, corpus: Corpus) -> list[CaseViews]:
    named, views = giveaways(parameters), []
    for number, judgment in enumerate(corpus.judgments):
        rows = parameters.encoder.rows(judgment.words)
        sections = np.repeat(judgment.sections, judgment.lengths)[rows != UNKNOWN]
        rows = rows[rows != UNKNOWN]
        facts, reasoning = rows[sections == Section.FACTS], rows[sections == Section.REASONING]
        if min(len(facts), len(reasoning)) < SHORTEST_STRETCH:
            facts, reasoning = np.array_split(np.concatenate([facts, reasoning]), 2)
        if len(reasoning):
            hidden = [row for item in judgment.basis for row in named.get(item, ())]
            masked = facts[~np.isin(facts, hidden)]
            views.append(CaseViews(number, facts, masked, reasoning, OPENING_SHARE[corpus.language]))
    return views


def sentence_views(parameters: LanguageParameters, corpus: Corpus) -> list[SentenceViews]:
    views = []
    for number, judgment in enumerate(corpus.judgments):
        rows, ends = parameters.encoder.rows(judgment.words), np.cumsum(judgment.lengths)
        sentences = [
            rows[ends[at] - judgment.lengths[at] : ends[at]]
            for section in (Section.FACTS, Section.REASONING)
            for at in np.flatnonzero(judgment.sections == section)[: SENTENCES_A_SECTION[corpus.language]]
        ]
        known = [
            words[words != UNKNOWN] for words in sentences if np.count_nonzero(words) >= SHORTEST_SENTENCE
        ]
        if len(known) > 1:
            views.append(SentenceViews(number, known))
    return views
