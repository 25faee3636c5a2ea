"""The docket numbers of courts that write in English: one grammar for headings, metadata and queries."""

import re

from legalretrieve_reranker.jurisdictions import listed

_NOT_A_CODE = (
    r"(?i:and|to|of|on|in|at|nos?|dockets?|argued|decided|filed|submitted|term|page|slip|wl"
    r"|jan|feb|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?|oct(?:ober)?|nov|dec"
    r"|january|february|september|november|december)\b"
)
# The letters that stand for a court or a kind of case, as in 21 Civ. 1234 and 2 CA-CR 2014-0193.
_CODE = (
    rf"(?!{_NOT_A_CODE})(?:(?i:civ(?:il)?(?:\. ?a)?|crim|misc|cv|cr|m[cdj]|bk|folio|ca|[bc])"
    r"|(?-i:[A-Z][A-Z.-]{0,7}))\.?"
)
# Only a comma with no space after it marks thousands.
_FIGURE = (
    r"(?:\d{1,3},\d{3}(?!\d)|(?:[A-Za-z][A-Za-z./-]{0,11})?\d[A-Za-z\d]{0,15}+)"
    r"(?:(?:[:/–—-]{1,2}| [–—-] (?=\d)|\.(?=\d))(?:\d{1,3},\d{3}(?!\d)|[A-Za-z\d]{1,16}+)){0,8}+"
)
_NUMBER = rf"(?:{_CODE} ){{0,3}}{_FIGURE}(?:(?: {_CODE}){{1,2}} {_FIGURE}){{0,2}}"
_YEAR = r" (?i:of) \d{4}\b"
# A judge's initials are no part of the key: they change when the case is reassigned.
_INITIALS = r"(?: ?\([A-Za-z/]{1,9}\)|(?:[ /](?-i:[A-Z]{1,4})){1,2}(?=\.?$|,| ?\()){0,3}"
_SIGN = r"(?i:nos?|(?:case|docket|file|appeal|claim|index) number(?:s|\(s\))?|dockets?)(?![A-Za-z])[.: ]{0,4}"
# After a comma may come a citation or a date instead.
_NO_NUMBER = r"\d{1,4} (?!and|to|of|(?!WL)(?:(?i:civ|crim|cr|misc)\.?|(?-i:[A-Z]{1,3})) \d)[A-Za-z]"
_NEXT = rf"(?:,? (?:and|to|&) |[,;] )(?:{_SIGN}){{0,2}}(?!{_NO_NUMBER})"
NUMBERS = rf"{_NUMBER}(?:{_YEAR})?{_INITIALS}(?:{_NEXT}{_NUMBER}(?:{_YEAR})?{_INITIALS}){{0,20}}"
LABELLED = rf"\b{_SIGN}(?P<numbers>{NUMBERS})"
# Forms that are a docket number with no "No." before them.
BARE = (
    r"\b(?:(?:\d:)?\d\d-(?:(?i:[a-z]{2,3})-)?\d{3,5}(?:-[A-Za-z]{2,4}){0,2}"
    r"|\d\d (?i:civ|crim|misc|cv|cr|c)\.? \d{1,5})\b(?: ?\([A-Za-z/]{1,9}\))?"
)

# Some countries name the kind of proceeding or the registry instead, as in W.P.(C) 123/2030.
LOCAL = rf"(?:{'|'.join(listed('heading', 'docket'))})(?P<serial>\d{{1,6}}(?:/| of )(?:19|20)\d\d)"

_WHOLE = re.compile(rf"[A-Za-z .()]{{0,40}}?{LABELLED}|{BARE}|{LOCAL}")
_ONE = re.compile(rf"(?P<number>{_NUMBER}(?:{_YEAR})?){_INITIALS}(?:{_NEXT})?")


def docket_keys(text: str) -> list[str]:
    """Return the keys of a text that is just docket numbers. They repeat from court to court."""
    whole = _WHOLE.fullmatch(text.rstrip("."))
    if not whole:
        return []
    each = _ONE.finditer(whole["numbers"] or whole["serial"] or whole[0])
    numbers = [one["number"].lower().replace(",", "") for one in each]
    # An export writes 0 for a number that it lacks.
    tokens = (re.findall(r"[a-z]+|\d+", one) for one in numbers if re.search("[1-9]", one))
    return list(dict.fromkeys(" ".join(["no", *(token for token in one if token != "of")]) for one in tokens))
