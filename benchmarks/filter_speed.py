"""Filtered against unfiltered search, and the size of an index.

    python benchmarks/filter_speed.py lecard DATA/lecard lecard.idx [--cases N]
    python benchmarks/filter_speed.py aila DATA/aila http://127.0.0.1:19200/aila

The index is filled if need be, and kept. Searches use the default settings. Times are medians: of CPU time
for a folder, and of wall time for a cluster.
"""

import argparse
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

from legalretrieve import Case, CaseIndex, Filters
from legalretrieve_training.evaluation.loaders import load_aila, load_lecard

QUERIES, ROUNDS = 15, 3
LOADERS = {"lecard": load_lecard, "aila": load_aila}
FILTERS = {
    "lecard": {
        "case type": Filters(case_type="刑事"),
        "cause": Filters(cause="盗窃"),
        "statute": Filters(statute="刑法第67条"),
        "dates and level": Filters(date_from=2016, level="基层"),
        "metadata": Filters(metadata={"tenth": 3}),
        "common phrase": Filters(required="如实供述"),
        "rare phrase": Filters(required="防卫过当"),
        "excluded phrase": Filters(excluded="自首"),
        "excluded, in nearly all": Filters(excluded="本院认为"),
    },
    "aila": {
        "statute": Filters(statute="Section 302 IPC"),
        "metadata": Filters(metadata={"tenth": 3}),
        "common phrase": Filters(required="high court"),
        "rare phrase": Filters(required="res judicata"),
        "three letters": Filters(required="DNA"),
        "excluded phrase": Filters(excluded="murder"),
        "excluded, in nearly all": Filters(excluded="appeal"),
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", choices=LOADERS)
    parser.add_argument("data", type=Path)
    parser.add_argument("where")
    parser.add_argument("--cases", type=int, help="index only this many")
    arguments = parser.parse_args()
    benchmark = LOADERS[arguments.set](arguments.data)
    cases = [
        Case(case.id, case.text, metadata={"tenth": at % 10})
        for at, case in enumerate(benchmark.cases[: arguments.cases])
    ]

    with CaseIndex.open(arguments.where, create=True) as index:
        start = process_time()
        print(f"{index.add(cases, on_error=print)} in {process_time() - start:.0f} CPU-seconds")
        embedded = index.info().backend == "embedded"
        clock = process_time if embedded else perf_counter
        choices = {"unfiltered": None} | FILTERS[arguments.set]
        times: dict[str, list[float]] = {name: [] for name in choices}
        for query in list(benchmark.queries.values())[:QUERIES] * ROUNDS:
            for name, filters in choices.items():
                start = clock()
                index.search(query, filters=filters)
                times[name].append(clock() - start)

    for name, spent in times.items():
        print(f"{name:25}{1000 * median(spent):7.1f} ms{median(spent) / median(times['unfiltered']):6.2f}x")
    if embedded:
        files = (path for path in Path(arguments.where).rglob("*") if path.parent.name != "model")
        size = sum(path.stat().st_size for path in files if path.is_file())
        raw = sum(len(case.text.encode()) for case in cases)
        print(f"on disk, without the model: {size / raw:.2f}x the text")


if __name__ == "__main__":
    main()
