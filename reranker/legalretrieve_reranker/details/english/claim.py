"""How the claim stands after an opinion: by its own order, or by the judgment below that it affirms.

A model, which learned from US opinions, tells whether the claim is settled and which way it goes.
"""

from typing import Any, get_args

import numpy as np

from legalretrieve_reranker.details.english.award import award
from legalretrieve_reranker.details.english.conviction import conviction
from legalretrieve_reranker.details.english.opinion import Opinion
from legalretrieve_reranker.details.models import shipped
from legalretrieve_reranker.details.records import Court, Outcome, Side
from legalretrieve_reranker.features.linear import Linear, Row
from legalretrieve_reranker.features.terms import Floats

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
# With these, 2% of the answers are wrong out of fold. The second holds where the order names the winner.
LEAST_PROBABILITY, LEAST_IF_ORDERED = 0.8, 0.5


def claim(opinion: Opinion, court: Court) -> dict[str, Any]:
    """Values for fields of `Details`. A remand or a ruling on part of the case leaves the claim open."""
    if opinion.is_prosecution:
        return conviction(opinion) if opinion.disposition == "affirmed" else {}
    if not opinion.order:
        return {}
    [found] = probabilities(shipped().opinion, [opinion.row()])
    outcome = OUTCOMES[found.argmax()]
    side: Side = "respondent" if outcome == "denied" else "claimant"
    least = LEAST_IF_ORDERED if opinion.is_ordered_for(side) else LEAST_PROBABILITY
    # Most appeals are by claimants and fail, but the model must not answer from that alone.
    if found.max() < least or not opinion.is_decided_for(side):
        return {}
    ordered = [win.sentence for win in opinion.ordered if win.side == side]
    # Elsewhere, the decision that is affirmed is often itself that of an appeal court.
    if not ordered and court.country not in ("United States", None):
        return {}
    spans, places = (ordered or opinion.order)[:1], [opinion.order]
    if opinion.disposition == "affirmed":
        below = [win.sentence for win in opinion.recounted if win.side == side] or opinion.appeal
        spans, places = below[:1] + spans, [*places, opinion.opening, opinion.early]
    values = {"outcome": outcome, "outcome_spans": tuple(dict.fromkeys(spans))}
    # An order that varies a judgment gives only the sums that it changes.
    return (
        values
        if outcome == "denied" or opinion.disposition == "varied"
        else values | award(opinion.text, places)
    )


def probabilities(model: Linear, rows: list[Row]) -> Floats:
    """[rows, OUTCOMES]. The model has a column for each outcome, and a last one for being settled."""
    logits = model.logits(rows)
    ways = np.exp(logits[:, :-1] - np.logaddexp.reduce(logits[:, :-1], 1, keepdims=True))
    found: Floats = ways * np.exp(-np.logaddexp(0, -logits[:, -1:]))
    return found
