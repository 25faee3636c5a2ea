"""Compare the citations that we read in US opinions with eyecite's, and time both."""

import json
import logging
import random
import re
import time
from collections import Counter
from pathlib import Path

import click
from eyecite import get_citations
from eyecite.models import FullCaseCitation, FullCitation, FullLawCitation

from legalretrieve_reranker.details.references import cited_key
from legalretrieve_reranker.text.english.citations import paged_citations
from legalretrieve_reranker.text.english.statutes import statutes
from legalretrieve_reranker.text.normalise import fold

KINDS = {FullCaseCitation: "case", FullLawCitation: "statute"}


def ours(text: str) -> list[tuple[int, str, str]]:
    folded = fold(text)
    return [*paged_citations(folded), *((at, "statute", name) for at, name in statutes(folded))]


def agree(theirs: FullCitation, at: int, name: str) -> bool:
    """At the same place with the same figures; a case also in the same reporter, where eyecite settles it."""
    start, end = theirs.span()
    groups = theirs.groups
    if not start - 1 <= at < end:
        return False
    if isinstance(theirs, FullLawCitation):
        figures = " ".join(groups.get(part) or "" for part in ("title", "volume", "chapter", "page"))
        wanted = re.findall(r"\d+", figures.replace(",", ""))
        if not name.startswith("Pub. L."):
            wanted += re.findall(r"\d+", groups.get("section") or "")[:1]
        return set(wanted) <= set(re.findall(r"\d+", name))
    reporters = [edition.short_name for edition in theirs.all_editions] + [groups["reporter"]]
    return cited_key(name) in {
        cited_key(f"{groups.get('volume')} {one} {groups['page']}") for one in reporters
    }


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--opinions", default=50)
@click.option("--seed", default=2)
@click.option("--misses", is_flag=True, help="List what only one of the two finds.")
def main(data: Path, opinions: int, seed: int, misses: bool) -> None:
    """DATA holds the public data sets, one folder each."""
    logging.getLogger("eyecite").setLevel(logging.ERROR)
    lines = (data / "us-cases" / "cases.jsonl").read_bytes().splitlines()
    texts = [json.loads(line)["text"] for line in random.Random(seed).sample(lines, opinions)]
    for read in (ours, get_citations):
        read("Kite v. String, 999 U.S. 113; Fla. Stat. § 9")  # loads the tables, which is not timed
    counts: Counter[tuple[str, str]] = Counter()
    seconds = [0.0, 0.0]
    for text in texts:
        start = time.process_time()
        found = ours(text)
        middle = time.process_time()
        full = [one for one in get_citations(text) if isinstance(one, FullCitation)]
        seconds = [seconds[0] + middle - start, seconds[1] + time.process_time() - middle]
        matched = set()
        for theirs in full:
            # 999 U.S. ___ names no case yet.
            is_blank = isinstance(theirs, FullCaseCitation) and not theirs.groups["page"]
            kind = "blank page" if is_blank else KINDS.get(type(theirs), "journal")
            same = {at for at, _, name in found if kind in KINDS.values() and agree(theirs, at, name)}
            matched |= same
            counts[kind, "both" if same else "eyecite"] += 1
            if misses and not same:
                click.echo(f"only eyecite, {kind}: {theirs.matched_text()!r}")
        for at, kind, name in found:
            if kind == "case" and at not in matched:
                counts[kind, "ours"] += 1
                if misses:
                    click.echo(f"only ours: {name} in {text[max(at - 20, 0) : at + 40]!r}")
    for kind in ("case", "statute", "journal", "blank page"):
        both, total = counts[kind, "both"], counts[kind, "both"] + counts[kind, "eyecite"]
        click.echo(f"{kind:10} {both} of eyecite's {total} ({both / max(total, 1):.1%})")
    click.echo(f"Cases that only we find: {counts['case', 'ours']}")
    own, other = (1000 * total / opinions for total in seconds)
    click.echo(f"{own:.1f} ms an opinion against {other:.1f} ms: {other / own:.0f} times as fast")


if __name__ == "__main__":
    main()
