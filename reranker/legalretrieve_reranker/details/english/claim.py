"""The claim's outcome after an opinion: by its own order, or by the judgment below that it affirms.

A conditional random field, which learned from US opinions, weighs every reading of the opinion at once: which
half of the caption claims, which appeals, which wins here, and whether that ends the case.
"""

from itertools import product
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from legalretrieve_reranker.details.english.award import award
from legalretrieve_reranker.details.english.conviction import conviction
from legalretrieve_reranker.details.english.evidence import evidence
from legalretrieve_reranker.details.english.opinion import Opinion
from legalretrieve_reranker.details.models import shipped
from legalretrieve_reranker.details.records import Court, Outcome, Side
from legalretrieve_reranker.features.linear import Linear, Row
from legalretrieve_reranker.features.terms import Floats

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
LEAST_PROBABILITY = 0.83  # with this, under 2% of the opinions get a wrong answer out of fold

Extent = Literal["whole", "part", "open"]


class Reading(NamedTuple):
    """One way to read an opinion. Each of the first three is 1 for the caption's first half, or else -1."""

    claims: int
    appeals: int
    wins: int
    extent: Extent

    @property
    def way(self) -> Outcome:
        """The outcome that the opinion gives, or moves towards."""
        return "denied" if self.claims != self.wins else "partly" if self.extent == "part" else "granted"

    @property
    def outcome(self) -> Outcome | None:
        return None if self.extent == "open" else self.way

    def signs(self) -> list[float]:
        """Return the share of each logit in this reading's score, as [rows of `evidence`, 3] flattened.

        A party's three logits say that it claims, that it appeals and that it wins.
        """
        halves, is_open = (self.claims, self.appeals, self.wins), self.extent == "open"
        parties = (party * half / 2 for party in (1, self.claims, self.appeals) for half in halves)
        return [*parties, is_open, is_open * self.claims * self.wins / 2, self.extent == "part"]


READINGS = [
    one
    for one in map(Reading._make, product((1, -1), (1, -1), (1, -1), get_args(Extent)))
    if one.extent != "part" or one.way == "partly"
]
SIGNS: Floats = np.array([one.signs() for one in READINGS], np.float32).T  # [12, READINGS]
_GIVES = np.array([[one.outcome == outcome for outcome in OUTCOMES] for one in READINGS], np.float32)


def claim(opinion: Opinion, court: Court) -> dict[str, Any]:
    """Return values for fields of `Details`. A remand or a partial ruling leaves the claim open."""
    if opinion.is_prosecution:
        return conviction(opinion) if opinion.disposition == "affirmed" else {}
    order = opinion.order or opinion.announced
    if not order:
        return {}
    found = probabilities(shipped().opinion, evidence(opinion))
    if found.max() < LEAST_PROBABILITY:
        return {}
    outcome = OUTCOMES[found.argmax()]
    side: Side = "respondent" if outcome == "denied" else "claimant"
    ordered, recounted = (
        [win.sentence for win in opinion.winners[name] if win.side == side]
        for name in ("ordered", "recounted")
    )
    # Elsewhere, the decision that is affirmed is often itself that of an appeal court.
    if not ordered and court.country not in ("United States", None):
        return {}
    spans, places = (ordered or order)[:1], [order]
    if opinion.disposition == "affirmed":
        spans, places = (recounted or opinion.appeal)[:1] + spans, [order, opinion.opening, opinion.early]
    elif not opinion.disposition:
        places.append(opinion.closing)
    values = {"outcome": outcome, "outcome_spans": tuple(dict.fromkeys(spans))}
    # An order that varies a judgment gives only the sums that it changes.
    if outcome == "denied" or opinion.disposition == "varied":
        return values
    return values | award(opinion.text, places)


def probabilities(model: Linear, rows: list[Row]) -> Floats:
    """Return the probability of each of `OUTCOMES` from an opinion's rows. The rest is that it stays open."""
    scores = model.logits(rows).ravel() @ SIGNS
    found: Floats = np.exp(scores - np.logaddexp.reduce(scores)) @ _GIVES
    return found
