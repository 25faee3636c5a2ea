"""Filtered against unfiltered search. What a search learns about a phrase serves the next ones."""

from statistics import median

from legalretrieve_indexer import CaseIndex, Filters
from timings.measuring import alone, row, seconds
from timings.setting import SHORT, Setting

QUERIES = 9
FILTERS = {
    "zh": {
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
    "en": {
        "statute": Filters(statute="Section 302 IPC"),
        "metadata": Filters(metadata={"tenth": 3}),
        "common phrase": Filters(required="high court"),
        "rare phrase": Filters(required="res judicata"),
        "three letters": Filters(required="DNA"),
        "excluded phrase": Filters(excluded="murder"),
        "excluded, in nearly all": Filters(excluded="appeal"),
    },
}


def run(setting: Setting) -> None:
    for language in setting.languages:
        corpus = setting.corpus(language)
        for backend in setting.places(language):
            times, _ = alone(_timed, setting.filled(language, backend), language, corpus.queries[SHORT])
            plain = "unfiltered", median(times.pop(None))
            for name, spent in times.items():
                work = f"{corpus.name}, {backend}, {name}"
                row(work, median(spent), plain, most=1.5)
                if FILTERS[language][name].excluded:
                    row(f"{work}, at its first use", spent[0], plain, most=1.5)


def _timed(where: str, language: str, queries: list[str]) -> dict[str | None, list[float]]:
    choices = {None: None} | FILTERS[language]
    times: dict[str | None, list[float]] = {name: [] for name in choices}
    with CaseIndex.open(where) as index:
        index.search(queries[-1])
        for query in queries[:QUERIES]:
            for name, filters in choices.items():
                times[name].append(seconds(index.search, query, filters=filters))
    return times
