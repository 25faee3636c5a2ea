"""The numbered items of an order."""

import re

from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.numerals import number_of

_LONGEST_ITEM = 2500
_NUMBER = r"(?:[一二三四五六七八九十]{1,3}|\d\d?)"
_MARK = re.compile(
    rf"(?<![^\s;。:,、“”)》])(?P<open>\()?(?P<number>{_NUMBER})(?(open)\)、?|(?:、|[.,](?!\d)))"
    rf"(?!\(?{_NUMBER}\)?(?:[、项审]|两项))"
)
_OPENING = re.compile(r"[\s、:“]{0,6}")
_PAST_THE_ORDER = re.compile("不服|宣判后|上诉请求:|[上申]诉称|再审称|本院认为|查明")
_BRACKETED = re.compile(r"\((?:[^()]|\([^()]{0,200}\)){0,600}+\)|\[[^\[\]]{0,600}\]|【[^【】]{0,600}】")


def items(text: str, order: Span) -> list[Span]:
    """Split an order into its items, without their numbers. An order that has none is one item."""
    start, end = order
    opening = _OPENING.match(text, start, end)
    start = opening.end() if opening else start
    first = _MARK.search(text, start, min(start + 8, end))
    if not first or first.start() != start or number_of(first["number"]) != 1:
        return [(start, end)]
    marks, quoted = [first], 0
    for mark in _MARK.finditer(text, first.end(), end):
        last = marks[-1].end()
        if mark.start() - last > _LONGEST_ITEM or _PAST_THE_ORDER.search(text, last, mark.start()):
            break
        if _style(mark) != _style(first):
            continue
        number = int(number_of(mark["number"]))
        # A quoted order brings its own numbers, which may run level with ours.
        in_quotes = text.count("“", last, mark.start()) > text.count("”", last, mark.start())
        opens_quotation = text[last : mark.start()].rstrip(" \r\n:,、“").endswith(("即", "为"))
        is_action = text.startswith(("维持", "撤销", "变更"), mark.end())
        if not is_action and (opens_quotation or (quoted and (in_quotes or number == quoted + 1))):
            quoted = number
        elif number == len(marks) + 1:
            marks.append(mark)
            quoted = 0
    ends = [*(mark.start() for mark in marks[1:]), end]
    return [(mark.end(), stop) for mark, stop in zip(marks, ends, strict=True)]


def without_brackets(text: str, kept: re.Pattern[str] | None = None) -> str:
    """Put spaces in place of each aside at whose start `kept` does not match, keeping the length."""
    return _BRACKETED.sub(
        lambda aside: aside[0] if kept and kept.match(text, *aside.span()) else " " * len(aside[0]), text
    )


def _style(mark: re.Match[str]) -> tuple[bool, bool]:
    return bool(mark["open"]), mark["number"].isdigit()
