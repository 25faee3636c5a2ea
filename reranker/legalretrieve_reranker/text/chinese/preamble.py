"""The end of the caption, parties and procedure. Search skips them, so any doubt goes to the facts."""

import re
from collections.abc import Sequence

from legalretrieve_reranker.text.language import Span

_CAPTION = re.compile(
    r"#.+|[-* ]*指导性?案例\d+号.*"
    r"|[^,。]{0,60}(?:判 *决|裁 *定|调 *解) *书(?:[ (][^,。]{0,40})?|[^,。]{2,30}人民法院"
)
_ROLE = (
    r"(?:原审|一审|二审|再审|附带民事诉讼|委托|指定|法定|诉讼|赔偿|上述.{0,12}?的?|共同|原){0,4}"
    r"(?:公诉机关|抗诉机关|自诉人|原告人?|被告(?:人|单位)?|被?上诉人|被?申请(?:再审|执行)?人|被?申诉人|被执行人"
    r"|第三人|辩护人|代理人|代表人|负责人|经营者)(?:\([^()]{1,30}\))?"
)
_PARTY = re.compile(
    rf"(?:- )?{_ROLE}(?::[^,]{{0,40}}$|:?(?:[^,]{{2,4}}(?<!指控)|[^,]{{2,30}}(?:公司|检察院|[支分银]行))。?$"
    r"|:?[^,]{2,40},(?:[男女][,。]|现?住|系|该|曾用名|[农居]民|无职?业|(?:公司)?总?经理|董事长|"
    r"\w族|\d{4}年\d+月\d+日出?生|[^,]{0,30}(?:律师|工作者)))"
)
_RECORD = re.compile(
    r"现?住|(?:特别|一般)(?:授权|代理)|代理权限|现(?:羁押|押于|在押)|[^。]{0,30}因(?:涉嫌|本案|犯)"
)
_PROCEDURE = re.compile(
    r"一案|提起公诉|合议庭|开庭|[到出]庭|(?:简易|普通|速裁)程序|审理终结|纠纷案?,向[^,。]{2,30}法院(?:提起|起诉)"
)
_CONCLUDED = re.compile(r"(?:[已案]经?审[理查]|复核)(?:终结|完毕)。?$")
_FACTS_CUE = re.compile(
    r"[^,]{0,70}?(?:指控称?(?:[,:](?! ?[于向本并])|$)|[诉辩]称|查明|(?:原判|原审|一审|判决|法院)认定(?!犯)"
    r"|诉讼请求:|事实[和与及]理由)|.{0,120}(?:查明:|指控:|诉讼请求:|诉请:|诉称)|本院认为"
)
_MAX_PROCEDURE_GAP = 3


def is_captioned(text: str, spans: Sequence[Span]) -> bool:
    """Return whether the text opens with a title, or with the name of a court or of a kind of decision."""
    for start, end in spans[:5]:
        if _CAPTION.fullmatch(text, start, end):
            return True
        if text[end - 1] == "。":
            break
    return False


def preamble_length(text: str, spans: Sequence[Span], captioned: bool) -> int:
    """Return the number of sentences before the facts."""
    first = spans[0]
    if not (captioned or _PARTY.match(text, *first) or text.find("一案,本院", *first) >= 0):
        return 0
    procedure = []
    for at, span in enumerate(spans):
        if _CONCLUDED.search(text, *span):
            return at + 1
        if _FACTS_CUE.match(text, *span):
            break
        if _PROCEDURE.search(text, *span):
            procedure.append(at)
    else:
        if not captioned:
            return 0
        at = len(spans)
    if captioned and procedure:
        last = procedure[0]
        for following in procedure:
            if following - last <= _MAX_PROCEDURE_GAP:
                last = following
        return last + 1
    return next((n for n in range(at) if not _is_formal(text, spans[n], captioned and n < 5)), at)


def _is_formal(text: str, span: Span, in_caption: bool) -> bool:
    if in_caption and span[1] - span[0] < 80 and text[span[1] - 1] != "。":
        return True
    return bool(_PARTY.match(text, *span) or _RECORD.match(text, *span) or _PROCEDURE.search(text, *span))
