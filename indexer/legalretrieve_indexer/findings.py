"""The figures in a case's details, each with the words that it was read from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from legalretrieve_reranker.details import Details, Measure
from legalretrieve_reranker.records import Quotation, Voice
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.location import QuotedText


@dataclass(frozen=True, slots=True)
class Finding:
    """An outcome or a figure of a case's details, with the words that it was read from.

    `asked` is the query's own figure, for a measure. `value` is None if the case states none.
    """

    name: str
    value: str | float | None
    unit: str
    quotations: list[Quotation]
    defendant: str | None = None
    asked: Measure | None = None


def findings_in(source: QuotedText, details: Details, asked: Sequence[Measure]) -> Iterator[Finding]:
    """Yield the outcome and the figures, but of the case's measures only those that the query has too."""

    def quoted(*spans: Span | None) -> list[Quotation]:
        return [Quotation.of(source, span, _speaker(details, span)) for span in spans if span]

    if details.outcome:
        told = quoted(*details.outcome_spans)
        if details.demand_span:
            told.append(Quotation.of(source, details.demand_span, "party"))
        yield Finding("outcome", details.outcome, "", told)
    if details.award is not None:
        yield Finding("award", details.award, details.currency or "", quoted(*details.award_spans))
    for one in details.defendants:
        if not one.penalty:
            verdict = "convicted" if one.convicted else "acquitted"
            yield Finding("convicted", verdict, "", quoted(one.sentence), one.name)
        figures = (
            ("months", one.months, "months", one.penalty_span),
            ("penalty", None if one.months or one.penalty == "fine" else one.penalty, "", one.penalty_span),
            ("probation_months", one.probation_months, "months", one.probation_span),
            ("fine", one.fine, "CNY", one.fine_span),
        )
        yield from (
            Finding(name, value, unit, quoted(span), one.name) for name, value, unit, span in figures if value
        )
    own = {measure.name: measure for measure in details.measures}
    for wanted in asked:
        if found := own.get(wanted.name):
            words = Quotation.of(source, found.span, found.voice)
            yield Finding(wanted.name, found.value, found.unit, [words], asked=wanted)
        else:
            yield Finding(wanted.name, None, "", [], asked=wanted)


def _speaker(details: Details, span: Span) -> Voice | None:
    # A Chinese appeal recounts the order below in its own words; an English opinion only tells of it.
    if any(start <= span[0] < end for start, end in filter(None, (details.ruling, *details.reasoning))):
        return "court"
    return "lower_court" if details.language == "zh" else None
