"""Where the recipe finds unlabelled judgments, each set in its publisher's layout."""

import json
from collections.abc import Iterator
from pathlib import Path


def lecard(folder: Path) -> Iterator[str]:
    """Every candidate but the queries' own judgments, which `query_sources.txt` lists."""
    listed = folder / "query_sources.txt"
    held_out = set(listed.read_text("utf-8").split()) if listed.exists() else set()
    paths = {path.stem: path for path in sorted((folder / "data" / "candidates").rglob("*.json"))}
    texts = {name: json.loads(path.read_bytes())["qw"] for name, path in paths.items()}
    # One judgment can stand under two numbers.
    barred = {texts[name] for name in held_out & texts.keys()}
    return (text for text in texts.values() if text not in barred)


def text_files(folder: Path, pattern: str) -> Iterator[str]:
    return (path.read_text("utf-8", "replace") for path in sorted(folder.glob(pattern)))


def elements(folder: Path) -> Iterator[list[dict[str, str]]]:
    for path in sorted(folder.glob("*/data_small_selected.json")):
        yield from map(json.loads, path.read_bytes().splitlines())


def judgments(data: Path, language: str) -> Iterator[str]:
    """The public sets that are there. Users' own judgments are read by `models`."""
    if language == "zh":
        yield from lecard(data / "lecard")
        yield from text_files(data / "spc", "*/*.md")
        yield from ("".join(row["sentence"] for row in case) for case in elements(data / "elements"))
    else:
        yield from text_files(data / "aila", "Object_casedocs/*.txt")
        yield from text_files(data / "irled", "Prior_Cases/*.txt")
        for path in (data / "us-cases").glob("*.jsonl"):
            yield from (json.loads(line)["text"] for line in path.read_bytes().splitlines())
