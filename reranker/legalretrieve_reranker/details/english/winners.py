"""Sentences that say who won."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from legalretrieve_reranker.details.english.parties import OTHER, Sides
from legalretrieve_reranker.details.records import Side
from legalretrieve_reranker.text.language import Span

_WHO = r"(?P<who>(?:(?!\b(?:and against|against|on|in|as|for|with|because|is|was|that|from)\b)[^;:()]){3,60})"
_MOVER = r"(?P<who>(?:(?!\b(?:and|den\w+|grant\w+)\b)[^;:()]){3,50}?)\s(?:[\w()]+\s){0,2}?"
_MOTION = (
    r"(?:cross.)?motions?\b[^;]{0,20}?"
    r"(?:to dismiss|for (?:an? )?(?:(?:summary |default )?judgment|directed verdict|summary disposition))"
)
_JUDGMENT = r"\b(?:judgments?|verdicts?|decree|decisions?|f[io]u?nds?|ruled)"
_GIVEN = r"(?: (?:is|was|will|shall|should|be|hereby|entered|rendered|granted))*"
_IS = r"\b(?:is|are|was|were|be)(?:,? (?:hereby|therefore|accordingly),?)?"
_GRANTED = rf"{_IS} (?:granted|allowed|sustained)"
_STEMS = ("judgment", "verdict", "dismiss", "favor", "recover", "award", "found for", "deci", "decr", "demur")
# Words that a sentence must have for the pattern to be tried, the pattern, and whether the party named wins.
_NAMING = [
    (clue, re.compile(pattern, re.IGNORECASE), wins)
    for clue, pattern, wins in (
        ("in favor of", rf"{_JUDGMENT}\b(?:(?!against)[^;]){{0,50}}?\bin favor of {_WHO}", True),
        ("s favor", rf"{_JUDGMENT} in (?P<who>[^;,]{{3,30}}) favor", True),
        (" for ", rf"{_JUDGMENT}{_GIVEN} for {_WHO}", True),
        ("summary judgment", rf"summary judgment{_GIVEN} to {_WHO}", True),
        ("summary judgment", r"\bgrant(?:ed|ing|s) (?P<who>\w+) summary judgment", True),
        (" against ", rf"\b(?:judgments?|verdicts?){_GIVEN} against {_WHO}", False),
        ("motion", rf"\b(?:grant(?:s|ed|ing)?(?: of)?|allow(?:s|ed)) {_MOVER}{_MOTION}", True),
        ("demurrer", rf"\bsustain(?:s|ed|ing) {_MOVER}demurrer", True),
        ("motion", rf"{_MOTION}(?P<who>)(?:(?!denied|motion)[^;]){{0,90}}?{_GRANTED}", True),
        ("motion", rf"{_MOTION} (?:filed )?(?:by|of) {_WHO}\s{_GRANTED}", True),
        ("motion of", rf"motion of {_WHO} (?:for summary judgment|to dismiss)[^;]{{0,30}}?{_GRANTED}", True),
        ("recover", r"(?P<who>plaintiffs?) (?:shall |(?:is|are) entitled to |have and )?recover", True),
        ("awarded", r"\b(?:jury|court|judge) awarded (?P<who>[^;$]{3,40}?) (?:damages|[$£])", True),
    )
]
_BEFORE_MOVER = re.compile(r"[;:]|\b(?:and|that|den\w+|grant\w+)\b", re.IGNORECASE)
_LONGEST_MOVER = 50

_ENDING_STEMS = ("dismiss", "denied", "deny", "denies", "denial", "nothing", "nonsuit", "demurrer")
_FIRST_WORDS = tuple(dict.fromkeys(stem.split()[0] for stem in (*_STEMS, *_ENDING_STEMS)))
_PLEADING = (
    r"(?:complaint|action|case|(?:law)?suit|petitions?|bill|libel|(?:all|remaining|plaintiffs?'?s?) claims"
    r"|writ|habeas|post.?conviction relief)"
)
_THROWN_OUT = re.compile(
    rf"(?<!cross-)(?<!party )\b{_PLEADING}\b"
    rf"(?:(?!motion|appeal|rehearing)[^;]){{0,40}}?{_IS} (?:dismissed|denied)"
    rf"|^the petition for (?:a )?writ[^;]{{0,200}}?{_IS} denied"
    r"|\b(?:dismiss(?:ed|es|ing|al of)|(?:we|directions to|instructions to) dismiss"
    r"|den(?:ie[sd]|y|ying|ial of)) "
    rf"(?:(?!motion|counter|cross|third|some|certain|appeal)[\w'.§()-]+ ){{0,4}}{_PLEADING}\b"
    r"|\b(?:complaint|petition(?: for review)?|bill|writ) (?:dismissed|denied)|we deny review"
    r"|judgment of (?:dismissal|nonsuit)|take.nothing"
    r"|\b(?:grant(?:s|ed|ing)?|sustain(?:ed|ing)) (?:the|a) (?:motions? to dismiss|demurrer)"
    r"|\bthe motions? to dismiss (?:is|are|will be) granted",
    re.IGNORECASE,
)
_NOT_SAID = re.compile(
    r"\b(?:if|unless|whether|otherwise|argu\w+|suggest\w*|contend\w*|seek\w*|sought|asks?"
    r"|mov(?:ed|es) (?:for|to)"
    r"|should have|erred)\b[^,;]*$",
    re.IGNORECASE,
)


class Win(NamedTuple):
    side: Side
    sentence: Span


def wins(text: str, sentences: Iterable[Span], parties: Sides) -> Iterator[Win]:
    for span in sentences:
        # Most sentences end here, before their white space is tidied.
        if not any(map(text[slice(*span)].lower().__contains__, _FIRST_WORDS)):
            continue
        sentence = plain(text, span)
        lower = sentence.lower()
        ending = _THROWN_OUT.search(sentence) if any(map(lower.__contains__, _ENDING_STEMS)) else None
        if ending and not _NOT_SAID.search(sentence, 0, ending.start()):
            yield Win("respondent", span)
        for clue, pattern, named_wins in _NAMING if any(map(lower.__contains__, _STEMS)) else ():
            for found in pattern.finditer(sentence) if clue in lower else ():
                lead = sentence[max(found.start() - _LONGEST_MOVER, 0) : found.start()]
                side = parties.side(found["who"] or _BEFORE_MOVER.split(lead)[-1])
                if side and not _NOT_SAID.search(sentence, 0, found.start()):
                    yield Win(side if named_wins else OTHER[side], span)


def plain(text: str, span: Span) -> str:
    return " ".join(text[slice(*span)].split())
