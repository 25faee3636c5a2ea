"""What a collection holds, for filter menus and reports."""

from legalretrieve_indexer.backends.base import View
from legalretrieve_indexer.backends.cards import CLOSED_FIELDS, UNKNOWN
from legalretrieve_indexer.results import Coverage

_FIELDS = ("language", "jurisdiction_name", "court_name", *CLOSED_FIELDS, "cause_name", "year")


def coverage_of(view: View) -> Coverage:
    counts, unknown = {}, {}
    for field, found in zip(_FIELDS, view.counts([(field, "") for field in _FIELDS]), strict=True):
        name = field.removesuffix("_name")
        unknown[name] = found.pop(UNKNOWN, 0)
        counts[name] = dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))
    years = sorted(counts["year"])
    ends = view.counts([("date", year) for year in years[:1] + years[-1:]])
    dates = [date for found in ends for date in found]
    earliest, latest = min(dates, default=None), max(dates, default=None)
    return Coverage(sum(counts["language"].values()), earliest, latest, counts, unknown)
