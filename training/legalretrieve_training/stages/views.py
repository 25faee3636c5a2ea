"""The word tables' examples: two pieces of text that belong together, the first of them like a query."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from legalretrieve_reranker.encoders.base import Rows
from legalretrieve_reranker.encoders.word_vectors import UNKNOWN
from legalretrieve_reranker.features.terms import hash_words
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data.corpus import Corpus, words_of
from legalretrieve_training.data.written import Example
from legalretrieve_training.languages import TRAINING

SHORTEST_SECTION, SHORTEST_SENTENCE = 15, 5
OPENING_WORDS = 60
WORD_DROPOUT = 0.2

Random = np.random.Generator


class Views(Protocol):
    @property
    def judgment(self) -> int | None:
        """The judgment's position in the corpus."""

    def draw(self, random: Random) -> tuple[Rows, Rows]: ...


@dataclass(frozen=True)
class CaseViews:
    """Facts and reasoning, a summary and the body, or some clauses and the rest of their passage."""

    judgment: int
    facts: Rows
    masked_facts: Rows  # without the words of the judgment's charges and cause, which a query seldom names
    reasoning: Rows
    summary: Rows
    opening_share: float

    def draw(self, random: Random) -> tuple[Rows, Rows]:
        kind = random.random()
        if kind < 0.35 and len(self.summary):
            body = np.concatenate([self.facts, self.reasoning])
            return _thinned(_stretch(self.summary, 15, 80, random), random), _stretch(body, 300, 1200, random)
        if kind < 0.6:
            facts = self.masked_facts if random.random() < 0.3 else self.facts
            query = _stretch(facts, 15, 200, random, 0.5)
            return _thinned(query, random), _stretch(self.reasoning, 40, 300, random, self.opening_share)
        if kind < 0.7:
            query = _stretch(self.reasoning, 10, 60, random)
            return _thinned(query, random), _stretch(self.facts, 100, 600, random, 0.5)
        passage = _stretch(self.reasoning if kind < 0.88 else self.facts, 60, 160, random)
        size = int(random.integers(8, max(9, len(passage) // 3)))
        start = random.integers(max(1, len(passage) - size))
        cut = np.s_[start : start + size]
        # Now and then they stay in, so that a word is still its own best match.
        return _thinned(passage[cut], random), passage if random.random() < 0.1 else np.delete(passage, cut)


@dataclass(frozen=True)
class AskViews:
    """A written story or question, and a part of its judgment."""

    judgment: int
    case: CaseViews
    story: Rows
    question: Rows
    answer: Rows
    point: Rows
    restated: tuple[Rows, Rows]  # the point and its opposite: a lawyer needs the case either way

    def draw(self, random: Random) -> tuple[Rows, Rows]:
        case, kind = self.case, random.random()
        facts, reasoning = (
            _stretch(case.facts, 100, 500, random, 0.8),
            _stretch(case.reasoning, 80, 400, random, 0.5),
        )
        if kind < 0.35:
            query, parts = self.story, [facts, reasoning, self.answer]
        elif kind < 0.5:
            query, parts = self.story, [facts[:300]]
        elif kind < 0.6:
            query, parts = self.story, [self.answer, self.question]
        elif kind < 0.75:
            query, parts = self.question, [self.answer]
        elif kind < 0.85:
            query, parts = self.question, [facts, reasoning, self.answer]
        else:
            query = self.restated[random.integers(2)]
            parts = [self.point, _stretch(case.reasoning, 10, 60, random)]
        return _thinned(query, random), _thinned(np.concatenate(parts), random)


@dataclass(frozen=True)
class GivenViews:
    """Pairs of texts as they were written, of which one is drawn at a time."""

    judgment: int | None
    pairs: list[tuple[Rows, Rows]]

    def draw(self, random: Random) -> tuple[Rows, Rows]:
        query, answer = self.pairs[random.integers(len(self.pairs))]
        return _thinned(query, random), _thinned(answer, random)


@dataclass(frozen=True)
class SentenceViews:
    """Some of a sentence's words, and its other words, another sample of them, or the next sentence."""

    judgment: int
    sentences: list[Rows]

    def draw(self, random: Random) -> tuple[Rows, Rows]:
        at = random.integers(len(self.sentences) - 1)
        sentence, kind = self.sentences[at], random.random()
        kept, kept_again = random.random((2, len(sentence))) < 0.6
        if kind < 0.2:
            return sentence[kept], self.sentences[at + 1]
        return sentence[kept], sentence[~kept if kind < 0.6 else kept_again]


def _stretch(rows: Rows, shortest: int, longest: int, random: Random, opening_share: float = 0) -> Rows:
    """Return a run of consecutive words, with a log-uniform length."""
    length = int(shortest * (longest / shortest) ** random.random())
    spare = max(1, len(rows) - length)
    start = random.integers(min(spare, OPENING_WORDS) if random.random() < opening_share else spare)
    return rows[start : start + length]


def _thinned(rows: Rows, random: Random) -> Rows:
    return rows[random.random(len(rows)) >= WORD_DROPOUT]


def rows_of(parameters: LanguageParameters, language: str, text: str) -> Rows:
    """Return a text's known words."""
    rows = parameters.encoder.rows(hash_words(words_of(language, text)))
    known: Rows = rows[rows != UNKNOWN]
    return known


def giveaways(parameters: LanguageParameters, language: str) -> dict[Basis, Rows]:
    """Return the words in the name of each charge and cause."""
    named = (item for item in parameters.labels if item.kind in ("charge", "cause"))
    return {item: rows_of(parameters, language, item.name) for item in named}


def case_views(parameters: LanguageParameters, corpus: Corpus) -> list[CaseViews]:
    language, views = corpus.language, []
    opening_share = TRAINING[language].opening_share
    named = giveaways(parameters, language)
    for number, judgment in enumerate(corpus.judgments):
        rows = parameters.encoder.rows(judgment.words)
        sections = np.repeat(judgment.sections, judgment.lengths)[rows != UNKNOWN]
        rows = rows[rows != UNKNOWN]
        facts, reasoning = rows[sections == Section.FACTS], rows[sections == Section.REASONING]
        if min(len(facts), len(reasoning)) < SHORTEST_SECTION:
            facts, reasoning = np.array_split(np.concatenate([facts, reasoning]), 2)
        if len(reasoning):
            hidden = [row for item in judgment.basis for row in named.get(item, ())]
            masked = facts[~np.isin(facts, hidden)] if hidden else facts
            summary = rows_of(parameters, language, judgment.source.fields.get("summary", ""))
            views.append(CaseViews(number, facts, masked, reasoning, summary, opening_share))
    return views


def ask_views(
    parameters: LanguageParameters, language: str, cases: Iterable[CaseViews], examples: Iterable[Example]
) -> list[AskViews]:
    by_judgment, views = {case.judgment: case for case in cases}, []
    for example in examples:
        if case := by_judgment.get(example.judgment):
            texts = *example.asks, example.answer, example.point, example.same, example.opposite
            story, question, answer, point, same, opposite = (
                rows_of(parameters, language, own) for own in texts
            )
            views.append(AskViews(example.judgment, case, story, question, answer, point, (same, opposite)))
    return views


def point_views(asks: Iterable[AskViews]) -> list[GivenViews]:
    """Return single sentences on one point: one in a person's words, and one in the court's."""
    return [
        GivenViews(ask.judgment, [(ask.question, ask.answer), *((own, ask.point) for own in ask.restated)])
        for ask in asks
    ]


def sentence_views(parameters: LanguageParameters, corpus: Corpus) -> list[SentenceViews]:
    views, most = [], TRAINING[corpus.language].section_sentences
    for number, judgment in enumerate(corpus.judgments):
        rows, ends = parameters.encoder.rows(judgment.words), np.cumsum(judgment.lengths)
        sentences = [
            rows[ends[at] - judgment.lengths[at] : ends[at]]
            for section in (Section.FACTS, Section.REASONING)
            for at in np.flatnonzero(judgment.sections == section)[:most]
        ]
        known = [
            words[words != UNKNOWN] for words in sentences if np.count_nonzero(words) >= SHORTEST_SENTENCE
        ]
        if len(known) > 1:
            views.append(SentenceViews(number, known))
    return views
