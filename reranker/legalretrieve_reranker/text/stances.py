"""What sentences affirm and deny, and whether two are opposites. It decides what is shown, never a score.

A denial is up to three words of a negated phrase or a rejected claim. Two sentences conflict when a clause
of one affirms all the words of the other's denial and little else, and is about the same side of the case.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.records import Sentence
from legalretrieve_reranker.text import stance_code as code
from legalretrieve_reranker.text.analysis import given_spans, joined, language_module
from legalretrieve_reranker.text.folding import fold

_KEYS = 3
# In words. A clause that says much more than a denial only mentions its words, and makes another point.
_LONGEST_CLAUSE = 8
_SLACK = 1
_ANY_SIDE = 7
_SIDE_BITS = 3
_OUGHT_BIT = 0x8000

# The letters are those of `stance_code`; R is a rejection.
_U = f"[{chr(code.FIRST_UNIT)}-{chr(code.LAST_UNIT)}]"
_SIDE = f"[{code.CLAIMANT}-{code.VICTIM}]"
_UNIT = re.compile(_U)
_KEY = re.compile(f"[a{_U[1:]}")
_FIRST_SIDE = re.compile(_SIDE)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("of(?![,;])", ""),
        (",h,", ""),
        ("/h", ","),
        ("h", ""),
        ("zc", "z"),  # 本院认为 opens no claim
        ("n[fsoe]*+x", ""),
        (rf"n(?:[ofes]|{_SIDE})*+[nd]|d{_SIDE}?n", ""),
        (rf"n[oces]*+a|n[sfo]*+e(?=[,;])|n(?<=en)s(?=[,;])|nof(?=[,;])|d(?=[,;]|{_SIDE}?[rc])", "R"),
        ("d", "n"),
        ("[qx][^,;]*+", ""),
        (f"n[^,;nt]+{_U}t", "n"),  # 未按合同约定交付 denies no contract
        ("t(?<!n.t)(?<!nt)[^;naR]*(?=[,;])", ""),
    )
]
_CONDITIONAL = re.compile(";[^;i\n]*+i[^;\n]*+")
_UNANSWERED_REQUEST = re.compile("r(?<![aR]r)(?<![aR].r)(?:[cr]*+,[^aR\n]*(?=;\n|;$)|(?![^;]*?[aR])[^,;]*+)")
_ANSWERED = re.compile("([^aR]*+)(?:a|R([^,aR]*+))")
_WITH_REJECTION = re.compile(";([^;R\n]*+R[^;\n]*+)")
_CLAIM = re.compile(
    # Up to the noun that closes it (……的意见), or else one clause.
    rf"(?<![^,])(?=[^,]*[cr])z?[^z]*?{_U}[^,z]*?(?:[cr]+e?(?![^,]*{_U})[^,]*|[cr](?=[^,]*$))"
    rf"|{_SIDE}?[cr][^z{_U[1:-1]}]*+{_U}[^,]*"
)
_OPENER = re.compile(rf".*[cr](?=.*{_U})")
_MARKER = re.compile("[cr]")
_BLURRED = re.compile("n[^,;nu]*+u[^,;]*+")
_NESTED = re.compile("n[^,;n]*+n[^,;]*+")
_DENIAL = re.compile("n([^,;n]*+)")
_SUBJECT = re.compile(rf".*({_U})(N?)")

# What each character of the code does in an affirmation; the last stands for all units.
_KEPT, _SETS_MOOD, _PLACES_SIDE, _ENDS_CLAUSE = 1, 2, 4, 8
_KINDS = np.zeros(code.FIRST_UNIT + 1, np.uint8)
_KINDS[[ord(code.ACCEPT), code.FIRST_UNIT]] |= _KEPT
_KINDS[list(b",;or")] |= _SETS_MOOD
_KINDS[[*b",;cr", *range(1, _ANY_SIDE)]] |= _PLACES_SIDE
_KINDS[list(b",;")] |= _ENDS_CLAUSE
_MOODS = np.zeros(code.FIRST_UNIT, np.uint16)
_MOODS[list(b"or")] = _OUGHT_BIT


class Stances(NamedTuple):
    """Flat arrays for R sentences, in order. The top bit of a word says that it only ought to be so."""

    affirmed: NDArray[np.uint16]  # words
    denied: NDArray[np.uint16]  # four a denial: three words; the longest clause to test, and its sides
    clauses: NDArray[np.uint8]  # how many affirmed words each has
    counts: NDArray[np.uint8]  # three a sentence: clauses, denials, and the sides that act in it


def opposite(language: str, pairs: Sequence[tuple[Sentence, Sentence]]) -> NDArray[np.bool_]:
    """Whether the two sentences of each pair give opposite answers on one point."""
    longest, found = language_module(language).wording.longest, np.zeros(len(pairs), np.bool_)

    def is_brief(sentence: Sentence) -> bool:
        # A witness's story is full of negations that are no point in the case.
        return 0 < len(sentence.text) <= longest // (3 if sentence.voice == "evidence" else 1)

    tested = np.flatnonzero([all(map(is_brief, pair)) for pair in pairs])
    if len(tested):
        a, b = (_stances(language, [pairs[at][side].text for at in tested.tolist()]) for side in (0, 1))
        places = np.arange(len(tested))
        for ours, theirs in (a, b), (b, a):
            found[tested[_contradicted(ours, places, theirs, places)]] = True
    return found


def _stances(language: str, sentences: list[str]) -> Stances:
    module = language_module(language)
    wording, counts = module.wording, np.zeros((len(sentences), 3), np.uint8)
    folded, spans = fold(joined(sentences)), given_spans(sentences)
    lines = _plain(wording.encode(folded, spans, module.words(folded, spans)), wording).split("\n")
    denied: list[int] = []
    for at, line in enumerate(lines):
        if code.NOT in line:
            lines[at], denials = _take_denials(line, wording)
            counts[at, 1] = len(denials) // (_KEYS + 1)
            denied += denials
    codes = np.frombuffer("\n".join(lines).encode("utf-16-le"), "<u2")
    kinds = _KINDS.take(codes, mode="clip")
    line_ends = np.append(np.flatnonzero(codes == ord("\n")), len(codes))
    affirmed, clauses, clause_ends = _affirmations(codes, kinds)
    counts[:, 0] = np.bincount(line_ends.searchsorted(clause_ends), minlength=len(lines))
    counts[:, 2] = _sides(codes, kinds, line_ends)
    return Stances(affirmed, np.array(denied, np.uint16), clauses, counts.ravel())


def _plain(coded: str, wording: code.Wording) -> str:
    """Code in which all that is open is gone, and all that is denied follows one NOT."""
    coded = ";" + coded.replace("\n", ";\n;") + ";"
    if code.IF in coded:
        coded = _CONDITIONAL.sub(";", coded)
    for pattern, replacement in _REWRITES:
        coded = pattern.sub(replacement, coded)
    coded = _UNANSWERED_REQUEST.sub(",", coded)
    if "R" in coded:
        answered = partial(_answered, wording)
        coded = _WITH_REJECTION.sub(lambda part: ";" + _ANSWERED.sub(answered, part[1]), coded)
    coded = _BLURRED.sub("", coded)
    # Chinese strings negated verbs together (无故拒不到庭); in English the second lies within the first.
    return coded if wording.head_last else _NESTED.sub("", coded)


def _answered(wording: code.Wording, verdict: re.Match[str]) -> str:
    """Code up to a verdict, with the claim turned round if it was rejected."""
    before, after = verdict.groups()
    if after is None:
        return verdict[0]
    claim = _CLAIM.search(before)
    if _UNIT.search(after) and (not claim or _MARKER.search(after)):
        return f"{before},{_reversed(after, wording)}"
    start, end = claim.span() if claim else (before.rfind(",") + 1, len(before))
    # Until the court gives its reasons, more may belong to the claim.
    reasons = before[end:].partition(code.REASONS)[2]
    return f"{before[:start]},{_reversed(before[start:end], wording)},{reasons},{after}"


def _reversed(claim: str, wording: code.Wording) -> str:
    demanded = code.REQUEST in claim or claim.startswith(code.CLAIMANT + code.CLAIM)
    # "The suit is dismissed" and 合同不成立 deny no suit or contract, only that one was upheld.
    only_named = not (wording.head_last or _MARKER.search(claim))
    clauses = claim.split(",")
    if opener := _OPENER.match(clauses[0]):
        clauses[0] = clauses[0][opener.end() :]
    for at, clause in enumerate(clauses):
        if code.NOT in clause:
            clauses[at] = clause.replace(code.NOT, "", 1)
        elif units := "".join(_UNIT.findall(clause)):
            denial = code.NOT + code.OUGHT * demanded + code.ACCEPT * (only_named or units in wording.vague)
            side = clause[: clause[0] <= code.VICTIM]
            clauses[at] = side + code.NAME + denial + clause
    return ",".join(clauses)


def _take_denials(line: str, wording: code.Wording) -> tuple[str, list[int]]:
    """A sentence without its denied phrases, and their stored form."""
    pieces = _DENIAL.split(line)
    rest = "".join(pieces[::2])
    stored: list[int] = []
    points: list[str] = []
    for before, phrase in zip(pieces[::2], pieces[1::2], strict=False):
        before = before[max(before.rfind(","), before.rfind(";")) + 1 :]
        side = _FIRST_SIDE.search(before, before.rfind(code.CLAIM) + 1)
        subject = len(_UNIT.findall(before))
        mood = _OUGHT_BIT * (code.OUGHT in before or code.OUGHT in phrase[:3])
        for at, alternative in enumerate(phrase.split(code.OR)):
            keys = _KEY.findall(alternative)
            if at and wording.head_last and len(keys) > 1:  # 无前科、认罪态度好: the list has moved on
                break
            size = subject + len(keys)
            if len(keys) == 1:
                keys = _with_subject(keys[0], before, wording, bool(side))
            if not keys or size > _LONGEST_CLAUSE:
                continue
            if len(keys) > _KEYS:
                keys = [keys[0], *keys[1 - _KEYS :]] if wording.head_last else keys[:_KEYS]
            points.append(keys[-1] if wording.head_last else keys[0])
            # Unless it reports a view to deny it, it says this of one person and the opposite of another.
            if code.CLAIM not in line and all(map(rest.__contains__, keys)):
                continue
            longest = min(size, 2 * len(keys)) + _SLACK
            stored += [ord(key) | mood for key in (keys * _KEYS)[:_KEYS]]
            stored.append(longest << _SIDE_BITS | (ord(side[0]) if side else _ANY_SIDE))
    # What a sentence denies, it elsewhere only mentions.
    for point in points:
        rest = rest.replace(point, "")
    return rest, stored


def _with_subject(key: str, before: str, wording: code.Wording, has_side: bool) -> list[str]:
    """The keys of a denial of one word."""
    vague = key in wording.vague
    if (vague or not wording.head_last) and (subject := _SUBJECT.match(before)) and (vague or not subject[2]):
        return [subject[1], key] if subject[1] != key else []
    has_subject = has_side or wording.head_last or code.NAME in before
    return [key] if has_subject and not vague else []


def _affirmations(
    codes: NDArray[np.uint16], kinds: NDArray[np.uint8]
) -> tuple[NDArray[np.uint16], NDArray[np.uint8], NDArray[np.intp]]:
    """The words of the clauses that are short enough, and those clauses' lengths and ends."""
    turns = (kinds & _SETS_MOOD).nonzero()[0]
    kept = (kinds & _KEPT).nonzero()[0]
    words = codes[kept] | _MOODS[codes[turns[turns.searchsorted(kept) - 1]]]
    ends = (kinds & _ENDS_CLAUSE).nonzero()[0]
    passed = kept.searchsorted(ends)
    lengths = passed[1:] - passed[:-1]
    short = (lengths > 0) & (lengths <= _LONGEST_CLAUSE)
    return words[short.repeat(lengths)], lengths[short].astype(np.uint8), ends[1:][short]


def _sides(
    codes: NDArray[np.uint16], kinds: NDArray[np.uint8], line_ends: NDArray[np.intp]
) -> NDArray[np.uint8]:
    """For each sentence, the sides that open its clauses; any, if it names none."""
    marks = (kinds & _PLACES_SIDE).nonzero()[0]
    is_side = codes[marks] <= _ANY_SIDE
    subjects = marks[1:][is_side[1:] > is_side[:-1]]
    sides = np.zeros(len(line_ends), np.uint8)
    np.bitwise_or.at(sides, line_ends.searchsorted(subjects), codes[subjects].astype(np.uint8))
    sides[sides == 0] = _ANY_SIDE
    return sides


def _contradicted(
    denier: Stances, denying: NDArray[np.intp], affirmer: Stances, affirming: NDArray[np.intp]
) -> NDArray[np.intp]:
    """The pairs in which the second sentence affirms something that the first denies."""
    denials, clause_counts = denier.counts[1::3], affirmer.counts[::3]
    pairs, rows = _items(denials.cumsum(dtype=np.intp)[denying], denials[denying])
    denied = denier.denied.reshape(-1, _KEYS + 1)
    sentences = affirming[pairs]
    same_side = denied[rows, _KEYS] & affirmer.counts[2::3][sentences] > 0
    tests, clauses = _items(clause_counts.cumsum(dtype=np.intp)[sentences], clause_counts[sentences])
    pairs, rows = pairs[tests], rows[tests]
    alive = np.flatnonzero(
        same_side[tests] & (affirmer.clauses[clauses] <= denied[rows, _KEYS] >> _SIDE_BITS)
    )
    word_ends = affirmer.clauses.cumsum(dtype=np.intp)
    # The first word leaves few clauses for the others.
    for column in range(_KEYS):
        pairs, rows, clauses = pairs[alive], rows[alive], clauses[alive]
        tests, at = _items(word_ends[clauses], affirmer.clauses[clauses])
        words, keys = affirmer.affirmed.take(at), denied[rows, column].take(tests)
        # What ought not to be is contradicted by "ought" and by "is"; what is not, only by "is".
        alive = tests[words | (keys & _OUGHT_BIT) == keys]
    return pairs[alive]


def _items(ends: NDArray[np.intp], lengths: NDArray[np.uint8]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For runs in a flat array, each item's run and position."""
    runs = np.repeat(np.arange(len(ends)), lengths)
    return runs, np.arange(len(runs)) + (ends - lengths.cumsum(dtype=np.intp)).take(runs)
