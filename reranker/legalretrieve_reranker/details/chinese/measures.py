"""Readers of blood alcohol, sums, drugs and disability grades, as courts and as clients write them."""

import re
from collections.abc import Iterator
from fractions import Fraction

from legalretrieve_reranker.details.mentions import Kind, QuantityMention
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.numerals import NUMERAL, number_of

_NUMBER = (
    rf"(?P<number>(?<![\d.某])(?<!{NUMERAL})"
    rf"(?:\d[\d,]{{0,14}}(?:\.\d{{1,4}})?|{NUMERAL})(?:\d|{NUMERAL}|[余多]万){{0,16}}+)"
)
_MONEY = rf"(?:人民币|现金)?{_NUMBER}[余多来]?(?:元|块钱?|(?<=万)(?![美港欧日英个件张斤吨股]))"
_IN_ALL = re.compile("[共合总累]计|总[价金数额]|共(?!同)|综上")
_THRESHOLD = re.compile(r"[(]?(?:以[上下]|的?(?:醉酒)?(?:标准|临界))")
_PER_100_ML = re.compile(
    r"(?P<number>\d{1,3}(?:\.\d{1,4})?) ?(?:mg|毫克|㎎) ?[/∕每] ?"
    r"(?P<hundred>1[0o]{2}|一?百)? ?(?:m[l1]|毫升|㎖)",
    re.IGNORECASE,
)
_ALCOHOL_WORDS = re.compile(
    r"(?:酒精|乙醇|血检|抽血|吹)[^\d。;]{0,12}(?P<number>\d{2,3}(?:\.\d{1,4})?)"
    r"(?![\d.]| ?(?:[年月日时点分元块米岁公]|ml|毫升))"
)
_VALUED = re.compile(
    rf"(?:价值|价格|数额|金额|[骗窃盗抢索][取得走]|收受|挪用|侵[占吞]|贪污|[受行]贿)"
    rf"(?:[^,;。]{{0,40}}?[共合总累]计)?[^,;。\d]{{0,14}}?{_MONEY}"
)
_TAKEN = re.compile(rf"(?:[偷骗盗窃抢贪收值]|挪用|侵占|受贿|涉案|敲诈)[^,;。\d]{{0,14}}?{_MONEY}")
_NOT_TAKEN = re.compile("退|[赔罚还]|追[回缴]|挽回|销赃|卖|获利|分得|未遂|损|毁|票面|扣除|签[下订]")
# A sum that is argued over, or told of by a witness, may be one that the court does not find.
_DISPUTED = re.compile("辩护|辩称|提出|理由|不予|不能|核减|证言|供述|关于|指控(?![:,称])")
_REASONS = re.compile("院(?:经?审理后?)?认为")
_CONVICTS = re.compile("(?<!不)构成[^,。]{1,16}罪")
_TAKES = re.compile("[骗窃盗抢劫贿赃]|收受|挪用|侵[占吞]|贪污|勒索|占为己有")
_LENT = re.compile(
    rf"(?:借款(?:本金|金额)?|贷款(?:本金|金额)?|出借|借[给了到走我他她])[^,;。\d]{{0,8}}?{_MONEY}"
)
_NOT_LENT = re.compile("[还偿欠余剩]|利息")
_WEIGHED = re.compile(rf"{_NUMBER}[余多]?(?P<unit>千克|公斤|克|g(?![a-z]))")
_GRADE = "[一二三四五六七八九十]|10|[1-9]"
_DISABLED = re.compile(
    rf"(?<![\d十])(?P<before>{_GRADE})级(?:伤残|残疾|工伤|(?=[、和及与](?:{_GRADE})级伤残))"
    rf"|(?:伤残|残疾|致残|功能障碍)[^,;。级]{{0,10}}?(?P<after>{_GRADE})级"
)
_LEGAL_LIMIT = re.compile("(?:超过|大于|[≥>]|不满)[^,]{0,6}(?:80|200)")
# A suit over a sale may speak of fraud or poison, and is about neither.
_MATTER = re.compile(r"(?<![^。\n])[^。\n]{0,400}一案")
_LEAST_ALCOHOL = 10  # a lower figure is in another unit than it says
_LONGEST_CLAUSE, _FEW_SUMS = 30, 15


def _clause(text: str, match: re.Match[str]) -> str:
    """Return the words of a match's clause, up to its end."""
    lead = text[max(match.start() - _LONGEST_CLAUSE, 0) : match.start()]
    return re.split("[,;。:]", lead)[-1] + match[0]


def _value(match: re.Match[str]) -> Fraction:
    return Fraction(number_of(match["number"].replace(",", ""), spoken=True))


def _alcohol(text: str, part: Span, is_story: bool) -> Iterator[QuantityMention]:
    with_unit = list(_PER_100_ML.finditer(text, *part))
    for match in with_unit or (_ALCOHOL_WORDS.finditer(text, *part) if is_story else ()):
        value = _value(match) * (100 if with_unit and not match["hundred"] else 1)
        lead = text[max(match.start() - _LONGEST_CLAUSE, 0) : match.end()].rpartition("。")[2]
        is_limit = _THRESHOLD.match(text, match.end()) or _LEGAL_LIMIT.search(_clause(text, match))
        if value >= _LEAST_ALCOHOL and not is_limit:
            is_breath = max(lead.rfind("呼"), lead.rfind("吹")) > max(lead.rfind("抽"), lead.rfind("血"))
            yield QuantityMention(value, "mg/100ml", (match.start("number"), match.end()), not is_breath)


def _sums(text: str, part: Span, cue: re.Pattern[str], other: re.Pattern[str]) -> Iterator[QuantityMention]:
    for match in cue.finditer(text, *part):
        clause = _clause(text, match)
        if not other.search(clause) and not _THRESHOLD.match(text, match.end()) and (value := _value(match)):
            yield QuantityMention(
                value, "CNY", (match.start("number"), match.end()), bool(_IN_ALL.search(clause))
            )


def _amount(text: str, part: Span, is_story: bool) -> Iterator[QuantityMention]:
    mentions = list(_sums(text, part, _TAKEN if is_story else _VALUED, _NOT_TAKEN))
    # What follows a sum and 其中 is a part of it.
    parts = text.find("其中", mentions[0].span[1], part[1]) if mentions else -1
    for one in mentions:
        if not 0 <= parts < one.span[0] and (is_story or _is_found(text, part, one)):
            yield one


def _is_found(text: str, sentence: Span, amount: QuantityMention) -> bool:
    """Tell a sum that is found to be taken. Among many, it must be the reasons' total or the conviction's.

    A total in the facts may be that of one episode, or of a whole gang.
    """
    if _DISPUTED.search(text, sentence[0], amount.span[0]):
        return False
    is_total = amount.rank and _REASONS.search(text, 0, amount.span[0])
    if _TAKES.search(text, *sentence) and (is_total or _CONVICTS.search(text, *sentence)):
        return True
    return text.count("元") <= _FEW_SUMS


def _principal(text: str, part: Span, is_story: bool) -> Iterator[QuantityMention]:
    return _sums(text, part, _LENT, _NOT_LENT)


def _drugs(text: str, part: Span, is_story: bool) -> Iterator[QuantityMention]:
    for match in _WEIGHED.finditer(text, *part):
        clause = _clause(text, match)
        if not _THRESHOLD.match(text, match.end()) and not re.search("不满|不足|每", clause):
            grams = _value(match) * (1 if match["unit"] in ("克", "g") else 1000)
            yield QuantityMention(grams, "g", match.span(), bool(_IN_ALL.search(clause)))


def _grade(text: str, part: Span, is_story: bool) -> Iterator[QuantityMention]:
    """Yield the grades, ranking the gravest, which is the lowest, first. A second appraisal prevails."""
    for match in _DISABLED.finditer(text, *part):
        lead = text[max(match.start() - 200, 0) : match.start()].rpartition("。")[2]
        if not re.search("[至到-]$|不构成|未达", _clause(text, match).removesuffix(match[0])):
            grade = int(number_of(match["before"] or match["after"]))
            yield QuantityMention(Fraction(grade), "", match.span(), 10 * ("重新鉴定" in lead) - grade)


KINDS = (
    Kind(
        "blood_alcohol",
        "危险驾驶|交通肇事|醉驾|酒[驾后]|醉酒|酒精|喝了?.{0,4}酒",
        "酒精 乙醇 mg 毫克 血 吹",
        _alcohol,
        False,
    ),
    Kind("amount", "[盗偷骗抢]|侵占|敲诈|贪污|[受行]贿|挪用", "元 块 万", _amount, matter=_MATTER),
    Kind("principal", "借[贷款条钱了给]", "借 贷", _principal, matter=_MATTER),
    Kind("drug_weight", "毒|海洛因|甲基苯丙胺|大麻", "克 公斤", _drugs, matter=_MATTER),
    Kind("disability_grade", "[伤残]|事故|责任|[康体]权|劳动|保险", "残 工伤 障碍", _grade, False),
)
