"""The words of the interface, in English or Chinese."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from legalretrieve_reranker.errors import Error

Language = Literal["en", "zh"]
LANGUAGES = get_args(Language)
WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Vocabulary:
    """A look-up of `words.toml`, called with a key. A list is cut to `names` items, and counts the rest."""

    language: str
    names: int | None = None

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise Error(f"unknown language {self.language!r}: choose {' or '.join(LANGUAGES)}")

    def __call__(self, key: str, *values: object) -> str:
        table, _, name = key.rpartition(".")
        words: str = (WORDS[table] if table else WORDS)[name][LANGUAGES.index(self.language)]
        return words.format(*values)

    def table(self, name: str) -> dict[str, str]:
        return {key: words[LANGUAGES.index(self.language)] for key, words in WORDS[name].items()}

    def listed(self, names: Sequence[str]) -> str:
        shown = names[: self.names]
        text = self("separator").join(shown)
        return self("and_more", text, len(names) - len(shown)) if len(shown) < len(names) else text
