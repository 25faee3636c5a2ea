"""The court that a user means by Ninth Circuit, S.D.N.Y. or Ontario Court of Appeal."""

import re
from dataclasses import replace
from difflib import get_close_matches
from functools import cache

from legalretrieve_reranker.details.english.courts import listed_courts, name_words, sitting_courts, us_court
from legalretrieve_reranker.details.records import Court
from legalretrieve_reranker.jurisdictions import JURISDICTIONS, UNITED_STATES

CHOICES = 5
_SHORT_WORDS = {
    "ct": "court",
    "app": "appeal",
    "dist": "district",
    "bankr": "bankruptcy",
    "fed": "federal",
    "dc": "district columbia",
    "ny": "new york",
    "uk": "united kingdom",
    "nsw": "new south wales",
    "bc": "british columbia",
    "hc": "high court",
}
# These name a part of a court, and never another place.
_PARTS = name_words(
    "court division bench chamber judicature justice king queen chancery commercial family administrative "
    "civil criminal business property full principal tax immigration asylum"
)
_UNSAID = name_words("United States Court")
_CIRCUIT = _UNSAID | name_words("Circuit Appeals")
_KINDS = _CIRCUIT | name_words("Supreme Superior High District Bankruptcy County")
_COUNTRIES = {data["name"] for data in JURISDICTIONS.values()}
_LEVELS = ("supreme", "appellate", "trial", None)


def english_courts_meant(typed: str) -> tuple[Court | None, list[str]]:
    """Return the one court that a normalised name can mean; or else None, and the likeliest full names."""
    words = _words(typed)
    found = list(dict.fromkeys(_abroad(typed, words) or _american(typed, words) or _by_words(words)))
    # SC and CA are a state to some, and a Supreme Court or a Court of Appeal to others.
    is_vague = len(typed) <= 2 or (words <= _KINDS and not name_words("U.S. Supreme") <= words)
    if is_vague:
        found = [court for court in found if court.level == "supreme"]
    elif len(found) == 1:
        return replace(found[0], name=_formal_name(found[0])), []
    return None, list(dict.fromkeys(map(_full_name, [*found, *_nearest(words)])))[:CHOICES]


def _abroad(typed: str, words: frozenset[str]) -> list[Court]:
    """Find a foreign court by its neutral code, or by a pattern that leaves no place unexplained."""
    lower = typed.lower()
    if coded := [one.court for one in listed_courts() if re.sub(r"[^a-z ]", "", lower) in one.codes]:
        return coded
    for one in listed_courts():
        if (found := one.named.search(lower)) and not words - _known()[one.court] - _words(found[0]) - _PARTS:
            namesakes = [court for court, own in _known().items() if len(words) < 3 and words <= own]
            return [
                one.court,
                *(court for court in namesakes if court.jurisdiction != one.court.jurisdiction),
            ]
    return []


def _american(typed: str, words: frozenset[str]) -> list[Court]:
    # Some states number their circuits too, but a bare "Ninth Circuit" is the federal one.
    ordinal = " ".join(words - _CIRCUIT - {"federal"} or words - _CIRCUIT)
    court = us_court(f"{ordinal} Circuit Court of Appeals") if "circuit" in words and ordinal else None
    if not (court and court.jurisdiction == UNITED_STATES["name"]):
        # The District of Maine is federal, and the Maine District Court is not.
        is_federal = "court" not in words and re.match(r"(?i)(?:the )?(?:\w+ )?district of ", typed)
        court = us_court(f"United States Court {typed}" if is_federal else typed)
    return [court] if court else []


def _by_words(words: frozenset[str]) -> list[Court]:
    """Return the court with the fewest further words, if its place is named and all others rank alike."""
    having = sorted((court for court, own in _known().items() if words <= own), key=_plainest)
    countries = _words(" ".join(_COUNTRIES))
    if same := [court for court in having if _known()[court] - _UNSAID - countries <= words]:
        return same
    alike = len({(court.level, court.jurisdiction, court.region) for court in having}) == 1
    return having[:1] if alike and _words(having[0].region or having[0].jurisdiction or "") < words else []


def _nearest(words: frozenset[str]) -> list[Court]:
    """Find the courts that share the most words, a rare one counting for more, and misspelt ones too."""
    known = _known()
    vocabulary = sorted(frozenset().union(*known.values()))
    meant = {close for word in sorted(words)[:20] for close in get_close_matches(word, vocabulary, 1, 0.87)}
    weights = {word: sum(word in own for own in known.values()) ** -0.5 for word in meant}
    shared = {court: round(sum(weights[word] for word in meant & own), 6) for court, own in known.items()}
    best = max(shared.values()) if meant - _UNSAID else None
    return sorted((court for court in known if shared[court] == best), key=_plainest)


def _plainest(court: Court) -> tuple[int, bool, int, str]:
    return _LEVELS.index(court.level), court.jurisdiction not in _COUNTRIES, len(_known()[court]), court.name


def _formal_name(court: Court) -> str:
    """Complete a name: courts-db leaves the country out of federal courts, and only describes some."""
    if court.jurisdiction == UNITED_STATES["name"] and court.name.startswith(
        ("District", "Court of Appeals")
    ):
        return f"{court.jurisdiction} {court.name}"
    if court.country and us_court(court.name) != court:
        aliases = UNITED_STATES["courts_db"]["aliases"].values()
        return next((alias for alias in aliases if us_court(alias) == court), court.name)
    return court.name


def _full_name(court: Court) -> str:
    """Name a court with its place, unless the name tells it."""
    name, place = _formal_name(court), court.region or court.jurisdiction or ""
    is_placed = court.jurisdiction == UNITED_STATES["name"] or _words(place) <= _words(name)
    return name if is_placed else f"{name}, {place}"


def _words(name: str) -> frozenset[str]:
    return name_words(" ".join(_SHORT_WORDS.get(word, word) for word in name_words(name)))


@cache
def _known() -> dict[Court, frozenset[str]]:
    """Return each court with the words of its name and place."""
    abroad = {one.court: f"{one.court.region or ''} {one.court.jurisdiction}" for one in listed_courts()}
    places = abroad | {court: court.jurisdiction or "" for court in sitting_courts()}
    return {court: _words(f"{court.name} {place}") for court, place in places.items()}
