"""How often a search says "Nothing similar" or misses a name.

confidence.py DATA_FOLDER INDEXES [--sample FILE]

INDEXES is the folder that `quality.py --indexes` keeps. `--sample` writes 100 "Closely similar" hits a
language, drawn from the searches of `asks`, to be labelled as on the issue or not.
"""

import argparse
import json
import random
import re
from itertools import islice
from pathlib import Path

from quality import load_asks

from legalretrieve import CaseIndex, Filters
from legalretrieve_indexer.filtering.phrases import normalise
from legalretrieve_indexer.results import unfolded
from legalretrieve_training.evaluation.benchmark import Benchmark
from legalretrieve_training.evaluation.loaders import load_aila, load_lecard

WRITTEN = json.loads(Path(__file__).with_name("confidence_queries.json").read_bytes())
NAMES = SAMPLE = 100


def refusals(index: CaseIndex, kinds: dict[str, list[str]], filters: Filters | None = None) -> None:
    for kind, texts in kinds.items():
        notices = (index.search(text, explain=False, filters=filters).notices for text in texts)
        count = sum(bool(said) and said[0].code == "nothing_similar" for said in notices)
        print(f"  {kind:18}{count:3} of {len(texts):3}")


def names(index: CaseIndex, pattern: str) -> None:
    """Search for random parties' names that stand in no more cases than a search lists."""
    texts = {case.id: case.text for case in index.cases()}
    found = sorted({match[1] for text in texts.values() if (match := re.search(pattern, text))})
    random.Random(0).shuffle(found)
    plain = {id: normalise(text) for id, text in texts.items()}

    def holders(name: str) -> set[str]:
        wanted = normalise(name)
        whole = re.compile(rf"\b{wanted}\b", re.ASCII) if name.isascii() else re.compile(wanted)
        return {id for id, text in plain.items() if wanted in text and whole.search(text)}

    def listed(name: str) -> set[str]:
        return set(unfolded(index.search(name, explain=False).hits))

    rare = list(islice(((name, ids) for name in found if len(ids := holders(name)) <= 10), NAMES))
    print(f"  names with every case listed: {sum(ids <= listed(name) for name, ids in rare)} of {len(rare)}")


def closely_similar(index: CaseIndex, asks: Benchmark) -> list[dict[str, object]]:
    """A random sample of such hits. `own` marks the judgment that a query was written from."""
    found = [
        {"query": text, "case": hit.id, "own": bool(asks.qrels[id].keys() & unfolded([hit]).keys())}
        for id, text in asks.queries.items()
        for hit in index.search(text).hits
        if hit.explanation and hit.explanation.verdict == "match"
    ]
    answered, own = len({row["query"] for row in found}), sum(row["own"] for row in found)
    print(f"  closely similar: {len(found)} hits for {answered} queries, {own} their own")
    return random.Random(0).sample(found, min(SAMPLE, len(found)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("indexes", type=Path)
    parser.add_argument("--sample", type=Path)
    options = parser.parse_args()

    samples = {}
    for language in "zh", "en":
        asks = load_asks(options.data, language)
        with CaseIndex.open(options.indexes / f"asks-{language}") as index:
            print(f'"Nothing similar" on asks-{language}')
            refusals(index, {"its own queries": list(asks.queries.values()), **WRITTEN[language]})
            if options.sample:
                samples[language] = closely_similar(index, asks)
                options.sample.write_text(json.dumps(samples, ensure_ascii=False), "utf-8")

    lecard, aila = load_lecard(options.data / "lecard"), load_aila(options.data / "aila")
    chinese, english = list(lecard.queries.values()), list(aila.queries.values())
    loans = (json.loads(line)["A"] for line in (options.data / "scm" / "input.txt").read_bytes().splitlines())
    claims = [text.partition("\n\n")[2][:300] for text in dict.fromkeys(loans)][:25]
    for path in sorted((options.data / "zh-civil" / "c3rd").glob("*.json")):
        pool = json.loads(path.read_bytes())["ctxs"]
        claims += [pool[at]["JudgeAccusation"][:300] for at in ("20", "40", "60", "80")]
    with CaseIndex.open(options.indexes / "aila") as index:
        print('"Nothing similar" on AILA')
        refusals(index, {"its own queries": english})
        names(index, r"^\s*(?:[A-Z]\. ?)*([A-Z][a-z]+ [A-Z][a-z]+) v")
    with CaseIndex.open(options.indexes / "lecard") as index:
        print('"Nothing similar" on LeCaRD')
        refusals(index, {"its own queries": chinese})
        # A few civil judgments have strayed into the corpus, and are a right answer to a civil claim.
        refusals(index, {"civil": list(filter(str.strip, claims))}, Filters(excluded="民事判决书"))
        names(index, "被告人((?:(?!某)[一-鿿]){2,3})[，,]")


if __name__ == "__main__":
    main()
