"""Queries that English judgments supply themselves: a judgment resembles the cases that it cites."""

from collections.abc import Iterator
from contextlib import suppress

from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_reranker.text.english.citations import citations
from legalretrieve_reranker.text.language import Section
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data.corpus import Corpus

CAPTION_CHARACTERS = 300
FACT_SENTENCES = 20


def cited_by_each(corpus: Corpus) -> dict[int, set[int]]:
    """Return the judgments that each judgment cites, matched by the citations in their captions."""
    own = [
        {name for _, name in citations(fold(judgment.text[:CAPTION_CHARACTERS]))}
        for judgment in corpus.judgments
    ]
    known_as = {name: at for at, names in enumerate(own) for name in names}
    links = {
        at: {known_as[item.name] for item in judgment.basis if item.name in known_as} - {at}
        for at, judgment in enumerate(corpus.judgments)
        if not own[at] & {item.name for item in judgment.basis}
    }
    return {at: cited for at, cited in links.items() if cited}


def uncited_queries(text: str) -> Iterator[Analysis]:
    """Yield two queries: the judgment without its citing sentences, and the opening of its facts."""
    whole = analyse(text)
    sentences = [
        (text[start:end], section)
        for (start, end), section in zip(whole.spans, whole.sections, strict=True)
        if not any(citations(whole.folded[start:end]))
    ]
    facts = [sentence for sentence, section in sentences if section == Section.FACTS][:FACT_SENTENCES]
    for chosen in ([sentence for sentence, _ in sentences], facts):
        if len(chosen) >= FACT_SENTENCES // 2:
            with suppress(TextError):
                yield analyse(chosen)
