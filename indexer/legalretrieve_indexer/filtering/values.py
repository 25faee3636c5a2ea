"""The values that filters can take in one collection, each with the number of cases that it keeps."""

from collections import Counter
from collections.abc import Iterator, Mapping

from legalretrieve_indexer.backends.base import View
from legalretrieve_indexer.backends.cards import CLOSED_FIELDS, UNKNOWN
from legalretrieve_indexer.filtering import spelling
from legalretrieve_indexer.filtering.resolve import NAME_KEYS, charge_keys, name_values, statute_values
from legalretrieve_indexer.filtering.selection import Condition, Selection
from legalretrieve_indexer.filters import CHOICES, NAMED_FIELDS
from legalretrieve_indexer.results import Coverage, Value, Values
from legalretrieve_reranker.errors import Error

_PROVINCE_LENGTHS = range(2, 9)
_COVERED = ("language", "jurisdiction_name", "court_name", *CLOSED_FIELDS, "cause_name", "year")


def values_of(view: View, field: str, typed: str, limit: int) -> Values:
    """Return the commonest `limit` values that fit what was typed, and the causes of which they are kinds."""
    if field in CHOICES:
        [counts] = view.counts([(field, "")])
        return Values([Value(name, counts[name]) for name in CHOICES[field] if name in counts], 0)
    if field not in NAMED_FIELDS:
        raise Error(
            f"cannot list the values of {field!r}: choose from {', '.join((*NAMED_FIELDS, *CHOICES))}"
        )
    return _statutes(view, typed, limit) if field == "statute" else _names(view, field, typed, limit)


def _names(view: View, field: str, typed: str, limit: int) -> Values:
    stored, spellings = view.counts([(field, ""), (f"{field}_name", "")])
    names, charges = _by_key(field, stored, spellings), charge_keys(spellings)
    fits = {key: fit for key, name in names.items() if (fit := _fit(field, typed, key, name))}
    best = sorted(fits, key=lambda key: (-fits[key], -stored[key], key))[:limit]
    if field == "cause":
        best += [key for key in fits if key not in best and any(key in kind for kind in best)]
    kept = {names[key]: name_values(field, names[key], stored, charges)[0] for key in best}
    parents = {
        names[key]: min(wider, key=lambda name: len(kept[name]))
        for key in best
        if (wider := [name for name in kept if {*kept[name]} > {*kept[names[key]]}])
    }
    return Values(_counted(view, field, kept, parents), len(fits) - len(best))


def _by_key(field: str, stored: Mapping[str, int], spellings: Mapping[str, int]) -> dict[str, str]:
    """Pick one name for each key: 盗窃罪 for 盗窃 too, and a court with its province if cases give it."""
    names: dict[str, str] = {}
    own = Counter[str]()
    for name in sorted(
        spellings, key=lambda name: (not name.endswith(("罪", "纠纷")), -spellings[name], name)
    ):
        if name != UNKNOWN and (key := NAME_KEYS[field](name)) in stored:
            names.setdefault(key, name)
            own[key] += spellings[name]
    if field == "jurisdiction":
        # A Chinese province is stored only as a key, which is its name.
        return {key: key for key in stored if not key.isascii()} | names
    if field == "court":
        for key in list(names):
            for short in (key[length:] for length in _PROVINCE_LENGTHS):
                if short in names and stored[short] <= stored[key] - own[key]:
                    del names[short]
    return names


def _fit(field: str, typed: str, key: str, name: str) -> int:
    """Return 2 if the name holds what was typed, 1 if it holds its words or characters apart, else 0."""
    wanted, whole = NAME_KEYS[field](typed), spelling.name_key(name)
    if wanted in key or spelling.name_key(typed) in whole:
        return 2
    if wanted.isascii():
        return int(all(spelling.name_key(word) in whole for word in typed.split()))
    characters = iter(whole)
    return int(all(character in characters for character in wanted))


def _statutes(view: View, typed: str, limit: int) -> Values:
    parts = dict.fromkeys(filter(None, spelling.typed_statute_keys(typed.rstrip("第 ")))) or [""]
    counts = view.counts([("statute", part) for part in parts])
    stored = {key: count for found in counts for key, count in found.items() if key != UNKNOWN}
    best = sorted(stored, key=lambda key: (-stored[key], key))[:limit]
    # Keys are all that is stored, so each name is taken from a case that has it.
    names: dict[str, str] = {}
    for key in reversed(best):
        if key not in names:
            for card in view.newest(Selection((Condition("statute", [key]),)), 1).cards:
                for provision in card.details.statutes:
                    spelt = provision, spelling.statute_of(provision)
                    names |= dict(zip(spelling.statute_keys(provision), spelt, strict=True))
    # A judgment's misspelling of a statute is read as the right name, which is offered anyway.
    misspelt = {
        key for key in best if key in names and {*spelling.typed_statute_keys(names[key])} & {*best} - {key}
    }
    kept = {names[key]: statute_values(names[key])[0] for key in best if key in names.keys() - misspelt}
    statutes = {name: names.get(spelling.statute_keys(name)[1], name) for name in kept}
    parents = {name: statute for name, statute in statutes.items() if statute != name and statute in kept}
    return Values(_counted(view, "statute", kept, parents), len(stored) - len(best))


def _counted(view: View, field: str, kept: dict[str, list[str]], parents: dict[str, str]) -> list[Value]:
    # A case may have several of the keys that a name keeps, so their counts cannot be added up.
    counts = dict(zip(kept, view.linked_counts(list(kept.values()), field), strict=True))
    ordered = sorted(counts, key=lambda name: -counts[name])

    def under(parent: str | None, depth: int) -> Iterator[Value]:
        for name in ordered:
            if parents.get(name) == parent:
                yield Value(name, counts[name], depth)
                yield from under(name, depth + 1)

    return list(under(None, 0))


def coverage_of(view: View) -> Coverage:
    counts, unknown = {}, {}
    for field, found in zip(_COVERED, view.counts([(field, "") for field in _COVERED]), strict=True):
        name = field.removesuffix("_name")
        unknown[name] = found.pop(UNKNOWN, 0)
        counts[name] = dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))
    years = sorted(counts["year"])
    ends = view.counts([("date", year) for year in years[:1] + years[-1:]])
    dates = [date for found in ends for date in found]
    earliest, latest = min(dates, default=None), max(dates, default=None)
    return Coverage(sum(counts["language"].values()), earliest, latest, counts, unknown)
