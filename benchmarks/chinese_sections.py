"""Score the Chinese sections and charges on LeCaRD.

The rules were written on the fifth of the judgments whose id has a CRC-32 divisible by 5; the others are
scored. Characters are counted without white space. LeCaRD's ruling field runs on through the notice of appeal
rights, which the analyser puts in the closing, so the ruling is scored both without and with that notice.
"""

import json
import re
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from legalretrieve_reranker.text import chinese
from legalretrieve_reranker.text.language import Section
from legalretrieve_reranker.text.normalise import fold

FIELDS = {"ajjbqk": Section.FACTS, "cpfxgc": Section.REASONING, "pjjg": Section.RULING}
NOTICE = re.compile("如不服本|本(?:判决|裁定)为终审")


def held_out(lecard: Path) -> Iterator[dict[str, str]]:
    files = {file.stem: file for file in sorted(lecard.glob("candidates/*/*.json"))}
    for name, file in files.items():
        if zlib.crc32(name.encode()) % 5:
            yield json.loads(file.read_text(encoding="utf-8"))


def gold_spans(judgment: dict[str, str], text: str) -> Iterator[tuple[str, Section, int, int]]:
    """Each field that is a passage of the full text; the others cannot be scored."""
    for field, section in FIELDS.items():
        passage = fold(judgment.get(field, "")).strip()
        # The words of a short ruling may also stand earlier, in a party's request.
        start = text.rfind(passage) if passage else -1
        if start < 0:
            continue
        end = start + len(passage)
        if section is Section.RULING:
            yield "ruling with notice", section, start, end
            end = notice.start() if (notice := NOTICE.search(text, start, end)) else end
        yield section.name.lower(), section, start, end


def fits(charge: str, official: set[str]) -> bool:
    """Whether the charge is official, or selects from an official name that lists alternatives."""
    return charge in official or any(
        "、" in name and _is_subsequence(charge.replace("、", ""), name) for name in official
    )


def _is_subsequence(part: str, whole: str) -> bool:
    remaining = iter(whole)
    return all(character in remaining for character in part)


@click.command(help=__doc__)
@click.argument("data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data_folder: Path) -> None:
    lecard = data_folder / "lecard" / "data"
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    charges: Counter[str] = Counter()
    judgments = charged = 0
    seconds = 0.0
    for judgment in held_out(lecard):
        text = fold(judgment["qw"])
        started = time.process_time()
        spans = chinese.sentences(text)
        sections = chinese.sections(text, spans)
        basis = chinese.basis(text, spans, sections)
        seconds += time.process_time() - started

        labels = np.full(len(text), -1)
        for (start, end), section in zip(spans, sections, strict=True):
            labels[start:end] = section
        visible = np.array([not character.isspace() for character in text])
        for name, section, start, end in gold_spans(judgment, text):
            found = (labels == section) & visible
            gold = int(visible[start:end].sum())
            counts[name].update(
                judgments=1, gold=gold, found=int(found.sum()), right=int(found[start:end].sum())
            )
        names = [item.name for item in basis if item.kind == "charge"]
        charges.update(names)
        judgments += 1
        charged += bool(names)
    if not judgments:
        raise click.ClickException(f"no judgments in {lecard / 'candidates'}")

    print(f"{'section':20}judgments  precision  recall     F1")
    for name, count in sorted(counts.items()):
        precision, recall = count["right"] / count["found"], count["right"] / count["gold"]
        f1 = 2 * precision * recall / (precision + recall)
        print(f"{name:20}{count['judgments']:9}{precision:11.3f}{recall:8.3f}{f1:7.3f}")
    official = set(fold((lecard / "others" / "criminal charges.txt").read_text(encoding="utf-8")).split())
    exact = sum(count for name, count in charges.items() if name in official) / charges.total()
    fitting = sum(count for name, count in charges.items() if fits(name, official)) / charges.total()
    print(f"{charged / judgments:.1%} of {judgments} judgments have a charge")
    print(f"of {charges.total()} charges, {exact:.1%} are in the official list and {fitting:.1%} fit it")
    print(f"sentences, sections and basis take {1000 * seconds / judgments:.2f} ms of CPU time a judgment")


if __name__ == "__main__":
    main()
