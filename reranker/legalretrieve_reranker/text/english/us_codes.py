"""Sections of the codes of the United States and its states, and the federal rules."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from legalretrieve_reranker.jurisdictions import UNITED_STATES, spellings
from legalretrieve_reranker.text.english import cues


def _last_letter(name: str) -> str:
    return name.rstrip(".")[-1]


_DATA = UNITED_STATES["statutes"]
_REACH = 70  # characters before a section sign that may belong to the code's name
_LIST = r"(?:(?:\(\w{{1,4}}\))*(?:,|,?\sand|\s&)\s{0}\b(?!\s[A-Z]))*"

_US_SECTION = r"\d+(?:\.\d+)?[a-z]{0,3}(?:(?<=[a-z])-\d+)?"
_US_SECTIONS = (
    rf"[.,]{{0,2}}\s{{0,3}}(?:(?P<many>§\s?§)|§|[Ss]ec(?:tions?|s?\.))?\s{{0,3}}(?P<first>{_US_SECTION})"
    rf"(?(many)(?P<rest>{_LIST.format(_US_SECTION)}))"
)
_FEDERAL_CODES = {
    "U.S.C.": re.compile(rf"U(?:\.?\s?S\.?\s?C(?:ode|\.?\s?[AS]\b)?|nited\s+States\s+Code){_US_SECTIONS}"),
    "C.F.R.": re.compile(rf"C\.?\s?F\.?\s?R{_US_SECTIONS}"),
}
_TITLE = re.compile(r"\b(\d{1,3}(?:-?[A-Z])?),?\s{0,3}$")
_US_TITLE = re.compile(r"\b(\d{1,2}),?\s{0,3}$")
_FURTHER_US_SECTION = re.compile(rf"\s({_US_SECTION})")
_PUBLIC_LAW = re.compile(r"Pub(?:\.\s?L\.?|lic\s+Law)\s{0,3}(?:No\.?\s{0,3})?(\d{1,3})[-–](\d{1,4})\b")
_FEDERAL_RULE = re.compile(
    r"Fed(?:\.\s?R(?:ules?)?\.?\s?|eral\s+Rules?\s+of\s+)(Civ|Cri|App|Evi|Ban)[a-z]*\.?"
    r"(?:\s?P(?:roc(?:edure)?)?\b\.?)?(?:\s{0,3}(\d+(?:\.\d)?))?"
)
_RULE_BEFORE = re.compile(r"Rule\s+(\d+(?:\.\d)?)(?:\s?\(\w{1,4}\))*(?:,|\s+of\s+the)\s+$")
_AMENDMENT = re.compile(r"Amendment\b(?!\)|\s+Act)")

_SECTION = r"\d{1,6}[A-Za-z]{0,2}(?:[-–.:/]\d{1,6}[A-Za-z]{0,2}){0,4}"
# Most signs follow a federal code or a plain word, which the search itself passes over.
_SIGNED = re.compile(
    r"§(?<!U\.S\.C\. §)(?<!C\.F\.R\. §)(?<! [a-z]{2} §)(?<! [a-z]{3} §)(?<! [a-z]{4} §)(?<! [a-z]{5} §)"
    rf"(?P<many>\s?§)?\s{{0,3}}(?P<first>{_SECTION})(?(many)(?P<rest>{_LIST.format(_SECTION)}))"
)
_ARTICLE = re.compile(rf"art\.(?<=[ .,]art\.)\s(?P<first>{_SECTION})(?P<rest>)")
# One search for each last letter, which is a literal to skip to.
_UNSIGNED = [
    re.compile(
        rf"{letter}\.?(?=\s\d)(?:{'|'.join(f'(?<={re.escape(name)})' for name in names)})"
        rf"\s(?P<first>{_SECTION})"
    )
    for letter, names in groupby(sorted(_DATA["unsigned"], key=_last_letter), key=_last_letter)
]
_FURTHER_SECTION = re.compile(rf"\s({_SECTION})")
_DIVISION = re.compile(r",?\s?\b(tit|ch?)\.\s?(\d{1,4}(?:-?[A-Z])?)$")
# Read backwards from the section, since a search for where a name starts would try every capital.
_NAME_REVERSED = re.compile(r"(?:\s{0,2}+,?+(?:\.?+[A-Za-z']{0,14}[A-Z]|&|dna(?= ))){1,12}")
_NAME_WORD = re.compile(r"[A-Z][A-Za-z']*\.?|&|and")


class CodeSection(NamedTuple):
    """A cited section. The code's name starts at `start`, and the section's number at `end`."""

    start: int
    end: int
    code: str
    name: str


def federal_law(text: str) -> Iterator[tuple[int, str]]:
    for code, pattern in _FEDERAL_CODES.items():
        for match in pattern.finditer(text):
            if title := _US_TITLE.search(text, max(match.start() - 6, 0), match.start()):
                for section in (match["first"], *_FURTHER_US_SECTION.findall(match["rest"] or "")):
                    yield match.start(), f"{title[1]} {code} § {section}"
    for match in _PUBLIC_LAW.finditer(text):
        yield match.start(), f"Pub. L. {match[1]}-{match[2]}"
    for match in _FEDERAL_RULE.finditer(text):
        before = _RULE_BEFORE.search(text, max(match.start() - 40, 0), match.start())
        if number := before[1] if before else match[2]:
            yield match.start(), f"{_DATA['federal_rules'][match[1].lower()]} {number}"
    for match in _AMENDMENT.finditer(text):
        before_words = text[max(match.start() - 16, 0) : match.start()].split()
        if before_words and before_words[-1] in cues.AMENDMENTS:
            yield match.start(), f"{before_words[-1]} Amendment"


def code_sections(text: str) -> Iterator[CodeSection]:
    """Yield the sections of every code but the U.S.C. and the C.F.R."""
    for unit, pattern in (("§", _SIGNED), ("art.", _ARTICLE)):
        for match in pattern.finditer(text):
            numbers = [match["first"], *_FURTHER_SECTION.findall(match["rest"] or "")]
            yield from _sections(text, match.start(), unit, numbers)
    for pattern in _UNSIGNED:
        for match in pattern.finditer(text):
            yield from _sections(text, match.start("first"), "§", [match["first"]])


def _sections(text: str, end: int, unit: str, numbers: list[str]) -> Iterator[CodeSection]:
    reach = max(end - _REACH, 0)
    before = text[reach:end].rstrip(", \r\n")
    if division := _DIVISION.search(before, max(len(before) - 14, 0)):
        before = before[: division.start()]
    if not (written := _NAME_REVERSED.match(before[::-1])) or not (found := _code(written[0][::-1])):
        return
    code, is_titled, length = found
    start, name = reach + len(before) - length, code
    # A title stands before the name or after it: 12 V.S.A., Vt. Stat. Ann. tit. 12.
    title = _TITLE.search(text, max(start - 8, 0), start) if is_titled else None
    if division:
        name = f"{code} {'tit' if division[1] == 'tit' else 'ch'}. {division[2]}"
    elif title:
        name = f"{code} tit. {title[1]}" if is_titled == "after" else f"{title[1]} {code}"
    for number in numbers:
        yield CodeSection(start, end, code, f"{name} {unit} {number.replace('–', '-')}")


@lru_cache(maxsize=10_000)
def _code(written: str) -> tuple[str, str, int] | None:
    """Return the code with which `written` ends, where its title stands, and the length of its name."""
    codes, by_subject = _tables()
    words = list(_NAME_WORD.finditer(written))
    for at, first in enumerate(words):
        rest = [word[0] for word in words[at:]]
        length = len(written) - first.start()
        if known := codes.get(_key(rest)):
            return *known, length
        spelt = (word.capitalize() if word != "and" else "&" for word in rest if word.rstrip(".") != "Ann")
        name = re.sub(r"\b([A-Z]\.) (?=[A-Z]\.)", r"\1", " ".join(spelt))
        if any(name.startswith(f"{state} ") and noun in rest for state, noun in by_subject):
            return name, "", length
    return None


def _key(words: list[str]) -> str:
    """Return a code's key without "Ann." or "Serv.", since an annotated edition has the same sections."""
    return cues.key("".join(word for word in words if word.rstrip(".") not in ("Ann", "Serv")))


@cache
def _tables() -> tuple[dict[str, tuple[str, str]], list[tuple[str, str]]]:
    """Return the codes by key, and the state and noun of those that name a subject, as Cal.

    Penal Code does.
    """
    import reporters_db

    codes: dict[str, tuple[str, str]] = {}
    by_subject = []
    for name in sorted(reporters_db.LAWS.keys() - _FEDERAL_CODES.keys(), key=lambda name: (len(name), name)):
        for law in reporters_db.LAWS[name]:
            forms = " ".join(law["regexes"])
            if "$law_subject" in forms and law["cite_type"] == "leg_statute":
                state, noun, *_ = name.split()
                by_subject.append((state, noun))
            elif "§" in forms or "(?P<article>" in forms or "$law_section" in forms:
                title = "before" if forms.startswith("(?P<") else "after" if "tit" in forms else ""
                for spelling in (name, *law["variations"]):
                    codes.setdefault(_key(_NAME_WORD.findall(spelling)), (name, title))
    for spelling, name in spellings(_DATA["codes"]).items():
        codes[cues.key(spelling)] = codes.get(_key(_NAME_WORD.findall(name)), (name, ""))
    return codes, by_subject
