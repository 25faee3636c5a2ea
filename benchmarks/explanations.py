"""Checks of what is quoted, on `asks`: explanations.py DATA_FOLDER INDEXES LANGUAGE CHECK...

INDEXES is the folder that `quality.py --indexes` keeps. The labels are in `explanations/`, and are
model-labelled. `judge` compares a court's sentence with its point restated, its opposite and another point.
`passage` compares the passage with the sentences that answer a question. `pairs` scores the pairs that
searches show, and prints those that have no label yet. `speed` times explained searches.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from quality import load_asks
from timings.measuring import seconds

from legalretrieve import CaseIndex, Reranker

LABELS = Path(__file__).with_name("explanations")
SEARCHES, HITS, SEED = 50, 10, 2027


def rows_of(name):
    path = LABELS / f"{name}.jsonl"
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def shown_as(reranker, a, b):
    found = reranker.compare([a], [b])
    kinds = {True: "agrees", False: "opposite", None: "cannot tell"}
    return next((kinds[pair.agrees] for pair in found.conflicts + found.alignments), "other")


def judge(benchmark, index, language):
    """The last three kinds are controls, without which a written sentence's style gives its class away."""
    reranker, shown = Reranker(device="cpu"), defaultdict(Counter)
    rows = rows_of(f"points-{language}")
    points = [index.get(row["case"]).text[slice(*row["point"])] for row in rows]
    for row, point, foreign in zip(rows, points, points[1:] + points[:1], strict=True):
        pairs = {
            ("agrees", "restated"): (row["same"], point),
            ("opposite", "opposite"): (row["opposite"], point),
            ("other", "another point"): (row["other"], point),
            ("other", "restated, with another case"): (row["same"], foreign),
            ("other", "opposite, with another case"): (row["opposite"], foreign),
            ("opposite", "restated, with opposite"): (row["same"], row["opposite"]),
        }
        for kind, pair in pairs.items():
            shown[kind][shown_as(reranker, *pair)] += 1
    for (_, name), counts in shown.items():
        print(f"{name}: {dict(counts)}")
    totals = {
        right: sum((counts for (own, _), counts in shown.items() if own == right), Counter())
        for right in ("agrees", "opposite", "other")
    }
    recalls = {right: round(counts[right] / counts.total(), 3) for right, counts in totals.items()}
    print(f"Recall {recalls}, mean {np.mean(list(recalls.values())):.3f}, on {len(rows)} sentences")
    print(f"Opposites shown as agreeing: {totals['opposite']['agrees'] / totals['opposite'].total():.1%}")


def passage(benchmark, index, language):
    """A quotation is right if more than half of it lies in the answer."""
    rows, right = rows_of(f"answers-{language}"), Counter()
    for row in rows:
        [hit] = index.rerank(row.get("question") or benchmark.queries[row["query"]], [row["case"]]).hits
        spans = {
            "passage": hit.passage and (hit.passage.start, hit.passage.end),
            "holding": hit.details.holding,
        }
        for name, (start, end) in ((name, span) for name, span in spans.items() if span):
            inside = sum(max(0, min(end, last) - max(start, first)) for first, last in row["answer"])
            right[name] += 2 * inside > end - start
        right["no passage"] += hit.passage is None
    print({name: f"{count} of {len(rows)}" for name, count in right.items()})


def pairs(benchmark, index, language):
    """The hit that is known to be relevant is a query's own judgment."""
    labels = {tuple(row[:4]): row[4] for row in rows_of(f"shown-{language}")}
    counts, paired = defaultdict(Counter), []
    for query in random.Random(SEED).sample(sorted(benchmark.queries), SEARCHES):
        for hit in index.search(benchmark.queries[query], k=HITS).hits:
            found = hit.explanation
            shown = found.conflicts + found.alignments if found else []
            if hit.id in benchmark.qrels[query]:
                paired.append(bool(shown))
            for pair in shown:
                a, b = found.a[pair.a], found.b[pair.b]
                if not (label := labels.get((query, hit.id, a.start, b.start))):
                    print(json.dumps([query, hit.id, a.start, b.start, a.text, b.text], ensure_ascii=False))
                counts[pair.agrees][label] += 1
    # s: they agree; x: opposites; p: one point, with no answers to compare; n: another point.
    accepted = {True: "sp", False: "x", None: "sxp"}
    right = sum(counts[agrees][label] for agrees, own in accepted.items() for label in own)
    print({agrees: dict(own) for agrees, own in counts.items()})
    print(f"Right: {right} of {sum(own.total() for own in counts.values())} pairs")
    print(f"With a pair: {sum(paired)} of {len(paired)} relevant hits")


def speed(benchmark, index, language):
    from sentence_transformers import CrossEncoder

    queries = random.Random(SEED).sample(sorted(benchmark.queries.values()), 21)
    hits = index.search(queries[0], k=100, explain=False).hits
    peer = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2", device="cpu")
    peer.predict([(queries[0], hits[0].case.text)])
    slow = seconds(peer.predict, [(queries[0], hit.case.text) for hit in hits])
    index.search(queries[0])
    for kind, texts in (
        ("story or question", queries[1:]),
        ("whole judgment", [hit.case.text for hit in hits[:9]]),
    ):
        usual = np.median([seconds(index.search, text) for text in texts])
        print(f"{kind}: {usual:.2f} s, {slow / usual:.0f} times faster than the peer's {slow:.1f} s")


def main():
    checks = {check.__name__: check for check in (judge, passage, pairs, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("indexes", type=Path)
    parser.add_argument("language", choices=["zh", "en"])
    parser.add_argument("checks", nargs="+", choices=checks)
    options = parser.parse_args()
    benchmark = load_asks(options.data, options.language)
    with CaseIndex.open(options.indexes / f"asks-{options.language}", device="cpu") as index:
        for name in options.checks:
            checks[name](benchmark, index, options.language)


if __name__ == "__main__":
    main()
