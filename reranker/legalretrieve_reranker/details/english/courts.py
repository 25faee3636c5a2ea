"""Courts by table, never by what a name suggests: New York's Supreme Court is a trial court."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

from legalretrieve_reranker.details.english import cues
from legalretrieve_reranker.details.records import Court, Level

_US = "United States"
_COMMONWEALTH = [(re.compile(row[0]), Court(*row[1:])) for row in cues.COMMONWEALTH]
_DISTRICT = re.compile(r"\b([nsewmc])\. ?d\.")
_FEDERAL = re.compile(r"\bu\. ?s\.")
_CIRCUITS = {state: name for name, states in cues.CIRCUITS.items() for state in states.split(", ")}

Key = frozenset[str] | str


def english_court(name: str) -> Court:
    return commonwealth_court(name) or _us_court(name) or Court(name)


def commonwealth_court(name_or_citation: str) -> Court | None:
    """A court of the United Kingdom, India, Canada or Australia."""
    lower = name_or_citation.lower()
    if "high court" in lower:
        for spellings in cues.HIGH_COURTS.split("; "):
            if re.search(spellings.lower(), lower):
                seat = spellings.partition("|")[0]
                return Court(f"{seat} High Court", "appellate", "India", seat)
    return next((court for pattern, court in _COMMONWEALTH if pattern.search(lower)), None)


def _us_court(name: str) -> Court | None:
    table = _table()
    if re.match(cues.COUNTY_SUPREME_COURT, name, re.IGNORECASE):
        return table.get(_words("New York Supreme Court"))
    if court := table.get(_abbreviation(name)):
        return court
    # Divisions and seats follow a comma. An appellate division is not the court that it is a part of.
    parts = name.split(",")[:6]
    for count in range(len(parts), 0, -1):
        words = _words(" ".join(parts[:count]))
        federal = words | {"us"} if words & {"circuit", *cues.DISTRICTS.values()} else words
        if court := table.get(words) or table.get(federal):
            dropped = " ".join(parts[count:]).lower()
            return None if "appe" in dropped and court.level != "appellate" else court
    return None


def _words(name: str) -> frozenset[str]:
    """What the spellings of a name share: Ohio Supreme Court, Supreme Court of the State of Ohio."""
    plain = _FEDERAL.sub("us ", name.lower().replace("d.c.", "district columbia "))
    plain = _DISTRICT.sub(lambda match: f"{cues.DISTRICTS[match[1]]} district ", plain)
    return frozenset(cues.COURT_WORDS.get(word, word) for word in re.findall(r"[a-z\d]+", plain)) - {""}


def _abbreviation(name: str) -> str:
    return re.sub(r"\W", "", name.lower())


@cache
def _table() -> dict[Key, Court | None]:
    """None marks a name that courts of different standing share."""
    # The package's own look-up compiles thousands of patterns, which takes seconds.
    rows = json.loads((files("courts_db") / "data" / "courts.json").read_text(encoding="utf-8"))
    by_id = {row["id"]: row for row in rows}
    table: dict[Key, Court | None] = {}
    examples: dict[Key, Court | None] = {}
    aliases: dict[Key, Court | None] = {}
    for row in rows:
        if row["system"] not in ("state", "federal"):
            continue
        court = _court({**by_id.get(row.get("parent"), {}), **row})
        system = {"us"} if row["system"] == "federal" else _words(row.get("location", ""))
        _add(table, _words(row["name"]) | system, court)
        if alias := cues.US_ALIASES.get(row["id"]):
            aliases[_words(alias) | (system & {"us"})] = court
        for name in row["examples"]:
            _add(examples, _words(name) | system, court)
        if row["citation_string"] and not (row["system"] == "state" and row.get("parent")):
            _add(table, _abbreviation(row["citation_string"]), court)
    return examples | table | aliases


def _add(table: dict[Key, Court | None], key: Key, court: Court) -> None:
    known = table.setdefault(key, court)
    if known and (known.level, known.jurisdiction) != (court.level, court.jurisdiction):
        table[key] = None


def _court(row: dict[str, Any]) -> Court:
    place = row.get("location", "")
    if row["system"] == "state":
        jurisdiction = "District of Columbia" if _CIRCUITS.get(place) == "District of Columbia" else place
        return Court(row["name"], _level(row), jurisdiction, country=_US)
    is_regional = re.search(r"District|(?<!Federal) Circuit", row["name"])
    circuit = _CIRCUITS.get(place) if is_regional else None
    return Court(row["name"], _level(row), _US, circuit and f"{circuit} Circuit", _US)


def _level(row: dict[str, Any]) -> Level | None:
    if row["id"] in cues.LAST_RESORT or row.get("level") == "colr":
        return "supreme"
    if row.get("level") == "iac" or re.search(cues.APPELLATE, row["id"]):
        return "appellate"
    is_trial = row.get("type") in ("trial", "bankruptcy") or row.get("level") in ("gjc", "ljc")
    return "trial" if is_trial or row["id"] in cues.FIRST_INSTANCE else None
