"""Checks of voices on real judgments: voices.py DATA_FOLDER CHECK [--seed N]

`speed` gives the CPU time that voices add to indexing and to showing a case. `voices` prints random sentences
in context, and the voices given on a line apart, so that they can be labelled blind. `labelled` scores
the English samples that were labelled so.
`voices` draws only English judgments that the tagger was not trained on. The folder holds
`lecard`, `zh-civil`, `spc`, `us-cases` and `irled`.
"""

import argparse
import csv
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import numpy as np
import torch

from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_reranker.text.language import VOICES, Section
from legalretrieve_reranker.voices.tagging import shown_voices
from legalretrieve_training.data.sources import judgments
from legalretrieve_training.data.written import is_held_out

LABELS = Path(__file__).with_name("voices_labels.csv")
CIVIL_FIELDS = ("CaseRecord", "JudgeAccusation", "JudgeReason", "JudgeResult")
CASES = {"speed": 400, "voices": 50}
BATCH = 20
SENTENCES_A_CASE = 3
BODY = (Section.FACTS, Section.REASONING, Section.RULING)


def collections(folder: Path, size: int, rng: random.Random, unseen: bool) -> Iterator[tuple[str, list[str]]]:
    """Random judgments of four kinds. At least a third of the civil are appeals, and of the US divided."""

    def mixed(texts: list[str], sign: str) -> list[str]:
        marked = [text for text in texts if re.search(sign, text)]
        marked = rng.sample(marked, min(size // 3, len(marked)))
        return marked + rng.sample([text for text in texts if text not in marked], size - len(marked))

    paths = rng.sample(sorted(folder.glob("lecard/data/candidates/*/*.json")), size)
    yield "Chinese criminal", [json.loads(path.read_bytes())["qw"] for path in paths]
    civil = [
        "\n".join([case["Case"], *(f"{case[field]}。" for field in CIVIL_FIELDS if case[field])])
        for path in sorted(folder.glob("zh-civil/c3rd/*.json"))
        for case in json.loads(path.read_bytes())["ctxs"].values()
    ]
    reports = (path.read_text("utf-8") for path in sorted(folder.glob("spc/*公报*/**/*.md")))
    yield "Chinese civil", mixed(civil + [text for text in reports if "纠纷" in text[:80]], "上诉[称请]")
    with (folder / "us-cases/cases.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    if unseen:
        # One judgment can stand under two numbers.
        seen = {row["short_name"] for row in rows if not is_held_out(str(row["original_id"]))}
        rows = [row for row in rows if row["short_name"] not in seen]
    yield "US", mixed([row["text"] for row in rows], r"(?:dissenting|concurring)\)?[.:]\n")
    paths = [path for path in sorted(folder.glob("irled/Prior_Cases/*")) if path.stat().st_size > 1000]
    paths = [path for path in paths if not unseen or is_held_out(path.stem)]
    yield "Indian", [path.read_text("utf-8", "replace") for path in rng.sample(paths, size)]


def report_speed(name: str, texts: list[str], model: Model) -> None:
    """The first half fills the caches, as the start of a long run does."""
    spent, showing = np.zeros(3), []
    for first in range(0, len(texts), BATCH):
        times = [process_time()]
        analyses = [analyse(text) for text in texts[first : first + BATCH]]
        times.append(process_time())
        _ = [analysis.voices for analysis in analyses]
        times.append(process_time())
        feature_sets = model.feature_sets(analyses)
        times.append(process_time())
        for features, text in zip(feature_sets, texts[first : first + BATCH], strict=True):
            start = process_time()
            shown_voices(features, text)
            showing.append(process_time() - start)
        if first >= len(texts) // 2:
            spent += np.diff(times)
    analysing, voicing, extracting = spent
    print(f"{name}: voices +{voicing / (analysing + extracting):.1%}")
    print(f"{name}: {1000 * np.median(showing):.1f} ms for the median case shown")


def voices_shown(analysis: Analysis, model: Model) -> list[str | None]:
    return [VOICES[code] for code in shown_voices(*model.feature_sets([analysis]), analysis.folded)]


def report_labelled(folder: Path, model: Model) -> None:
    labels = defaultdict(list)
    for row in csv.DictReader(LABELS.read_text("utf-8").splitlines()):
        labels[row["set"], row["case"]].append(row)
    answers = defaultdict(list)
    for source in judgments(folder, "en"):
        if rows := labels.get(source.key):
            analysis = analyse(source.text)
            shown = voices_shown(analysis, model)
            for row in rows:
                at = np.searchsorted([end for _, end in analysis.spans], int(row["start"]), "right")
                for name in (row["set"], "all"):
                    answers[name].append((row["voice"], "court", analysis.voices[at], shown[at]))
    for name, rows in sorted(answers.items()):
        right, *others = np.array(rows, object).T
        for way, given in zip(("always court", "rules", "tagger"), others, strict=True):
            claims, apart = (
                np.mean((right == v) & (given == "court")) for v in ("party", "separate_opinion")
            )
            print(
                f"{name} ({len(rows)}), {way}: {np.mean(given == right):.1%} right; "
                f"as the court's: claims {claims:.1%}, separate opinions {apart:.1%}"
            )


def print_sample(name: str, texts: list[str], model: Model, rng: random.Random) -> None:
    """Each sentence after the two before it; then, apart, the voices given."""
    given = []
    for analysis in map(analyse, texts):
        body = [at for at, section in enumerate(analysis.sections) if section in BODY]
        shown = voices_shown(analysis, model)
        for at in sorted(rng.sample(body, min(SENTENCES_A_CASE, len(body)))):
            context = " ".join(_sentence(analysis, before) for before in range(max(at - 2, 0), at))
            print(f"{name} {len(given)}: {context} >>> {_sentence(analysis, at)}")
            given.append(shown[at])
    print(f"{name} voices: {json.dumps(given)}")


def _sentence(analysis: Analysis, at: int) -> str:
    return " ".join(analysis.folded[slice(*analysis.spans[at])].split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("check", choices=["speed", "voices", "labelled"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    rng, model = random.Random(options.seed), Model(device="cpu")
    if options.check == "labelled":
        report_labelled(options.data, model)
        return
    for name, texts in collections(options.data, CASES[options.check], rng, options.check == "voices"):
        rng.shuffle(texts)
        if options.check == "speed":
            report_speed(name, texts, model)
        else:
            print_sample(name, texts, model, rng)


if __name__ == "__main__":
    main()
