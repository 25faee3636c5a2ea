"""The one defendant whose conviction or sentence an appeal court affirms."""

import re
from typing import Any

from legalretrieve_reranker.details.english.opinion import Opinion
from legalretrieve_reranker.details.records import Defendant
from legalretrieve_reranker.text.english.amounts import quantities
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.measures import plain_number

_LONGEST_TERM = 60
_SEVERAL = re.compile(r"\bet al|\band\b(?!\s(?:appell|respond))|;|defendants|appellants", re.IGNORECASE)
_ROLE = re.compile(r",|\b(?:defendant|appell|respondent|petitioner)", re.IGNORECASE)
_CONVICTED = re.compile(
    r"\bconvicted|\bconvictions?\b|(?:pleaded|pled|found\s+\w*)\s*guilty|guilty\s+plea|(?:his|her)\s+sentence",
    re.IGNORECASE,
)
_UNDONE = re.compile(
    r"(?:grant|order)\w+ (?:\w+ ){0,3}new trial|Court of Appeals (?:\w+ )?reversed"
    r"|(?:State|government|Commonwealth|People) appeal",
    re.IGNORECASE,
)
_SENTENCED = re.compile(
    r"sentenced\s+(?:[\w'-]+\s+){0,3}?to\s+(?:serve\s+)?(?:a\s+(?:\w+\s+)?(?:term|sentence)\s+of\s+)?(?:imprisonment\s+(?:for|of)\s+)?"
    r"|(?:imposed|received)\s+a\s+(?:\w+\s+)?sentence\s+of\s+"
)
_NOT_ONE_TERM = re.compile(
    r"consecutive|suspend|probation|prior|previous|\beach\b|not (?:less|more) than"
    r"|(?:years?|\d|one|two|five|ten) to \w+ years"
)


def conviction(opinion: Opinion) -> dict[str, Any]:
    """Return values for fields of `Details`. Only a single fixed term is read."""
    text, parties, opening = opinion.text, opinion.parties, opinion.opening
    accused = " ".join(parties.halves[1 - (parties.prosecutor or 0)].split())
    told = next((span for span in opening if _CONVICTED.search(text, *span)), None)
    name = _ROLE.split(accused)[0].strip(" .")
    if not (told and name) or _SEVERAL.search(accused) or parties.appealing == parties.prosecutor:
        return {}
    if any(_UNDONE.search(text, *span) for span in opening):
        return {}
    terms: dict[float | None, tuple[Span, Span]] = {}
    for span in opinion.early:
        for cue in _SENTENCED.finditer(text, *span):
            term = next(quantities(text[cue.end() : min(cue.end() + _LONGEST_TERM, span[1])]), None)
            is_fixed = (
                term and term.span[0] == 0 and term.unit == "month" and not _NOT_ONE_TERM.search(text, *span)
            )
            months = plain_number(term.value) if term and is_fixed else None
            terms.setdefault(months, (span, (cue.start(), cue.end() + (term.span[1] if term else 0))))
    if len(terms) != 1 or None in terms:
        return {"defendants": (Defendant(name, (), told, True),)}
    [(months, (sentence, words))] = terms.items()
    return {"defendants": (Defendant(name, (), sentence, True, "imprisonment", months, penalty_span=words),)}
