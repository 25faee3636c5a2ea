"""Who speaks in each sentence."""

from collections.abc import Sequence

from legalretrieve_reranker.text.language import Section, Span, Voice


def voices(text: str, spans: Sequence[Span], sections: Sequence[Section]) -> list[Voice | None]:
    """The voice of each sentence."""
    return ["court" if section in (Section.REASONING, Section.RULING) else None for section in sections]
