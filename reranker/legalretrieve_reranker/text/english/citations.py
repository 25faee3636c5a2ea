"""Citations by volume or year, and page, under canonical names."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase, digits

from legalretrieve_reranker.jurisdictions import listed, spellings
from legalretrieve_reranker.records import BasisKind
from legalretrieve_reranker.text.english.cues import key
from legalretrieve_reranker.text.english.reporters import Form, reporter_forms

_SERIES = r"\d(?:[dD]|[nNrR][dD]|[tT][hH]|[sS][tT])\b"
_REPORTER = (
    r"(?P<reporter>[A-Z][A-Za-z.'&\s]{0,40}+"
    rf"(?:(?:\(?{_SERIES}\)?|\([A-Za-z][A-Za-z.& ]{{0,12}}+\))[A-Za-z.\s]{{0,12}}+){{0,2}}+)"
)
_PAGE = r"(?P<page>\d{1,8})\b"
_BY_VOLUME = re.compile(
    rf"(?P<volume>[1-9]\d{{0,2}})\s{{1,3}}{_REPORTER}"
    rf"(?:\(\d\d? [A-Z][a-z]{{2,8}}\.?\)\s?|,\s)?{_PAGE}(?P<thousands>,\d{{3}}\b)?"
)
_BY_YEAR = re.compile(
    r"(?P<year>[12][089]\d\d)(?P<mark>[)\]-])?\s{0,3}(?P<supplement>\(?Supp?l?\.?\)?\s?)?"
    rf"(?:[(\[]?(?P<volume>\d{{1,2}})[)\]]?\s{{0,3}})?{_REPORTER}"
    rf"(?:\((?P<late_volume>\d{{1,2}})\)\s{{0,3}}|(?<=I)-|(?(mark)-))?{_PAGE}"
)
# Where either may start, in a text reduced to its shape, in which the search skips to a literal.
_SHAPES = bytes.maketrans(
    f"{digits}{ascii_uppercase}{ascii_lowercase}_\r\n()[]-".encode(),
    b"9" * 10 + b"A" * 26 + b"a" * 27 + b" " * 7,
)
_START = re.compile(rb"9(?<![9Aa.]9)9{0,3}+(?=[ 9]{1,12}+A[^9,]{0,48}+,? ?9)")
_HYPHENATED = listed("reporters", "hyphenated")
_AIR_BEFORE = re.compile(r"\bA\.?\s?I\.?\s?R\.?\s{0,3}[(\[]?$")
_AIR_COURTS = {key(spelling): name for spelling, name in spellings(listed("reporters", "air")).items()}
_WORD = re.compile(r"[A-Z][a-z]+\s*")
_MOST_VOLUMES_A_YEAR = 4  # in a report that other years cite by volume alone
_BRACKETS: dict[Form, str] = {"round": "({})", "square": "[{}]", "bare": "{}"}

Citation = tuple[int, BasisKind, str]


def citations(text: str) -> Iterator[tuple[int, str]]:
    """Yield each citation of a case in a known reporter, with its offset."""
    return ((at, name) for at, kind, name in paged_citations(text) if kind == "case")


def paged_citations(text: str) -> Iterator[Citation]:
    """Yield the citations of cases, and of session laws and registers, such as 124 Stat. 119."""
    end = 0
    for number in _START.finditer(text.encode("ascii", "replace").translate(_SHAPES)):
        if (at := number.start()) < end:
            continue
        if match := _BY_VOLUME.match(text, at):
            found = _by_volume(text, match)
        else:
            found = _by_year(text, match) if (match := _BY_YEAR.match(text, at)) else None
        if match and found:
            end = match.start("page")
            yield found


def _by_volume(text: str, match: re.Match[str]) -> Citation | None:
    at = match.start()
    volume, spelling, page, thousands = match.groups()
    if not (reporter := reporter_forms(spelling).get("volume")):
        return None
    name, kind = reporter
    # Old reports bear their reporter's surname, so "room 5 Hill 20" needs a case's name to end before it.
    if name.isalpha() and _WORD.fullmatch(spelling) and text[max(at - 2, 0) : at].strip().isalpha():
        return None
    # A code such as 12 AD34 is none.
    if spelling[-1].isalpha() and text[match.start("page") - 1] != " ":
        return None
    return at, kind, f"{volume} {name} {page}{thousands[1:] if thousands and kind == 'statute' else ''}"


def _by_year(text: str, match: re.Match[str]) -> Citation | None:
    at, year, page, mark = match.start(), match["year"], match["page"], match["mark"]
    volume, plain = match["volume"] or match["late_volume"], key(match["reporter"])
    if plain == "airsc":
        return at, "case", f"AIR {year} SC {page}"
    if _AIR_BEFORE.search(text, max(at - 12, 0), at):
        return (at, "case", f"AIR {year} {_AIR_COURTS[plain]} {page}") if plain in _AIR_COURTS else None
    forms = reporter_forms(match["reporter"])
    is_yearly = mark == "]" and int(volume or 0) <= _MOST_VOLUMES_A_YEAR
    if (match["volume"] and "volume" in forms and "round" not in forms and not is_yearly) or (
        len(plain) == 1 and mark != "]"
    ):
        return None
    # Brackets are often wrong, so they only choose between namesakes: 2031 SCC 12 is Canadian.
    is_bare = mark in (None, "-") and not (volume or match["supplement"])
    order: list[Form] = ["bare", "round", "square"] if is_bare else ["round", "square", "bare"]
    if not (form := next((form for form in order if form in forms), None)):
        return None
    name, kind = forms[form]
    if mark == "-" and (form != "bare" or volume):
        return None
    # (2031) 2 Ark. 12 is no neutral citation.
    if form == "bare" and "volume" in forms and not is_bare:
        return None
    if name in _HYPHENATED:
        return at, kind, f"{year}-{name}-{page}"
    parts = _BRACKETS[form].format(year), match["supplement"] and "Supp", volume, name, page
    return at, kind, " ".join(filter(None, parts))
