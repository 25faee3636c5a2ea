"""Search words."""

from collections.abc import Sequence

import rjieba

from legalretrieve_reranker.text.language import Span

# Negations (不, 未, 无, 没有, 非) decide cases, so they stay.
_FUNCTION_WORDS = frozenset(
    "的 地 得 了 着 之 是 在 于 和 与 及 以及 或 或者 并 并且 而 而且 且 也 又 都 就 即 则 其 该 此 这 那"
    " 这个 那个 等 所 以 为 对 对于 关于 由 从 向 把 将 但 但是 吗 呢 吧 啊".split()
)


def words(text: str, spans: Sequence[Span]) -> list[list[str]]:
    """Each sentence's words in order. Latin words are lower-cased but not stemmed."""
    # Without the hidden Markov model, which glues unknown words to their neighbours (6日醉驾 to 日醉驾).
    return [
        [
            word
            for word in rjieba.cut(text[start:end].lower(), False)
            if word not in _FUNCTION_WORDS and word.isalnum()
        ]
        for start, end in spans
    ]
