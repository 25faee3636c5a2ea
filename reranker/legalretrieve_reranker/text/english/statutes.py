"""Statutes and their sections, under canonical names."""

import re
from collections.abc import Iterator
from functools import lru_cache

from legalretrieve_reranker.text.english import cues

Mention = tuple[int, str]

_REACH = 140  # characters before a statute's "Act" or name that may belong to its name or its sections

# Each pattern starts with a literal, which is searched for several times faster than a choice.
_TITLES = [
    re.compile(r"Act\b(?<=\sAct)"),
    re.compile(r"Code\b(?:\s+of\s+(?:Criminal|Civil)\s+Procedure)?"),
]
_ACRONYMS = [re.compile(rf"{name}\b") for name in cues.ACRONYMS]
_YEAR = r"(?:,?\s{0,3}\(?(1[789]\d\d|20\d\d)\b\)?)?"
_AFTER_TITLE = re.compile(_YEAR)
_TITLE_WORD = re.compile(r"[A-Z][A-Za-z']+(?:-[A-Za-z']+)*|(?:[A-Z]r?\.)+[A-Z]?")
_INITIAL = re.compile(r"[A-Z]\.")
_STATE_INITIALS = re.compile(r"^[A-Z]\.? ?P\b\.?")
_LOWER_CASE_WORD = re.compile(r"\b[a-z]+\b")
_OPENING_MARKS = "\"'“(["
_SMALL = cues.NAME_LINKS | {"the", "in", "or"}

_NUMBER = r"\d{1,4}(?:-?[A-Z]{1,2}(?![A-Za-z.])|-?[A-Z](?![A-Za-z]|\.\s?[A-Z]\.))?+(?!\d|\.\d)"
_SUBDIVISION = r"\s?\(\w{1,5}\)|,?\s+[Pp]art[\s-]I{1,2}\b"
_PROVISION = rf"{_NUMBER}(?:{_SUBDIVISION})*+"
_LABEL = r"(?:[Ss]ections?|[Ss]ecs?\b\.?|[Uu]/[Ss]s?\.?|[Ss][Ss]?\b\.?|§§?|[Aa]rticles?|[Aa]rts?\b\.?)\s{0,3}"
_LINK = r"\s{0,3}(?:,\s{0,3}and|,|/|&|and|or|read\s+with|r/w\.?)\s{0,3}"
_PROVISIONS = rf"(?<![\w.'-]){_LABEL}(?P<list>{_PROVISION}(?:{_LINK}(?:{_LABEL})?{_PROVISION})*+)"
_BEFORE = re.compile(rf"{_PROVISIONS},?\s*(?:of\s+)?(?:the\s+)?$")
_MAY_PRECEDE = re.compile(r"[\d)A-Z],?\s*(?:of\s+)?(?:the\s+)?$")
# What is followed by "of" or a name belongs to another statute.
_AFTER = re.compile(rf"{_YEAR},?\s{{1,3}}{_PROVISIONS}(?!,?\s*(?:of\b|[A-Z]))")
_NUMBERS = re.compile(rf"{_SUBDIVISION}|({_NUMBER})")

_US_SECTION = r"\d+(?:\.\d+)?[a-z]{0,3}(?:(?<=[a-z])-\d+)?"
_US_SECTIONS = (
    rf"\.?\s{{0,3}}(?:(?P<many>§\s?§)|§|[Ss]ec(?:tion|\.))?\s{{0,3}}(?P<first>{_US_SECTION})"
    rf"(?(many)(?P<rest>(?:(?:\(\w{{1,4}}\))*(?:,|,?\sand|\s&)\s{_US_SECTION}\b(?!\s[A-Z]))*))"
)
_US_CODES = {
    "U.S.C.": re.compile(rf"U\.?\s?S\.?\s?C(?:\.?\s?[AS]\b)?{_US_SECTIONS}"),
    "C.F.R.": re.compile(rf"C\.?\s?F\.?\s?R{_US_SECTIONS}"),
}
_US_TITLE = re.compile(r"\b(\d{1,2})\s{0,3}$")
_FURTHER_US_SECTION = re.compile(rf"\s({_US_SECTION})")
_FEDERAL_RULE = re.compile(
    r"Fed(?:\.\s?R(?:ules?)?\.?\s?|eral\s+Rules?\s+of\s+)(Civ|Cri|App|Evi|Ban)[a-z]*\.?"
    r"(?:\s?P(?:roc(?:edure)?)?\b\.?)?(?:\s{0,3}(\d+(?:\.\d)?))?"
)
_RULE_BEFORE = re.compile(r"Rule\s+(\d+(?:\.\d)?)(?:\s?\(\w{1,4}\))*(?:,|\s+of\s+the)\s+$")
_AMENDMENT = re.compile(r"Amendment\b(?!\)|\s+Act)")


def statutes(text: str) -> Iterator[Mention]:
    """Each statute and section that is named, with its offset, in no order."""
    for start, end, name in _instruments(text):
        unit = "art." if name in cues.IN_ARTICLES else "s."
        for number in _provisions(text, start, end):
            yield start, f"{name} {unit} {number}"
        if name != "Constitution":  # whose, and is it a "Constitution Bench"?
            yield start, name
    yield from _federal_law(text)


def _instruments(text: str) -> Iterator[tuple[int, int, str]]:
    for pattern in _ACRONYMS:
        for match in pattern.finditer(text):
            if not text[match.start() - 1 : match.start()].isalpha():
                yield match.start(), match.end(), cues.STATUTES[cues.key(match[0])]
    for pattern in _TITLES:
        for match in pattern.finditer(text):
            start = match.start()
            if match[0] == "Act" and text.endswith(" the ", 0, start):
                continue
            before = text[max(start - _REACH, 0) : start]
            words = _title_words(before)
            year = next(_AFTER_TITLE.finditer(text, match.end()))[1]
            if name := _name((*words, *match[0].split()), year):
                for word in reversed(words):
                    start = text.rfind(word, 0, start)
                yield start, match.end(), name


def _title_words(before: str) -> list[str]:
    """The capitalised words, and the links between them, with which `before` ends."""
    title: list[str] = []
    bracketed = False
    for word in reversed(before.rpartition("\n\n")[2].split() if before[-1:].isspace() else ()):
        bracketed = bracketed or word.endswith(")")
        bare = word.strip("(),") if bracketed else word.lstrip(_OPENING_MARKS)
        if not (_belongs(bare, title) or (bracketed and bare.islower())):
            break
        title.append(word)
        if bracketed:
            bracketed = not word.startswith("(")
        elif bare != word:
            break
    while title and (title[-1].islower() or title[-1] == "&"):
        title.pop()
    if len(title) > 1 and _INITIAL.fullmatch(title[-1]) and not _INITIAL.fullmatch(title[-2]):
        title.pop()  # a heading's letter
    spelt = " ".join(reversed(title))
    if bracketed or (title and title[0] in cues.NAME_LINKS) or (spelt.startswith("(") and ")" in spelt):
        return []
    return title[::-1]


def _belongs(word: str, title: list[str]) -> bool:
    """Whether a word may stand before `title`, which is in reverse."""
    if word == "the":
        return bool(title) and title[-1] in cues.AFTER_INNER_THE
    if word.endswith(",") and "and" in title:  # Food, Drug, and Cosmetic Act
        word = word[:-1]
    if word in cues.NAME_LINKS:
        return True
    return bool(_TITLE_WORD.fullmatch(word)) and cues.BEFORE_NAMES.isdisjoint(
        word.lower().replace(".", "").split("-")
    )


@lru_cache(maxsize=10_000)
def _name(words: tuple[str, ...], year: str | None) -> str | None:
    spelt = " ".join(words).lstrip(_OPENING_MARKS)
    if known := cues.STATUTES.get(cues.key(f"{spelt} {year}")) or cues.STATUTES.get(cues.key(spelt)):
        return known
    title = spelt.rpartition(" ")[0]
    if not title or title.isupper() or cues.key(title) in cues.POINTERS:
        return None
    spelt = _STATE_INITIALS.sub(lambda match: cues.STATE_INITIALS.get(cues.key(match[0]), match[0]), spelt)
    spelt = " ".join(re.sub("[',]", "", spelt).replace("-", " ").replace("&", "and").split())
    return _LOWER_CASE_WORD.sub(lambda match: match[0] if match[0] in _SMALL else match[0].title(), spelt)


def _provisions(text: str, start: int, end: int) -> list[str]:
    match = None
    if _MAY_PRECEDE.search(text, max(start - 16, 0), start):
        match = _BEFORE.search(text, max(start - _REACH, 0), start)
    match = match or _AFTER.match(text, end)
    return [number.replace("-", "") for number in _NUMBERS.findall(match["list"]) if number] if match else []


def _federal_law(text: str) -> Iterator[Mention]:
    for code, pattern in _US_CODES.items():
        for match in pattern.finditer(text):
            if title := _US_TITLE.search(text, max(match.start() - 6, 0), match.start()):
                for section in (match["first"], *_FURTHER_US_SECTION.findall(match["rest"] or "")):
                    yield match.start(), f"{title[1]} {code} § {section}"
    for match in _FEDERAL_RULE.finditer(text):
        before = _RULE_BEFORE.search(text, max(match.start() - 40, 0), match.start())
        if number := before[1] if before else match[2]:
            yield match.start(), f"{cues.FEDERAL_RULES[match[1].lower()]} {number}"
    for match in _AMENDMENT.finditer(text):
        before_words = text[max(match.start() - 16, 0) : match.start()].split()
        if before_words and before_words[-1] in cues.AMENDMENTS:
            yield match.start(), f"{before_words[-1]} Amendment"
