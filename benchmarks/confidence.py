"""How often a search says "Nothing similar" or misses a name, and how reliable the Chinese score is.

confidence.py DATA_FOLDER LECARD_INDEX AILA_INDEX [--plot FILE.svg]

The indexes are those that `legalretrieve evaluate --index` keeps. The reliability plot sets the score against
the share of LeCaRD's judged cases that have the top grade; no LeCaRD label was fitted.
"""

import argparse
import json
import random
import re
from itertools import islice
from pathlib import Path

import numpy as np

from legalretrieve import CaseIndex, Filters
from legalretrieve_indexer.phrases import normalise
from legalretrieve_indexer.results import unfolded
from legalretrieve_training.evaluation.loaders import load_aila, load_lecard

QUERIES = json.loads(Path(__file__).with_name("confidence_queries.json").read_bytes())
BINS, SIDE, NAMES = 10, 300, 100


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


def plot(points: list[tuple[float, float]]) -> str:
    places = [(50 + SIDE * score, 10 + SIDE * (1 - share)) for score, share in points]
    ticks = "".join(
        f'<text x="{50 + SIDE * at}" y="328" text-anchor="middle">{at}</text>'
        f'<text x="44" y="{314 - SIDE * at}" text-anchor="end">{at}</text>'
        for at in (0, 0.5, 1)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="370" height="355" '
        'font-family="sans-serif" font-size="12">'
        '<rect width="370" height="355" fill="white"/>'
        '<path d="M50 10V310H350M50 310L350 10" fill="none" stroke="#999"/>'
        f'<polyline points="{" ".join(f"{x:.0f},{y:.0f}" for x, y in places)}" '
        'fill="none" stroke="#15508c"/>'
        + "".join(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3" fill="#15508c"/>' for x, y in places)
        + f'{ticks}<text x="200" y="348" text-anchor="middle">score</text>'
        '<text transform="translate(14 160) rotate(-90)" text-anchor="middle">share with grade 3</text>'
        "</svg>\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("lecard_index")
    parser.add_argument("aila_index")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()

    lecard, aila = load_lecard(options.data / "lecard"), load_aila(options.data / "aila")
    chinese, english = list(lecard.queries.values()), list(aila.queries.values())
    loans = (json.loads(line)["A"] for line in (options.data / "scm" / "input.txt").read_bytes().splitlines())
    claims = [text.partition("\n\n")[2][:300] for text in dict.fromkeys(loans)][:25]
    for path in sorted((options.data / "zh-civil" / "c3rd").glob("*.json")):
        pool = json.loads(path.read_bytes())["ctxs"]
        claims += [pool[at]["JudgeAccusation"][:300] for at in ("20", "40", "60", "80")]
    with CaseIndex.open(options.aila_index) as index:
        print('"Nothing similar" on AILA')
        refusals(index, {"its own queries": english, **QUERIES["en"], "other language": chinese})
        names(index, r"^\s*(?:[A-Z]\. ?)*([A-Z][a-z]+ [A-Z][a-z]+) v")
    with CaseIndex.open(options.lecard_index) as index:
        print('"Nothing similar" on LeCaRD')
        refusals(index, {"its own queries": chinese, **QUERIES["zh"], "other language": english})
        # A few civil judgments have strayed into the corpus, and are a right answer to a civil claim.
        refusals(index, {"civil": list(filter(str.strip, claims))}, Filters(excluded="民事判决书"))
        names(index, "被告人((?:(?!某)[一-鿿]){2,3})[，,]")
        scored = [
            (hit.score, grades[hit.id] == 3)
            for query, grades in lecard.qrels.items()
            for hit in index.rerank(lecard.queries[query], list(grades), explain=False).hits
        ]
    bins = np.array_split(np.array(sorted(scored)), BINS)
    points = [(float(own[:, 0].mean()), float(own[:, 1].mean())) for own in bins]
    print("score and share with grade 3:", *(f"{score:.2f} {share:.2f};" for score, share in points))
    print(f"mean gap {np.mean([abs(score - share) for score, share in points]):.3f}")
    if options.plot:
        options.plot.write_text(plot(points))


if __name__ == "__main__":
    main()
