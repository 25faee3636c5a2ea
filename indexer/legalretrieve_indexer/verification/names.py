"""Compare the name and the court in a citation with a stored case's, however they are abbreviated."""

import re

from legalretrieve_indexer.authority.case_names import short_name
from legalretrieve_indexer.search.titles import caption_sides, telling_words
from legalretrieve_reranker.details import Details
from legalretrieve_reranker.details.english.courts import court_abbreviation, english_court
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.normalise import fold

HEADING_CHARACTERS = 1500  # in which a Chinese judgment names its parties and its cause
_ABBREVIATED = re.compile(r"\w+(?:'\w+|\.)")
_JOINING = "诉与和及等因犯罪案一"

Words = list[tuple[str, bool]]  # each with whether it is abbreviated


def is_its_name(name: str, case: Case, details: Details) -> bool | None:
    """Tell whether a name is the case's. Return None if it has neither a title nor a caption."""
    if not re.search("[a-z]", name, re.IGNORECASE) or details.language == "zh":
        heading = fold(f"{case.title} {case.text[:HEADING_CHARACTERS]} {' '.join(details.causes)} 纠纷")
        return all(_is_made_of(part, heading.lower()) for part in re.findall(r"\w+", name.lower()))
    # The name in the case's own citation is read from all of a caption that runs over many lines.
    captions = [*caption_sides(case.title, case.text), *caption_sides(short_name(case, "v."), "")]
    if not captions:
        return None
    [given] = caption_sides(name, "") or [[name]]
    # A side may list dozens of parties, but a case is cited by the first.
    firsts = [[side.split(";")[0] for side in sides] for sides in captions]
    if len(given) == 1:
        return any(_is_same_party(given[0], side) for sides in firsts for side in sides)
    return any(len(sides) == 2 and all(map(_is_same_party, given, sides)) for sides in firsts)


def is_its_court(court: str, details: Details) -> bool | None:
    """Tell whether a court is the case's. Return None if either is unknown."""
    if not details.court:
        return None
    if details.language == "zh":
        return _abbreviates(court, details.court) or _abbreviates(details.court, court)
    if not (english_court(court).level and details.level):
        return None
    return court_abbreviation(court) == court_abbreviation(details.court)


def _is_made_of(name: str, heading: str) -> bool:
    """Tell whether a Chinese name can be cut into joining words, and pieces that the heading has."""
    cuts = [0]
    for end in range(1, len(name) + 1):
        pieces = (name[start:end] for start in cuts)
        if any(piece in (heading if len(piece) > 1 else _JOINING) for piece in pieces):
            cuts.append(end)
    return cuts[-1] == len(name)


def _is_same_party(given: str, stored: str) -> bool:
    """Compare two names, of which either may be the fuller."""
    ours, theirs = _words(given), _words(stored)
    return bool(ours and theirs) and (_are_among(ours, theirs) or _are_among(theirs, ours))


def _words(party: str) -> Words:
    short = {word for found in _ABBREVIATED.findall(party) for word in telling_words(found)}
    return [(word, word in short) for word in telling_words(party)]


def _are_among(words: Words, others: Words) -> bool:
    """Tell whether each word is one of the others, their initials, or an abbreviation such as Mfrs."""
    initials = "".join(other[0] for other, _ in others)

    def is_among(word: str, is_short: bool) -> bool:
        return (len(word) > 1 and word in initials) or any(
            word == other
            or (word[0] == other[0] and is_short and _abbreviates(word, other))
            # A middle initial would stand for any name.
            or (word[0] == other[0] and is_cut and len(other) > 1 and _abbreviates(other, word))
            for other, is_cut in others
        )

    return all(is_among(*word) for word in words)


def _abbreviates(short: str, full: str) -> bool:
    rest = iter(full)
    return all(letter in rest for letter in short)
