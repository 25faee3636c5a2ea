"""Stage two: the statements that hold of two cases, and a reason composed from those that a verdict needs."""

from collections.abc import Iterator, Sequence

from legalretrieve_reranker.features.linear import BIAS, Linear, Row, joined, named
from legalretrieve_reranker.generation.extraction import Alignments, Extract
from legalretrieve_reranker.generation.reading import alike
from legalretrieve_reranker.notices import phrases_in
from legalretrieve_reranker.records import Statement, Verdict
from legalretrieve_reranker.text.analysis import language_module
from legalretrieve_reranker.text.language import Section

STATED_FROM = 0.35
MOST_CLAIMS, MOST_POINTS = 2, 5


def side_of(statement: Statement) -> str:
    return "both" if statement.a and statement.b else "a" if statement.a else "b"


def true_points(a: Extract, b: Extract) -> list[Statement]:
    """Return each point that one case finds, and that the other finds too or never mentions."""
    return [
        Statement(name, own, other)
        for name, own in a.findings.items()
        if (other := b.findings.get(name)) is not None and (own or other)
    ]


def true_claims(a: Extract, b: Extract) -> Iterator[Statement]:
    """Yield each charge or cause that one case names, and that the other names too or plainly lacks."""
    for name in dict.fromkeys(a.reading.claims + b.reading.claims):
        ours, theirs = _naming(a, name), _naming(b, name)
        if (ours and theirs) or (ours and _lacks(b, name)) or (theirs and _lacks(a, name)):
            yield Statement(name, ours, theirs)


def _naming(case: Extract, claim: str) -> list[int]:
    """Return the sentence that finds a claim.

    In a ruling it is the last, as what is set aside comes first.
    """
    reading, analysis = case.reading, case.reading.analysis

    def merit(at: int) -> tuple[bool, bool, float]:
        section = analysis.sections[at]
        alone = language_module(analysis.language).basis(analysis.folded, [analysis.spans[at]], [section])
        rules = section == Section.RULING
        return any(item.name == claim for item in alone), rules, at if rules else case.rationales[at]

    places = [at for at, text in enumerate(reading.sentences) if claim in text and claim in reading.claims]
    return [max(places, key=merit)] if len(places) > 1 else places


def _lacks(case: Extract, claim: str) -> bool:
    reading = case.reading
    return claim not in reading.analysis.folded and not any(alike(claim, own) for own in reading.claims)


def choice_rows(a: Extract, b: Extract, points: Sequence[Statement], alignments: Alignments) -> list[Row]:
    """Return the features by which each point is worth stating: what it is, its place and its rivals."""
    rows = []
    for point in points:
        kind = "shared" if side_of(point) == "both" else "differs"
        case, at = (a, point.a[0]) if point.a else (b, point.b[0])
        rivals = sum((side_of(other) == "both") == (kind == "shared") for other in points)
        values = {
            kind: 1.0,
            f"{kind} {point.text}": 1.0,
            f"{kind} in reasoning": float(case.reading.in_reasoning[at]),
            f"{kind} rationale": float(case.rationales[at]),
            f"{kind} rivals": rivals / 4,
            "aligned": alignments.get((at, point.b[0]), 0) if kind == "shared" else 0,
        }
        rows.append(joined([BIAS, named(values)]))
    return rows


def chosen(
    generator: Linear, verdict: Verdict, a: Extract, b: Extract, alignments: Alignments
) -> list[Statement]:
    """Return one verdict's reason, or nothing if no true statement speaks for that verdict."""
    points = true_points(a, b)
    probabilities = generator.probabilities(choice_rows(a, b, points, alignments))[:, 0]
    best = [points[at] for at in (-probabilities).argsort(kind="stable") if probabilities[at] >= STATED_FROM]
    claims = list(true_claims(a, b))
    sides = {
        side: [own for own in claims if side_of(own) == side][:MOST_CLAIMS]
        + [own for own in best[:MOST_POINTS] if side_of(own) == side]
        for side in ("both", "a", "b")
    }
    shared, differing = sides["both"], sides["a"] + sides["b"]
    if verdict == "mismatch":
        return differing
    if verdict == "match":
        # A match may have its differences, but they must not outweigh it.
        differing = [own for own in claims + best if own in differing][: max(0, len(shared) - 1)]
    return shared + sorted(differing, key=side_of) if shared else []


def composed(language: str, statements: Sequence[Statement]) -> str:
    phrases = phrases_in(language, "reason")
    return phrases["gap"].join(
        phrases[side].format(phrases["and"].join(own.text for own in statements if side_of(own) == side))
        for side in dict.fromkeys(map(side_of, statements))
    )
