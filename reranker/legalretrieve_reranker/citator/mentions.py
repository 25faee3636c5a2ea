"""An English judgment's mentions of others: by a full citation, or elsewhere by the short name."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from legalretrieve_reranker.text.english.citations import citations
from legalretrieve_reranker.text.language import Span

_LONGEST_NAME = 160
_NAME_LEAD = 12  # as of "State v. "
_CAPTION = 400  # characters, in which a name is that of one of the case's own parties

_PINS = (
    r"(?:(?:,? at|,| &| and)\s{0,2}(?:pp?\. ?|pages? |paras?\.? )?"
    r"[*¶]{0,2}\d{1,5}(?:[-–]\d{1,5})?\b(?: ?nn?\. ?\d+)?)*"
)
_AFTER = re.compile(rf"{_PINS}\]?(?:,?\s?\([^()]{{0,40}}\d{{4}}\))?")
_PARALLEL = re.compile(rf"{_PINS}[\s,;:=\[(]{{1,5}}")
_REVIEW_REFUSED = re.compile(
    r"(?: ?\([^()]{1,20}\))?, (?:cert|rev|review|reh'g|appeal)\.? (?:denied|den\.|dismissed),? "
)
_BEFORE = re.compile(r"[\s,:\[(]*(?:\([^()]{0,30}\d{4}\)[\s,\[(]*)?$")
_TOKEN = re.compile(r"\S+")
_VERSUS = re.compile(r"\s(?:v|vs|V|Vs|versus)\.?\s")
_TITLED = re.compile(r"\s(?:[vV]s?|versus|[Rr]e|parte|Matter)\b")
_LINKS = (
    r"vs?\.?|versus|of|&|and|the|for|ex|rel\.|re|parte|p\.?|plc|\(No\.?|\d\)|et|al\.?,?|de|del|van|etc\.?,?"
)
_IS_LINK = re.compile(_LINKS)
_SIGNAL = re.compile(
    r"\W*(?:See|Cf|But|Accord|Compare|Contra|In|Under|Also|And|As|Although|While|Because|Since|Unlike|Like|Both"
    r"|Thus|However|If|Following|Citing|Applying|Neither|Nor|After|Before|Until|To|From|Per|Id|E\.g|Court|L?JJ?|Lord|Lady)\W*"
)
_COMPANY = re.compile(r"Inc|Co\b|Corp|Ltd|L\.?L\.?[CP]|N\.A|Jr|et$")
_NAME = re.compile(r"[A-Z][A-Za-z'-]+[a-z]\b(?!\.)")
_TITLES = re.compile(
    r"(?:(?:In re|Ex parte|Matter of|The|Mrs?|Dr|Smt|Shri|Sri|M/s|Messrs)\b\.? ?)*", re.IGNORECASE
)
_GOVERNMENT = re.compile(
    r"(?:United States|U\. ?S\.(?:A\.)?|State|People|Commonwealth|Com\.|Commissioner|Union"
    r"|R\.?|Regina|Rex|Queen)"
    r"(?:$|,| [Oo]f | [Ee]x [Rr]el| \()"
)
_OFFICE = re.compile(r"(?:City|County|Secretary|Attorney|Director)\b")
_REST_OF_NAME = re.compile(
    r"(?: [A-Z][\w'&-]+){0,4}(?:\.? vs?\.? (?P<other>[A-Z][\w'&.-]*)(?: (?:of )?[A-Z][\w'&.-]*){0,4})?"
    r"(?:'s?)?(?: case)?(?:,? \(?supra\)?)?(?:, \d+ [A-Z][\w. ]{1,14}?,? at (?:p\. )?\d+(?:[-–]\d+)?)*"
)


class CaseMention(NamedTuple):
    """`cited` has the case's parallel citations. `name` is as written here, and empty in a short mention."""

    start: int
    end: int
    cited: tuple[str, ...]
    name: str = ""


def mentions(text: str, parts: Iterable[Span] | None = None) -> list[CaseMention]:
    """List a folded text's mentions in order, without overlaps. With `parts`, read only their citations."""
    full = [one for part in parts or [(0, len(text))] for one in _full_mentions(text, *part)]
    found: list[CaseMention] = []
    for mention in sorted([*full, *_short_mentions(text, full)], key=lambda one: (one.start, not one.name)):
        if not found or found[-1].end <= mention.start:
            found.append(mention)
        elif mention.name and not found[-1].name:
            found[-1] = mention
    return found


def namesakes(text: str, part: Span) -> Iterator[int]:
    """Yield where a part's capitalised words, outside its citations, may stand in a case's name."""
    edges = [
        part[0],
        *(edge for one in _full_mentions(text, *part) for edge in (one.start, one.end)),
        part[1],
    ]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    for word in {word for gap in gaps for word in _NAME.findall(text, *gap)}:
        if not _is_common(word, text):
            for at in offsets(word, text):
                if _TITLED.search(text, max(at - _NAME_LEAD, 0), at + _LONGEST_NAME // 2):
                    yield at


def _full_mentions(text: str, first: int, stop: int) -> list[CaseMention]:
    """Find each run of parallel citations, from the case's name to its pin cites and year."""
    runs: list[tuple[int, int, tuple[str, ...]]] = []
    for offset, name in citations(text[first:stop]):
        at = first + offset
        page = re.split("[ -]", name)[-1]
        end = text.find(page, at + len(name) // 2) + len(page)
        if runs and _PARALLEL.fullmatch(text, runs[-1][1], at):
            runs[-1] = runs[-1][0], max(end, at), (*runs[-1][2], name)
        else:
            runs.append((at, max(end, at), (name,)))
    last = first
    found: list[CaseMention] = []
    for at, end, cited in runs:
        start, named = _name_before(text, max(last, at - _LONGEST_NAME), max(at, last))
        is_history = bool(found and _REVIEW_REFUSED.fullmatch(text, last, at))
        last = after.end() if (after := _AFTER.match(text, end)) else end
        # In "cert. denied, 501 U.S. 1259, overruled by", the case is overruled, not the refusal.
        if is_history:
            found[-1] = found[-1]._replace(end=last)
        else:
            found.append(CaseMention(start, last, cited, " ".join(text[start:named].split())))
    return found


def parties(name: str) -> list[str]:
    """Return the one or two sides of a case's name."""
    return [_TITLES.sub("", side.strip(), 1) for side in _VERSUS.split(name, 1)]


def is_government(party: str) -> bool:
    return bool(_GOVERNMENT.match(party))


def _is_common(word: str, text: str) -> bool:
    return f" {word.lower()} " in text


def _is_public(party: str) -> bool:
    """Tell whether a party is a public body, by whose name no case is known."""
    return is_government(party) or bool(_OFFICE.match(party)) or party == "United"


def _name_before(text: str, first: int, at: int) -> tuple[int, int]:
    gap = _BEFORE.search(text, max(first, at - 45), at)
    start = stop = gap.start() if gap else at
    following, is_past_versus = "", False
    for token in reversed(list(_TOKEN.finditer(text, first, stop))):
        word = token[0]
        if _IS_LINK.fullmatch(word):
            if word == "and" and is_past_versus:
                break
            is_past_versus = is_past_versus or word.startswith("v")
        elif word == "In" and following == "re":
            return token.start(), stop
        elif word.lstrip('("“')[:1].isupper() and not _SIGNAL.fullmatch(word):
            ends_clause = word.endswith((",", ";", ":", '"', "”")) or (word.endswith(".") and len(word) > 7)
            if (
                ends_clause
                and is_past_versus
                and not (_COMPANY.match(following) or following.startswith("v"))
            ):
                break
            start = token.start() + (not word[0].isalpha())
        elif not (word[0] == "*" and word[1:].isdigit()):
            break
        following = word
    return (start, stop) if start < stop else (at, at)


def _short_mentions(text: str, full: list[CaseMention]) -> Iterator[CaseMention]:
    """Find mentions by a short name that is no common word, and that fits one cited case alone."""
    named: dict[str, CaseMention | None] = {}
    for one in full:
        sides = parties(one.name)
        is_titled = sides != [one.name]
        if is_titled and (first := _NAME.match(sides[-1] if _is_public(sides[0]) else sides[0])):
            known = named.setdefault(first[0], one)
            if known and set(known.cited).isdisjoint(one.cited):
                named[first[0]] = None
    caption = text[:_CAPTION].lower()
    for word, mention in named.items():
        if mention is None or word.lower() in caption or _is_public(word) or _is_common(word, text):
            continue
        for at in offsets(word, text):
            rest = _REST_OF_NAME.match(text, at + len(word))
            is_whole = not (text[at - 1].isalnum() or text[at + len(word) : at + len(word) + 1].isalnum())
            if rest and is_whole and (rest["other"] or "").rstrip(".") in mention.name:
                lead = mention.name[: max(mention.name.find(word), 0)]
                if text.endswith(lead, 0, at):
                    yield CaseMention(at - len(lead), rest.end(), mention.cited)
                elif not text.endswith(("v. ", "vs "), 0, at):
                    yield CaseMention(at, rest.end(), mention.cited)


def offsets(word: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        yield at
