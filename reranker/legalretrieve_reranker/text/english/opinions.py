"""Dissents and concurrences, from a reader's `[Opinion: type]` lines or else from their headings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain, pairwise

from legalretrieve_reranker.text.english import cues
from legalretrieve_reranker.text.language import Span

# In sentences.
_SHORTEST_OPINION = 4
_REPLY_REACH = 4
_FEWEST_PRONOUNS = 3

_START = re.compile(cues.OPINION_START, re.VERBOSE | re.MULTILINE)
_LINE = re.compile(r"\n *+(?=[^\n])")
_JUDGE = re.compile(cues.JUDGE)
_REPLY = re.compile(cues.REPLY)
_OWN_DISSENT = re.compile(cues.OWN_DISSENT)
_ORDER_LINE = re.compile(cues.ORDER_LINE)
_WOULD = re.compile(cues.WOULD)
_PANEL = re.compile(cues.PANEL)
_WROTE_APART = re.compile(cues.WROTE_APART)


def separate_opinions(text: str, spans: Sequence[Span]) -> list[range]:
    """Return the positions of the sentences of each opinion that is not the deciding majority's, in order."""
    starts = _starts(text, spans)
    typed = {
        at: match.lastgroup == "typed" for at, match in starts.items() if match[0].startswith("[Opinion")
    }
    apart = typed if any(typed.values()) else _by_headings(text, spans, starts)
    return [range(at, following) for at, following in pairwise([*sorted(apart), len(spans)]) if apart[at]]


def _starts(text: str, spans: Sequence[Span]) -> dict[int, re.Match[str]]:
    """Return the lines that may start an opinion, by the position of its first sentence."""
    starts = {}
    for line in chain([0], map(re.Match.end, _LINE.finditer(text))):
        if match := _START.match(text, line):
            at = bisect_left(spans, (line, 0))
            # A heading stays in the sentence before it if that ends in an abbreviation.
            plain = match.lastgroup in ("typed", "majority", "signed") or text.startswith(
                "J.-", match.end() - 2
            )
            if (
                at < len(spans)
                and (plain or spans[at][0] == line)
                and match[0].count("(") >= match[0].count(")")
                and not (match.lastgroup == "signed" and _ORDER_LINE.match(match[0]))
            ):
                starts[at] = match
    return starts


def _by_headings(text: str, spans: Sequence[Span], starts: dict[int, re.Match[str]]) -> dict[int, bool]:
    """Return whether the opinion that starts at each position is a separate one."""
    apart: dict[int, bool] = {}
    authors = [at for at, match in starts.items() if match.lastgroup in ("author", "majority")]
    divided = any(match.lastgroup == "order" for match in starts.values())
    for at, match in starts.items():
        match match.lastgroup:
            case "order" | "majority":
                apart[at] = False
            case "headnote" if authors and at < authors[-1]:
                apart[at] = True
            case "signed" if not _JUDGE.search(match[0]):
                pass
            # A caption also notes who dissents.
            case "signed" | "titled" if at >= _SHORTEST_OPINION and not _PANEL.match(text, match.end()):
                apart[at] = True
            case "author":
                reach = spans[min(at + _REPLY_REACH, len(spans) - 1)][1]
                if (at >= authors[0] + _SHORTEST_OPINION or divided) and _REPLY.search(
                    text, match.end(), reach
                ):
                    apart[at] = True
                elif divided or at < authors[0] + _SHORTEST_OPINION or "deliver" in match[0]:
                    apart[at] = False
    headings = {at: starts[at][0] for at in authors if "JURISDICTION" not in starts[at][0]}
    if len(headings) > 1:
        apart |= _in_turn(text, spans, headings, apart)
    if divided:
        # The order of a divided bench does not say who lost, but those who lost say what they "would" do.
        for at, following in pairwise(sorted(apart)):
            ending = spans[max(following - _REPLY_REACH, at)][0], spans[following][0]
            apart[at] = apart[at] or bool(_WOULD.search(text, *ending))
    if not any(apart.values()) and (own := _OWN_DISSENT.search(text)):
        at = bisect_right(spans, (own.start(), len(text))) - 1
        if at >= _SHORTEST_OPINION and not any(mark in text[slice(*spans[at])] for mark in '"“”'):
            later = [author for author in authors if authors[0] + _SHORTEST_OPINION <= author <= at]
            apart[later[-1] if later else at] = True
    return apart


def _in_turn(
    text: str, spans: Sequence[Span], headings: dict[int, str], apart: dict[int, bool]
) -> dict[int, bool]:
    """Classify judges who write in turn.

    If one says "we", those who say "I" or are noted as apart are separate.
    """
    bounds = [*sorted({*headings, *apart}), len(spans)]
    alone, joint = [], []
    for at, following in pairwise(bounds):
        if at in headings:
            reach = spans[at][0], spans[following - 1][1]
            singular, plural = (sum(text.count(word, *reach) for word in words) for words in cues.PERSONS)
            if singular >= max(2 * plural, _FEWEST_PRONOUNS):
                alone.append(at)
            elif plural >= max(2 * singular, _FEWEST_PRONOUNS) and not apart.get(at):
                joint.append(at)
    if not joint:
        return {}
    later = [at for at in headings if at > joint[0]]
    noted = {name.lower() for name in _WROTE_APART.findall(text, 0, spans[joint[0]][0])} if later else ()
    named = [at for at in later if any(name in headings[at].lower() for name in noted)]
    first = min(alone + [at for at in headings if apart.get(at)], default=len(spans))
    return {at: False for at in joint if at > first} | dict.fromkeys(alone + named, True)
