"""The offences of which a judgment convicts."""

import re

from legalretrieve_reranker.text.chinese.sectioning import RULING_CUE
from legalretrieve_reranker.text.chinese.splitting import LIST_MARK

# Characters that mark running prose end a name, except within the few words of real names that hold them.
_NAME_WORD = r"侵犯|犯罪(?=所得|活动|分子|方法|行为|证据|、[恐极])|被[拐收监看押骗]|系统|并传播|\(边\)|、"
_PROSE = r"[犯罪且系其该了是但均已并又被或条]|(?<!、)以(?!.{0,6}危险方法)|法院(?!判决|裁定)"
_NAME = (
    r"(?![的、(数本此两二新前后漏原何上下构])"
    rf"(?:{_NAME_WORD}|(?!{_PROSE})[一-鿿]){{2,40}}+"
    r"(?<![的、之无])(?<![^裁]定)罪(?![名行])"
)
_NAMES = rf"(?P<names>{_NAME}(?:(?:\(\w{{2,4}}\))?[、和及与]{_NAME}){{0,20}})"
_LISTED_NAME = re.compile(rf"(?:\(\w{{2,4}}\))?[、和及与]?({_NAME})")
_RULING_TOKEN = re.compile(
    rf"""(?:犯(?<!侵犯)(?:有(?!价))?+|以(?!危险方法)|构成) {_NAMES}
        (?P<rejected> [^,;。]{{0,8}}(?:不成立|不能成立|无罪|证据不足) )?
    | (?P<quashed> 撤销 )
    | (?P<quoted> 即(?![自从日时]) )
    | (?P<earlier> 前罪|原犯|前犯|曾(?=[因犯于被])|原因|因(?=犯)|连同|原判(?=[处刑有])|指控|不构成
        | [与和同合加](?:其|之)?(?:原|前|先前) | 与(?=[^,;。]{{2,40}}(?:判决|法院|判处)) )
    | (?P<fresh> 维持|改判 )
    | (?P<item> (?<![第、\d一二三四五六七八九十]){LIST_MARK}(?![一二三四五六七八九十(项]) )
    | (?P<stop> [;。](?!\s*即) | ,(?=被告人|上诉人) )""",
    re.VERBOSE,
)
_FINDING = re.compile(
    rf"(?:构成了?(?:[^,;。]{{2,30}}规定的)?|已构(?!成)|应当?以|应当?认定为|(?P<indicted>犯(?:有(?!价))?+)){_NAMES}"
)
_UPHELD = re.compile(
    r"[^。;不]{0,40}?(?:罪名成立|指控成立|事实清楚|定性准确)(?![^。]{0,40}(?:不当|有误|不能成立))|成立"
)
_DOUBT = re.compile(r"[不未否如若]|难以|无法|辩|提出|上诉(?!人)|所提|可能|才")
_REJECTION = re.compile(r"[^,;。]{0,12}(?:意见|理由|辩解|主张|要件|不当|有误|错误|不能成立|不成立|证据不足)")


def charges(facts: str, reasoning: str, ruling: str) -> list[str]:
    """Return charges as the judgment names them, given the text of its sections."""
    if not ruling:
        return _found(reasoning)
    # A guiding case reports the outcome of every instance in one passage.
    earlier, _, latest = ruling.rpartition("宣判后")
    if earlier and "撤销" in latest and (_convicted(latest) or "无罪" in latest):
        facts, ruling = earlier, latest
    convicted = _convicted(ruling)
    if "维持" not in ruling and "驳回上诉" not in ruling:
        return convicted
    below = _convicted(_lower_ruling(facts))
    if not convicted and "撤销" not in ruling:
        return below or _found(reasoning)
    # Parts are upheld by their numbers, so the reasoning has to say which charges stand.
    return convicted + [
        name for name in _found(reasoning) if not convicted or (name in below and name not in ruling)
    ]


def _names(match: re.Match[str]) -> list[str]:
    return _LISTED_NAME.findall(match["names"])


def _convicted(ruling: str) -> list[str]:
    """Return a ruling's charges, less those in a clause that sets aside or recalls an earlier sentence."""
    names = []
    quashed = quoted = nested = earlier = False
    for token in _RULING_TOKEN.finditer(ruling):
        match token.lastgroup:
            case "names" if not (quashed or earlier):
                names += _names(token)
            case "quashed":
                quashed = True
            case "quoted":
                # What is set aside may be quoted at length, up to the next numbered item.
                quoted = quashed
            case "earlier":
                earlier = True
            case "item" if quashed and "即" in ruling[max(token.start() - 4, 0) : token.start()]:
                nested = True
            case "item" if nested and ruling.startswith("被告", token.end()):
                pass  # still the quotation: the appeal court itself says 上诉人 or 原审被告人
            case "fresh" | "item":
                quashed = quoted = nested = earlier = False
            case "stop":
                quashed, earlier = quoted, False
    return names


def _lower_ruling(facts: str) -> str:
    cues = [cue.end() for cue in RULING_CUE.finditer(facts)]
    return facts[cues[-1] :].partition("上诉")[0] if cues else ""


def _found(reasoning: str) -> list[str]:
    """Return charges that the court says are made out, less those denied or only argued."""
    names = []
    for finding in _FINDING.finditer(reasoning):
        clause = re.split("[,;。:]", reasoning[max(finding.start() - 40, 0) : finding.start()])[-1]
        if _DOUBT.search(clause) or _REJECTION.match(reasoning, finding.end()):
            continue
        if not finding["indicted"] or _UPHELD.match(reasoning, finding.end()):
            names += _names(finding)
    return names
