"""Labels that judgments supply themselves, where people supplied none."""

import re
from collections.abc import Iterator

import numpy as np

from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data.corpus import Judgment
from legalretrieve_training.data.labelled import CIRCUMSTANCE, NONE, UNLABELLED, Pair, Tagged

EVIDENCE = re.compile(r"证言|证实|证明|笔录|供述|陈述|证据|书证|清单|鉴定[书意]")
NARRATIVE = re.compile(r"\d{4}年.{0,40}被告人")
PAIR_SENTENCES = 24
MIN_OVERLAP = 0.25


def excerpt(case: Tagged, kept: list[int]) -> Tagged:
    """Return some of a case's sentences, with no stated basis, as a query would bring them."""
    whole = case.analysis
    spans, sections = [whole.spans[at] for at in kept], [whole.sections[at] for at in kept]
    words = [whole.words[at] for at in kept]
    return Tagged(Analysis(whole.language, spans, sections, words, [], whole.folded), case.labels[kept])


def facts_only(case: Tagged) -> Tagged:
    facts = [at for at, section in enumerate(case.analysis.sections) if section == Section.FACTS]
    return excerpt(case, facts) if facts else case


def evidence_cases(judgments: list[Judgment]) -> Iterator[Tagged]:
    """Yield Chinese judgments with their recitals of evidence labelled, which the labelled excerpts lack.

    From the first mention of evidence to the end of the facts nothing is a rationale, unless it reopens the
    story with a date and a defendant. All else is left unlabelled.
    """
    for judgment in judgments:
        analysis = analyse(judgment.text)
        labels = np.full(len(analysis.spans), UNLABELLED)
        in_evidence = False
        for at, ((start, end), section) in enumerate(zip(analysis.spans, analysis.sections, strict=True)):
            if section != Section.FACTS:
                continue
            sentence = judgment.text[start:end]
            if EVIDENCE.search(sentence):
                in_evidence = True
            elif NARRATIVE.search(sentence):
                in_evidence, labels[at] = False, CIRCUMSTANCE
            if in_evidence:
                labels[at] = NONE
        yield Tagged(analysis, labels)


def restatement_pairs(cases: list[Tagged], random: np.random.Generator) -> Iterator[Pair]:
    """Yield halves of one judgment, aligned where the court restates a point in nearly the same words."""
    for case in cases:
        rationales = random.permutation(np.flatnonzero(case.labels > NONE))
        for start in range(0, len(rationales) - 3, 2 * PAIR_SENTENCES):
            chosen = rationales[start : start + 2 * PAIR_SENTENCES].tolist()
            a, b = excerpt(case, sorted(chosen[::2])), excerpt(case, sorted(chosen[1::2]))
            yield Pair(a, b, mutual_nearest(a, b, MIN_OVERLAP))


def mutual_nearest(a: Tagged, b: Tagged, least_overlap: float) -> list[tuple[int, int]]:
    """Return the pairs of sentences that are each other's closest by the Jaccard overlap of their words."""
    words_a, words_b = ([set(words) for words in side.analysis.words] for side in (a, b))
    overlap = np.array([[len(x & y) / (len(x | y) or 1) for y in words_b] for x in words_a])
    return [
        (i, j)
        for i, j in enumerate(overlap.argmax(1).tolist())
        if overlap[:, j].argmax() == i and overlap[i, j] >= least_overlap
    ]
