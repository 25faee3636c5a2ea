"""The charges and sentence of each defendant."""

import re
from itertools import islice

from legalretrieve_reranker.details.chinese import cues
from legalretrieve_reranker.details.chinese.penalties import with_penalty
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.records import Defendant
from legalretrieve_reranker.text.chinese.charges import charges
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.normalise import fold

_MOST_ORDERS = 300
_LONGEST_PENALTY = 1500
_LONGEST_QUOTATION = 4000

_CONVICTED = re.compile(cues.CONVICTED)
_PENALTY = re.compile(cues.PENALTY)
_PENALTY_END = re.compile(cues.PENALTY_END)
_CHANGE = re.compile("(?:撤销|改判|变更)[^;。]{0,400}")


def defendants(judgment: FoldedJudgment, ruling: Span) -> tuple[Defendant, ...]:
    """List those whom the ruling sentences or acquits, less the orders that it quotes only to set aside."""
    text = judgment.text
    heads = list(islice(_CONVICTED.finditer(text, *ruling), _MOST_ORDERS))
    found: dict[str, Defendant] = {}
    settled = ruling[0]
    for head, limit in zip(heads, [*(head.start() for head in heads[1:]), ruling[1]], strict=False):
        limit = min(limit, head.end() + _LONGEST_PENALTY)
        stop = _PENALTY_END.search(text, head.end(), limit)
        end = head.start() + len(text[head.start() : stop.start() if stop else limit].rstrip(" \r\n;,"))
        # Read from the last 撤销, a quoted order yields no charge.
        quashing = text.rfind("撤销", settled, head.start())
        start = head.start() if quashing < 0 else quashing
        if end - start > _LONGEST_QUOTATION:
            break
        if head["acquitted"]:
            convictions, stands = [], quashing < 0 or _is_own_order(text[quashing : head.end("name")])
        else:
            convictions = charges("", "", text[start:end])
            stands = bool(convictions)
        if not stands:
            continue
        settled = end
        if _PENALTY.search(text, head.start(), end):
            for name in filter(None, (head["name"] or head["later_name"]).split("、")):
                # To be acquitted on one count is not to be acquitted.
                if head["count"] and name in found:
                    continue
                # A name may be repeated for each charge.
                same = found[name] if name == next(reversed(found), None) and quashing < 0 else None
                convicted_of = tuple(dict.fromkeys([*(same.charges if same else ()), *convictions]))
                span = same.sentence[0] if same else head.start(), end
                found[name] = Defendant(judgment.as_written(name), convicted_of, span, bool(convicted_of))
    return tuple(with_penalty(text, one) if one.convicted else one for one in found.values())


def with_unchanged(
    judgment: FoldedJudgment, named: tuple[Defendant, ...], orders: list[Span], ruling: Span
) -> tuple[Defendant, ...]:
    """Add the defendants whose sentence below the ruling lets stand without repeating it."""
    changes = " ".join(
        one for one in _CHANGE.findall(judgment.text, *ruling) if re.search("罪|量刑|刑[期罚]", one)
    )
    below = (one for order in orders if order[1] <= ruling[0] for one in defendants(judgment, order))
    found = {one.name: one for one in named}
    for one in below:
        if fold(one.name) not in changes:
            found.setdefault(one.name, one)
    return tuple(found.values())


def _is_own_order(lead: str) -> bool:
    """Tell whether the order to which `lead` runs, from a 撤销, is past the quoted order set aside."""
    # An acquittal stands wherever a conviction in its place would.
    return "即" not in lead or bool(charges("", "", f"{lead}犯盗窃罪"))
