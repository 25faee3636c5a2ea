"""Notices to the user, as data. Their words are in the TOML files beside this one."""

import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, reduce
from pathlib import Path
from string import Formatter
from typing import Any, Self


class Notice(str):
    """An English sentence that keeps the `code` and the `values` that it was made from.

    A value may be a notice too.
    """

    code: str
    values: Mapping[str, str | int]

    def __new__(cls, code: str, /, **values: str | int) -> Self:
        notice = super().__new__(cls, _NoticeFormatter("en").sentence(code, values))
        notice.code, notice.values = code, values
        return notice

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, str | int]]:
        return (self.code,), dict(self.values)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: Callable[[type], object]) -> object:
        """Describe a notice as a string in the service's schema, as it is in the JSON."""
        return handler(str)

    def in_language(self, language: str) -> str:
        return _NoticeFormatter(language).sentence(self.code, self.values)


def translated(text: str, language: str) -> str:
    """Return a notice in the language. A plain string stays as it is."""
    return text.in_language(language) if isinstance(text, Notice) else text


def in_series(parts: Iterable[str], code: str = "comma") -> str:
    """Join the parts that are not empty, keeping notices translatable. `code` is `comma` or `semicolon`."""
    return reduce(
        lambda first, second: Notice(code, first=first, second=second), [*filter(None, parts)] or [""]
    )


def some_of(items: Sequence[str], limit: int) -> str:
    """Join the first `limit` items, and count the rest."""
    shown = in_series(items[:limit])
    return Notice("and_more", items=shown, count=len(items) - limit) if items[limit:] else shown


@cache
def catalogue() -> dict[str, dict[str, dict[str, str]]]:
    """Return all the words, by table, code and language."""
    notices, errors, summaries = (
        tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
        for name in ("notices.toml", "errors.toml", "summaries.toml")
    )
    return notices | errors | summaries


def phrases_in(language: str, table: str) -> dict[str, str]:
    """Return one table of the catalogue in one language, by code."""
    return {code: words[language] for code, words in catalogue()[table].items()}


class _NoticeFormatter(Formatter):
    def __init__(self, language: str) -> None:
        self._language = language

    def sentence(self, code: str, values: Mapping[str, str | int]) -> str:
        # A term may have fields of its own, so terms go in first, and no value is ever read as a template.
        template = (catalogue()["notice"].get(code) or catalogue()["error"][code])[self._language]
        for name, value in values.items():
            if (field := f"{{{name}:term}}") in template:
                template = template.replace(field, catalogue()["term"][str(value)][self._language])
        return self.vformat(template, (), values)

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "plural":
            return "" if value == 1 else "s"
        if format_spec == "term":
            return catalogue()["term"][value][self._language]
        if format_spec == "label":
            return catalogue()["label"][self._language].get(value, str(value))
        if isinstance(value, Notice) and self._language != "en":
            return value.in_language(self._language)
        return format(value, format_spec)
