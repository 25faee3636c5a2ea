"""How often a case's title, a party, or its number among other words finds that case first.

    python benchmarks/look_up.py INDEX

INDEX holds the public sets `us-cases` and `spc`. Where several cases have the name, any of them counts.
"""

import random
import re
import sys
from statistics import median
from time import perf_counter

from legalretrieve import CaseIndex

ENGLISH, CHINESE = 200, 100


def ways_of_asking(case, details):
    title = case.title
    if details.language == "en":
        yield "en title", title
        yield "en title, lower case, no punctuation", re.sub(r"[.,']", "", title.lower())
        yield "en full caption", case.metadata.get("name")
        party = re.split(r" v\. |^In re ", title)[-1]
        yield "en last party", party
        if details.citations:
            yield "en party and citation", f"{party} {details.citations[0]}"
    else:
        yield "zh title", title
        party = re.match(r"(?:指导性?案例\d+号\W*)?(\w{2,30}?)等?[诉与、]", title)
        yield "zh first party", party and party[1]
        number = details.number or (details.guiding_number and f"指导案例{details.guiding_number}号")
        yield "zh 请查 and number", number and f"请查{number}"
        yield "zh party and number", number and party and f"{party[1]} {number}"


def main(where):
    with CaseIndex.open(where) as index:
        asked = {}
        for case in index.cases():
            for way, query in ways_of_asking(case, index.details(case.id)):
                if query:
                    asked.setdefault(way, {}).setdefault(query, set()).add(case.id)
        for way, answers in sorted(asked.items()):
            size = min(len(answers), ENGLISH if way.startswith("en") else CHINESE)
            first, times = 0, []
            for query in random.Random(0).sample(sorted(answers), size):
                start = perf_counter()
                hits = index.search(query, explain=False).hits
                times.append(perf_counter() - start)
                found = bool(hits) and not answers[query].isdisjoint([hits[0].id, *hits[0].duplicates])
                first += found or (bool(hits) and way.endswith(" party") and query in hits[0].case.title)
            print(f"{way:40} {first:3} of {size:3} first, median {median(times) * 1000:.0f} ms", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
