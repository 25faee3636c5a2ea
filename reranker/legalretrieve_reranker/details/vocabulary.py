"""The values of the closed fields: their labels, and the words by which files and users name them."""

import re

from legalretrieve_reranker.text.normalise import fold

# Field, then value, then English label, Chinese label and other spellings. The first value that fits wins.
_TERMS: dict[str, dict[str, tuple[str, ...]]] = {
    "level": {
        "supreme": ("highest court", "最高法院", "最高"),
        "high": ("high court", "高级法院", "高级|高院"),
        "intermediate": ("intermediate court", "中级法院", "中级|中院"),
        "basic": ("basic court", "基层法院", "基层"),
        "appellate": ("appellate court", "上诉法院", "appeal"),
        "trial": ("trial court", "初审法院", "初审"),
    },
    "case_type": {
        "compensation": ("state compensation", "国家赔偿", "^赔偿"),
        "criminal": ("criminal", "刑事", "刑罚"),
        "administrative": ("administrative", "行政", "judicial review"),
        "civil": ("civil", "民事", "商事"),
        "enforcement": ("enforcement", "执行", "execution"),
    },
    "document_type": {
        "judgment": ("judgment", "判决书", "判决|judgement|opinion"),
        "order": ("order", "裁定书", "裁定|ruling"),
        "mediation": ("mediation", "调解书", "调解"),
        "decision": ("decision", "决定书", "决定"),
        "notice": ("notice", "通知书", "通知"),
    },
    "procedure": {
        "retrial": ("retrial", "再审", "审判监督|申诉"),
        "sentence_review": ("sentence review", "复核", "核准"),
        "appeal": ("appeal", "二审", "上诉|second instance|appellate"),
        "first_instance": ("first instance", "一审", "初审|trial"),
        "enforcement": ("enforcement", "执行", "execution"),
    },
    "publication": {
        "guiding": ("guiding case", "指导性案例", "指导"),
        "gazette": ("gazette case", "公报案例", "公报"),
        "typical": ("typical case", "典型案例", "典型"),
        "reference": ("reference case", "参考性案例", "参考|参阅"),
        "unpublished": ("unpublished", "未公开发表", "unreported|no[nt] ?(?:for )?(?:precedential|publi)"),
        "published": ("published", "已公开发表", "reported|precedential"),
    },
    "outcome": {
        "partly": ("partly granted", "部分支持", "in part|partial|部分"),
        "denied": ("denied", "驳回", "dismissed|lost|不予?支持|败诉"),
        "granted": ("granted", "支持", "^won$|胜诉"),
        "acquitted": ("acquitted", "无罪", "acquittal|not guilty"),
        "probation": ("probation", "缓刑", "suspended"),
        "convicted": ("convicted", "有罪", "conviction|guilty"),
    },
    "penalty": {
        "reprieve": ("suspended death sentence", "死刑缓期执行", "死缓"),
        "death": ("death", "死刑"),
        "life": ("life imprisonment", "无期徒刑"),
        "imprisonment": ("imprisonment", "有期徒刑"),
        "detention": ("detention", "拘役"),
        "surveillance": ("public surveillance", "管制"),
        "fine": ("fine only", "单处罚金", "罚金"),
        "exempt": ("no punishment", "免予刑事处罚"),
    },
    "disposition": {
        "affirmed": ("affirmed", "维持", "upheld"),
        "varied": ("varied or set aside in part", "部分改判", "modified|in part|部分"),
        "reversed": ("set aside", "撤销", "vacated"),
        "dismissed": ("appeal dismissed", "上诉不予受理", "dismissal"),
        "withdrawn": ("appeal withdrawn", "撤回上诉", "撤回"),
    },
}
_PATTERNS = {
    field: {
        value: re.compile("|".join((value.replace("_", " "), *spellings)))
        for value, spellings in terms.items()
    }
    for field, terms in _TERMS.items()
}


def term(field: str, written: str) -> str | None:
    """Return the value of a closed field that `written` means, such as "appeal" for 民事二审."""
    plain = fold(written).lower().replace("_", " ").replace("-", " ")
    return next((value for value, pattern in _PATTERNS[field].items() if pattern.search(plain)), None)


def label(field: str, value: str, language: str) -> str:
    """Return the label of a closed field's value in "en" or "zh"."""
    return _TERMS[field][value][language == "zh"]
