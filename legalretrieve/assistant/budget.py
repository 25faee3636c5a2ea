"""Keep an answer within the tokens that an assistant can spare for it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from legalretrieve.presentation.wording import CUT

MAX_TOKENS = 7500
_PROSE = re.compile("[a-z ]")

Lines = list[str]


def tokens(text: str) -> float:
    """Estimate high: 1.5 for a Chinese character, and 1 for a digit, a mark or a capital."""
    prose, plain = len(_PROSE.findall(text)), len(text.encode("ascii", "ignore"))
    return prose / 4.5 + (plain - prose) + (len(text.encode(errors="replace")) - plain) / 2


def shortened(text: str, limit: float) -> str:
    """Cut in the middle, since a court gives its answer last."""
    if tokens(text) <= limit:
        return text
    half, lengths = (limit - tokens(CUT)) / 2, range(1, len(text))
    start = bisect_right(lengths, half, key=lambda length: tokens(text[:length]))
    end = bisect_right(lengths, half, key=lambda length: tokens(text[-length:]))
    return f"{text[:start]}{CUT} {text[len(text) - end :]}"


def fitted(head: Lines, items: Iterable[Lines], ending: Callable[[int], Lines]) -> str:
    """Join `head`, as many `items` as fit but at least one, and the `ending` for the number that did."""
    parts = [_squeezed(head, MAX_TOKENS / 3)]
    room = MAX_TOKENS - _size(parts[0]) - _size(ending(0))
    for item in items:
        if _size(item) > room and len(parts) > 1:
            break
        parts.append(_squeezed(item, room))
        room -= _size(parts[-1])
    return "\n\n".join("\n".join(part) for part in (*parts, ending(len(parts) - 1)) if part)


def _size(lines: Sequence[str]) -> float:
    return sum(tokens(line) + 1 for line in lines) + 1


def _squeezed(lines: Lines, limit: float) -> Lines:
    """Fit lines to a limit without dropping any: the longest are shortened, all to one length."""
    if _size(lines) <= limit:
        return lines
    sizes, room = sorted(map(tokens, lines)), limit - len(lines) - 1
    longest = max((room - below) / (len(sizes) - at) for at, below in enumerate(accumulate([0, *sizes[:-1]])))
    return [shortened(line, longest) for line in lines]
