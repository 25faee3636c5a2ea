"""Read labelled pairs of cases, in our format or a publisher's, and split them with cases kept apart."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.tagger import RATIONALES
from legalretrieve_training.data.labelled import Pair, PointMention, Stance, Tagged, typed

GRADES = ("mismatch", "partial", "match")
FIELDS = (
    *("a", "b", "a_id", "b_id", "a_rationales", "b_rationales", "a_points", "b_points"),
    *("alignments", "label", "explanation"),
)
ELAM_TYPES = {"aqss": "circumstance", "yjss": "element", "zyjd": "dispute"}

Row = dict[str, Any]
# Each rationale's position, and its type if that is given.
Marks = tuple[tuple[int, int | None], ...]


def read_pairs(path: str | PathLike[str], on_error: Callable[[str], object] | None = None) -> Iterator[Pair]:
    """Yield the pairs in a file, or in a folder's .json and .jsonl files.

    A bad row raises `Error`. If `on_error` is given, it is called with the message and the row is skipped.
    A file that cannot be read always raises.
    """
    tag = cache(_tagged)  # cases recur across pairs
    for place, raw in json_rows(Path(path)):
        try:
            yield _pair(_in_our_format(parse_row(raw)), tag)
        except Error as cause:
            if on_error is None:
                raise Error(f"{place}: {cause}") from None
            on_error(f"{place}: {cause}")


def json_rows(path: Path) -> Iterator[tuple[str, object]]:
    """Yield each row's place and its content for `parse_row`: a line of JSON Lines, or an item of a list."""
    files = [path]
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if file.suffix in (".json", ".jsonl"))
        if not files:
            raise Error(f"{path} holds no .json or .jsonl file")
    for file in files:
        try:
            data = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
        except OSError as cause:
            raise Error(f"cannot read {file}: {cause.strerror}") from None
        if file.suffix != ".jsonl" and data.lstrip().startswith(b"["):
            try:
                items = json.loads(data)
            except (ValueError, RecursionError) as cause:
                raise Error(f"{file} is not valid JSON: {cause}") from None
            yield from ((f"{file}, item {number}", item) for number, item in enumerate(items, 1))
        else:
            lines = enumerate(data.splitlines(), 1)
            yield from ((f"{file}, line {number}", line) for number, line in lines if line.strip())


def parse_row(raw: object) -> Row:
    try:
        row = json.loads(raw) if isinstance(raw, bytes) else raw
        json.dumps(row, ensure_ascii=False).encode()  # finds escapes that stand for no character
    except UnicodeError:
        raise Error("not valid UTF-8") from None
    except (ValueError, RecursionError):
        raise Error("not valid JSON") from None
    if not isinstance(row, dict):
        raise Error("expected a JSON object")
    return row


def _in_our_format(row: Row) -> Row:
    for key, (name, convert) in _LAYOUTS.items():
        if key in row:
            try:
                return convert(row)
            except KeyError as cause:
                raise Error(f"{cause} is missing, or unknown in the {name} layout") from None
            except (TypeError, AttributeError):
                raise Error(f"a field has the wrong shape for the {name} layout") from None
    # A misspelt field would silently drop its labels.
    if unknown := [key for key in row if key not in (*FIELDS, "id")]:
        raise Error(f"unknown field {unknown[0][:40]!r}; the fields are {', '.join(FIELDS)}")
    return row


def _cail2022(row: Row) -> Row:
    return _case_ids(row.get("id")) | {
        "a": row["Case_A"],
        "b": row["Case_B"],
        "a_rationales": row.get("Case_A_rationales"),
        "b_rationales": row.get("Case_B_rationales"),
        "alignments": row.get("relation"),
        "label": row.get("label"),
    }


def _elam(row: Row) -> Row:
    ours = _case_ids(row.get("pair_ID")) | {
        "alignments": [[link["label_Left"], link["label_Right"]] for link in row["relation"]],
        "label": row["gold_label"],
        "explanation": _one_text(row["explanation"]),
    }
    for side in "ab":
        sentences = row[f"case_{side}_ner"]
        ours[side] = [sentence["text"] for sentence in sentences]
        ours[f"{side}_rationales"] = [
            [at, ELAM_TYPES[sentence["entities"][0]["type"]]]
            for at, sentence in enumerate(sentences)
            if sentence["entities"]
        ]
    return ours


def _ecail(row: Row) -> Row:
    ours = {
        "alignments": row["relation_label"],
        "label": row["label"],
        "explanation": _one_text(row["features_exp"]),
    }
    for side in "ab":
        case = row[f"case_{side.upper()}"]
        ours[side] = case["content"]
        ours[f"{side}_rationales"] = [item["index"] for item in case["evidence"]]
    return ours


_LAYOUTS = {"Case_A": ("CAIL2022", _cail2022), "case_a_ner": ("ELAM", _elam), "case_A": ("eCAIL", _ecail)}


def _case_ids(pair_id: object) -> Row:
    a, bar, b = str(pair_id).partition("|")
    return {"a_id": a, "b_id": b} if bar else {}


def _one_text(parts: Any) -> str:
    if isinstance(parts, str):
        return parts
    return "；".join(filter(None, map(_one_text, parts.values() if isinstance(parts, dict) else parts)))


def _pair(row: Row, tag: Callable[[str, str | tuple[str, ...], Marks | None], Tagged]) -> Pair:
    a, b = (tag(side, _text(row, side), _marks(row, side)) for side in "ab")
    if a.analysis.language != b.analysis.language:
        raise Error("the two cases are in different languages")
    ids = tuple(str(row[key]) for key in ("a_id", "b_id") if row.get(key) not in (None, ""))
    pointed = row.get("a_points") is not None or row.get("b_points") is not None
    points = (_mentions(row, "a"), _mentions(row, "b")) if pointed else None
    return Pair(a, b, _alignments(row), _grade(row.get("label")), ids, _explanation(row), points)


def _explanation(row: Row) -> str | list[str] | None:
    given = row.get("explanation")
    if isinstance(given, list) and all(isinstance(point, str) for point in given):
        return given
    if not isinstance(given, str | None):
        raise Error("the explanation must be a string, or a list of points")
    return (given or "").strip() or None


def _mentions(row: Row, side: str) -> list[PointMention]:
    items = row.get(f"{side}_points")
    if not isinstance(items, list) or not all(
        isinstance(item, list) and len(item) == 3 and isinstance(item[1], str) and item[2] in get_args(Stance)
        for item in items
    ):
        raise Error(f"{side}_points must be a list of [position, point, found or denied or mentioned]")
    return [PointMention(_position(row, side, at, "a point"), point, stance) for at, point, stance in items]


def _text(row: Row, side: str) -> str | tuple[str, ...]:
    text = row.get(side)
    if isinstance(text, list) and all(isinstance(sentence, str) for sentence in text):
        return tuple(text)
    if not isinstance(text, str):
        raise Error(f"case {side.upper()} must be given, as a text or a list of sentences")
    return text


def _marks(row: Row, side: str) -> Marks | None:
    items = row.get(f"{side}_rationales")
    if items is None:
        return None
    if not isinstance(items, list):
        raise Error(f"the rationales of case {side.upper()} must be a list")
    marks: list[tuple[int, int | None]] = []
    for item in items:
        at, kind = item if isinstance(item, list) and len(item) == 2 else (item, None)
        if kind not in RATIONALES:
            raise Error("a rationale's type must be circumstance, element or dispute")
        marks.append((_position(row, side, at, "a rationale"), RATIONALES.index(kind) or None))
    return tuple(marks)


def _tagged(side: str, text: str | tuple[str, ...], marks: Marks | None) -> Tagged:
    types = {at: kind for at, kind in marks or () if kind}
    return typed(text, None if marks is None else dict(marks), types, f"case {side.upper()}")


def _alignments(row: Row) -> list[tuple[int, int]] | None:
    links = row.get("alignments")
    if links is None:
        return None
    if not isinstance(links, list) or not all(isinstance(link, list) and len(link) == 2 for link in links):
        raise Error("the alignments must be a list of [position in A, position in B]")
    return [
        (_position(row, "a", i, "an alignment"), _position(row, "b", j, "an alignment")) for i, j in links
    ]


def _position(row: Row, side: str, at: object, user: str) -> int:
    if not isinstance(row[side], list):
        raise Error(f"{user} needs case {side.upper()} as a list of sentences, not one text")
    if type(at) is not int or not 0 <= at < len(row[side]):
        raise Error(f"{user} must name a sentence of case {side.upper()}, from 0 to {len(row[side]) - 1}")
    return at


def _grade(label: object) -> int | None:
    for grade, name in enumerate(GRADES):
        if label in (grade, str(grade), name) and not isinstance(label, bool):
            return grade
    if label is not None:
        raise Error("the label must be mismatch, partial or match, or 0, 1 or 2")
    return None


def folds(pairs: Sequence[Pair], count: int, seed: int = 0) -> list[int]:
    """Return each pair's fold, from 0 to `count` - 1.

    Pairs that share a case, by id or text, even through other pairs, share a fold. Raises `Error` if that
    leaves fewer groups than `count`.
    """
    groups = _connected(pairs)
    if len(groups) < count:
        raise Error(
            f"cannot split {len(pairs):,} pairs {count} ways with cases kept apart: "
            f"shared cases join them into {len(groups)} group(s)"
        )
    shuffled = [groups[at] for at in np.random.default_rng(seed).permutation(len(groups))]
    sizes, assigned = [0] * count, [0] * len(pairs)
    for group in sorted(shuffled, key=len, reverse=True):
        fold = sizes.index(min(sizes))
        sizes[fold] += len(group)
        for at in group:
            assigned[at] = fold
    return assigned


def _connected(pairs: Sequence[Pair]) -> list[list[int]]:
    parents = list(range(len(pairs)))

    def root(at: int) -> int:
        while parents[at] != at:
            parents[at] = at = parents[parents[at]]
        return at

    first_seen: dict[tuple[str, str], int] = {}
    for at, pair in enumerate(pairs):
        keys = [("id", name) for name in pair.ids]
        keys += [("text", "".join(side.text.split())) for side in (pair.a, pair.b) if side.text]
        for key in keys:
            parents[root(at)] = root(first_seen.setdefault(key, at))
    groups: dict[int, list[int]] = {}
    for at in range(len(pairs)):
        groups.setdefault(root(at), []).append(at)
    return list(groups.values())
