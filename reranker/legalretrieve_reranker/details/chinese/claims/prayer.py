"""What the claimant asked for at first instance."""

import re

from legalretrieve_reranker.text.language import Span

_LONGEST_PRAYER = 700
_PRAYER = re.compile(
    r"(?:诉讼请求|起诉请求|诉请|诉求|请求|要求|判令)(?:[如为下:,1一、.()]|依法|人民|法院|贵院|判[令决])*+"
    r"(?=[^。;]{0,90}?(?:[支给偿赔]付|[赔补清]偿|[偿返归退]还|离婚|解除|确认|承担|撤销|停止|履行|分割|协助|腾|抚养|排除))"
)
_OWN_SUIT = re.compile(
    "诉讼请求[:如为]|起诉|诉至|诉来|诉讼,|诉请|诉称|请求[^,。]{0,6}判[令决]|[故现][^,。]{0,4}[请要]求"
)
_NOT_THE_CLAIM = re.compile("上诉|再审|申诉|反诉|答辩|辩称|另案|[一原]审判决|仲裁(?!.*(?:诉至|起诉|不服))")
_END = re.compile(r"事实[和与及]理由|。(?!\s?\(?[\d二三四五六七八九]{1,2}[、.)])")
_AMENDED = re.compile(
    "(?:变更|放弃|减少|撤回|明确|调整)[^。]{0,30}(?:请求|诉请|主张)|(?:请求|诉请)[^。,]{0,10}变更|自愿(?:放弃|调整)|变更为"
)
_DEFAULT = re.compile("[^,]{0,30}(?:质证|[答抗]辩|诉讼权利|登记)")  # an absent defendant gives up a defence


def prayer(text: str, before: int) -> Span | None:
    """The first prayer that is neither an appeal's, a counterclaim's nor one in another suit."""
    for cue in _PRAYER.finditer(text, 0, before):
        lead = text[max(cue.start() - 80, 0) : cue.end()].rpartition("。")[2]
        if _OWN_SUIT.search(lead) and not _NOT_THE_CLAIM.search(re.sub("被?上诉人", "", lead)):
            limit = min(cue.end() + _LONGEST_PRAYER, before)
            end = _END.search(text, cue.end(), limit)
            return cue.end(), end.start() if end else limit
    return None


def amendments(text: str, start: int, before: int) -> str:
    """The sentences, each from its cue on, in which the claimant changes the prayer."""
    sentences = (
        text[cue.start() : min(cue.end() + _LONGEST_PRAYER, before)].partition("。")[0]
        for cue in _AMENDED.finditer(text, start, before)
    )
    return "。".join(sentence for sentence in sentences if not _DEFAULT.match(sentence))
