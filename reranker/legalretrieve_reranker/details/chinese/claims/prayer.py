"""The claimant's prayer at first instance, and later changes to it."""

import re

from legalretrieve_reranker.text.language import Span

_LONGEST_PRAYER = 900
_PRAYER = re.compile(
    r"(?:诉讼请求|起诉请求|诉请|诉求|请求|要求|判令)(?:[如为下:;,\s、.()]|[1一](?=[、.),])|依法|人民|法院|贵院|判[令决])*+"
)
_LISTS = re.compile(r":|[1一][、.),]|判[令决]")
_RELIEF = re.compile(
    "[^。;]{0,90}?(?:[支给偿赔]付|[赔补清]偿|[偿返归退]还|离婚|解[除散]|确认|承担|撤销|停止|履行|分割|协助|腾|抚养|排除"
    "|继承|所有|[搬迁拆][出离走除])"
)
_OWN_SUIT = re.compile(
    "诉讼请求[:;,如为]|[起具]诉|诉[至之来到]|诉讼[,来]|诉[请求称]|请求[^,。]{0,6}判[令决]|[故现][^,。]{0,4}[请要]求"
    "|(?:为此|为维护|综上)[^。]{0,20}[请要]求|[请要]求?(?:依法)?判令"
)
_ROLES = re.compile(r"被?上诉人|再审申请人|被?申诉人|\(反诉[原被]告\)")
_NOT_THE_CLAIM = re.compile(
    "上诉|再审|申诉|反诉|被告[^,]{0,6}要求|答辩|辩称|另案|[一原]审判决(?!认定|查明)|二审|仲裁(?!.*(?:诉至|起诉|不服))|改判|撤销[一原]审|原判"
)
_STATEMENT = re.compile("(?<![上申反])诉称")
_ANSWER = re.compile("辩称|答辩|查明|未到庭|认定")
_END = re.compile(
    r"事实[和与及]理由|(?:\n|被告)(?=[^。,]{0,40}(?:辩称|查明|认定))|。(?!\s?\(?[\d二三四五六七八九]{1,2}[、.),])"
)
_AMENDED = re.compile(
    "(?:变更|放弃|减少|增加|撤回)[^。,]{0,40}(?:请求|诉请|诉求|主张)|(?:明确|调整)[^。,的]{0,8}(?:请求|诉请)"
    "|(?:请求|诉请|诉求)(?!将|法院|判|依法)[^。,]{0,30}(?:变更|(?:减少|调整|明确|降低)[为至])|(?:当庭[^。,]{0,6}|[后中现])变更为"
    "|(?:庭审|审理|诉讼)(?:过程)?中,?原告[^。]{0,40}(?:放弃|变更|调整|不再|[仅只][主要])"
    "|原告[^。,]{0,12}(?:自愿|当庭|同意|自行|主动)[^。,]{0,20}(?:放弃|调[整减低]|变更|扣[除减]|让利|[降减][低少])"
)
# An absent defendant gives up a defence, and a party may ask to change a contract or a child's custody.
_NO_AMENDMENT = re.compile(
    "[^,]{0,30}(?:质证|[答抗]辩|诉讼权利|登记)|(?:变更|增加)[^,诉]{0,12}(?:抚养|赡养|赔偿)"
)


def prayer(text: str, before: int) -> Span | None:
    """Find the first prayer that is neither an appeal's, a counterclaim's nor one in another suit.

    Failing that, take the last demand in the claimant's statement.
    """
    cues = [
        cue
        for cue in _PRAYER.finditer(text, 0, before)
        if _LISTS.search(cue[0]) or _RELIEF.match(text, cue.end())
    ]
    found = next((cue for cue in cues if _opens_own_suit(text, cue)), None)
    if not found and (statement := _STATEMENT.search(text, 0, before)):
        answer = _ANSWER.search(text, statement.end(), before)
        own = [cue for cue in cues if answer and statement.end() <= cue.start() < answer.start()]
        found = next((cue for cue in own if "。" not in text[cue.end() : own[-1].start()]), None)
    if not found:
        return None
    limit = min(found.end() + _LONGEST_PRAYER, before)
    end = _END.search(text, found.end(), limit)
    return found.end(), end.start() if end else limit


def amendments(text: str, start: int, before: int) -> list[str]:
    """List the sentences, each from its cue on, in which the claimant changes the prayer."""
    found, last = [], start
    for cue in _AMENDED.finditer(text, start, before):
        sentence = text[cue.start() : min(cue.end() + _LONGEST_PRAYER, before)].partition("。")[0]
        lead = text[max(cue.start() - _LONGEST_PRAYER, 0) : cue.start()].rpartition("。")[2]
        if cue.start() >= last and not _NO_AMENDMENT.match(sentence) and not re.search("辩称|反诉", lead):
            found.append(sentence)
            last = cue.start() + len(sentence)
    return found


def _opens_own_suit(text: str, cue: re.Match[str]) -> bool:
    lead = text[max(cue.start() - 80, 0) : cue.end()].rpartition("。")[2]
    words = _ROLES.sub("", lead + text[cue.end() : cue.end() + 6])
    return bool(_OWN_SUIT.search(lead) and not _NOT_THE_CLAIM.search(words))
