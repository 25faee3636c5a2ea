"""The features from which the model of outcomes tells who claims, who appeals, who wins, and how finally.

An opinion may name a party in three ways: as a half of the caption, as a side of the claim, or as a side of
the appeal. Each way has a row, in which the words around one party count for, and those around its
opponent count against. So "Ash sued" and "the appellant sued" teach the same weight. A fourth row has the
words that tell whether the case goes on.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from legalretrieve_reranker.details.english.opinion import Opinion
from legalretrieve_reranker.details.english.winners import Win
from legalretrieve_reranker.features.linear import Row, grouped, joined, named
from legalretrieve_reranker.features.terms import hash_words
from legalretrieve_reranker.text.language import Span

CAPTION, CLAIM, APPEAL, FINALITY = range(4)  # the rows

_STEM, _LONGEST_SENTENCE = 6, 500  # characters
_BEFORE, _AFTER, _VERB_REACH = 6, 8, 24  # words
_MOST_MENTIONS = 4
# The values of findings and of mentions, and the lengths of vectors of words. All were chosen out of fold.
_ROUTE, _ROLE, _WINNER, _FINDING = 2.0, 1.5, 1.1, 0.7
_MENTION = {"order": 0.35, "closing": 0.2, "opening": 0.15}
_LENGTH = {"order": 2.5, "closing": 1.5, "history": 2.0}

_WORD = re.compile(r"[A-Za-z]{2,}|[$;]")
_FILLERS = frozenset(
    "the an its his her their that this has have had hereby therefore accordingly thus also".split()  # noqa: SIM905
)
_AUXILIARIES = frozenset(("is", "are", "was", "were", "be", "been"))
_VERB = re.compile(
    "grant|den[iy]|allow|sustain|overrul|dismiss|affirm|revers|vacat|award|enter|entitl|fail|err"
)
_MOTIONS = frozenset("summar prelim partia remand compel recons defaul demurr dismis! is_dismis!".split())  # noqa: SIM905
_SIGN = {"claimant": 1, "respondent": -1}


class _Party(NamedTuple):
    """A party as one row names it. `sign` is 1 for the first half, the claimant or the appellant."""

    row: int
    sign: int


class _Sentence(NamedTuple):
    """The stems of a sentence, and the party that each of some positions names."""

    stems: list[str]
    parties: dict[int, _Party]


_ROLES = {
    **dict.fromkeys(("plaintiff", "claimant", "complainant", "taxpayer", "importer"), _Party(CLAIM, 1)),
    "defendant": _Party(CLAIM, -1),
    "appellant": _Party(APPEAL, 1),
    "appellee": _Party(APPEAL, -1),
}


def evidence(opinion: Opinion) -> list[Row]:
    """Return the four rows."""
    order = dict.fromkeys(opinion.order + opinion.announced)
    closing = [span for span in opinion.closing if span not in order]
    opening = [span for span in dict.fromkeys(opinion.opening + opinion.history) if span not in order]
    parties = _parties(opinion)
    words = {span: _sentence(opinion.text, span, parties) for span in (*order, *closing, *opening)}
    route = opinion.route
    rows = [[named({f"{row} {route}": _ROUTE, f"{row} {opinion.is_appeal}": _ROUTE})] for row in range(4)]
    rows[CAPTION].append(named(_roles(opinion)))
    rows[CLAIM].append(named(_winners(opinion)))
    rows[FINALITY].append(named({lead + one: _FINDING for one in opinion.finality() for lead in ("", route)}))
    for part, spans in ("order", order), ("closing", closing), ("opening", opening):
        for row, features in _mentions(part, (words[span] for span in spans)):
            rows[row].append(features)
    for part, spans in ("order", order), ("closing", closing), ("history", opinion.history):
        grams, length = hash_words(_grams(words[span] for span in spans)), _LENGTH[part]
        rows[CLAIM].append(grouped(f"{part} words", grams, length=0.75 * length))
        rows[FINALITY] += (grouped(f"{part} {lead}", grams, length=length) for lead in ("all", route))
    return list(map(joined, rows))


def _parties(opinion: Opinion) -> dict[str, tuple[str, _Party]]:
    """Map each word that stands for a party, in lower case, to its stem and party. Names are masked."""
    names = opinion.parties.names
    row = APPEAL if opinion.is_appeal else CLAIM
    roles = {**_ROLES, "petitioner": _Party(row, 1), "respondent": _Party(row, -1)}
    halves = {name: _Party(CAPTION, 1 - 2 * half) for name, half in names.items()}
    found = {name: ("NAME", party) for name, party in halves.items() if not _VERB.match(name)}
    for role in {*roles, *{"government"} & halves.keys()}:
        found[role] = found[f"{role}s"] = role, _ROLES.get(role) or halves.get(role) or roles[role]
    return found


def _sentence(text: str, span: Span, parties: Mapping[str, tuple[str, _Party]]) -> _Sentence:
    """Split a sentence into stems, without repeats. A verb of decision is marked if it is passive."""
    found = stems, named_at = _Sentence([], {})
    last, last_party, is_passive = "", None, False
    for word in _WORD.findall(text, span[0], min(span[1], span[0] + _LONGEST_SENTENCE)):
        lower, stem = _stem(word)
        if not stem:
            is_passive = is_passive or lower in _AUXILIARIES
            continue
        party = None
        if lower in parties and (lower != word or parties[lower][0] != "NAME"):
            stem, party = parties[lower]
        elif is_passive and stem[-1] == "!":
            stem = f"is_{stem}"
        if stem != last or party != last_party:
            if party:
                named_at[len(stems)] = party
            stems.append(stem)
        last, last_party, is_passive = stem, party, False
    return found


@lru_cache(1 << 15)
def _stem(word: str) -> tuple[str, str]:
    """Return a word in lower case, and its stem: none for a filler, and with "!" for a verb of decision."""
    lower = word.lower()
    if lower in _FILLERS or lower in _AUXILIARIES:
        return lower, ""
    return lower, lower[:_STEM] + "!" * bool(_VERB.match(lower))


def _mentions(part: str, sentences: Iterable[_Sentence]) -> Iterator[tuple[int, Row]]:
    """Yield the features of the mentions in some sentences, for each row that has any."""
    found = defaultdict[int, dict[int, list[str]]](lambda: {1: [], -1: []})
    for stems, parties in sentences:
        for at, party in parties.items():
            found[party.row][party.sign] += _around(stems, at)
    lead = crc32(f"{part} ".encode())
    for row, sides in found.items():
        counts = Counter(sides[1])
        counts.subtract(Counter(sides[-1]))
        terms = np.array([crc32(name.encode(), lead) for name, count in counts.items() if count], np.uint32)
        values = np.array([count for count in counts.values() if count], np.float32)
        sizes = np.sqrt(np.minimum(abs(values), _MOST_MENTIONS))
        yield row, Row(terms, np.copysign(_MENTION[part] * sizes, values))


def _around(stems: list[str], at: int) -> list[str]:
    """List the words around a mention, and the verb that governs it, as in "grants Ash's motion"."""
    before = [*stems[max(at - _BEFORE, 0) : at][::-1], "^", "^"]
    after = [*stems[at + 1 : at + 1 + _AFTER], "|", "|"]
    verbs = [stem for stem in before if stem[-1] == "!" and not stem.startswith("is_")]
    if not verbs:
        later = stems[at + 1 : at + 1 + _VERB_REACH]
        verbs = [f">{stem}" for stem in later if stem[-1] == "!" and stem != "dismis!"] or [">"]
    verb, left, right = verbs[0], before[0], after[0]
    moves = "motion" in after[:4] or "motion" in before[:2]
    motion = next(filter(_MOTIONS.__contains__, after), "")
    return [
        *(f"<{left}", f">{right}", f"{left} _ {right}", f"<{before[1]} {left}", f">{right} {after[1]}"),
        *(f"{verb} {moves}", f"{verb} {moves} {motion}", f"{verb} <{left}", f"{verb} >{right}"),
        *map("<<".__add__, before[1:4]),
        *map(">>".__add__, after[1:5]),
    ]


def _grams(sentences: Iterable[_Sentence]) -> dict[str, None]:
    found: list[str] = []
    for stems, _ in sentences:
        found += [*stems, *map(" ".join, pairwise(stems))]
    return dict.fromkeys(found)


def _roles(opinion: Opinion) -> dict[str, float]:
    """Weigh the roles that the caption gives, and the half that the rules take for the claimant."""
    parties, found = opinion.parties, Counter[str]()
    for half, sign in (0, 1), (1, -1):
        words = {word.removesuffix("s") for word in _WORD.findall(parties.halves[half].lower())}
        written = (f"{role} {opinion.is_appeal}" for role in words & {*_ROLES, "petitioner", "respondent"})
        found.update(dict.fromkeys([*written, *(f"role {role}" for role in parties.roles[half])], sign))
    if parties.claiming is not None:
        is_stated = any(roles & {"plaintiff", "defendant"} for roles in parties.roles)
        for name in "claiming", f"claiming {opinion.is_appeal} {is_stated}":
            found[name] = 1 - 2 * parties.claiming
    return {name: _ROLE * sign for name, sign in sorted(found.items())}


def _winners(opinion: Opinion) -> dict[str, float]:
    """Weigh the sides that the rules find to appeal and to win."""

    def lead(found: list[Win]) -> int:
        return sum(_SIGN[side] for side in {win.side for win in found})

    signs = {f"appeals by {sign}": _SIGN.get(side or "", 0) for sign, side in opinion.appellants.items()}
    for name, found in opinion.winners.items():
        signs[name] = signs[f"{name} {opinion.route}"] = lead(found)
    return {name: _WINNER * sign for name, sign in signs.items() if sign}
