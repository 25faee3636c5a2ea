"""One key for each case number or citation, however it is punctuated."""

import re

from legalretrieve_reranker.details.dockets import docket_keys
from legalretrieve_reranker.text.chinese.citations import cases
from legalretrieve_reranker.text.english.citations import citations
from legalretrieve_reranker.text.english.reporters import is_reporter
from legalretrieve_reranker.text.normalise import fold

_LONGEST = 200
_DASH = re.compile("[\u2010-\u2015]")
_PUNCTUATION = re.compile(r"[\W_]+")
_CHINESE_NUMBER = re.compile(
    r"(?:\w{2,60}?(?:法院|[中高]院|案)(?:作出的?)?)?(?:案号)?((?:19|20)\d\d)年?度?(\w{0,19}?[一-鿿])字?第?0*(\d{1,8})"
    # Only the letter of a procedure shows that digits without 号 are a case number.
    r"(?:号(?:之[一二三四五六七八九十]+)?(?:\w{0,8}(?:判决|裁定|调解|决定)书?)?|(?P<open>))"
)
_CHINESE_KIND = re.compile("[刑民行执商知赔经海破初终再辖财催督保]")
_CHINESE_PROCEDURE = re.compile("[初终再申监提抗复核辖特破更执赔保异恢]$")
_SUFFIX = re.compile(r"(?<=\d)(?:[-、]\d{1,6}){1,9}(?=\s*号)")
_LETTER_O = re.compile(r"o(?=\d)")
_GUIDING = re.compile(
    r"(?:最高(?:人民)?法院?)?(?:指导性?案例第?(\w{1,6}?)(?:号(?:\w{2,80}案)?)?|第?(\w{1,6}?)号指导性?案例)"
    r"|guidingcase(?:no)?(\d{1,3})"
)
_TOKEN = re.compile(r"\b1st\b|[2-5](?:d|nd|rd|th)\b|[a-z]+|\d+")
_CITATION = re.compile(
    r"(?:air )?\d{1,4}(?: \d{1,2})? (?P<reporter>[a-z][a-z0-9]{0,19})(?: \d{1,2})? \d{1,8}"
)
_NO_REPORTER = re.compile(
    r"jan|feb|march|apr|may$|june?$|july?$|aug|sept?(?:ember)?$|oct|nov|dec|(?:usc|cfr|to|and|of)$"
)
_CASE_NAME = re.compile(r"^(?:.{1,80}? v(?:s|ersus)?\.? |in re )\D{1,80}", re.IGNORECASE)
_TRAILER = re.compile(
    r"(?<=\d)(?:,? at \d+|, \d{1,5}(?:-\d+)?)?(?: ?\([^()]{1,40}\))?(?:,? (?:at )?\[\d+\])?\.?$"
)


def reference_keys(text: str) -> list[str]:
    """Return the keys of a text that is just a case number, a guiding-case number or citations; else none."""
    if len(text) > _LONGEST:
        return []
    plain = " ".join(_DASH.sub("-", fold(text)).split())
    if key := _chinese_key(plain):
        return [key]
    if dockets := docket_keys(plain):
        return dockets
    plain = _TRAILER.sub("", _CASE_NAME.sub("", plain))
    if docket_keys(plain):
        return []  # 21 Civ. 1234 only looks like a citation, and the name before it still matters
    keys = [_citation_key(part) for part in re.split("[;,:]", plain) if part.strip()]
    if not all(keys):
        keys = [_citation_key(plain)]
    return list(dict.fromkeys(filter(None, keys)))


def number_keys(number: str) -> list[str]:
    """Return the keys of what is known to be a case's number, which then needs no "No." before it."""
    return reference_keys(number) or docket_keys(number) or docket_keys(f"No. {number}")


def cited_key(name: str) -> str:
    """Return the key of a name that the analysis has already made canonical."""
    return _spelt(name) if name.isascii() else _chinese_key(name) or name


def guiding_key(number: int) -> str:
    return f"指导案例{number}号"


def _chinese_key(text: str) -> str | None:
    bare = _PUNCTUATION.sub("", _SUFFIX.sub("", text)).lower()
    if guiding := _GUIDING.fullmatch(bare):
        return next(iter(cases(f"指导案例{guiding[guiding.lastindex or 0]}号")), None)
    number = _CHINESE_NUMBER.fullmatch(_LETTER_O.sub("0", bare))
    if number and (_CHINESE_KIND if number["open"] is None else _CHINESE_PROCEDURE).search(number[2]):
        return f"({number[1]}){number[2]}{number[3]}号"
    return None


def _citation_key(text: str) -> str | None:
    key = _spelt(text)
    citation = _CITATION.fullmatch(key)
    # "Or" with a capital is Oregon's reporter.
    if not (citation and text.isascii()) or _NO_REPORTER.match(citation["reporter"]) or " or " in text:
        return None
    # Known reporters have several spellings, and several places for the volume.
    for spelling in (text, text.upper()):
        for _, name in citations(spelling):
            return _spelt(name)
    reporter = citation["reporter"]
    is_abbreviation = "." in text or not text.islower() or len(reporter) <= 4
    return key if is_abbreviation or is_reporter(reporter) else None


def _spelt(text: str) -> str:
    """Return a citation with its numbers set apart, and the letters between them run together."""
    tokens = _TOKEN.findall(text.lower())
    return " ".join(
        "".join(f" {token.lstrip('0') or 0} " if token.isdigit() else token for token in tokens).split()
    )
