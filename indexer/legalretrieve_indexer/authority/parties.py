"""The first party on each side of an English case, by which the instances of one dispute find each other."""

import re

from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_indexer.search.titles import caption_sides, telling_words
from legalretrieve_reranker.citator.mentions import is_government
from legalretrieve_reranker.records import Case

# Marks a key that many unrelated cases share, as those of State v. Smith.
COMMON = "common "
_NEXT_PARTY = re.compile(r",(?! (?i:inc|ltd|llc)\b)|[;(]| (?i:et al)| and (?=[A-Z]\w+ [A-Z])| d/b/a ")
_DATED = re.compile(r" on \d{1,2} \w+,? \d{4}$")
_MIXED = re.compile(r"\b[A-Z][a-z]+\b")
_CAPITALS = re.compile(r"\b(?:Ma?c|De|La)?[A-Z]{3}[A-Z'&,. -]*(?<![ ,])(?![a-z])")
_SMALL = re.compile(r"(?<= )(?:Of|And|The|For)(?= )")
# With no vowel it is an initialism, which stays in capitals.
_CAPITAL_WORD = re.compile(r"LTD|(?=[A-Z]*[AEIOUY])[A-Z]{2,}(?:'S)?")
_FULL_STOP = re.compile(r"(?<=[A-Za-z]{5})\.$")


def party_keys(case: Case, jurisdiction: str | None) -> tuple[str, ...]:
    """One for the title and one for the caption in the text. On appeal the sides may change places."""
    keys = []
    for sides in caption_sides(case.title, case.text):
        firsts = [_first(side) for side in sides]
        words = [telling_words(one) for one in firsts if not is_government(one.title())]
        if words and all(words):
            key = " v ".join(sorted(f"{own[0]} {own[-1]}" for own in words))
            is_common = len(words) == len(words[0]) == 1
            keys.append(COMMON * is_common + digest_of(key + (jurisdiction or "") * is_common)[:20])
    return tuple(dict.fromkeys(keys))


def short_name(case: Case, versus: str) -> str:
    """As a citation names it: by its title, or else by the first parties of its caption."""
    if any(caption_sides(case.title, "")):
        return re.sub(r" (?:vs?|versus)\.? ", f" {versus} ", _DATED.sub("", " ".join(case.title.split())))
    for sides in caption_sides("", case.text):
        names = [_as_cited(_first(side)) for side in sides]
        return f" {versus} ".join(names) if len(names) == 2 else f"In re {names[0]}"
    return case.title


def _first(side: str) -> str:
    return re.sub("(?i)^the ", "", _NEXT_PARTY.split(side.strip(), 1)[0]).strip()


def _as_cited(party: str) -> str:
    """A reporter prints in capitals the part of a name that is cited: Martha C. FENN."""
    if _MIXED.search(party) and (cited := _CAPITALS.search(party)):
        party = cited[0]
    party = _CAPITAL_WORD.sub(lambda found: found[0].capitalize(), _FULL_STOP.sub("", party))
    return _SMALL.sub(lambda found: found[0].lower(), party)
