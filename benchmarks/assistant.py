"""The size of brief answers, the size and time of an assistant's, and how often its two checks are right.

    python benchmarks/assistant.py INDEX QUERIES [SEED]

QUERIES is JSON Lines with a `text` each, as in the public set `asks`. The checks are tried on the hits.
"""

import json
import os
import random
import re
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

import anyio
import psutil
from mcp import Client, StdioServerParameters
from tokenizers import Tokenizer

from legalretrieve import CaseIndex, to_json
from legalretrieve.assistant.budget import tokens

QUERIES, CASES = 20, 100
TOKENIZERS = ("FacebookAI/xlm-roberta-base", "openai-community/gpt2")


def cpu_seconds():
    """Of this process and of the server."""
    process = psutil.Process()
    return sum(sum(one.cpu_times()[:2]) for one in (process, *process.children()))


def brief_sizes(index, queries):
    answers = [index.search(query) for query in queries]
    for name, results in ("whole", answers), ("brief", [one.brief() for one in answers]):
        sizes = [len(to_json(one).encode()) / 1000 for one in results]
        print(f"{name} JSON of ten hits: median {median(sizes):.0f} kB, most {max(sizes):.0f} kB")
    return list({hit.id: hit for results in answers for hit in results.hits}.values())


async def answer_sizes(where, index, queries, hits):
    arguments = ["-m", "legalretrieve.cli", "mcp", "--index", where]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=os.environ)
    longest = sorted(hits, key=lambda hit: -len(hit.case.text))[:5]
    calls = [
        *(("search", {"query": query, "k": 20}) for query in queries[:3]),
        *(("outcomes", {"query": query}) for query in queries[:3]),
        *(("read_case", {"id": hit.id}) for hit in longest),
        ("citing_cases", {"id": max(hits, key=lambda hit: hit.cited_by or 0).id}),
    ]
    async with Client(server) as client:
        texts = [(await client.call_tool(*call)).content[0].text for call in calls]
        seconds = {"SDK": 0.0, "MCP": 0.0}
        for query in queries[3:]:
            start = cpu_seconds()
            index.search(query, k=5)
            middle = cpu_seconds()
            texts.append((await client.call_tool("search", {"query": query})).content[0].text)
            seconds["SDK"] += middle - start
            seconds["MCP"] += cpu_seconds() - middle
    print(f"a search by MCP takes {seconds['MCP'] / seconds['SDK']:.2f} of the SDK's CPU time")
    print(f"longest answer: {max(map(tokens, texts)):.0f} tokens by our estimate")
    for name in TOKENIZERS:
        encoded = Tokenizer.from_pretrained(name).encode_batch(texts)
        print(f"longest answer: {max(map(len, encoded))} tokens by {name}")


def name_of(hit):
    if hit.details.language == "en":
        return (found := re.match(r".+? v\. [^,]+", hit.citation)) and found[0]
    parties = (
        re.search(rf"{role}[:：]?(\w{{2,20}}?)[，。.、（(与诉]", hit.case.text) for role in ("原告", "被告")
    )
    names = [found[1] for found in parties if found]
    return "诉".join(names) + "案，" if len(names) == 2 else None


def trials(index, hits, generator):
    """A kind of trial, and whether the check was right."""
    cited = [hit for hit in hits if hit.citation]
    named = [(hit, name) for hit in cited if (name := name_of(hit))]
    for hit in cited:
        check = index.check_citation(hit.citation)
        yield "own citation is found", check.status == "found" and hit.id in [one.id for one in check.hits]
    for (hit, own), (_, other) in zip(named, named[len(named) // 2 :] + named, strict=False):
        number = hit.citation.removeprefix(own)
        yield "own name agrees", index.check_citation(own + number).status == "found"
        yield "another case's name is not confirmed", index.check_citation(other + number).status != "found"
    for hit in hits:
        sentence = generator.choice([one for one in hit.explanation.b if len(one.text.encode()) > 80])
        retyped = " ".join(sentence.text.translate(str.maketrans("“”’，", '""\',')).split())
        yield "retyped sentence is found", index.check_quotation(hit.id, retyped[:4000]).found
        words = list(re.finditer("[A-Za-z]{3,}|[一-鿿]", retyped[:4000]))
        if len(words) > 2 and (dropped := generator.choice(words[1:-1])):
            check = index.check_quotation(hit.id, retyped[: dropped.start()] + retyped[dropped.end() : 4000])
            yield "with a word dropped, it is not", not check.found
            yield (
                "and the nearest text is that sentence",
                sentence.text in [one.text for one in check.nearest],
            )


def main(where, file, seed="0"):
    generator = random.Random(int(seed))
    queries = generator.sample(
        [json.loads(line)["text"] for line in Path(file).read_bytes().splitlines()], QUERIES
    )
    with CaseIndex.open(where) as index:
        hits = brief_sizes(index, queries)
        anyio.run(answer_sizes, where, index, queries, hits)
        counts = defaultdict(list)
        compared = [hit for hit in hits if hit.explanation]
        for kind, right in trials(index, generator.sample(compared, CASES), generator):
            counts[kind].append(right)
    for kind, rights in counts.items():
        print(f"{kind}: {sum(rights)} of {len(rights)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
