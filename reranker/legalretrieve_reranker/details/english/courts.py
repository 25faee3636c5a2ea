"""Courts by table, never by what a name suggests: New York's Supreme Court is a trial court."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, cast

from legalretrieve_reranker.details.dates import Order
from legalretrieve_reranker.details.english import cues
from legalretrieve_reranker.details.records import Court, Level
from legalretrieve_reranker.jurisdictions import JURISDICTIONS, UNITED_STATES, country_of

_US, _COURTS_DB = UNITED_STATES["name"], UNITED_STATES["courts_db"]
_DISTRICT = re.compile(r"\b([nsewmc])\. ?d\.")
_FEDERAL = re.compile(r"\bu\. ?s\.")
_CIRCUITS = {state: name for name, states in UNITED_STATES["circuits"].items() for state in states}
_SHORT_CODE = 3  # letters, at which a neutral citation's code needs its year and number: [2031] FCA 12

Key = frozenset[str] | str


class ListedCourt(NamedTuple):
    """The patterns of a court's name and of its neutral citations, and their codes, all in lower case."""

    court: Court
    named: re.Pattern[str]
    cited: re.Pattern[str]
    codes: list[str]


def english_court(name: str) -> Court:
    return listed_court(name) or us_court(name) or Court(name)


def listed_court(name_or_citation: str) -> Court | None:
    """Return a court in a jurisdiction's file."""
    lower = name_or_citation.lower()
    fitting = (one for one in listed_courts() if one.named.search(lower) or one.cited.search(lower))
    return next((one.court for one in fitting), None)


def is_neutral(citation: str) -> bool:
    """Tell whether a court in a jurisdiction's file gives such a citation itself."""
    return any(one.cited.search(citation.lower()) for one in listed_courts())


def date_order(court: Court) -> Order | None:
    """Return the part that the court's country puts first in 03/04/2020."""
    return cast(Order | None, country_of(court.country or court.jurisdiction).get("date_order"))


def court_abbreviation(name: str) -> str:
    """Return a US court's name as it is cited, such as S.D.N.Y. Any other name stays as it is."""
    return _abbreviations().get(english_court(name).name, name) if name else ""


@cache
def _abbreviations() -> dict[str, str]:
    cited = {row["name"]: row["citation_string"] for row in reversed(_rows()) if row["citation_string"]}
    cited = {name: short.replace("3rd", "3d").replace("2nd", "2d") for name, short in cited.items()}
    return cited | {"Supreme Court of the United States": "U.S."}


@cache
def _rows() -> list[dict[str, Any]]:
    # The package's own look-up compiles thousands of patterns, which takes seconds.
    rows: list[dict[str, Any]] = json.loads((files("courts_db") / "data" / "courts.json").read_text("utf-8"))
    return rows


@cache
def listed_courts() -> list[ListedCourt]:
    courts = []
    for data in JURISDICTIONS.values():
        for row in data.get("courts", ()):
            year = r"\] " if data["neutral_form"] == "square" else r"(?<![\w(\[])(?<!air )\d{4} "
            codes = [code.lower() for code in row.get("neutral", ())]
            cited = [
                rf"\b{code.replace(' ', '.')}\b" if len(code) > _SHORT_CODE else rf"{year}{code} \d"
                for code in codes
            ]
            named = row.get("pattern", re.escape(row["name"].lower()))
            court = Court(row["name"], row["level"], row.get("jurisdiction", data["name"]), row.get("region"))
            courts.append(ListedCourt(court, re.compile(named), re.compile("|".join(cited) or "(?!)"), codes))
    return courts


def sitting_courts() -> list[Court]:
    """Return the US courts that have not been abolished."""
    return [court for row, court in _us_courts() if not row["dates"] or not row["dates"][-1].get("end")]


def us_court(name: str) -> Court | None:
    table = _table()
    if re.match(_COURTS_DB["county_supreme_court"], name, re.IGNORECASE):
        return table.get(name_words("New York Supreme Court"))
    if court := table.get(_abbreviation(name)):
        return court
    # Divisions and seats follow a comma or a stop. An appellate division is not the court that it belongs to.
    parts = re.split(r",|(?<=[a-z]{4})\. ", name)[:6]
    for count in range(len(parts), 0, -1):
        words = name_words(" ".join(parts[:count]))
        federal = words | {"us"} if words & {"circuit", *cues.DISTRICTS.values()} else words
        if court := table.get(words) or table.get(federal):
            dropped = " ".join(parts[count:]).lower()
            return None if "appe" in dropped and court.level != "appellate" else court
    return None


def name_words(name: str) -> frozenset[str]:
    """Return the words that spellings share, as Ohio Supreme Court and Supreme Court of Ohio do."""
    plain = _FEDERAL.sub("us ", name.lower().replace("d.c.", "district columbia "))
    plain = _DISTRICT.sub(lambda match: f"{cues.DISTRICTS[match[1]]} district ", plain)
    return frozenset(cues.COURT_WORDS.get(word, word) for word in re.findall(r"[a-z\d]+", plain)) - {""}


def _abbreviation(name: str) -> str:
    return re.sub(r"\W", "", name.lower())


@cache
def _us_courts() -> list[tuple[dict[str, Any], Court]]:
    by_id = {row["id"]: row for row in _rows()}
    rows = (row for row in _rows() if row["system"] in ("state", "federal"))
    return [(row, _court({**by_id.get(row.get("parent"), {}), **row})) for row in rows]


@cache
def _table() -> dict[Key, Court | None]:
    """Map names to courts. None marks a name that courts of different standing share."""
    table: dict[Key, Court | None] = {}
    examples: dict[Key, Court | None] = {}
    aliases: dict[Key, Court | None] = {}
    for row, court in _us_courts():
        system = {"us"} if row["system"] == "federal" else name_words(row.get("location", ""))
        _add(table, name_words(row["name"]) | system, court)
        if alias := _COURTS_DB["aliases"].get(row["id"]):
            aliases[name_words(alias) | (system & {"us"})] = court
        for name in row["examples"]:
            _add(examples, name_words(name) | system, court)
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
    is_regional = re.search(r"District|Bankruptcy Court|(?<!Federal) Circuit", row["name"])
    circuit = _CIRCUITS.get(place) if is_regional else None
    return Court(row["name"], _level(row), _US, circuit and f"{circuit} Circuit", _US)


def _level(row: dict[str, Any]) -> Level | None:
    if row["id"] in _COURTS_DB["last_resort"] or row.get("level") == "colr":
        return "supreme"
    if row.get("level") == "iac" or re.search(_COURTS_DB["appellate"], row["id"]):
        return "appellate"
    is_trial = row.get("type") in ("trial", "bankruptcy") or row.get("level") in ("gjc", "ljc")
    return "trial" if is_trial or row["id"] in _COURTS_DB["first_instance"] else None
