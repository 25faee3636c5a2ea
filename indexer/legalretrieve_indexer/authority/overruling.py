"""The overrulings that a judgment makes or reports. They are stored, so a search reads no citing text."""

from typing import NamedTuple

from legalretrieve_reranker.citator.treatment import overrulings
from legalretrieve_reranker.details.references import cited_key
from legalretrieve_reranker.text.analysis import Analysis


class Overruling(NamedTuple):
    """Unless `is_own`, the judgment only says that the case with this key has been overruled."""

    key: str
    is_own: bool


def overrulings_in(analysis: Analysis) -> tuple[Overruling, ...]:
    found = []
    for one in overrulings(analysis.folded, analysis.spans):
        is_own = one.label == "overruled"
        at = [start for start, _ in analysis.spans].index(one.sentence[0])
        if not (is_own and analysis.voices[at] == "separate_opinion"):
            found += [Overruling(cited_key(name), is_own) for name in one.mention.cited]
    return tuple(dict.fromkeys(found))
