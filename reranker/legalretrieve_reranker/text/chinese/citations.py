"""Statutes and cases that a text cites, each under one name."""

import re

from legalretrieve_reranker.text.numerals import number_of

_NUMBER = r"(?:[零〇一二两三四五六七八九十百千]{1,8}|[0-9]{1,4})"
_BARE_LAWS = (
    "刑法|刑事诉讼法|刑诉法|民事诉讼法|民诉法|行政诉讼法|民法典|民法通则|民法总则"
    "|劳动合同法|合同法|婚姻法|物权法|担保法|侵权责任法|公司法|劳动法"
)
_ABBREVIATIONS = {"刑诉法": "刑事诉讼法", "民诉法": "民事诉讼法"}
_LAW = re.compile(
    rf"(?:《(?P<title>(?:[^《》\n]|《[^《》\n]{{1,40}}》){{2,100}}+)》|(?P<bare>{_BARE_LAWS}))"
    r"(?:\([^()]{1,40}\))?[ 的之]?"
    rf"(?P<articles>第?{_NUMBER}[条、]"
    r"(?:[第条款项之的和及与以、,; ()零〇一二两三四五六七八九十百千0-9]|[前后]段|规定(?=[、,]第))*+)"
)
_ARTICLE = re.compile(rf"({_NUMBER}(?:、第?{_NUMBER}){{0,12}})条(?:之([一二三四五六七八九]))?")
_TITLE_NOISE = re.compile(
    r"中华人民共和国|最高人民(?:法院|检察院)|\(\d{4}年?(?:修[正订])?\)|[《》〈〉<>“”\"'、,\s]"
)
_CASE_NUMBER = re.compile(
    r"[(\[〔【]((?:19|20)\d\d)[)\]〕】] ?"
    r"((?:(?![检诉鉴证第号])[一-鿿\d]){0,12}?[刑民行执商知赔经海破](?:(?![检诉鉴证第号字])[一-鿿()]){0,7}?)"
    r"字?第? ?0*(\d{1,6}) ?号"
)
_GUIDING_CASE = re.compile(rf"指导性?案例第?({_NUMBER})号|第?(\d{{1,3}})号指导性?案例")


def statutes(text: str) -> list[str]:
    """Return articles, named like 刑法第133条之一."""
    names = []
    for citation in _LAW.finditer(text):
        law = _TITLE_NOISE.sub("", citation["title"] or citation["bare"])
        # Contracts have titles and articles too, and 《解释》 stands for a different text in each judgment.
        if (
            (len(law) < 3 and not law.endswith("法"))
            or law == "办法"
            or law.endswith(("合同", "协议", "书", "章程", "条款", "合约", "单"))
        ):
            continue
        law = _ABBREVIATIONS.get(law, law)
        for numbers, insertion in _ARTICLE.findall(citation["articles"]):
            names += [f"{law}第{number_of(number.lstrip('第'))}条" for number in numbers.split("、")]
            if insertion:
                names[-1] += f"之{insertion}"
    return names


def cases(text: str) -> list[str]:
    """Return guiding cases, named like 指导案例24号, and case numbers, like (2019)京01民终12号."""
    names = [f"({year}){court}{number}号" for year, court, number in _CASE_NUMBER.findall(text)]
    if "号指导" in text or "案例" in text:
        names += [f"指导案例{number_of(after or before)}号" for after, before in _GUIDING_CASE.findall(text)]
    return names
