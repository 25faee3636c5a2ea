"""Check the map of replaced articles against the text of the Civil Code.

    python benchmarks/civil_code.py DATA

`zh-law` has the Code and the repealed interpretations. An article of a repealed statute is read where
judgments quote it. A row agrees if a successor is among the Code's three articles nearest to the old text.
"""

import re
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from math import log, sqrt
from pathlib import Path

from legalretrieve_reranker.citator.civil_code import successors
from legalretrieve_reranker.text.chinese.citations import statutes
from legalretrieve_reranker.text.normalise import fold
from legalretrieve_training.data import sources

NEAREST = 3
QUOTED = re.compile(
    r"(《[^《》]{2,20}》第[^条]{1,8}条)(?:第.款)?(?:之?规定)?[:, ]{0,2}[“\"]([^“”\"]{15,300})"
)


def bigrams(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.sub(r"\W", "", text)))


def main(data: Path) -> None:
    texts: dict[str, str] = {}
    for row in sources.json_lines(data, "zh-law/statutes.jsonl"):
        if re.search("民法|解释", row["law"]):
            texts |= dict.fromkeys(statutes(fold(f"《{row['law']}》{row['article']}")), row["text"])
    quoted = defaultdict[str, Counter[str]](Counter)
    for source in sources.judgments(data, "zh"):
        if not source.key or source.key[0] != "lecard":
            for citation, words in QUOTED.findall(source.text.replace("：", ":").replace("，", ",")):
                for name in statutes(citation):
                    quoted[name][words] += 1
    texts = {
        name: max(found, key=lambda one: (found[one], len(one))) for name, found in quoted.items()
    } | texts
    code = {name: bigrams(text) for name, text in texts.items() if name.startswith("民法典第")}
    holders = defaultdict(list)
    for name, grams in code.items():
        for gram in grams:
            holders[gram].append(name)

    checked = agreeing = 0
    for old, new in successors().items():
        assert set(new) <= code.keys(), old
        if old in texts:
            scores = defaultdict[str, float](float)
            for gram in bigrams(texts[old]):
                for name in holders[gram]:
                    scores[name] += log(len(code) / len(holders[gram])) / sqrt(len(code[name]) + 30)
            nearest = sorted(scores, key=scores.__getitem__, reverse=True)[:NEAREST]
            checked += 1
            if set(new) & set(nearest):
                agreeing += 1
            else:
                print(f"{old}: mapped to {new}, but nearest to {nearest}")
    print(f"{len(successors())} articles; the old text of {checked} was found; {agreeing} agree")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
