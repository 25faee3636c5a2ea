"""The name by which an English case is cited: the first party on each side."""

import re
from itertools import takewhile

from legalretrieve_indexer.search.titles import MAX_CAPTION_LENGTH, caption_sides, telling_words
from legalretrieve_reranker.records import Case

INITIALISM_LETTERS = 4  # a longer word in capitals is taken for a name

_ROLE = r"\b(?i:plaintiff|defendant|appellant|appellee|petitioner|respondent|claimant|debtor|movant)s?\b"
_FORM = r"(?i:inc|ltd|llc|llp|l\.l\.[cp]|l\.p|n\.a|p\.c|s\.a|plc)\b"
_DATED = re.compile(r" on \d{1,2} \w+,? \d{4}$")
_LONE_VERSUS = re.compile(r"(?im)^[\s-]*(?:vs?\.?|versus)[ \t-]*\r?$")
# A line of a heading that names no party: a docket, a citation, a date, the court, a notice.
_NO_PARTY = re.compile(
    r"(?i)^\W*$|^(?:[\w.]+ ){0,2}nos?\.? .{0,12}\d|^\d+ \S.{0,20} \d+\b|\d\d\W*$|^notice"
    r"|^(?:in the |for the )?(?:united states|supreme|district)\b.*\b(?:court|of [a-z ]+\.)|\bcircuit\W*$"
    r"|\b(?:district of [a-z ]+|division|publication)\W*$"
)
_IN_RE = re.compile(r"(?i)\b(?:in re|in the matter of):? (?P<debtor>.*?\bdebtors?\b(?:[/-]appell\w+)?\W*)?")
# A comma stays before a form of company, and within a firm's name: Ash, Birch & Co.
_NEXT_PARTY = re.compile(
    rf",(?! {_FORM}|(?: [\w']+,)? [\w']+ & (?:(?i:co)\b|\w+, {_FORM}))|;| ?\((?!\w+\),? {_FORM})|,? {_ROLE}"
    r"| (?i:et al|et ux|(?:&|and) (?:others|another|ors|anr)\b|d/b/a|a/k/a)|(?<=[A-Za-z]{7})\. "
    r"| (?:and|&) (?=[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z][a-z])| and (?=[A-Z]{2,} [A-Z])| AND THE "
)
_MIXED = re.compile(r"\b[A-ZÀ-Þ][a-zß-ÿ]+\b")
# A surname in capitals may have a short prefix: McFENN, O'FENN, AL-FENN, DE LA FENN.
_CAPITALS = re.compile(
    r"(?<!\S)(?:[A-Z]{2}\.? |[A-Z]\w?['’-])*(?:[A-Z][a-z]{1,2})?[A-ZÀ-Þ]{3}[A-ZÀ-Þ'’&,. -]*(?<![ ,&])(?!\w)"
)
_UNFINISHED = re.compile(r"(?i)\b(of|and|for|the|to|in|on)\s*(?:\n\s*|$)")
_ORGANISATION = re.compile(rf"\b{_FORM}|\b(?i:co|company|corp|corporation|trust|estate)\b|&")
_INITIAL = re.compile(r"^\w[\w'-]+ (?:[A-Z]\. )+(?!(?i:and) )(?=\w\w)")
_SMALL = re.compile(r"(?<= )(?:Of|And|The|For|To|In|On|At|By|An|A)(?= )")
# With no vowel it is an initialism, which stays in capitals.
_CAPITAL_WORD = re.compile(r"LTD|(?=[A-Z]*[AEIOUYÀ-Þ])[A-ZÀ-Þ]{2,}(?:['’]S)?")
_FULL_STOP = re.compile(r"(?<=[A-Za-z]{5})\.$|(?<=\d)\.$| (?i:jr|sr)\.$")


def short_name(case: Case, versus: str) -> str:
    """Name a case by its title, or else by the first parties of its caption."""
    titled = caption_sides(case.title, "")
    if titled and not re.search(_ROLE, case.title):
        return re.sub(r" (?:vs?|versus)\.? ", f" {versus} ", _DATED.sub("", " ".join(case.title.split())))
    head = case.text[:MAX_CAPTION_LENGTH]
    for sides in *titled, *_stacked_sides(head), *caption_sides("", _UNFINISHED.sub(r"\1 ", head)):
        if not any(_NEXT_PARTY.match(f" {side.strip()}") for side in sides):
            return _by_parties(sides, versus, case.text)
    return case.title


def _by_parties(sides: list[str], versus: str, text: str) -> str:
    if not (opening := _IN_RE.search(sides[0])):
        names = [_first_party(side, text) for side in sides]
        return f" {versus} ".join(names) if len(names) == 2 else f"In re {names[0]}"
    debtor, rest = opening["debtor"], sides[0][opening.end() :]
    matter = f"In re {_first_party(debtor or rest, text)}"
    # A proceeding within a bankruptcy is cited by its own parties, and then by the debtor.
    return f"{_by_parties([rest, *sides[1:]], versus, text)} ({matter})" if debtor and rest else matter


def _stacked_sides(head: str) -> list[list[str]]:
    """Read a caption that has "v." on a line of its own, since its parties may then wrap over many."""
    parts = _LONE_VERSUS.split(head, 1)
    if len(parts) < 2:
        return []
    above, below = (
        [" ".join(line.split()) for line in part.splitlines() if line.strip(" \t_")] for part in parts
    )
    first = [*takewhile(lambda line: not _NO_PARTY.search(line), reversed(above))][::-1]
    second = [*takewhile(lambda line: not _NO_PARTY.search(line), below)]
    sides = [" ".join(lines) for lines in (first, second)]
    if (opening := _IN_RE.search(sides[0])) and not opening["debtor"]:
        return []  # nothing shows where the matter's name ends
    # Only its role shows where a party ends, and only a heading's line where one starts.
    is_bounded = len(first) < len(above) and all(re.search(_ROLE, side) for side in sides)
    return [sides] if is_bounded and all(map(telling_words, sides)) else []


def _first_party(side: str, text: str) -> str:
    """Keep the part that a reporter prints in capitals, as in Martha C. FENN, unless it breaks off."""
    party = re.sub("(?i)^the ", "", _NEXT_PARTY.split(side.strip(), 1)[0]).strip()
    cited = _CAPITALS.search(party) if _MIXED.search(party) else None
    if cited and not (_UNFINISHED.search(cited[0]) or _ORGANISATION.search(party[cited.end() :].strip(" &"))):
        party = cited[0]
    elif not _ORGANISATION.search(party):
        party = _INITIAL.sub("", party)
    party = _CAPITAL_WORD.sub(lambda found: _in_its_case(found[0], text), _FULL_STOP.sub("", party))
    party = _SMALL.sub(lambda found: found[0].lower(), party)
    return party.replace("United States of America", "United States")


def _in_its_case(word: str, text: str) -> str:
    """Leave in capitals a short word that the judgment's own prose writes only so."""
    usual = word.capitalize()
    if len(word) > INITIALISM_LETTERS or re.search(rf"\b(?:{usual}|{word.lower()})\b", text):
        return usual
    return word if re.search(rf"\b[a-z]+ {word}\b(?:'s)? [a-z]", text) else usual
