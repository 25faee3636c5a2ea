"""What the claimant asked for. Many courts give less without saying that they refuse the rest."""

import re

from legalretrieve_reranker.details.chinese.award import fixed_sums
from legalretrieve_reranker.text.language import Span

_LONGEST_PRAYER = 600
_PRAYER = re.compile(
    r"(?:诉讼请求|起诉请求|诉请|请求|要求)(?:[如为下:,1一、.]|依法|人民|法院|贵院|判[令决])*+"
    r"(?=[^。;]{0,60}?(?:[支给偿赔]付|[赔补清]偿|[偿返归退]还|离婚|解除|确认))"
)
_OWN_SUIT = re.compile("诉讼请求[:如为]|起诉|诉至|诉来|诉讼,|诉请|诉称|请求[^,。]{0,6}判[令决]")
_NOT_THE_CLAIM = re.compile("上诉|再审|申诉|反诉|答辩|辩称|仲裁|另案")
_END = re.compile(r"事实[和与及]理由|。(?!\s?[\d二三四五六七八九]{1,2}[、.])")
_AMENDED = re.compile(
    "(?:变更|放弃|减少|撤回|明确)[^。]{0,30}(?:请求|诉请|主张)|(?:请求|诉请)[^。,]{0,10}变更|自愿放弃|变更为"
)
# The order may give as running interest what the prayer had added up to some day.
_ACCRUING = re.compile("利息|本息|违约金|滞纳金|占用|租金|使用费")


def larger_demand(text: str, before: int, award: float) -> Span | None:
    """A sum in the prayer that is by itself more than the whole award, unless the prayer was amended."""
    for prayer in _PRAYER.finditer(text, 0, before):
        lead = text[max(prayer.start() - 80, 0) : prayer.end()].rpartition("。")[2]
        if _OWN_SUIT.search(lead) and not _NOT_THE_CLAIM.search(re.sub("被?上诉人", "", lead)):
            break
    else:
        return None
    limit = min(prayer.end() + _LONGEST_PRAYER, before)
    end = _END.search(text, prayer.end(), limit)
    span = prayer.end(), end.start() if end else limit
    if _AMENDED.search(text, prayer.start(), before):
        return None
    sums = fixed_sums(text, span)
    if _ACCRUING.search(text, *span):
        sums = [one for one in sums[:1] if not _ACCRUING.search(text, span[0], one.span[1])]
    return next((one.span for one in sums if one.value >= award + 1), None)
