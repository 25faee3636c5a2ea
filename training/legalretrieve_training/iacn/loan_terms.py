"""The terms of a private loan, read off Chinese text by rule. They label training cases and nothing else."""

import re

import numpy as np
from numpy.typing import NDArray

from legalretrieve_reranker.iacn.rates import RATE_WORDS, rate_words
from legalretrieve_reranker.text import chinese

_BODY = "[^,。;:]{0,25}(?:公司|委员会|合作社|厂)"
# Each aspect of a loan, and the ways in which a text can state it.
ASPECTS = {
    "parties": ("原告:?(?:(?!被告)[^,。;:]){0,25}(?:公司|合作社)", f"被告:?{_BODY}"),
    "security": ("担保人|保证人|(?:担保|保证)责任|(?:提供|作|做|连带)担保|保证合同", "抵押", "质押"),
    "purpose": (
        "经营|生意|周转|工程|生产|投资",
        "[购买建]房|[购买]车|装修|家庭(?:生活|开支|急)|生活(?:所需|需要|困难)",
    ),
    "interest": ("<rate|(?<![未有无])约定了?(?:借款|借期内?)?(?:利息|利率|月息|月利)",),
    "rate": RATE_WORDS,
    "delivery": ("现金", "转[账帐]|汇款|[汇转][入至]|网银", "微信转|支付宝"),
    "repayment": (
        "(?:已经?|仅|只|陆续|先后)(?:向原告)?(?:[偿归返]?还|支付|给付|付)|[偿归]还了|支付了|尚欠|剩余|余款",
    ),
    "evidence": (
        "借条|借据|欠条|欠据",
        "借款(?:合同|协议)",
        "收条|收据",
        "聊天记录|短信|录音",
        "承诺书|还款(?:计划|协议|承诺)",
    ),
    "spouse": ("夫妻|婚姻",),
}
_PATTERNS = [re.compile(pattern) for patterns in ASPECTS.values() for pattern in patterns]
ASPECT_OF_TERM = np.repeat(np.arange(len(ASPECTS)), [len(patterns) for patterns in ASPECTS.values()])

Terms = NDArray[np.bool_]


def stated_terms(sentence: str) -> Terms:
    """Return which of the patterns a folded sentence meets. A case's terms are those of all its sentences."""
    marked = "".join([sentence, *rate_words(sentence)])
    return np.array([bool(pattern.search(marked)) for pattern in _PATTERNS])


def term_words() -> list[str]:
    """Return the patterns' words, some of which the encoder's vocabulary leaves out as possible names."""
    text = " ".join(re.findall("[一-鿿]{2,}", " ".join(pattern.pattern for pattern in _PATTERNS)))
    return chinese.words(text, [(0, len(text))])[0]


def agreement(a: Terms, b: Terms) -> NDArray[np.float32]:
    """Return the cosines [A, B] of cases' terms, averaged over aspects.

    Two cases silent on an aspect agree.
    """
    return np.asarray(_unit_vectors(a) @ _unit_vectors(b).T / len(ASPECTS), np.float32)


def _unit_vectors(terms: Terms) -> NDArray[np.float64]:
    counts = terms @ np.eye(len(ASPECTS))[ASPECT_OF_TERM]
    return np.hstack([terms / np.sqrt(counts.clip(min=1))[:, ASPECT_OF_TERM], counts == 0])
