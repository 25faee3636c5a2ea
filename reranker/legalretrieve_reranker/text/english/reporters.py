"""The canonical name of a reporter, from the jurisdictions' files and reporters-db."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from legalretrieve_reranker.jurisdictions import JURISDICTIONS, UNITED_STATES, listed, spellings
from legalretrieve_reranker.text.english.cues import key

# What stands before the name: 12 CLR 45, (2031) 2 SCC 45, [2031] UKSC 45, 2031 WL 45.
Form = Literal["volume", "round", "square", "bare"]
FORMS: tuple[Form, ...] = ("volume", "round", "square", "bare")

_PIN_CITE = re.compile(r"\bat\b")  # the page of 115 P. at 23 is not the case's first
_SHORT = 2  # letters, at which only its dots tell I.A. from Ia.


class Reporter(NamedTuple):
    name: str
    kind: Literal["case", "statute"] = "case"


@lru_cache(maxsize=10_000)
def reporter_forms(spelling: str) -> dict[Form, Reporter]:
    """Return the reporters that a spelling may stand for, by form. The result is cached: do not change it."""
    if _PIN_CITE.search(spelling):
        return {}
    exact, loose = _tables()
    return exact.get("".join(spelling.split())) or loose.get(_loosely(spelling), {})


def is_reporter(spelling: str) -> bool:
    return bool(reporter_forms(spelling) or reporter_forms(spelling.upper()))


def _loosely(spelling: str) -> str:
    return key(spelling.replace("&", "and"))


@cache
def _tables() -> tuple[dict[str, dict[Form, Reporter]], dict[str, dict[Form, Reporter]]]:
    """Return the reporters by exact spelling, and by spelling without dots and capitals.

    The first entry wins.
    """
    exact: dict[str, dict[Form, Reporter]] = {}
    loose: dict[str, dict[Form, Reporter]] = {}
    for form, spelling, reporter in (*_listed(), *_american()):
        exact.setdefault("".join(spelling.split()), {}).setdefault(form, reporter)
        plain = _loosely(spelling)
        if len(plain) > _SHORT:
            loose.setdefault(plain, {}).setdefault(form, reporter)
    return {spelling: loose.get(_loosely(spelling), {}) | forms for spelling, forms in exact.items()}, loose


def _listed() -> Iterator[tuple[Form, str, Reporter]]:
    entries = [(form, listed("reporters", form)) for form in FORMS]
    for data in JURISDICTIONS.values():
        entries += [(data["neutral_form"], court.get("neutral", [])) for court in data.get("courts", ())]
    for form, names in entries:
        for spelling, name in spellings(names).items():
            for variant in (spelling, *_variants(spelling)):
                yield form, variant, Reporter(name)


def _variants(spelling: str) -> list[str]:
    """Return the spellings of a short name with dots and without: A.C., A.C, Ch."""
    letters = spelling.replace(".", "")
    if len(letters) > _SHORT:
        return []
    dotted = ".".join(letters) if letters.isupper() else letters
    return [letters, f"{letters}.", dotted, f"{dotted}.", letters.upper(), f"{letters.upper()}."]


def _american() -> Iterator[tuple[Form, str, Reporter]]:
    import reporters_db

    series = [one for group in reporters_db.REPORTERS.values() for one in group]
    names = [(one, name, name) for one in series for name in one["editions"]]
    names += [(one, *variation) for one in series for variation in one["variations"].items()]
    ignored = set(UNITED_STATES["reporters"]["ignored"])
    for one, spelling, name in names:
        if spelling in ignored or (spelling != name and len(key(spelling)) == 1):
            continue
        # A spelling that several reporters share stays as it is.
        if spelling not in reporters_db.EDITIONS and len(reporters_db.VARIATIONS_ONLY[spelling]) > 1:
            name = spelling
        is_dated = one["cite_type"] == "neutral" or re.search("LEXIS|^WL|^FED App", name)
        if is_dated:
            yield "bare", spelling, Reporter(name)
        if not is_dated or "." in name:
            yield "volume", spelling, Reporter(name)
            if spelling.endswith(".") and len(key(spelling)) > 1 and spelling.isupper():
                yield "volume", spelling[:-1], Reporter(name)
    for name, laws in reporters_db.LAWS.items():
        for law in laws:
            for pattern in law["regexes"]:
                if paged := re.fullmatch(r"\$(volume|law_year)\S* \$reporter,? \$page\w*", pattern):
                    reporter = Reporter(UNITED_STATES["reporters"]["renamed"].get(name, name), "statute")
                    for spelling in (name, *law["variations"]):
                        yield "volume" if paged[1] == "volume" else "bare", spelling, reporter
