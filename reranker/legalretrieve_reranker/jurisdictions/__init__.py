"""The courts, reporters, statutes and heading forms of each English-speaking country, one TOML file each.

CONTRIBUTING.md describes the files.
"""

import tomllib
from importlib.resources import files
from typing import Any

JURISDICTIONS: dict[str, dict[str, Any]] = {
    path.name.removesuffix(".toml"): tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted(files(__name__).iterdir(), key=lambda path: path.name)
    if path.name.endswith(".toml")
}
UNITED_STATES = JURISDICTIONS["united_states"]


def listed(table: str, name: str) -> list[str]:
    """Return the entries that all the files have under a name."""
    return [entry for data in JURISDICTIONS.values() for entry in data.get(table, {}).get(name, ())]


def spellings(entries: list[str]) -> dict[str, str]:
    """Return the canonical name by spelling, from entries `name = spelling = spelling`."""
    return {spelling: entry.split(" = ")[0] for entry in entries for spelling in entry.split(" = ")}


def country_of(place: str | None) -> dict[str, Any]:
    """Return the data of the file that names a jurisdiction, or an empty dictionary."""
    for data in JURISDICTIONS.values():
        if place and place in {data["name"], *(row.get("jurisdiction") for row in data.get("courts", ()))}:
            return data
    return {}
