"""Stage three: a verdict from the charges, the rationales and the three candidate reasons."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from legalretrieve_reranker.features.linear import Linear, Row, grouped, joined, named
from legalretrieve_reranker.features.terms import Floats, Hashes
from legalretrieve_reranker.generation.extraction import Extract, overlap, unit_vectors
from legalretrieve_reranker.generation.reading import union
from legalretrieve_reranker.generation.statements import side_of
from legalretrieve_reranker.records import Statement, Verdict

VERDICTS: tuple[Verdict, ...] = ("mismatch", "partial", "match")


def matcher_inputs(
    idfs: Linear, a: Extract, b: Extract, candidates: Mapping[Verdict, Sequence[Statement]]
) -> dict[str, Row]:
    """Return the matcher's features, by what they are read from."""
    return {
        "charges": _claims(idfs, a, b),
        "rationales": _rationales(idfs, a, b),
        "explanations": _explanations(candidates),
    }


def verdict_probabilities(matcher: Linear, row: Row) -> Floats:
    """Return each verdict's probability.

    The matcher says whether the cases are related, and if so whether they match.
    """
    [[related, close]] = matcher.probabilities([row])
    return np.array([1 - related, related * (1 - close), related * close])


def _compared(idfs: Linear, name: str, a: Hashes, b: Hashes) -> Row:
    """Return features for how much two texts share, and what."""
    terms, (x, y) = unit_vectors(idfs, [a, b])
    return joined([named({name: 2 * float(x @ y) ** 0.5}), grouped(name, terms[(x > 0) & (y > 0)])])


def _claims(idfs: Linear, a: Extract, b: Extract) -> Row:
    ours, theirs = set(a.reading.claims), set(b.reading.claims)
    x, y = a.reading.claim_grams, b.reading.claim_grams
    values = {
        "shared claim": bool(ours & theirs),
        "same claims": 0.5 * (ours == theirs),
        "no claim": not (ours and theirs),
        "several claims": 0.5 * (len(ours | theirs) > 2),
        "like claims": 2 * overlap(x, y),
    }
    return joined([named(values), _compared(idfs, "claims", x, y)])


def _rationales(idfs: Linear, a: Extract, b: Extract) -> Row:
    def of(case: Extract, in_reasoning: bool, most: int) -> Hashes:
        reading = case.reading
        own = [reading.grams[at] for at in case.likeliest if reading.in_reasoning[at] == in_reasoning]
        return union(own[:most])

    parts = {"facts": (False, 3), "holding": (True, 1)}
    return joined(_compared(idfs, name, of(a, *part), of(b, *part)) for name, part in parts.items())


def _explanations(candidates: Mapping[Verdict, Sequence[Statement]]) -> Row:
    """Return features that count the likenesses and differences that each generator stated."""
    counts = Counter(
        f"{verdict} states shared {side_of(statement) == 'both'}"
        for verdict, statements in candidates.items()
        for statement in statements
    )
    return named({name: 0.15 * count for name, count in counts.items()})
