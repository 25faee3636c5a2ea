"""One way from a text to its sentences, sections, words and legal basis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import accumulate
from typing import cast

from legalretrieve_reranker.errors import TextError, TooLongError
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Basis
from legalretrieve_reranker.text.detection import detect_language
from legalretrieve_reranker.text.language import Language, Section, Span, Voice
from legalretrieve_reranker.text.normalise import fold

# Raise it with any change to the output: indexes record it, and `reindex` brings them up to date.
ANALYSER_VERSION = 2
MAX_CHARACTERS = 2_000_000
MAX_SENTENCES = 100_000  # each takes kilobytes to tag, however short it is

Text = str | Sequence[str]


@dataclass(frozen=True)
class Analysis:
    """An analysed text. `spans`, `sections`, `words` and `voices` have one item for each sentence."""

    language: str
    spans: list[Span]
    sections: list[Section]
    words: list[list[str]]
    basis: list[Basis]
    folded: str = ""

    @cached_property
    def voices(self) -> list[Voice | None]:
        if not self.folded:
            return [None] * len(self.spans)
        return language_module(self.language).voices(self.folded, self.spans, self.sections, self.words)


def language_module(code: str) -> Language:
    return cast(Language, import_module(f"{__package__}.{LANGUAGES[code].name.lower()}"))


def joined(text: Text) -> str:
    """Return the string that offsets refer to."""
    return text if isinstance(text, str) else "\n".join(text)


def analyse(text: Text, name: str = "the text") -> Analysis:
    """Analyse a text, or a list of sentences that is kept as given.

    Raises `TextError` if it is blank or in an unsupported language, and `TooLongError` if it is past a
    limit. Their messages call it by `name`.
    """
    if not isinstance(text, str | list | tuple):
        raise TextError(f"{name} must be a string or a list of sentences, not {type(text).__name__}")
    for at, sentence in enumerate(() if isinstance(text, str) else text):
        if not isinstance(sentence, str):
            raise TextError(f"sentence {at} of {name} must be a string, not {type(sentence).__name__}")
    original = joined(text)
    if len(original) > MAX_CHARACTERS:
        raise TooLongError(
            Notice("too_many_characters", name=name, count=len(original), limit=MAX_CHARACTERS)
        )
    folded = fold(original)
    if not folded.strip():
        raise TextError(Notice("blank", name=name))
    try:
        code = detect_language(folded)
    except TextError as cause:
        raise TextError(Notice("unreadable", name=name, cause=cause.message)) from None
    language = language_module(code)
    spans = language.sentences(folded) if isinstance(text, str) else given_spans(text)
    if len(spans) > MAX_SENTENCES:
        raise TooLongError(Notice("too_many_sentences", name=name, count=len(spans), limit=MAX_SENTENCES))
    sections = language.sections(folded, spans)
    words = language.words(folded, spans)
    return Analysis(code, spans, sections, words, language.basis(folded, spans, sections), folded)


def given_spans(sentences: Sequence[str]) -> list[Span]:
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
    return [(start, start + len(sentence)) for start, sentence in zip(starts, sentences, strict=False)]
