"""The legal basis that a judgment states, each kind read from the sections that speak for the court."""

from collections.abc import Sequence
from itertools import groupby

from legalretrieve_reranker.records import Basis, BasisKind
from legalretrieve_reranker.text.chinese.causes import cause
from legalretrieve_reranker.text.chinese.charges import charges
from legalretrieve_reranker.text.chinese.citations import cases, statutes
from legalretrieve_reranker.text.language import Section, Span


def basis(text: str, spans: Sequence[Span], sections: Sequence[Section]) -> list[Basis]:
    """Return charges or cause of action, statutes and cited cases, each once, kind by kind."""
    preamble, facts, reasoning, ruling, _ = _section_texts(text, spans, sections)
    convictions = charges(facts, reasoning, ruling)
    # A case gives its own number in the caption, above the first full sentence.
    own = cases(preamble.partition("。")[0].partition(",")[0])
    names: dict[BasisKind, list[str]] = {
        "cause": [] if convictions else cause(preamble, facts, reasoning),
        "charge": convictions,
        # Those in the facts are a party's or a lower court's.
        "statute": statutes(f"{reasoning}\n{ruling}") or statutes(facts),
        "case": [name for name in cases(f"{preamble}\n{facts}\n{reasoning}\n{ruling}") if name not in own],
    }
    return [Basis(kind, name) for kind, found in names.items() for name in dict.fromkeys(found)]


def _section_texts(text: str, spans: Sequence[Span], sections: Sequence[Section]) -> list[str]:
    runs: list[list[str]] = [[] for _ in Section]
    first = 0
    for section, run in groupby(sections):
        after = first + len(list(run))
        runs[section].append(text[spans[first][0] : spans[after - 1][1]])
        first = after
    return ["\n".join(texts) for texts in runs]
