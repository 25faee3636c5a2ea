"""Match a query to a case's name: its title, a form of its caption, or a party."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from legalretrieve_indexer.backends.cards import Card
from legalretrieve_indexer.filtering.phrases import MAX_NAME_LENGTH, Phrase
from legalretrieve_reranker.text.normalise import fold

MAX_CAPTION_LENGTH = 2000
MAX_CLUES = 8  # of each kind, which keeps a request to the backend small
MAX_EXTRA_WORDS = 3  # that a caption typed in lower case may have beyond a title's
HEADING_CHARACTERS, HEADING_LINES = 4000, 15

_HAN = re.compile("[\u3400-\u9fff]")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+|(?<=\b\w)(?:\.\w\b)+)*")
_VERSUS = re.compile(r"(?<=[\s,.])(?:v|[vV][sS]|[vV]ersus|VERSUS|v/s)(?:\.\s*|\s+)")
_CAPITAL_VERSUS = re.compile(r"\sV\.?\s+")  # also an initial, so it counts only if there is no other
_IN_RE = re.compile(r"\W*(?:(?:in )?re|ex parte|(?:in the )?matter of)\b[:.]? ", re.IGNORECASE)
_MATTER = re.compile(r"\((in re [^()]+)\)", re.IGNORECASE)  # Ash v. Birch (In re Ash)
_ROLE = "(?:plaintiff|defendant|appellant|appellee|petitioner|respondent|claimant|applicant|debtor)s?"
_COMPANY = "co|company|corp|corporation|inc|incorporated|llc|llp|ltd|limited|plc|pvt"
_FILLER = re.compile(f"{_ROLE}|{_COMPANY}|the|of|and|et|al|ors|others|anr|another")
_ROLE_BEFORE_VERSUS = re.compile(rf"(?:,\s*|-)(?i:{_ROLE})\W+vs?\b")
_WRAPPED_PARTY = re.compile(rf"\n(?:(?<=[,;&]\n)|(?=\s*(?i:{_ROLE}|et al)))\s*")
_SENTENCE_BREAK = re.compile(r"\b[a-z]{5,}[.?!] [A-Z][a-z]* [a-z]+ [a-z]")
_CITES = re.compile(r"(?:see|cf|in(?! re\b| the matter\b)|under|following|citing)\b", re.IGNORECASE)
_BETWEEN_PARTIES = re.compile(r"[,;&(]|\band\b")
_SPELT_OUT = {"us": ("united", "states"), "usa": ("united", "states")}
_REQUEST = re.compile(
    r"^(?:(?:请|麻烦|帮我|帮忙|我[想要])+(?:查[询找看阅]?|找|检索|搜索)|请问|查询|查找|检索|搜索|[查找](?=一下))"
    r"(?:一下)?[ :,]*"
    r"|^(?:(?:please|find|look up|show me|search for|the case of) )+",
    re.IGNORECASE,
)

# 诉 between two parties, and not in a word such as 起诉 or 诉讼.
_SUES = re.compile("(?<=..)(?<![起上投申告控胜败撤公应抗反自被])诉(?![讼求请称状])(?=..)")
_CHINESE_PROSE = re.compile("[。?!;]|,.*,")
_CHINESE_ENDING = re.compile("(?:一?案|纠纷|(?:判决|裁定|调解|决定)书)$")
_FORM_OF_COMPANY = re.compile("(?:有限|股份|责任|集团|[分支总]?公司)+")
_BEFORE_PARTY = re.compile(r"(?:^|[^\w(]|[_诉与和及号]|[原被]告人?|上诉人|申请人)$")
_AFTER_PARTY = re.compile(r"$|[\W_诉与和及等因犯]|不服|申请")


class Fit(IntEnum):
    """The ways in which words can name a case, loosest first."""

    NONE = 0
    LONGER = 1  # they are a fuller caption than the case's
    PART = 2  # a party, or a shorter caption
    HEADING = 3  # the whole caption at the head of the text
    TITLE = 4


class _Caption(NamedTuple):
    key: str  # letters and digits alone
    sides: list[list[str]]  # the telling words on each side of "v.", or after "In re"; else empty


class CaseName:
    """A query that may name a case. Get one from `name_in`."""

    def __init__(self, typed: str) -> None:
        self._typed, self._plain = typed, _plain(typed)
        self._chinese = bool(_HAN.search(self._plain))
        self._caption = _caption(self._plain)
        self._words = telling_words(self._plain)
        self._stem = re.sub("(?<=..)一?案$", "", self._caption.key)
        self._suit = _SUES.split(self._stem, 1) if not _CHINESE_PROSE.search(self._plain) else []

    @property
    def is_caption(self) -> bool:
        return len(self._suit) == 2 if self._chinese else bool(self._caption.sides)

    @property
    def title_clues(self) -> list[list[str]]:
        """Lists of words. A title that fits has a word of each, or that word's characters in order."""
        if self._chinese:
            # Titles are stored as they were given, perhaps in Traditional characters.
            runs = (re.findall("[\u3400-\u9fff]", text) for text in (self._stem, self._typed))
            stem, typed = ("".join(run) for run in runs)
            at = max(fold(typed).find(stem), 0)
            return [list({stem[:40]: None, typed[at : at + len(stem)][:40]: None})] if stem else []
        groups = self._caption.sides or [[word] for word in self._words[:MAX_CLUES]]
        spelt = _WORD.findall(fold(self._typed).lower())
        accented = {_unaccented(word): word for word in spelt if not word.isascii()}
        return [
            [form for word in group[:MAX_CLUES] for form in _forms(word, accented.get(word))]
            for group in groups
        ]

    @property
    def text_clues(self) -> list[Phrase]:
        """Words that a text has if this caption heads it."""
        if self._chinese:
            return [Phrase(side[:2]) for side in self._suit]
        spelt = set(re.findall(r"\w+", fold(self._typed).lower()))
        sides = ([word for word in side if word in spelt] for side in self._caption.sides)
        longest = (max(side[:MAX_EXTRA_WORDS], key=len) for side in sides if side)
        # The text may have an apostrophe next to either end: O'Dunn, Macy's.
        return [Phrase(re.sub("^[dlo]|s$", "", word) if len(word) > 4 else word) for word in longest]

    def fit(self, card: Card, text: str = "") -> Fit:
        """Return the best fit to the case's title and, if `text` is given, to the caption at its head."""
        causes = card.details.causes
        headed = (min(self._fit(line, causes), Fit.HEADING) for line in _heading_captions(text))
        return max([self._fit(card.title, causes), *headed])

    def may_fit(self, title: str) -> bool:
        """Return False only if neither `fit` nor `is_cause_of` can use the title, whatever the causes."""
        return (self._chinese and self._stem in title) or self._fit(title, ()) > Fit.NONE

    def is_title(self, card: Card) -> bool:
        return _caption(_plain(card.title[:MAX_CAPTION_LENGTH])).key == self._caption.key

    def is_cause_of(self, cards: Iterable[Card]) -> bool:
        """Tell whether this is a cause or charge, which Chinese titles state but which names no one case."""
        return self._chinese and any(self._stem in cause for card in cards for cause in card.details.causes)

    def _fit(self, title: str, causes: tuple[str, ...]) -> Fit:
        plain = _plain(title[:MAX_CAPTION_LENGTH])
        theirs = _caption(plain)
        if theirs.key == self._caption.key:
            return Fit.TITLE
        if self._chinese:
            return Fit.PART if self._is_chinese_part(plain, causes) else Fit.NONE
        ours = self._caption.sides
        if not ours:
            return Fit.PART if self._is_party(plain) else Fit.NONE
        if len(ours) == 1 and (matter := _MATTER.search(plain)):
            theirs = _caption(matter[1])
        if len(ours) != len(theirs.sides):
            return Fit.NONE
        pairs = [(set(our), set(their)) for our, their in zip(ours, theirs.sides, strict=True)]
        if all(our <= their for our, their in pairs):
            return Fit.PART
        if all(their <= our for our, their in pairs):
            # Facts that cite a case have its words too.
            extra = sum(len(our - their) for our, their in pairs)
            if extra <= MAX_EXTRA_WORDS or is_formal(self._plain):
                return Fit.LONGER
        return Fit.NONE

    def _is_party(self, title: str) -> bool:
        """Accept a party's whole name, its start or a surname; not "insurance" for Acme Insurance Co."""
        words, capitalised = self._words, self._plain[0].isupper()
        for party in (one for side in _sides(title) for one in (side, *_BETWEEN_PARTIES.split(side))):
            theirs = telling_words(party)
            if not (words and theirs):
                continue
            personal = len(theirs) <= 3 and len(theirs) == len(_WORD.findall(party))
            short = [word for word in theirs if len(word) > 1]
            if words in (theirs, short) or (personal and capitalised and words == theirs[-1:]):
                return True
            if words == theirs[: len(words)] and capitalised:
                return True
        return False

    def _is_chinese_part(self, title: str, causes: tuple[str, ...]) -> bool:
        stem = self._stem
        if len(stem) < 2 or _FORM_OF_COMPANY.fullmatch(stem):
            return False
        first = self._suit[0] if self.is_caption else stem
        for found in re.finditer(r"[\W_]*".join(map(re.escape, first)), title.lower()):
            before, after = title[: found.start()], title[found.end() :].lower()
            if self.is_caption:
                rest = iter(after)
                if all(character in rest for character in f"诉{self._suit[1]}"):
                    return True
            elif after.startswith(("案", "罪", "纠纷")):
                if stem != self._caption.key and _BEFORE_PARTY.search(before):
                    return True  # the title without its number or a remark
            elif _BEFORE_PARTY.search(before):
                ends = after.startswith(tuple(cause[:2] for cause in causes))
                # Two characters, or a place, begin too many names.
                if ends or _AFTER_PARTY.match(after) or (len(stem) > 2 and stem[-1] not in "省市县区"):
                    return True
        return False


def name_in(query: str) -> CaseName | None:
    """Return the query as a `CaseName`, or None if it is too long or too much like prose."""
    typed = without_request(query) if len(query) <= MAX_CAPTION_LENGTH else ""
    plain = _plain(typed)
    if not _WORD.search(plain) or (_HAN.search(plain) and _CHINESE_PROSE.search(plain.rstrip("。?"))):
        return None
    # In lower case, only "v." tells a long caption from a sentence.
    limit = 2 * MAX_NAME_LENGTH if plain.islower() and _sides(plain) else MAX_NAME_LENGTH
    return CaseName(typed) if len(plain) <= limit or is_formal(plain) else None


def without_request(query: str) -> str:
    """Strip an opening such as 请查 or "find"."""
    text = " ".join(query.split())
    request = _REQUEST.match(fold(text))
    return text[request.end() :] if request else text


def is_formal(line: str) -> bool:
    """Tell whether a line is written as a title, and not as a sentence."""
    if _HAN.search(line):
        return not _CHINESE_PROSE.search(line) and bool(_CHINESE_ENDING.search(line.rstrip(") 》”")))
    if _CITES.match(line) or _SENTENCE_BREAK.search(line):
        return False
    words = [word for word in _WORD.findall(line) if len(word) > 2 and not _FILLER.fullmatch(word)]
    lower = sum(word.islower() for word in words)
    # A full caption may describe its parties: "on behalf of all others similarly situated".
    return lower <= len(words) * (0.6 if _ROLE_BEFORE_VERSUS.search(line) else 0.25)


def caption_sides(title: str, text: str) -> list[list[str]]:
    """Return the one or two sides of an English title, and those of the caption that heads a text."""
    head = _WRAPPED_PARTY.sub(" ", text[:MAX_CAPTION_LENGTH])
    found = map(_sides, [_plain(title[:MAX_CAPTION_LENGTH]), *_heading_captions(head)])
    return [sides for sides in found if sides and all(map(telling_words, sides))]


def _heading_captions(text: str) -> Iterator[str]:
    """Yield the first line of the heading that is a caption. Later ones are cases that it cites."""
    head = fold(text[:HEADING_CHARACTERS])
    # A caption is often set on three lines.
    head = re.sub(r"(?i)\s*\n[\s-]*(?:vs?\.?|versus)[\s-]+|\s+vs?\.?[ ]*\n\s*", " v. ", head)
    for line in [line for line in map(_plain, head.splitlines()) if line][:HEADING_LINES]:
        line = line.strip("#* ")
        if _HAN.search(line):
            if "。" in line:
                return
            if is_formal(line) and (line.endswith("案") or _SUES.search(line) or "与" in line):
                yield line
                return
        elif _sides(line) and is_formal(line):
            yield line
            return


def _plain(text: str) -> str:
    return " ".join(_unaccented(fold(text)).split())


def _unaccented(text: str) -> str:
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _sides(plain: str) -> list[str]:
    for versus in (_VERSUS, _CAPITAL_VERSUS):
        if len(sides := versus.split(plain, 1)) == 2:
            return sides
    return [plain[opening.end() :]] if (opening := _IN_RE.match(plain)) else []


def _caption(plain: str) -> _Caption:
    sides = _sides(plain)
    key = re.sub(r"[\W_]+", "", ("v".join(sides) if len(sides) == 2 else plain).lower())
    telling = [telling_words(side) for side in sides]
    return _Caption(key, telling if all(telling) else [])


def telling_words(text: str) -> list[str]:
    words = (re.sub("['.]", "", word) for word in _WORD.findall(text.lower()))
    return [one for word in words if not _FILLER.fullmatch(word) for one in _SPELT_OUT.get(word, (word,))]


def _forms(word: str, accented: str | None) -> list[str]:
    """Return the ways in which a title may punctuate a word: O'Brien, Macy's, N.L.R.B."""
    forms = [word, *([accented] if accented else [])]
    if len(word) > 2:
        cuts = [1] * (word[0] in "dlo") + [-1] * (word[-1] in "lnst")
        forms += [word[:at] + mark + word[at:] for at in cuts for mark in "'’"]
    if 1 < len(word) <= 5:
        forms.append(".".join(word))
    return forms + [
        form for short, full in _SPELT_OUT.items() if word == full[0] for form in _forms(short, None)
    ]
