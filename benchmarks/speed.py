"""Time every path beside its peer, and print a table: speed.py DATA WORK [SECTION...] [--cluster URL]

DATA holds `lecard`, `aila` and `asks`. WORK keeps the indexes for a later run; so does the cluster,
under URL-zh and URL-en. Times are wall-clock medians, so the machine should be idle. Memory is the peak
resident size of the processes that do the work, added up.
"""

import argparse
from pathlib import Path
from time import perf_counter

from timings import filtering, indexing, interfaces, reporting, reranking, scale, searching, transport
from timings.measuring import HEADING
from timings.setting import LOADERS, Setting

DEFAULT = {
    "index": indexing.build,
    "search": searching.warm,
    "rerank": reranking.run,
    "transport": transport.run,
    "add": indexing.add_one,
    "cold": searching.cold,
    "interfaces": interfaces.run,
    "report": reporting.run,
    "filters": filtering.run,
}
SECTIONS = DEFAULT | {"scale": scale.run}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; default: all but scale")
    parser.add_argument("--cluster", metavar="URL", help="such as http://127.0.0.1:9200/speed")
    parser.add_argument("--language", choices=LOADERS, help="default: both")
    parser.add_argument("--cases", type=int, help="use only this many of each corpus, for a trial run")
    parser.add_argument("--depth", type=int, default=100, help="candidates to rerank")
    parser.add_argument("--scale-cases", type=int, default=100_000)
    parser.add_argument("--scale-length", choices=["short", "full"], default="short")
    options = vars(parser.parse_args())
    names = options.pop("sections") or list(DEFAULT)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    setting = Setting(**options)
    setting.work.mkdir(parents=True, exist_ok=True)
    for name in names:
        print(f"\n### {name}\n\n{HEADING}", flush=True)
        started = perf_counter()
        SECTIONS[name](setting)
        print(f"\n({perf_counter() - started:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
