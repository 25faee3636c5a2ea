"""A case's own number, citations, court and date, from its heading. In doubt, each is unknown."""

import re
from collections.abc import Iterator
from itertools import pairwise

from legalretrieve_reranker.details import dockets
from legalretrieve_reranker.details.courts import find_court
from legalretrieve_reranker.details.dates import ENGLISH_DATE, iso_date
from legalretrieve_reranker.details.english import cues
from legalretrieve_reranker.details.english.courts import date_order, listed_court
from legalretrieve_reranker.details.english.heading import Heading
from legalretrieve_reranker.details.records import Court
from legalretrieve_reranker.details.references import reference_keys
from legalretrieve_reranker.text.english.citations import citations

_LONGEST_LINE = 140
# In lines.
_TOP = 5  # where a title or a reporter's running head stands
_REACH = 16  # beyond which only a label makes a line the case's own

_DATE = rf"(?:(?P<named>{ENGLISH_DATE})|(?P<figures>\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|(?:19|20)\d{{6}}\b))"
_DECIDED = re.compile(cues.DECIDED + _DATE, re.IGNORECASE)
_NOT_THE_DECISION = re.compile(cues.NOT_THE_DECISION, re.IGNORECASE)
_BARE_DATE = re.compile(rf"(?:^\W{{0,2}}|\(|\d\. )(?:{cues.WEEKDAY})?({ENGLISH_DATE})\W{{0,3}}$")
_DATED_TITLE = re.compile(rf" vs?\.? .{{1,200}} on ({ENGLISH_DATE})$", re.IGNORECASE)
_WITHDRAWN = re.compile(cues.WITHDRAWN, re.IGNORECASE)
_DOCKET = re.compile(rf"[\[(]?(?P<number>(?P<kind>{cues.DOCKET_KIND}){dockets.LABELLED})")
_UNLABELLED_DOCKET = re.compile(
    rf"(?i:case no\W{{1,3}}|s\d\d? )?(?P<number>{dockets.BARE}|{dockets.LOCAL})\.?"
)
_DOCKET_BELOW = re.compile(cues.DOCKET_BELOW, re.IGNORECASE)
_CITATION_LABEL = re.compile(cues.CITATION_LABEL, re.IGNORECASE)
_FURTHER_LABEL = re.compile(cues.FURTHER_CITATION_LABEL, re.IGNORECASE)
_CITATION = re.compile(rf"(?P<dated>{cues.DATED_CITATION})|{cues.VOLUME_CITATION}")
_CASE_NAME = re.compile(cues.CASE_NAME)


def own_citations(heading: Heading) -> tuple[str, ...]:
    found: list[str] = []
    is_labelled = is_named = False
    for at, (line, after_appeal) in enumerate(heading.own):
        names_case = bool(_CASE_NAME.search(line))
        if _CITATION_LABEL.match(line):
            # A cover sheet goes on to label the citation of the decision below in the same way.
            if not is_labelled or _FURTHER_LABEL.match(line):
                found += _citations_in(line)
                is_labelled = True
        elif after_appeal:
            pass
        elif names_case:
            # Only the first name is the case's own.
            if at < _TOP and not (is_named or found):
                found += _citations_in(line, may_be_unknown=False)
        # Indian reports open with a line of parallel citations.
        elif (at == 0 and ";" in line) or (at < _REACH and _is_citations(line, may_be_unknown=at < _TOP)):
            found += _citations_in(line)
        is_named = is_named or names_case
    return tuple(dict.fromkeys(found))


def citations_below(heading: Heading) -> Iterator[str]:
    for line in heading.below:
        yield from _citations_in(line, may_be_unknown=False)
    for line, after_appeal in heading.own:
        if after_appeal and line.startswith("[") and _is_citations(line, may_be_unknown=True):
            yield from _citations_in(line)


def _citations_in(line: str, may_be_unknown: bool = True) -> list[str]:
    """Find citations, spelling known reporters in one way. A neutral one stays as written."""
    known = {key: name for _, name in citations(line) for key in reference_keys(name)}
    written = {
        key: match[0] if match["dated"] else known.get(key, match[0])
        for match in _CITATION.finditer(line)
        for key in reference_keys(match[0])
        if not key.startswith("no ")
        and (may_be_unknown or match["dated"] or key in known)
        and not any(whole.endswith(f" {key}") for whole in known)  # as 3 SCC 12 is of (2031) 3 SCC 12
    }
    return list((written | {key: name for key, name in known.items() if key not in written}).values())


def _is_citations(line: str, may_be_unknown: bool) -> bool:
    """Tell a line of citations. Further down, a seeming unknown reporter is an address or a footnote."""
    if len(line) > _LONGEST_LINE or not re.match(r"\W{0,2}(?:AIR )?\d", line):
        return False
    if any(citations(line)):
        return bool(reference_keys(line.strip("[(]) ."))) or not re.search("[a-z]{5}", line)
    first = _CITATION.search(line)
    is_alone = not re.search("[A-Za-z]", _CITATION.sub("", line))
    return bool(first and is_alone and (may_be_unknown or first["dated"]))


def court(heading: Heading, own: tuple[str, ...]) -> str | None:
    if by_citation := next(filter(None, map(listed_court, own)), None):
        return by_citation.name
    lines = [line.text for line in heading.own[:_REACH] if not line.after_appeal]
    for line, following in pairwise([*lines, ""]):
        if _CITATION_LABEL.match(line) and (by_citation := listed_court(line)):
            return by_citation.name
        if len(line) < _LONGEST_LINE and re.search(cues.COURT_SIGN, line, re.IGNORECASE):
            # A name may run over two lines, and the second may make it another court's.
            runs_on = re.match(cues.SECOND_LINE_OF_COURT, following, re.IGNORECASE)
            name = (f"{line.rstrip(',.')}, {following}" if runs_on else line).rstrip(".,")
            if ")" not in name:  # old reports put the court and the date in one pair of brackets
                name = name.removeprefix("(")
            if find_court(name).jurisdiction:
                return re.sub("(?i)^in the ", "", name)
    return None


def date(heading: Heading, court: Court) -> str | None:
    lines = [line.text for line in heading.own]
    stated = [_iso(found, court) for line in lines for found in _DECIDED.finditer(line)]
    if stated:
        # A heading keeps the date of an opinion that this one replaces.
        return max(filter(None, stated), default=None) if any(map(_WITHDRAWN.search, lines)) else stated[0]
    for line in lines[:_TOP]:
        if titled := _DATED_TITLE.search(line):
            return iso_date(titled[1])
    for at, (before, line) in enumerate(pairwise(["", *lines])):
        is_labelled = _NOT_THE_DECISION.search(before) and len(before) < 20 and not before[-2:-1].isdigit()
        is_anothers = at >= _TOP and _CASE_NAME.search(line)
        if (bare := _BARE_DATE.search(line)) and not (
            is_labelled or is_anothers or _NOT_THE_DECISION.search(line)
        ):
            return iso_date(bare[1])
    return None


def _iso(found: re.Match[str], court: Court) -> str | None:
    """Write a date in ISO form. The court's country tells whether 03/04/2020 starts with the day."""
    if found["named"]:
        return iso_date(found["named"])
    figures = found["figures"]
    if not re.search(r"\d{4}", figures):
        return None
    return iso_date(figures, date_order(court))


def docket(heading: Heading) -> str | None:
    lines = [line for line in heading.own if not _CITATION_LABEL.match(line.text)]
    for line, after_appeal in lines:
        found = _DOCKET.match(line)
        # Under "On appeal from", only "Case No" or a date of decision shows that the heading has resumed.
        is_own = found and (not after_appeal or found["kind"] or _DECIDED.search(line))
        if found and is_own and not _DOCKET_BELOW.search(found["kind"]):
            return found["number"]
    unlabelled = (_UNLABELLED_DOCKET.fullmatch(line) for line, after_appeal in lines if not after_appeal)
    return next((found["number"] for found in unlabelled if found), None)
