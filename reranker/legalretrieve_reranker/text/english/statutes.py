"""Statutes and their sections, under canonical names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from legalretrieve_reranker.jurisdictions import UNITED_STATES, listed
from legalretrieve_reranker.text.english import cues
from legalretrieve_reranker.text.english.us_codes import code_sections, federal_law

Mention = tuple[int, str]

_REACH = 140  # characters before a statute's "Act" or name that may belong to its name or its sections

# Each pattern starts with a literal, which is searched for several times faster than a choice.
_TITLES = [
    re.compile(r"Act\b(?<=\sAct)"),
    re.compile(r"Code\b(?:\s+of\s+(?:Criminal|Civil)\s+Procedure)?"),
]
_ACRONYMS = [
    re.compile(rf"{letter}(?:{'|'.join(pattern[1:] for pattern in patterns)})\b")
    for letter, patterns in groupby(sorted(listed("statutes", "patterns")), key=lambda pattern: pattern[0])
]
_YEAR = r"(?:,?\s{0,3}\(?(1[789]\d\d|20\d\d)\b\)?)?"
_AFTER_TITLE = re.compile(_YEAR)
_AFTER_TITLE_YEAR = re.compile(r"(?:Act|Code),?\s{1,3}\d{4}")
_CITED_CODE = re.compile(r",?\s{0,3}(?:§|\(?\d{4}\b|of\s\d{4}|Ann\b|[Ss]ec|[Aa]rt(?:icle|\.))")
_INTRODUCED = re.compile(r"\b(?:[Tt]he|of|under)\s+$")
# The name would start a line, or a party's name.
_ENDS_A_HEADING = re.compile(r"(?:^|\n|\bvs?\.?|\b[IVX\dA-Z]{1,4}\.)\s*$")
_STATES = {state for states in UNITED_STATES["circuits"].values() for state in states} | {
    "District of Columbia"
}
_STATE_WORDS = {state.split()[-1] for state in _STATES}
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
_AFTER = re.compile(
    rf"{_YEAR}(?:{'|'.join(listed('statutes', 'after_name'))})?,?\s{{1,3}}{_PROVISIONS}"
    r"(?!,?\s*(?:of\b|[A-Z]))"
)
_NUMBERS = re.compile(rf"{_SUBDIVISION}|({_NUMBER})")

_ORDER_RULE = re.compile(
    r"\b(?:Order|O\.|Or\.)\s{0,3}(\d{1,2}|[IVXL]{1,7})(?:-?([A-C]))?,?\s{0,3}"
    rf"(?:[Rr]ules?|[Rr][Rr]?\.)\s{{0,3}}(?P<list>{_PROVISION}(?:{_LINK}{_PROVISION})*+)"
    r",?\s*(?:of\s+)?(?:the\s+)?$"
)
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_IN_ARTICLES, _IN_ORDERS = listed("statutes", "in_articles"), listed("statutes", "in_orders")


def statutes(text: str) -> Iterator[Mention]:
    """Yield each statute and section that is named, with its offset, in no order."""
    sections = list(code_sections(text))
    codes = {at: section.code for section in sections for at in range(section.start, section.end)}
    yield from ((section.start, section.name) for section in sections)
    for start, end, name in _instruments(text):
        if code := codes.get(end - 1):  # "Penal Code" is but a part of Cal. Penal Code
            yield from [(start, name)] * (name == code)
            continue
        unit = "art." if name in _IN_ARTICLES else "s."
        provisions = [f"{unit} {number}" for number in _provisions(text, start, end)]
        if name in _IN_ORDERS:
            provisions += _rules(text, start)
        yield from ((start, f"{name} {provision}") for provision in provisions)
        # Whose Constitution, and is it a "Constitution Bench"?
        if name != "Constitution" and (provisions or _is_law(name, text, end)):
            yield start, name
    yield from federal_law(text)


def _is_law(name: str, text: str, end: int) -> bool:
    """Tell whether a name is a statute's. "Source Code" and "Dress Code" are not."""
    if not name.endswith(" Code") or name.split()[-2].lower() in cues.CODE_SUBJECTS:
        return True
    return name.removesuffix(" Code") in _STATES or bool(_CITED_CODE.match(text, end))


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
            words = _title_words(text[max(start - _REACH, 0) : start])
            for word in reversed(words):
                start = text.rfind(word, 0, start)
            if words and not _INTRODUCED.search(text, max(start - 8, 0), start):
                words, start = _without_heading(words, text, start, match.start())
            year = next(_AFTER_TITLE.finditer(text, match.end()))[1]
            if name := _name((*words, *match[0].split()), year):
                yield start, match.end(), name


def _without_heading(words: list[str], text: str, start: int, end: int) -> tuple[list[str], int]:
    """Trim a name that no "the" introduces: drop the line above, and a title's "Scope of"."""
    written = text[start:end]
    cut = len(written.rpartition("\n")[0].split()) if text[end - 1] != "\n" else 0
    if cut and not _ENDS_A_HEADING.search(text, max(start - _REACH, 0), start):
        cut = 0
    for at, (word, link) in enumerate(pairwise(words)):
        if link == "of" and word.lower() in cues.ABOUT_A_STATUTE and not _AFTER_TITLE_YEAR.match(text, end):
            cut = max(cut, at + 2)
    if 0 < cut < len(words) - 1 and _INITIAL.fullmatch(words[cut]) and not _INITIAL.fullmatch(words[cut + 1]):
        cut += 1
    for word in words[:cut]:
        start = text.find(word, start) + len(word)
    return words[cut:], text.find(words[cut], start) if cut < len(words) else end


def _title_words(before: str) -> list[str]:
    """Return the capitalised words, and the links between them, with which `before` ends."""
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
    """Return whether a word may stand before `title`, which is in reverse."""
    if word == "the":
        return bool(title) and title[-1] in cues.AFTER_INNER_THE
    if word.endswith(",") and "and" in title:  # Food, Drug, and Cosmetic Act
        word = word[:-1]
    if word in cues.NAME_LINKS:
        return True
    if title and word.endswith(("'s", "s'")) and word[:-2] not in _STATE_WORDS:
        return word[0].isupper() and not cues.OWNERS.isdisjoint((cues.key(word), word[:-2].lower()))
    return bool(_TITLE_WORD.fullmatch(word)) and cues.BEFORE_NAMES.isdisjoint(
        word.lower().replace(".", "").split("-")
    )


@lru_cache(maxsize=10_000)
def _name(words: tuple[str, ...], year: str | None) -> str | None:
    # Ohio's Public Records Act is the Ohio Public Records Act.
    words = tuple(word[:-2] if word.endswith("'s") and word[:-2] in _STATE_WORDS else word for word in words)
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
    return _numbers(match["list"]) if match else []


def _rules(text: str, start: int) -> list[str]:
    """Return the rules cited before a code's name, as in Order XX Rule 12."""
    if not (match := _ORDER_RULE.search(text, max(start - 60, 0), start)):
        return []
    order = match[1]
    if not order.isdigit():
        values = [_ROMAN[letter] for letter in order]
        order = str(sum(-value if value < after else value for value, after in pairwise([*values, 0])))
    return [f"O. {order}{match[2] or ''} r. {number}" for number in _numbers(match["list"])]


def _numbers(provisions: str) -> list[str]:
    return [number.replace("-", "") for number in _NUMBERS.findall(provisions) if number]
