"""The sections of a judgment, found from the set phrases that open them."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from legalretrieve_reranker.text.chinese.preamble import is_captioned, preamble_length
from legalretrieve_reranker.text.language import Section, Span

_HEADINGS = {
    "裁判要点": Section.REASONING,
    "裁判要旨": Section.REASONING,
    "裁判摘要": Section.REASONING,
    "案例要旨": Section.REASONING,
    "执行实施要点": Section.REASONING,
    "相关法条": Section.REASONING,
    "基本案情": Section.FACTS,
    "裁判结果": Section.RULING,
    "执行结果": Section.RULING,
    "裁判理由": Section.REASONING,
    "执行理由": Section.REASONING,
}
_HEADING = re.compile(rf"[-#*【\[ ]{{0,8}}({'|'.join(_HEADINGS)})(?:[*】\]:]|$)")
_REPORT_OPENING = re.compile(
    r"[^,。:]{0,14}(?:原告|上诉人|被告人?|机关|申请\w{0,3}人|申诉人|请求人)(?:\(.{1,30}\))?:"
)
_OWN_VIEW = re.compile(r"本院(?:经过?)?(?:再审|二审|重审)?(?:审理|审查|复核|评议)?后?认为")
_RETRIAL_VIEW = re.compile(r"本院经?再审(?:审理)?后?认为")
_ANY_VIEW = re.compile(r"认为")
_REPORTED_VIEW = re.compile(
    r"[^,:]{0,25}(?:法院|该院|裁判|合议庭)(?:[^,]{0,14}|[^,]{0,20},[^,人方]{0,8}|.{0,60}[审理查后],)认为"
)
_CITATION = re.compile("条|规定")
_EXPLICIT_RULING = re.compile("(?:判决|裁定)如下")
_FINDINGS = re.compile(r"经(?:本院)?(?:二审|再审)?审理查明[,:]")
_LOWER_COURT = re.compile(r"原审|原判|一审|法院")
# Not a party's prayer: 请求(法院)(依法)判决.
RULING_CUE = re.compile(
    r"(?:判决|裁定)(?<![求请]..)(?<![求请]依法..|[求请][法贵]院..)(?<![求请]法院依法..|[求请]人民法院..)(?<![求请]人民法院依法..)"
    r"(?:如下|:)|改判如下"
)
_ON_EVIDENCE = re.compile(
    r"(?![^罪]*罪).{0,200}(?:真实性|关联性|质证|证明效?力|证据.{0,60}(?:采信|予以确认))"
)
_CLOSING = re.compile(
    r"(?:如果?|当事人如)?不服本|本(?:判决|裁定)书?(?:为|系|是)终审|本(?:判决|裁定)书?(?:送达后|自宣告)"
    r"|(?:代理?)?(?:审 *判 *[长员]|书 *记 *员|速 *录 *员)|人民陪审员|\(?此页无正文|附(?!带|加)"
    r"|[^,]{0,10}宣判后|[^,]{0,8}判决(?:作出|送达|宣告)后,(?:双方|原|被告|各方)"
)
_SIGNATURE = re.compile(r"书 *记 *员|速 *录 *员")


def sections(text: str, spans: Sequence[Span]) -> list[Section]:
    """Return the section of each sentence. A text that shows no sign of being a judgment is all facts."""
    headings = {
        at: _HEADINGS[heading[1]] for at, span in enumerate(spans) if (heading := _HEADING.match(text, *span))
    }
    if Section.FACTS in headings.values():
        return _under_headings(text, spans, headings)
    # The gazette prints a title and a headnote above the report.
    title = min(headings, default=0)
    report = _headnote_end(text, spans, title) if headings and title < 8 else 0
    front = [Section.PARTIES] * title + [Section.REASONING] * (report - title) if report else []
    return front + _judgment(text, spans[report:], captioned=bool(report) or is_captioned(text, spans))


def _under_headings(text: str, spans: Sequence[Span], headings: dict[int, Section]) -> list[Section]:
    found = []
    section = Section.PARTIES if is_captioned(text, spans) else Section.FACTS
    for at, span in enumerate(spans):
        section = (
            Section.CLOSING if text.startswith("(生效裁判审判人员", *span) else headings.get(at, section)
        )
        found.append(section)
    return found


def _headnote_end(text: str, spans: Sequence[Span], heading: int) -> int:
    for at in range(heading + 1, min(heading + 40, len(spans))):
        if _REPORT_OPENING.match(text, *spans[at]) or is_captioned(text, spans[at : at + 1]):
            return at
    return min(heading + 2, len(spans))


def _judgment(text: str, spans: Sequence[Span], captioned: bool) -> list[Section]:
    if not spans:
        return []
    facts = preamble_length(text, spans, captioned)
    reasoning, ruling = _decision(text, spans, facts)
    closing = next(
        (at for at in range(ruling + 1, len(spans)) if _CLOSING.match(text, *spans[at])), len(spans)
    )
    bounds = [0, min(facts, reasoning), reasoning, ruling, closing, len(spans)]
    return [section for section in Section for _ in range(bounds[section], bounds[section + 1])]


def _decision(text: str, spans: Sequence[Span], facts: int) -> tuple[int, int]:
    """Return the first sentences of the deciding court's reasoning and ruling; `len(spans)` if absent."""
    if facts == len(spans):
        return facts, facts
    starts = [start for start, _ in spans]

    def sentences_with(cue: re.Pattern[str], end: int) -> list[int]:
        matches = cue.finditer(text, starts[facts], end)
        return list(dict.fromkeys(bisect_right(starts, match.start()) - 1 for match in matches))

    # Statutes and other decisions may be appended below the signatures.
    explicit = _EXPLICIT_RULING.search(text, starts[facts])
    signature = _SIGNATURE.search(text, explicit.end()) if explicit else None
    end = signature.start() if signature else len(text)
    rulings = sentences_with(RULING_CUE, end)
    views = sentences_with(_OWN_VIEW, end)
    # Courts also give their view of the evidence, in the midst of the facts.
    views = [at for at in views if not _ON_EVIDENCE.match(text, *spans[at])] or (views if rulings else [])
    # Reports name the court instead. Without a preamble, that is somebody's account of a case.
    if not views and facts:
        views = [at for at in sentences_with(_ANY_VIEW, end) if _REPORTED_VIEW.match(text, *spans[at])]
        views = [at for at in views if rulings or not text.startswith(("原审", "一审"), *spans[at])]
    orders = [at for at in rulings if _CITATION.search(text, *spans[at])]
    if not views:
        if orders and (facts or not _LOWER_COURT.search(text, *spans[orders[-1]])):
            return orders[-1], orders[-1] + 1
        return len(spans), len(spans)

    last = views[-1]
    final = [at for at in orders if at >= last] or [at for at in rulings if at >= last]
    # What leads up to an earlier order, or to the findings of fact, is not yet the decision.
    history = max((at for at in orders + sentences_with(_FINDINGS, end) if at < last), default=-1)
    views = views[bisect_right(views, history) :]
    # A retrial recounts the same court's earlier views. Otherwise, one that opens a sentence is the surest.
    retrial = [at for at in views if _RETRIAL_VIEW.match(text, *spans[at])]
    opening = (retrial or [at for at in views if _OWN_VIEW.match(text, *spans[at])] or views)[0]
    return opening, final[-1] + 1 if final else len(spans)
