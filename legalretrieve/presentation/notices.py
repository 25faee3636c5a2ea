"""Notices in Chinese. One that is not known here is shown as it is."""

import re

_COUNT = r"([\d,]+)"
_LANGUAGE = "(Chinese|English)"
_QUERY_IS = f"the query is in {_LANGUAGE}"
_SENTENCES = {
    r"Nothing similar was found: (.*)\.": "未找到相似案例：{}。",
    "no case comes closer than unrelated texts do": "各案的相似程度均不高于无关文本",
    "the index is empty": "案例库为空",
    "the cluster returned no candidate": "集群未返回候选案例",
    "there is no other case to compare with": "没有其他案例可供比对",
    f"there is no {_LANGUAGE} case to compare with": "没有{}案例可供比对",
    f"no {_LANGUAGE} case passes the filters": "没有符合筛选条件的{}案例",
    f"no word of the query leads to any {_LANGUAGE} case": "没有{}案例含有所查词语",
    "no word of the query .* passes the filters": "符合筛选条件的案例均不含所查词语",
    "The query looks like a case number .*": "所查内容像是案号或引证号，但库内没有该案。",
    "The query is the number .* the filters leave out.": "所查案号对应的库内案例不符合筛选条件。",
    f"The query is the number or citation of {_COUNT} .*": (
        "所查案号对应库内 {} 件案例，已列在最前，得分记为 1。"
    ),
    f"The query stands word for word in {_COUNT} .*": "{} 条结果原文含有所查词句，不论得分，均列在最前。",
    "The jurisdiction United States has .*": "法域“美国”仅含联邦法院；各州法院请另填州名。",
    "This index was made by another analyser .*": "案例库由其他版本生成，请运行 legalretrieve reindex 更新。",
    f"{_COUNT} cases? left out only because .*": "另有 {} 件案例仅因所筛选的字段不明而未列入。",
    r"No case has the (\w+) (.*)\.": "库内没有{}为 {} 的案例。",
    r"The (\w+) (.*) was read as every .*": "已按名称包含关系匹配{} {}。",
    f"There may be more hits: the first {_COUNT} .*": (
        "可能还有其他结果：前 {} 件候选案例多为副本或系列案件。"
    ),
    rf"{_COUNT} {_LANGUAGE} cases? left out: {_QUERY_IS}\.": "{} 件{}案例未参与检索：所查案情为{}。",
    f"{_COUNT} cases? in another language scored 0: .*": "{} 件其他语言的案例得分记为 0。",
    rf"{_COUNT} candidates? left out: no text in the field (.*)\.": (
        "{} 件候选案例的字段 {} 没有文本，未列入。"
    ),
    f"{_COUNT} candidates? left out as too long .*": "{} 件候选案例过长或语言不同，未列入。",
    f"No {_LANGUAGE} case has a word .*: {_COUNT} .*": (
        "没有{}案例含有所查词语；另列出 {} 件含有该词的其他语言案例，未作比对。"
    ),
    f"The query is long: .* with {_COUNT} of its {_COUNT} .*": (
        "案情较长：召回候选案例时使用了权重最高的 {} 个词项，共 {} 个。"
    ),
    f"The query is too long .* with {_COUNT} of its {_COUNT} .*": (
        "案情过长：召回候选案例时使用了关键句中的 {} 字，全文 {} 字。"
    ),
    f"The query is long: IACN read {_COUNT} of its {_COUNT} .*": (
        "案情较长：IACN 只读取了事实、说理和主文开头的 {} 句，共 {} 句。"
    ),
    f"Text ([ABC]) is long: IACN read {_COUNT} of its {_COUNT} .*": (
        "{} 较长：IACN 只读取了事实、说理和主文开头的 {} 句，共 {} 句。"
    ),
    "B and C score the same, .*": "B 与 C 得分相同，二者的先后没有意义。",
    f"IACN read {_COUNT} of {_COUNT} candidates? only in part.*": (
        "有 {} 件候选案例较长（共 {} 件），IACN 只读取了其事实、说理和主文的开头部分。"
    ),
    "Chinese": "中文",
    "English": "英文",
    "court": "法院",
    "cause": "案由",
    "jurisdiction": "法域",
    "statute": "法律依据",
}


def in_chinese(notice: str) -> str:
    for pattern, chinese in _SENTENCES.items():
        if found := re.fullmatch(pattern, notice):
            return chinese.format(*map(in_chinese, found.groups()))
    return notice
