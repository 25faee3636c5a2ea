"""The outcomes of some similar cases, in counts and quartiles. Each case counts once."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import quantiles
from typing import Literal, get_args

from legalretrieve_indexer.results import Hit
from legalretrieve_reranker.details import Defendant, Details, Measure, records
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.serialisation import Derives, derived

OUTCOME_CASES = 50  # looked at, unless the user says otherwise
MIN_CASES = 5
MAX_BANDS = 8
_CUSTODY = ("imprisonment", "detention")
_EDGES = {
    "months": (0, 2, 4, 6, 12, 24, 36, 60, 120, 180),
    "blood_alcohol": (0, 80, 120, 150, 180, 200, 250),
    "disability_grade": tuple(range(1, 11)),
}


@dataclass(frozen=True, slots=True)
class Band:
    """The cases from `low` up to, but not including, `high`. The last band is open."""

    low: float
    high: float | None
    count: int


@dataclass(frozen=True, slots=True)
class Spread:
    """The distribution of one figure. With fewer than five cases that have it, only `count` is given."""

    name: str
    unit: str
    count: int
    lower_quartile: float | None = None
    median: float | None = None
    upper_quartile: float | None = None
    bands: list[Band] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Tally:
    """The counts of outcomes, and the `spreads` of the figures.

    `claims`, `verdicts`, `penalties` and `appeals` count cases, each by its first defendant. `probation` of
    the `sentenced`, whose penalty is known, had it suspended. `best_for` and `best_against` are the ids of
    the most similar cases that went each way for `side`.
    """

    claims: dict[str, int]
    verdicts: dict[str, int]
    penalties: dict[str, int]
    appeals: dict[str, int]
    sentenced: int
    probation: int
    probation_rate: float | None
    spreads: list[Spread]
    side: Literal["claimant", "defendant"]
    best_for: str | None
    best_against: str | None


@dataclass(frozen=True)
class Outcomes(Derives):
    """A description of the similar cases in one collection, and no prediction.

    `cases` has a hit for each dispute, most similar first; `unreadable` of them have no known outcome, and
    `folded` further judgments were members of a series or other instances. `tally` is None if too few
    are left. `measures` are the query's own.
    """

    language: str
    notices: list[Notice]
    cases: list[Hit] = field(default_factory=list)
    unreadable: int = 0
    folded: int = 0
    measures: tuple[Measure, ...] = ()
    tally: Tally | None = None

    @derived
    def notice_codes(self) -> list[str]:
        return [notice.code for notice in self.notices]

    @derived
    def caveat(self) -> dict[str, str]:
        """The caveat to show with the figures, by language code."""
        return {language: Notice("describes_only").in_language(language) for language in LANGUAGES}


def is_readable(details: Details | None) -> bool:
    return details is not None and bool(details.outcome or details.defendants)


def first_defendant(details: Details) -> Defendant | None:
    """Return the first defendant who was not just fined, as a company named before its officers is."""
    return min(details.defendants, key=lambda one: one.penalty == "fine", default=None)


def summary_of(
    language: str, cases: list[Hit], folded: int, measures: tuple[Measure, ...], notices: list[Notice]
) -> Outcomes:
    cases = [replace(hit, asked=measures) for hit in cases]
    readable = sum(is_readable(hit.details) for hit in cases)
    found = Outcomes(language, notices, cases, len(cases) - readable, folded, measures)
    if readable < MIN_CASES:
        return replace(found, notices=[Notice("too_few_outcomes", least=MIN_CASES, count=readable), *notices])
    return replace(found, tally=_tally(cases, measures))


def _tally(cases: list[Hit], measures: tuple[Measure, ...]) -> Tally:
    every = [hit.details for hit in cases if hit.details]
    people = [one for details in every if (one := first_defendant(details))]
    # In English only affirmed convictions and prison terms are read, so their shares would mislead.
    tried = people if every[0].language == "zh" else []
    sentenced = [one for one in tried if one.penalty]
    probation = sum(one.probation_months is not None for one in sentenced)
    claims = [details.outcome for details in every if details.outcome]
    standing = {
        hit.id: hit.details
        for hit in cases
        if hit.details and not any(flag.kind in ("set_aside", "withdrawn") for flag in hit.flags)
    }
    is_criminal = len(people) > len(claims)
    return Tally(
        _counts(claims, get_args(records.Outcome), with_zeros=True),
        _counts(
            ["convicted" if one.convicted else "acquitted" for one in tried], ("convicted", "acquitted"), True
        ),
        _counts([one.penalty for one in sentenced], get_args(records.Penalty)),
        _counts([details.disposition for details in every], get_args(records.Disposition)),
        len(sentenced),
        probation,
        probation / len(sentenced) if len(sentenced) >= MIN_CASES else None,
        _spreads(every, people, measures),
        "defendant" if is_criminal else "claimant",
        *(_best_for_defendant(standing) if is_criminal else _best_for_claimant(standing)),
    )


def _counts(values: Iterable[str | None], order: Sequence[str], with_zeros: bool = False) -> dict[str, int]:
    counts = Counter(filter(None, values))
    return {value: counts[value] for value in order if counts[value] or (with_zeros and counts)}


def _spreads(every: list[Details], people: list[Defendant], measures: tuple[Measure, ...]) -> list[Spread]:
    """Return a spread for each figure and unit, so that currencies are never mixed."""
    figures: list[tuple[str, str, float | None]] = [
        *(("award", details.currency or "", details.award) for details in every),
        *(("months", "months", one.months) for one in people if one.penalty in _CUSTODY),
        *(("fine", "CNY", one.fine) for one in people),
        *(
            (own.name, own.unit, own.value)
            for asked in measures
            for details in every
            for own in details.measures
            if own.name == asked.name
        ),
    ]
    grouped: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for name, unit, value in figures:
        if value is not None:
            grouped[name, unit].append(value)
    return [_spread(name, unit, values) for (name, unit), values in grouped.items()]


def _spread(name: str, unit: str, values: list[float]) -> Spread:
    if len(values) < MIN_CASES:
        return Spread(name, unit, len(values))
    lower, median, upper = (round(value, 2) for value in quantiles(values, n=4, method="inclusive"))
    edges: Sequence[float] = _EDGES.get(name) or _round_edges(values)
    counts = Counter(max(bisect_right(edges, value) - 1, 0) for value in values)
    bands = [
        Band(low, high, counts[at])
        for at, (low, high) in enumerate(pairwise([*edges, None]))
        if low is not None
    ]
    return Spread(name, unit, len(values), lower, median, upper, bands[min(counts) : max(counts) + 1])


def _round_edges(values: list[float]) -> list[float]:
    """Return edges that widen, as sums span orders of magnitude. The outer bands take the extremes."""
    least, *_, most = (max(decile, 1) for decile in quantiles(values, n=10, method="inclusive"))
    powers = range(math.floor(math.log10(least)), math.floor(math.log10(most)) + 1)
    for steps in (1, 2, 5), (1, 3), (1,):
        edges: list[float] = [step * 10**power for power in powers for step in steps]
        inner = edges[bisect_right(edges, least) - 1 : bisect_right(edges, most) + 1]
        if len(inner) < MAX_BANDS:
            break
    return [0, *inner]


def _best_for_claimant(cases: dict[str, Details]) -> tuple[str | None, str | None]:
    def first(*outcomes: str) -> str | None:
        return next((id for id, details in cases.items() if details.outcome in outcomes), None)

    return first("granted") or first("partly"), first("denied")


def _best_for_defendant(cases: dict[str, Details]) -> tuple[str | None, str | None]:
    """Return an acquittal, or else a sentence in the lightest quarter; and one in the heaviest."""
    people = {id: one for id, details in cases.items() if (one := first_defendant(details))}
    weights = {id: _weight(one) for id, one in people.items() if one.penalty}
    acquitted = next((id for id, one in people.items() if not one.convicted), None)
    ordered = sorted(weights.values())
    if not ordered or ordered[0] == ordered[-1]:
        return acquitted, next((id for id, one in people.items() if one.convicted), None)
    quarter = (len(ordered) - 1) // 4
    light = next(id for id, weight in weights.items() if weight <= ordered[quarter] and weight < ordered[-1])
    heavy = next(
        id for id, weight in weights.items() if weight >= ordered[-1 - quarter] and weight > weights[light]
    )
    return acquitted or light, heavy


def _weight(one: Defendant) -> tuple[bool, int, float]:
    is_served = one.probation_months is None and one.penalty not in ("surveillance", "fine", "exempt")
    return is_served, -get_args(records.Penalty).index(one.penalty), one.months or 0
