"""The sentences that may be the deciding court's: not a separate opinion, nor the reporter's notes."""

import re
from bisect import bisect_left
from collections.abc import Callable

from legalretrieve_reranker.details.english import cues
from legalretrieve_reranker.details.judgment import FoldedJudgment

_ORDER_REACH = 6  # sentences between an order and the next opinion

_SEPARATE = re.compile(cues.SEPARATE_HEADING)
_NOT_THE_COURTS = re.compile(cues.NOT_THE_COURTS)


class Majority:
    def __init__(self, judgment: FoldedJudgment, gives_order: Callable[[int], bool], in_turn: bool) -> None:
        """Find its end. If judges write `in_turn`, one after another, the order may follow a dissent."""
        self._judgment = judgment
        spans = judgment.analysis.spans
        self.end = len(spans)
        for at in () if in_turn else _separate_headings(judgment):
            if any(map(gives_order, range(max(at - _ORDER_REACH, 0), at))):
                self.end = at
                break

    def __contains__(self, at: int) -> bool:
        judgment = self._judgment
        return (
            0 <= at < self.end
            and judgment.analysis.voices[at] != "separate_opinion"
            and not _NOT_THE_COURTS.search(judgment.text, *judgment.analysis.spans[at])
        )


def _separate_headings(judgment: FoldedJudgment) -> list[int]:
    """Find headings that the analysis may have passed over, having no order before them to go by."""
    text, starts = judgment.text, []
    for word in "concurring", "dissenting":
        at = text.find(word)
        while at >= 0:
            line = text.rfind("\n", 0, at)
            # The judges' names may have a line to themselves.
            for start in text.rfind("\n", 0, max(line, 0)) + 1, line + 1:
                if (found := _SEPARATE.match(text, start)) and found.end() > at:
                    starts.append(bisect_left(judgment.analysis.spans, (start, 0)))
            at = text.find(word, max(text.find("\n", at), at + 1))
    return sorted(starts)
