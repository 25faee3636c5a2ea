"""Flags on cases that may no longer stand."""

import os
import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from legalretrieve_reranker.citator.civil_code import successors
from legalretrieve_reranker.details.records import Details, Extent, Flag
from legalretrieve_reranker.details.references import reference_keys
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.text.normalise import fold

_VARIABLE = "LEGALRETRIEVE_STANDING"
_BUNDLED = Path(__file__).with_name("standing.toml")
_PROVISION = re.compile(r"第\d+条.*| (?:s\.|art\.|§) .*")
_TITLE_NOISE = re.compile(r"中华人民共和国|最高人民(?:法院|检察院)|[\W_]")


@dataclass(frozen=True, slots=True)
class _Entry:
    names: frozenset[str]
    date: date
    by: dict[str, str]


@dataclass(frozen=True, slots=True)
class _List:
    as_of: date
    withdrawn: list[_Entry]
    replaced: list[_Entry]


def standing_flags(details: Details) -> list[Flag]:
    """Return flags from the bundled list, and from the file that `LEGALRETRIEVE_STANDING` names."""
    flags = []
    laws = {_PROVISION.sub("", statute) for statute in details.statutes}
    names = {_statute_key(name): name for name in (*details.statutes, *laws)}
    for listed in _lists():
        flags += [_withdrawn(entry) for entry in listed.withdrawn if not entry.names.isdisjoint(details.keys)]
        for entry in listed.replaced:
            if applied := sorted(names[key] for key in entry.names & names.keys()):
                flags.append(_replaced(entry, applied, details.statutes))
    return flags


def set_aside_flag(by: str, extent: Extent) -> Flag:
    """Return the flag for a case that the ruling named `by` sets aside."""
    english, chinese = (
        ("Set aside", "撤销") if extent == "wholly" else ("Set aside in part", "部分撤销或变更")
    )
    return Flag("set_aside", {"en": f"{english} by {by}.", "zh": f"已被{by}{chinese}。"})


def retried_flag(by: str) -> Flag:
    """Flag a case that the judgment named `by` says was sent back. The order is seldom published."""
    message = {
        "en": f"Tried again afterwards, as {by} recounts, so probably set aside at least in part.",
        "zh": f"据{by}记载，该案此后经重新审理，本裁判可能已被全部或部分撤销。",
    }
    return Flag("set_aside", message)


def probably_set_aside_flag(by: str, extent: Extent) -> Flag:
    """Flag a case in the dispute of the appeal named `by`, whose heading does not say what it reviews."""
    english, chinese = ("", "撤销") if extent == "wholly" else (" in part", "部分撤销或变更")
    message = {
        "en": f"Probably set aside{english} by {by}, an appeal in the same dispute: "
        "check which ruling it reviews.",
        "zh": f"可能已被同一纠纷的上诉裁判{by}{chinese}，请核对其审查的是否为本裁判。",
    }
    return Flag("set_aside", message)


def overruled_flag(by: str, is_own: bool) -> Flag:
    """Flag a case that the one named `by` overrules or, unless `is_own`, reports as overruled."""
    if is_own:
        english, chinese = f"Overruled, at least in part, by {by}.", f"已被{by}全部或部分推翻。"
    else:
        english = f"Overruled, at least in part or on some ground, according to {by}."
        chinese = f"据{by}记载，该案已被全部或部分推翻。"
    return Flag("overruled", {"en": english, "zh": chinese})


def standing_notice() -> dict[str, str]:
    """Return the notice to show wherever flags are shown, by language code."""
    dated = max(listed.as_of for listed in _lists())
    return {
        "en": "No flag does not mean good law: flags come only from the cases in this collection "
        f"and from a short list of changes up to {dated}.",
        "zh": f"没有标记不代表该案仍可参照：标记仅依据本库所收案例和一份截至{dated}的简短清单。",
    }


def _withdrawn(entry: _Entry) -> Flag:
    return Flag(
        "withdrawn",
        {
            "en": f"No longer to be followed since {entry.date}, by {entry.by['en']}.",
            "zh": f"根据{entry.by['zh']}，自{entry.date}起不再参照。",
        },
    )


def _replaced(entry: _Entry, statutes: list[str], provisions: tuple[str, ...]) -> Flag:
    titles = "".join(f"《{name}》" for name in statutes)
    message = {
        "en": f"Cites {', '.join(statutes)}, replaced on {entry.date} by {entry.by['en']}.",
        "zh": f"所引{titles}已于{entry.date}被{entry.by['zh']}取代。",
    }
    mapped = [
        f"{old} → {'、'.join(successors()[old])}"
        for old in provisions
        if old in successors() and _PROVISION.sub("", old) in statutes
    ]
    if mapped:
        message["en"] += f" By a model-made map: {'; '.join(mapped)}."
        message["zh"] += f"条文对照（模型整理，请核对）：{'；'.join(mapped)}。"
    return Flag("replaced_statute", message)


@lru_cache(maxsize=1 << 14)
def _statute_key(name: str) -> str:
    return _TITLE_NOISE.sub("", fold(name)).lower()


def _lists() -> list[_List]:
    lists = [_read(_BUNDLED, 0)]
    if name := os.environ.get(_VARIABLE):
        try:
            lists.append(_read(Path(name), Path(name).stat().st_mtime_ns))
        except (OSError, ValueError) as cause:
            raise Error(f"cannot use {name}, which {_VARIABLE} names: {cause}") from None
    return lists


@lru_cache(maxsize=4)
def _read(path: Path, _modified: int) -> _List:
    """Read a list. `_modified` makes a running service read the file again once it is edited."""
    match tomllib.loads(path.read_text(encoding="utf-8-sig")):
        case {"as_of": date() as as_of, **tables} if tables.keys() <= {"withdrawn", "replaced"}:
            return _List(
                date.fromordinal(as_of.toordinal()),
                [_entry(table, "cases") for table in _tables(tables.get("withdrawn", []))],
                [_entry(table, "statutes") for table in _tables(tables.get("replaced", []))],
            )
    raise ValueError("it must hold the date as_of, and then only [[withdrawn]] and [[replaced]] tables")


def _tables(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _entry(table: object, subject: str) -> _Entry:
    match table:
        case {"date": date() as since, "by": str() | {"en": str(), "zh": str()} as by, **rest} if isinstance(
            names := rest.get(subject), list
        ):
            keys = [_key(subject, str(name)) for name in names]
            return _Entry(frozenset(keys), since, by if isinstance(by, dict) else {"en": by, "zh": by})
    raise ValueError(f"each table needs a list of {subject}, a date without quotation marks, and by")


def _key(subject: str, name: str) -> str:
    if subject == "statutes":
        return _statute_key(name)
    if keys := reference_keys(name):
        return keys[0]
    raise ValueError(f"{name!r} is not a case number or citation")
