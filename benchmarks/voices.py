"""Checks of voices and opposites on real judgments: voices.py DATA_FOLDER {speed,voices,opposites} [--seed N]

`speed` gives the CPU time that both add to analysis and profiling. `voices` prints random sentences in
context, and the voices given on a line apart, so that they can be labelled blind. `opposites` prints
conflicts between cases and their nearest. The folder holds
`lecard`, `zh-civil`, `spc`, `us-cases` and `irled`.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import numpy as np
import torch

from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.scoring.scorer import Match
from legalretrieve_reranker.text.analysis import Analysis, analyse
from legalretrieve_reranker.text.language import Section

CIVIL_FIELDS = ("CaseRecord", "JudgeAccusation", "JudgeReason", "JudgeResult")
CASES = {"speed": 400, "voices": 50, "opposites": 300}
NEAREST = 10
FACTS = 8  # sentences in a query of bare facts
SHOWN_PAIRS = 15
BATCH = 20
SENTENCES_A_CASE = 3
BODY = (Section.FACTS, Section.REASONING, Section.RULING)


def collections(folder: Path, size: int, chance: random.Random) -> Iterator[tuple[str, list[str]]]:
    """Random judgments of four kinds. At least a third of the civil are appeals, and of the US divided."""

    def mixed(texts: list[str], sign: str) -> list[str]:
        marked = [text for text in texts if re.search(sign, text)]
        marked = chance.sample(marked, min(size // 3, len(marked)))
        return marked + chance.sample([text for text in texts if text not in marked], size - len(marked))

    paths = chance.sample(sorted(folder.glob("lecard/data/candidates/*/*.json")), size)
    yield "Chinese criminal", [json.loads(path.read_bytes())["qw"] for path in paths]
    civil = [
        "\n".join([case["Case"], *(f"{case[field]}。" for field in CIVIL_FIELDS if case[field])])
        for path in sorted(folder.glob("zh-civil/c3rd/*.json"))
        for case in json.loads(path.read_bytes())["ctxs"].values()
    ]
    reports = (path.read_text("utf-8") for path in sorted(folder.glob("spc/*公报*/**/*.md")))
    yield "Chinese civil", mixed(civil + [text for text in reports if "纠纷" in text[:80]], "上诉[称请]")
    with (folder / "us-cases/cases.jsonl").open(encoding="utf-8") as lines:
        yield "US", mixed([json.loads(line)["text"] for line in lines], r"(?:dissenting|concurring)\)?[.:]\n")
    paths = [path for path in sorted(folder.glob("irled/Prior_Cases/*")) if path.stat().st_size > 1000]
    yield "Indian", [path.read_text("utf-8", "replace") for path in chance.sample(paths, size)]


def report_speed(name: str, texts: list[str], model: Model) -> None:
    """The first half fills the caches, as the start of a long run does."""
    spent = np.zeros(3)
    for first in range(0, len(texts), BATCH):
        times = [process_time()]
        analyses = [analyse(text) for text in texts[first : first + BATCH]]
        times.append(process_time())
        _ = [analysis.voices for analysis in analyses]
        times.append(process_time())
        model.profiles(analyses)
        times.append(process_time())
        if first >= len(texts) // 2:
            spent += np.diff(times)
    analysing, voicing, profiling = spent
    print(f"{name}: voices +{voicing / (analysing + profiling):.1%}")


def print_sample(name: str, texts: list[str], chance: random.Random) -> None:
    """Each sentence after the two before it; then, apart, the voices given."""
    given = []
    for analysis in map(analyse, texts):
        body = [at for at, section in enumerate(analysis.sections) if section in BODY]
        for at in sorted(chance.sample(body, min(SENTENCES_A_CASE, len(body)))):
            context = " ".join(_sentence(analysis, before) for before in range(max(at - 2, 0), at))
            print(f"{name} {len(given)}: {context} >>> {_sentence(analysis, at)}")
            given.append(analysis.voices[at])
    print(f"{name} voices: {json.dumps(given)}")


def nearest_matches(texts: list[str], model: Model) -> Iterator[tuple[Match, Analysis, Analysis]]:
    """Each case against those nearest to it, as a whole judgment and as the start of its facts."""
    cases = [analyse(text) for text in texts]
    profiles = model.profiles(cases)
    vectors = np.stack([profile.vector for profile in profiles])
    for own, case in enumerate(cases):
        queries = [(case, profiles[own])]
        facts = [_sentence(case, at) for at, section in enumerate(case.sections) if section == Section.FACTS]
        if len(facts) >= FACTS:
            told = analyse(facts[:FACTS])
            queries.append((told, *model.profiles([told])))
        for query, profile in queries:
            nearest = [at for at in np.argsort(-vectors @ profile.vector) if at != own][:NEAREST]
            for at, found in zip(
                nearest, model.match(profile, [profiles[at] for at in nearest]), strict=True
            ):
                yield found, query, cases[at]


def print_opposites(name: str, texts: list[str], model: Model, chance: random.Random) -> None:
    flagged, hits = {}, []
    for found, query, case in nearest_matches(texts, model):
        pairs = model.explain(found, query.folded, case.folded).conflicts
        hits.append(bool(pairs))
        for pair in pairs:
            own, partner = sorted([_sentence(query, pair.a), _sentence(case, pair.b)])
            flagged[own] = partner
    print(f"{name}: {sum(hits):,} of {len(hits):,} hits show a conflict; {len(flagged):,} distinct pairs")
    for at, pair in enumerate(chance.sample(sorted(flagged.items()), min(SHOWN_PAIRS, len(flagged)))):
        print(at, *pair, sep="\n  ")


def _sentence(analysis: Analysis, at: int) -> str:
    return " ".join(analysis.folded[slice(*analysis.spans[at])].split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("check", choices=["speed", "voices", "opposites"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    chance, model = random.Random(options.seed), Model(device="cpu")
    for name, texts in collections(options.data, CASES[options.check], chance):
        chance.shuffle(texts)
        if options.check == "speed":
            report_speed(name, texts, model)
        elif options.check == "voices":
            print_sample(name, texts, chance)
        else:
            print_opposites(name, texts, model, chance)


if __name__ == "__main__":
    main()
