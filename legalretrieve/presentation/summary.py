"""A summary of outcomes, in terms that the terminal, the page and the report can all set."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from legalretrieve.presentation.figures import figure, finding, number
from legalretrieve.presentation.wording import Wording
from legalretrieve_indexer import Hit, Outcomes
from legalretrieve_indexer.outcomes import Band, Spread, Tally, is_readable
from legalretrieve_reranker.details import label
from legalretrieve_reranker.records import Quotation

_EIGHTHS = " ▏▎▍▌▋▊▉"


class Bar(NamedTuple):
    label: str
    cases: int
    share: float  # of the chart's cases
    filters: dict[str, object]  # those that keep such cases

    @property
    def amount(self) -> str:
        return f"{self.cases} ({self.share:.0%})"

    def drawn(self, width: int) -> str:
        """Draw the bar in block characters, of which a whole share takes `width`."""
        whole, eighths = divmod(round(8 * width * self.share), 8)
        return ("█" * whole + _EIGHTHS[eighths]).rstrip()


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    note: str
    bars: list[Bar]


def basis(found: Outcomes, words: Wording) -> str:
    """Say how many cases the figures rest on."""
    total = len(found.cases)
    folded = [words("outcomes.folded", found.folded)] if found.folded else []
    return words("space").join(
        [words("outcomes.basis", total, total - found.unreadable, found.unreadable), *folded]
    )


def charts(found: Outcomes, words: Wording) -> Iterator[Chart]:
    if (tally := found.tally) is None:
        return

    def counted(key: str, field: str, counts: Mapping[str, int], note: str = "") -> Iterator[Chart]:
        if total := sum(counts.values()):
            bars = [
                Bar(label(field, value, words.language), count, count / total, {field: value})
                for value, count in counts.items()
            ]
            yield Chart(words("outcomes.of_cases", words(f"outcomes.{key}"), total), note, bars)

    def spreads(*names: str) -> Iterator[Chart]:
        return (_spread(found, one, words) for one in tally.spreads if one.name in names)

    yield from counted("claims", "outcome", tally.claims, _left_open(found, words))
    yield from spreads("award")
    yield from counted("verdicts", "outcome", tally.verdicts, words("outcomes.first_defendant"))
    yield from counted("penalties", "penalty", tally.penalties, _probation(tally, words))
    yield from spreads("months", "fine")
    yield from counted("appeals", "disposition", tally.appeals)
    yield from spreads(*(measure.name for measure in found.measures))


def best(found: Outcomes, words: Wording) -> list[tuple[str, Hit | None]]:
    """Pair each heading with the most similar case that went its way, or with None."""
    if (tally := found.tally) is None:
        return []
    cases = {hit.id: hit for hit in found.cases}
    ids = {"for": tally.best_for, "against": tally.best_against}
    return [(words(f"outcomes.{way}_{tally.side}"), cases.get(id or "")) for way, id in ids.items()]


def evidence(hit: Hit, words: Wording) -> list[tuple[str, list[Quotation]]]:
    """List each figure of a case, with the words that it was read from."""
    return [
        (
            words(
                "labelled",
                words("comma").join(filter(None, (one.defendant, words(f"field.{one.name}")))),
                finding(words, one),
            ),
            one.quotations,
        )
        for one in hit.findings
        if one.value is not None
    ]


def _left_open(found: Outcomes, words: Wording) -> str:
    """Count the remands, without which a claimant would seem never to win an appeal."""
    unread = (hit.details for hit in found.cases if hit.details and not is_readable(hit.details))
    count = sum(details.disposition in ("reversed", "varied") for details in unread)
    return words("outcomes.left_open", count) if count else ""


def _probation(tally: Tally, words: Wording) -> str:
    if tally.probation_rate is None:
        return ""
    return words("outcomes.probation", tally.probation, tally.sentenced, tally.probation_rate)


def _spread(found: Outcomes, spread: Spread, words: Wording) -> Chart:
    name = words("outcomes.months" if spread.name == "months" else f"field.{spread.name}")
    title = words("outcomes.of_cases", name, spread.count)
    figures = (spread.median, spread.lower_quartile, spread.upper_quartile)
    shown = [figure(words, value, spread.unit) for value in figures if value is not None]
    notes = [words("outcomes.quartiles", *shown) if shown else words("outcomes.too_few")]
    notes += [
        words("outcomes.asked", figure(words, one.value, one.unit))
        for one in found.measures
        if one.name == spread.name
    ]
    bars = [
        Bar(_band(one, spread, words), one.count, one.count / spread.count, {spread.name: _ends(one, spread)})
        for one in spread.bands
    ]
    return Chart(title, words("space").join(notes), bars)


def _ends(band: Band, spread: Spread) -> tuple[float, float | None]:
    """Turn a band, which excludes its end, into a filter's range, which includes it."""
    if not spread.unit:
        return band.low, band.low
    return band.low, None if band.high is None else round(band.high - 0.01, 2)


def _band(band: Band, spread: Spread, words: Wording) -> str:
    if not spread.unit:
        return figure(words, band.low, "")
    if band.high is None:
        return words("range.from", number(band.low))
    if not band.low:
        return words("range.under", number(band.high))
    return words("range.band", number(band.low), number(band.high))
