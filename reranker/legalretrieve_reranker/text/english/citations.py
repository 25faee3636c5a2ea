"""Cited cases, as canonical reporter or neutral citations."""

import re
from collections.abc import Iterator

from legalretrieve_reranker.text.english import cues

_REPORTER = r"[A-Z][A-Za-z.']{0,7}+(?:\s?[A-Z][A-Za-z.']{0,7}+){0,3}+"
_PAGE = r"(?P<page>\d{1,8})\b"
_BY_VOLUME = re.compile(
    rf"(?P<volume>[1-9]\d{{0,2}})\s{{1,3}}(?P<reporter>{_REPORTER}(?:\s?(?:[23]d|4th))?+)\s{{1,3}}{_PAGE}"
)
_BY_YEAR = re.compile(
    r"(?P<year>[12][089]\d\d)[)\]]?\s{0,3}(?P<supplement>\(?Supp?l?\.?\)?\s?)?"
    rf"(?:[(\[]?(?P<volume>\d{{1,2}})[)\]]?\s{{0,3}})?(?P<reporter>{_REPORTER})"
    rf"\s{{0,3}}(?:\((?P<late_volume>\d{{1,2}}|SC)\)\s{{0,3}})?{_PAGE}"
)
# Where either may start. The first digit stands alone so that the search can skip to it.
_START = re.compile(r"[1-9](?<![\w.][1-9])\d{0,3}+(?=[\s()\[\]\d]{1,12}+[A-Z])")
_AIR_BEFORE = re.compile(r"\bA\.?\s?I\.?\s?R\.?\s{0,3}[(\[]?$")


def citations(text: str) -> Iterator[tuple[int, str]]:
    """Each citation of a known reporter, with its offset, in no order."""
    for number in _START.finditer(text):
        at = number.start()
        if match := _BY_VOLUME.match(text, at):
            if reporter := cues.VOLUME_REPORTERS.get(cues.key(match["reporter"])):
                yield at, f"{match['volume']} {reporter} {match['page']}"
        elif (match := _BY_YEAR.match(text, at)) and (name := _dated_name(text, match)):
            yield at, name


def _dated_name(text: str, match: re.Match[str]) -> str | None:
    year, page, reporter = match["year"], match["page"], cues.key(match["reporter"])
    volume = match["volume"] or match["late_volume"]
    if reporter == "airsc" or (reporter, volume) == ("air", "SC"):
        return f"AIR {year} SC {page}"
    if _AIR_BEFORE.search(text, max(match.start() - 12, 0), match.start()):
        court = cues.AIR_COURTS.get(reporter)
        return court and f"AIR {year} {court} {page}"
    for reporters, dated in (
        (cues.ROUND_REPORTERS, f"({year})"),
        (cues.SQUARE_REPORTERS, f"[{year}]"),
        (cues.BARE_REPORTERS, year),
    ):
        if reporter in reporters:
            return " ".join(
                filter(None, (dated, match["supplement"] and "Supp", volume, reporters[reporter], page))
            )
    return None
