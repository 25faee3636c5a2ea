"""Chinese word segmentation."""

from collections.abc import Sequence
from itertools import filterfalse

from legalretrieve_reranker.text.language import Span

# Negations (不, 未, 无, 没有, 非) decide cases, so they stay.
FUNCTION_WORDS = {
    *"的地得了着之是在于和与及或并而且也又都就即则其该此这那等所以为对由从向把将但吗呢吧啊",
    *("以及", "或者", "并且", "而且", "这个", "那个", "对于", "关于", "但是"),
}


def words(text: str, spans: Sequence[Span]) -> list[list[str]]:
    """Return each sentence's words in order. Latin words are lower-cased but not stemmed."""
    import rjieba  # which loads its dictionary

    # Without the hidden Markov model, which glues unknown words to their neighbours (6日醉驾 to 日醉驾).
    sentences = (rjieba.cut(text[start:end].lower(), False) for start, end in spans)
    return [list(filter(str.isalnum, filterfalse(FUNCTION_WORDS.__contains__, own))) for own in sentences]
