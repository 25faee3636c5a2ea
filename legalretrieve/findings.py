"""The figures in a case's details, each with the places of the words that it was read from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from legalretrieve_reranker.details import Details, Measure
from legalretrieve_reranker.records import Voice
from legalretrieve_reranker.text.language import Span


class Figure(NamedTuple):
    name: str
    value: str | float | None
    unit: str
    places: list[tuple[Span, Voice | None]]
    defendant: str | None = None
    asked: Measure | None = None


def readings(details: Details, asked: Sequence[Measure]) -> Iterator[Figure]:
    """Of the case's measures, only those that the query has too."""

    def places(*spans: Span | None) -> list[tuple[Span, Voice | None]]:
        return [(span, _speaker(details, span)) for span in spans if span]

    if details.outcome:
        told = places(*details.outcome_spans)
        if details.demand_span:
            told.append((details.demand_span, "party"))
        yield Figure("outcome", details.outcome, "", told)
    if details.award is not None:
        yield Figure("award", details.award, details.currency or "", places(*details.award_spans))
    for one in details.defendants:
        if not one.penalty:
            verdict = "convicted" if one.convicted else "acquitted"
            yield Figure("convicted", verdict, "", places(one.sentence), one.name)
        figures = (
            ("months", one.months, "months", one.penalty_span),
            ("penalty", None if one.months or one.penalty == "fine" else one.penalty, "", one.penalty_span),
            ("probation_months", one.probation_months, "months", one.probation_span),
            ("fine", one.fine, "CNY", one.fine_span),
        )
        yield from (
            Figure(name, value, unit, places(span), one.name) for name, value, unit, span in figures if value
        )
    own = {measure.name: measure for measure in details.measures}
    for wanted in asked:
        if found := own.get(wanted.name):
            yield Figure(wanted.name, found.value, found.unit, [(found.span, found.voice)], asked=wanted)
        else:
            yield Figure(wanted.name, None, "", [], asked=wanted)


def _speaker(details: Details, span: Span) -> Voice | None:
    """A Chinese appeal recounts the order below in its own words; an English opinion only tells of it."""
    if any(start <= span[0] < end for start, end in filter(None, (details.ruling, *details.reasoning))):
        return "court"
    return "lower_court" if details.language == "zh" else None
