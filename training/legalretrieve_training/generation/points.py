"""Train the reader of points: which sentences mention each, and what the court makes of it there."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from legalretrieve_reranker.generation.points import Points, PointScope, mention_row, stance_row
from legalretrieve_reranker.generation.reading import ChainInput, Clauses
from legalretrieve_reranker.text.language import Section
from legalretrieve_training.data.labelled import NONE, Pair, Stance, Tagged
from legalretrieve_training.linear import fit, fit_cues

FEWEST_FINDINGS = 3
LEAST_SECTION_SHARE, LEAST_CLAIM_SHARE = 0.1, 0.3
MENTION_PENALTY, STANCE_PENALTY = 0.6, 0.05


class LabelledSentence(NamedTuple):
    """A folded sentence, the points that it mentions, and those of which that is `unknown`."""

    text: str
    clauses: Clauses
    section: Section
    stances: dict[str, Stance]
    unknown: frozenset[str] = frozenset()
    claims: Sequence[str] = ()  # of its case


def labelled_sentences(pair: Pair, read: Callable[[Tagged], ChainInput]) -> Iterator[LabelledSentence]:
    """Yield the rationales, and other sentences that have a point.

    A fact need not be marked wherever it recurs.
    """
    for case, mentions in zip((pair.a, pair.b), pair.points, strict=True) if pair.points else ():
        analysis, reading = case.analysis, read(case)
        facts = frozenset(
            point for at, point, stance in mentions if stance == "found" and not reading.in_reasoning[at]
        )
        for at, text in enumerate(reading.sentences):
            stances = {mention.point: mention.stance for mention in mentions if mention.at == at}
            if stances or case.labels[at] != NONE:
                yield LabelledSentence(
                    text, reading.clauses[at], analysis.sections[at], stances, facts, reading.claims
                )


def train_points(sentences: Sequence[LabelledSentence]) -> Points | None:
    """Train the reader of points. Returns None if no point is found often enough to learn."""
    sentences = list({sentence.text: sentence for sentence in sentences}.values())
    findings: defaultdict[str, list[LabelledSentence]] = defaultdict(list)
    for sentence in sentences:
        for name in (name for name, stance in sentence.stances.items() if stance == "found"):
            findings[name].append(sentence)
    scopes = {name: _scope(own) for name, own in sorted(findings.items()) if len(own) >= FEWEST_FINDINGS}
    if not scopes:
        return None
    answers = [
        [1 if name in own.stances else np.nan if name in own.unknown else 0 for name in scopes]
        for own in sentences
    ]
    rows = [mention_row(sentence.clauses) for sentence in sentences]
    mentions = fit_cues(rows, np.array(answers, np.float32), MENTION_PENALTY)
    taken = [
        (stance_row(mentions, point, name, own.clauses), own.stances[name])
        for own in sentences
        for point, name in enumerate(scopes)
        if name in own.stances
    ]
    stances = [[stance == "found", stance == "denied"] for _, stance in taken]
    return Points(scopes, mentions, fit([row for row, _ in taken], stances, STANCE_PENALTY))


def _scope(findings: Sequence[LabelledSentence]) -> PointScope:
    counts = Counter(int(sentence.section) for sentence in findings)
    sections = sorted(own for own, count in counts.items() if count >= LEAST_SECTION_SHARE * len(findings))
    claims = Counter(claim for sentence in findings for claim in sentence.claims)
    # A charge that goes with a fact only now and then is most likely another count of the same case.
    usual = [claim for claim, count in claims.items() if count >= LEAST_CLAIM_SHARE * max(claims.values())]
    return PointScope(sections, sorted(usual) if Section.FACTS in sections else [])
