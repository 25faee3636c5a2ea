"""The points that a reason can state: which sentences mention each, and whether the court finds it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from legalretrieve_reranker.features.linear import BIAS, Linear, Row, grouped, joined, named
from legalretrieve_reranker.features.terms import Floats
from legalretrieve_reranker.generation.reading import ChainInput, Clauses, alike

# Between each two limits the chain cannot tell, and says nothing of the point.
ABSENT_BELOW, MENTIONED_FROM = 0.08, 0.6
DENIED_FROM, FOUND_FROM = 0.4, 0.8


class PointScope(NamedTuple):
    """The sections and charges in which courts found a point. Elsewhere its words may mean something else."""

    sections: list[int]
    claims: list[str]  # empty for a point of the reasoning, which fits any charge

    def fits(self, case: ChainInput) -> bool:
        return not self.claims or any(alike(own, known) for own in case.claims for known in self.claims)


def mention_row(sentence: Clauses) -> Row:
    return joined([BIAS, Row(sentence.phrases, np.ones(len(sentence.phrases), np.float32))])


def stance_row(mentions: Linear, point: int, name: str, sentence: Clauses) -> Row:
    """Return features of the clause that mentions the point, and of what comes before and after it.

    Of similar clauses the last is taken, since a court first recites an argument and then rules on it.
    """
    strengths = np.array([mentions.weights_of(own)[:, point].sum() for own in sentence.each])
    at = int(np.flatnonzero(strengths >= 0.6 * strengths.max())[-1])
    before, after = sentence.around(at)
    own = sentence.each[at]
    parts = {"own": own, f"own {name}": own, "before": before, "after": after, "end": sentence.end}
    # One "not" must weigh the same in a long clause as in a short one.
    singles = sentence.tokens(at)
    tokens = grouped("token", singles, length=0.35 * len(singles) ** 0.5)
    return joined([BIAS, named({name: 0.3}), tokens, *(grouped(*part) for part in parts.items())])


@dataclass(frozen=True)
class Points:
    scopes: dict[str, PointScope]  # by each point's wording
    mentions: Linear  # an answer for each point. No n-gram weighs below 0, so more text hides no mention
    stances: Linear  # two answers for any point: the court finds it; the court denies it

    def mentioned(self, sentences: list[Clauses]) -> Floats:
        return self.mentions.probabilities([mention_row(own) for own in sentences])

    def findings(self, case: ChainInput, mentions: Floats) -> dict[str, list[int]]:
        """Return by point the sentence in which the court finds it, or no sentence if it is never mentioned.

        A point that is in doubt, only argued, or denied for any defendant is left out.
        """
        analysis, findings = case.analysis, dict[str, list[int]]()
        for point, (name, scope) in enumerate(self.scopes.items()):
            probabilities = mentions[:, point]
            if probabilities.max() < ABSENT_BELOW:
                findings[name] = []
                continue
            if not scope.fits(case):
                continue
            places = np.flatnonzero(probabilities >= ABSENT_BELOW).tolist()
            rows = [stance_row(self.mentions, point, name, case.clauses[at]) for at in places]
            found, denied = self.stances.probabilities(rows).T
            sure = {
                at: probabilities[at] * own
                for at, own in zip(places, found, strict=True)
                if own >= FOUND_FROM
                and probabilities[at] >= MENTIONED_FROM
                and analysis.sections[at] in scope.sections
                and analysis.voices[at] in (None, "court")
            }
            if sure and not (case.in_reasoning[places] & (denied >= DENIED_FROM)).any():
                best = max(sure, key=sure.__getitem__)
                if not self._has_denial(point, name, case.clauses[best]):
                    findings[name] = [best]
        return findings

    def _has_denial(self, point: int, name: str, sentence: Clauses) -> bool:
        """Tell whether any clause alone denies the point.

        In the whole sentence, stock words can outvote it.
        """
        rows = [
            stance_row(self.mentions, point, name, clause)
            for clause, probabilities in zip(sentence.apart, self.mentioned(sentence.apart), strict=True)
            if probabilities[point] >= MENTIONED_FROM
        ]
        return bool((self.stances.probabilities(rows)[:, 1] >= DENIED_FROM).any())
