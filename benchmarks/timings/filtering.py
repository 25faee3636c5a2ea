"""Filtered against unfiltered search. What a search learns about a phrase serves the next ones."""

from legalretrieve_indexer import CaseIndex, Filters
from timings.measuring import alone, row, seconds
from timings.setting import ASK, Setting

QUERIES = 3
CONFINED = "confined by metadata"
FILTERS = {
    "zh": {
        "case type": Filters(case_type="刑事"),
        "cause": Filters(cause="盗窃"),
        "statute": Filters(statute="刑法第67条"),
        "dates and level": Filters(date_from=2016, level="基层"),
        "metadata": Filters(metadata={"tenth": 3}),
        "common phrase": Filters(required="如实供述"),
        "rare phrase": Filters(required="防卫过当"),
        "proximity": Filters(required="自首 /10 从轻"),
        "range": Filters(months=(6, 12)),
        "excluded phrase": Filters(excluded="自首"),
        "excluded, in nearly all": Filters(excluded="本院认为"),
    },
    "en": {
        "statute": Filters(statute="Section 302 IPC"),
        "metadata": Filters(metadata={"tenth": 3}),
        "common phrase": Filters(required="high court"),
        "rare phrase": Filters(required="res judicata"),
        "proximity": Filters(required="evidence /5 witness"),
        "three letters": Filters(required="DNA"),
        "excluded phrase": Filters(excluded="murder"),
        "excluded, in nearly all": Filters(excluded="appeal"),
    },
}


def run(setting: Setting) -> None:
    for language in setting.languages:
        corpus = setting.corpus(language)
        for backend in setting.places(language):
            where, queries = setting.filled(language, backend), corpus.queries[ASK]
            for explain, form in (True, "explained"), (False, "unexplained"):
                times, _ = alone(_timed, where, language, queries, explain)
                plain = times.pop(None)
                for name, spent in times.items():
                    work = f"{corpus.name}, {backend}, {form}, {name}"
                    row(f"{work}, first use", spent[0], ("unfiltered", plain[0]), most=2)
                    row(f"{work}, later", sum(spent[1:]), ("unfiltered", sum(plain[1:])), most=2)


def _timed(where: str, language: str, queries: list[str], explain: bool) -> dict[str | None, list[float]]:
    choices = {None: None} | FILTERS[language]
    times: dict[str | None, list[float]] = {name: [] for name in (*choices, CONFINED)}
    with CaseIndex.open(where) as index:
        for query in queries[-1], *queries[:QUERIES]:
            index.search(query, explain=explain)
        confined = index.confined(FILTERS[language]["metadata"])
        for query in queries[:QUERIES]:
            for name, filters in choices.items():
                times[name].append(seconds(index.search, query, filters=filters, explain=explain))
            times[CONFINED].append(seconds(confined.search, query, explain=explain))
    return times
