"""Readers of the public sets of judgments, each in its publisher's layout."""

import json
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

# A set's name, and a judgment's id in it.
Key = tuple[str, str]
CIVIL_PARTS = ("opening", "facts", "reasoning", "ruling")


class SourceText(NamedTuple):
    """A judgment. Written examples point into its `fields`, which may also hold a `cause` and a `summary`."""

    text: str
    key: Key | None = None
    fields: Mapping[str, Any] = {}


def lecard(folder: Path) -> Iterator[SourceText]:
    """Yield every candidate but the queries' own judgments, which `query_sources.txt` lists."""
    listed = folder / "query_sources.txt"
    held_out = set(listed.read_text("utf-8").split()) if listed.exists() else set()
    paths = {path.stem: path for path in sorted((folder / "data" / "candidates").rglob("*.json"))}
    texts = {name: json.loads(path.read_bytes())["qw"] for name, path in paths.items()}
    # One judgment can stand under two numbers.
    barred = {texts[name] for name in held_out & texts.keys()}
    return (
        SourceText(text, ("lecard", name), {"qw": text}) for name, text in texts.items() if text not in barred
    )


def text_files(folder: Path, pattern: str) -> Iterator[str]:
    return (path.read_text("utf-8", "replace") for path in sorted(folder.glob(pattern)))


def json_lines(folder: Path, pattern: str) -> Iterator[Any]:
    return (
        json.loads(line) for path in sorted(folder.glob(pattern)) for line in path.read_bytes().splitlines()
    )


def elements(folder: Path) -> Iterator[list[dict[str, str]]]:
    return json_lines(folder, "*/data_small_selected.json")


def civil_judgments(data: Path) -> Iterator[SourceText]:
    for row in json_lines(data, "zh-train/civil.jsonl"):
        yield SourceText("\n".join(row[part] for part in CIVIL_PARTS), ("zh-train/civil", row["id"]), row)


def us_cases(data: Path) -> Iterator[SourceText]:
    for row in json_lines(data, "us-cases/*.jsonl"):
        yield SourceText(row["text"], ("us-cases", str(row.get("original_id"))), row)


def judgments(data: Path, language: str) -> Iterator[SourceText]:
    """Yield a language's judgments from the public sets in `data`. `recipe` reads the user's own."""
    if language == "zh":
        yield from lecard(data / "lecard")
        for path in sorted(data.glob("spc/*/*.md")):
            # The file's name has the parties' names in it.
            text, id = path.read_text("utf-8", "replace"), sha256(path.name.encode()).hexdigest()[:12]
            yield SourceText(text, ("spc", id), {"text": text})
        yield from (
            SourceText("".join(row["sentence"] for row in case)) for case in elements(data / "elements")
        )
        yield from civil_judgments(data)
        names = ["zh-train/mixed", "zh-train/facts", "zh-train/summaries"]
    else:
        yield from map(SourceText, text_files(data / "aila", "Object_casedocs/*.txt"))
        for path in sorted(data.glob("irled/Prior_Cases/*.txt")):
            yield SourceText(path.read_text("utf-8", "replace"), ("irled", path.stem))
        yield from us_cases(data)
        names = ["en-summaries/india", "en-summaries/uk"]
    for name in names:
        yield from (
            SourceText(row["text"], (name, row["id"]), row) for row in json_lines(data, f"{name}.jsonl")
        )


def questions(data: Path, language: str) -> list[tuple[str, str]]:
    """Return questions that people asked, each with the articles and the replies that answer it."""
    rows = json_lines(data, f"{language}-law/questions.jsonl")
    return [
        (row["question"], "\n".join([*row["statutes"].values(), *row.get("answers", ())])) for row in rows
    ]
