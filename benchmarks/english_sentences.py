"""Score the English sentence splitter and sections: english_sentences.py DATA_FOLDER

The folder holds `sentences` (Savelka's US decisions) and `roles` (Law-AI, MARRO, OpenNyAI's BUILD).
The rules were developed on every other decision of `sentences`, and on Law-AI and MARRO.
"""

import json
import re
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from time import process_time

from legalretrieve_reranker.text.language import Section, Span
from legalretrieve_reranker.text.normalise import fold

Splitter = Callable[[str], Iterable[Span]]
Labelled = tuple[str, list[Span], list[str]]

# Roles that are not listed (argument, statute, precedent, ratio, analysis) count as reasoning.
ROLES = {
    "PREAMBLE": Section.PARTIES,
    **dict.fromkeys(["FAC", "Facts", "RLC", "Ruling by Lower Court"], Section.FACTS),
    **dict.fromkeys(["RPC", "Ruling by Present Court"], Section.RULING),
}
UNSCORED_ROLES = {"NONE", "ISSUE"}


def load_ours() -> Splitter:
    from legalretrieve_reranker.text.english import sentences

    return sentences


def load_nupunkt() -> Splitter:
    from nupunkt import sent_spans

    sent_spans("The model loads on first use.")
    return sent_spans


def load_naive() -> Splitter:
    sentence = re.compile(r"\S.*?(?:[.?!](?=\s)|\Z)", re.DOTALL)
    return lambda text: [match.span() for match in sentence.finditer(text)]


def boundaries(text: str, spans: Iterable[Span]) -> set[int]:
    return {start + len(text[start:end].rstrip()) for start, end in spans}


def figures(right: int, found: int, wanted: int) -> str:
    return f"P {right / max(found, 1):.3f}  R {right / wanted:.3f}  F1 {2 * right / (found + wanted):.3f}"


def score_sentences(folder: Path) -> None:
    files = [json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("*.json"))]
    decisions = [file[name] for file in files for name in sorted(file)]
    for name, load in {"ours": load_ours, "nupunkt": load_nupunkt, "naive": load_naive}.items():
        started = process_time()
        split = load()
        print(f"{name}: loads in {process_time() - started:.2f} s")
        for half, chosen in {"development": decisions[::2], "held out": decisions[1::2]}.items():
            texts = [fold(decision["text"]) for decision in chosen]
            started = process_time()
            splits = [split(text) for text in texts]
            cost = (process_time() - started) / sum(map(len, texts)) * 22_000 * 1000
            right = found = wanted = 0
            for decision, text, spans in zip(chosen, texts, splits, strict=True):
                gold = boundaries(text, [(span["start"], span["end"]) for span in decision["annotations"]])
                ends = boundaries(text, spans)
                right, found, wanted = right + len(gold & ends), found + len(ends), wanted + len(gold)
            print(f"  {half:12}{figures(right, found, wanted)}  {cost:.2f} ms per 22,000 characters")


def read_tabbed(paths: Iterable[Path]) -> Iterator[Labelled]:
    for path in sorted(paths):
        rows = [line.rsplit("\t", 1) for line in path.read_text("utf-8").splitlines() if "\t" in line]
        lines = [sentence.strip() for sentence, _ in rows]
        starts = accumulate((len(line) + 1 for line in lines), initial=0)
        spans = [(start, start + len(line)) for start, line in zip(starts, lines, strict=False)]
        yield "\n".join(lines), spans, [role.strip() for _, role in rows]


def read_build(path: Path) -> Iterator[Labelled]:
    for judgment in json.loads(path.read_text("utf-8")):
        values = [result["value"] for result in judgment["annotations"][0]["result"]]
        spans = [(value["start"], value["end"]) for value in values]
        yield judgment["data"]["text"], spans, [value["labels"][0] for value in values]


def score_sections(name: str, judgments: Iterable[Labelled]) -> None:
    """Split each text ourselves; a labelled sentence gets the section found at its middle."""
    from legalretrieve_reranker.text import english

    pairs: Counter[tuple[Section, Section]] = Counter()
    for original, labelled, roles in judgments:
        text = fold(original)
        spans = english.sentences(text)
        sections, starts = english.sections(text, spans), [start for start, _ in spans]
        for (start, end), role in zip(labelled, roles, strict=True):
            if role not in UNSCORED_ROLES:
                found = sections[bisect_right(starts, (start + end) // 2) - 1]
                pairs[ROLES.get(role, Section.REASONING), found] += 1
    wanted = {section: sum(pairs[section, other] for other in Section) for section in Section}
    agreement = sum(pairs[section, section] for section in Section) / pairs.total()
    commonest = max(wanted.values()) / pairs.total()
    print(f"{name}: agreement {agreement:.3f} (the commonest section alone: {commonest:.3f})")
    for section in filter(wanted.get, Section):
        given = sum(pairs[other, section] for other in Section)
        print(f"  {section.name:12}{figures(pairs[section, section], given, wanted[section])}")


def main(data: Path) -> None:
    score_sentences(data / "sentences")
    roles = data / "roles"
    score_sections("Law-AI (development)", read_tabbed(roles.glob("lawai/text/*.txt")))
    score_sections("MARRO India (development)", read_tabbed(roles.glob("marro/IN-dataset/d*_*.txt")))
    score_sections("MARRO UK (development)", read_tabbed(roles.glob("marro/UK-dataset/uk*.txt")))
    score_sections("BUILD (held out)", read_build(roles / "build" / "dev.json"))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
