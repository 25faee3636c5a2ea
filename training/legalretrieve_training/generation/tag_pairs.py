"""Element-Pairs: labelled pairs made from CAIL2019's legal-element tags, much as IOT-Match made eCAIL."""

import json
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from legalretrieve_reranker.errors import Error
from legalretrieve_training.pairs import GRADES, Row

CASES = "data_small_selected.json"
# Cases are paired only within small groups, so that the pairs can be split with cases kept apart.
GROUP_SIZE = 5


class _Case(NamedTuple):
    id: str
    sentences: list[str]
    tags: list[set[str]]  # for each sentence


def tag_pairs(folder: Path, seed: int = 0) -> Iterator[Row]:
    """Yield rows in our pair format.

    Each subfolder is a field of law, and cases are paired within it. Raises `Error` if the folder has
    another layout.
    """
    fields = sorted(path.parent for path in folder.glob(f"*/{CASES}"))
    if not fields:
        raise Error(f"no subfolder of {folder} holds {CASES}")
    random = np.random.default_rng(seed)
    for field in fields:
        names, cases = _read(field)
        shuffled = [cases[at] for at in random.permutation(len(cases))]
        groups = [shuffled[at : at + GROUP_SIZE] for at in range(0, len(shuffled), GROUP_SIZE)]
        pairs = [pair for group in groups for pair in combinations(group, 2)]
        overlaps = [len(_all_tags(a) & _all_tags(b)) for a, b in pairs]
        for (a, b), grade in zip(pairs, thirds(overlaps), strict=True):
            yield _row(a, b, names) | {"label": GRADES[grade]}


def thirds(values: Sequence[int]) -> list[int]:
    """Return 0, 1 or 2 for each value: the third in which the middle of its run of equal values lies."""
    order = np.sort(values)
    middles = (np.searchsorted(order, values, "left") + np.searchsorted(order, values, "right")) / 2
    return [int(3 * middle / len(values)) for middle in middles]


def _read(field: Path) -> tuple[dict[str, str], list[_Case]]:
    """Return each tag's name, and the distinct cases that have a tag."""
    try:
        codes, names = (
            (field / name).read_text("utf-8-sig").split() for name in ("tags.txt", "selectedtags.txt")
        )
        cases = {}
        for number, line in enumerate((field / CASES).read_bytes().splitlines(), 1):
            rows = json.loads(line)
            case = _Case(
                f"{field.name}-{number}",
                [row["sentence"] for row in rows],
                [set(row["labels"]) for row in rows],
            )
            if any(case.tags):
                cases[tuple(case.sentences)] = case
        return {code: name.replace("|", "或") for code, name in zip(codes, names, strict=True)}, list(
            cases.values()
        )
    except (OSError, ValueError, KeyError, TypeError) as cause:
        raise Error(f"{field} is not in the layout of CAIL2019's element data: {cause}") from None


def _all_tags(case: _Case) -> set[str]:
    return set().union(*case.tags)


def _row(a: _Case, b: _Case, names: dict[str, str]) -> Row:
    def points(case: _Case) -> list[list[object]]:
        return [[at, names[tag], "found"] for at, tags in enumerate(case.tags) for tag in sorted(tags)]

    return {
        "a_id": a.id,
        "b_id": b.id,
        "a": a.sentences,
        "b": b.sentences,
        "a_rationales": [[at, "element"] for at, tags in enumerate(a.tags) if tags],
        "b_rationales": [[at, "element"] for at, tags in enumerate(b.tags) if tags],
        "alignments": [[i, j] for i, x in enumerate(a.tags) for j, y in enumerate(b.tags) if x & y],
        "a_points": points(a),
        "b_points": points(b),
        "explanation": [names[tag] for tag in sorted(_all_tags(a) | _all_tags(b))],
    }
