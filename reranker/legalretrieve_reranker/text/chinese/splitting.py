"""Sentences that read well as quotations."""

import re
from collections.abc import Iterator

from legalretrieve_reranker.text.language import Span

_LONG = 150  # longer sentences are split at semicolons
_LONGEST = 300  # and these wherever they can be
_SHORTEST_PIECE = 20

_NUMERALS = "一二三四五六七八九十"
LIST_MARK = rf"(?:[{_NUMERALS}]{{1,3}}、|\([{_NUMERALS}\d]{{1,3}}\)|\d{{1,3}}(?:、|\.(?!\d)))"
# One leading character class lets `re` skip from candidate to candidate; each branch looks back at it.
_BREAK = re.compile(
    rf"""[。!?\r\n (:.本](?:
        (?<=[\r\n])
      | (?<=[。!?]) (?!(?<=[a-zA-Z\d][!?])[a-zA-Z]) [。!?”"')\]】》]{{0,8}}+ (?!(?<![。!?])[,;、的])
      | (?<=\() (?P<aside>[^()\r\n]{{0,120}}+(?<![。!?])\))
      | (?<=(?:判决|裁定|改判)如下:) | (?<=[日,出](?:判决|裁定):)
      | (?<=[一-鿿]\.) (?=[ ])
      | (?<=[ ]) (?:
            (?<=[:;][ ]) | (?<=(?:判决|裁定|调解)书[ ]) | (?<=(?:判决|裁定)如下[ ]|审理终结[ ])
          | (?<=法院[ ]) (?=[刑民行执][\w ]{{3,20}}书)
          | (?<=\d号[ ]) (?=原?公诉|抗诉|自诉|原告|被告|上诉|申[请诉]|再审|原审|罪犯)
          | (?<![,、\d][ ]) (?={LIST_MARK}|(?:代理?)?(?:审判[长员]|书记员)|人民陪审员|附[:录]|经审理查明)
          | (?<=[一-鿿)][ ]) (?P<gap>)
        )
      | (?:(?<=[ ;.]本)|(?<=证实,本|认定,本|确认,本|佐证,本)|(?<=证实本|认定本|确认本|佐证本)) (?P<cue>院认为)
    )""",
    re.VERBOSE,
)
_HEADING = re.compile(rf"\s*(?:{LIST_MARK}[^,;: ]{{2,40}}|[^,;: ]{{0,20}}(?:事实|部分|证据)) ")
_VISIBLE = re.compile(r"\S(?:.*\S)?")


def sentences(text: str) -> list[Span]:
    """Return ordered, disjoint spans without outer white space, which cover all other characters."""
    spans: list[Span] = []
    start = 0
    for end in _breaks(text):
        if visible := _VISIBLE.search(text, start, end):
            span = visible.span()
            if span[1] - span[0] <= _LONG:
                spans.append(span)
            else:
                spans.extend(_pieces(text, *span))
        start = end
    return spans


def _breaks(text: str) -> Iterator[int]:
    last = 0
    for match in _BREAK.finditer(text):
        kind = match.lastgroup
        if kind is None:
            last = match.end()
        elif kind == "cue":
            last = match.start()
        elif kind == "gap" and match.end() - last < 50 and _HEADING.fullmatch(text, last, match.end()):
            last = match.end()
        else:
            continue
        yield last
    yield len(text)


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        cut = _cut(text, start, end)
        if visible := _VISIBLE.search(text, start, cut):
            yield visible.span()
        start = cut


def _cut(text: str, start: int, end: int) -> int:
    """Return where the first piece of a long sentence ends."""
    earliest, latest = start + _SHORTEST_PIECE, min(start + _LONGEST, end - _SHORTEST_PIECE)
    if (at := text.find(";", earliest, max(latest, 0))) >= 0:
        return at + 1
    if end - start <= _LONGEST:
        return end
    for mark in ",、 ":
        at = text.rfind(mark, earliest, start + _LONG + 50)
        # A mark between digits may be a thousands separator.
        while at >= 0 and text[at - 1].isdigit() and text[at + 1].isdigit():
            at = text.rfind(mark, earliest, at)
        if at >= 0:
            return at + 1
    return start + _LONG
