"""The first party on each side of an English case, by which the instances of one dispute find each other."""

import re

from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_indexer.search.titles import caption_sides, telling_words
from legalretrieve_reranker.citator.mentions import is_government
from legalretrieve_reranker.records import Case

# Marks a key that many unrelated cases share, as those of State v. Smith.
COMMON = "common "
_NEXT_PARTY = re.compile(r",(?! (?i:inc|ltd|llc)\b)|[;(]| (?i:et al)| and (?=[A-Z]\w+ [A-Z])| d/b/a ")


def party_keys(case: Case, jurisdiction: str | None) -> tuple[str, ...]:
    """Make one key for the title and one for the caption. On appeal the sides may change places."""
    keys = []
    for sides in caption_sides(case.title, case.text):
        firsts = [_first(side) for side in sides]
        words = [telling_words(one) for one in firsts if not is_government(one.title())]
        if words and all(words):
            key = " v ".join(sorted(f"{own[0]} {own[-1]}" for own in words))
            is_common = len(words) == len(words[0]) == 1
            keys.append(COMMON * is_common + digest_of(key + (jurisdiction or "") * is_common)[:20])
    return tuple(dict.fromkeys(keys))


def _first(side: str) -> str:
    return re.sub("(?i)^the ", "", _NEXT_PARTY.split(side.strip(), 1)[0]).strip()
