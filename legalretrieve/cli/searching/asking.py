"""The options with which `search`, `outcomes` and `report` put a question to an index."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from legalretrieve.cli.options import device_option, index_option, map_option, model_option, query_dsl_option
from legalretrieve.cli.output import note
from legalretrieve.cli.texts import STANDARD_INPUT, looks_like_a_file, read_standard_input
from legalretrieve.question import Index, Question
from legalretrieve_indexer import (
    MAX_DEPTH,
    OPTIONAL_RANKERS,
    RANKERS,
    CaseIndex,
    ExistingIndex,
    Filters,
    read_text,
)

Options = dict[str, Any]
COUNT = click.IntRange(1, MAX_DEPTH)
# Each filter's option and help. `--court` is taken by the user's own court.
_FILTERS = {
    "jurisdiction": ("--jurisdiction", "A country, state or province."),
    "court": ("--decided-by", "The court that decided the case."),
    "level": ("--level", "supreme, high, intermediate, basic; appellate, trial."),
    "case_type": ("--case-type", "civil, criminal, administrative, enforcement, compensation."),
    "document_type": ("--document-type", "judgment, order, mediation, decision, notice."),
    "procedure": ("--procedure", "first_instance, appeal, retrial, sentence_review, enforcement."),
    "publication": ("--publication", "guiding, gazette, typical, reference, published, unpublished."),
    "cause": ("--cause", "A cause of action or a charge."),
    "statute": ("--statute", "A statute, or one provision."),
    "outcome": ("--outcome", "granted, partly, denied; convicted, acquitted, probation."),
    "penalty": ("--penalty", "death, reprieve, life, imprisonment, detention, surveillance, fine, exempt."),
    "disposition": ("--disposition", "On appeal: affirmed, reversed, varied, dismissed, withdrawn."),
    "required": ("--require", "A phrase that the case must contain: a | b, a /10 b, a /s b, ruling: a."),
    "excluded": ("--exclude", "A phrase that it must not contain."),
}
_RANGES = {
    "award": "the sum awarded, as 10000..50000, 10000.. or ..50000.",
    "months": "a defendant's term, in months.",
    "fine": "a defendant's fine.",
    "blood_alcohol": "in mg/100ml.",
    "amount": "the sum stolen, defrauded or taken as bribes.",
    "principal": "the sum lent.",
    "drug_weight": "in grams.",
    "disability_grade": "from 1, the gravest, to 10.",
}


def _metadata(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> Options:
    values: dict[str, list[str]] = {}
    for key, _, value in (pair.partition("=") for pair in pairs):
        if not key.strip() or not value.strip():
            raise click.BadParameter("expected KEY=VALUE")
        values.setdefault(key.strip(), []).append(value.strip())
    return values


_QUESTION_OPTIONS = [
    click.argument("text", required=False),
    click.option("--file", type=click.Path(path_type=Path), help="Read the query from this file."),
    click.option("--like", metavar="ID", help="Search with the text of this stored case."),
    index_option,
    *(
        click.option(flag, name, multiple=True, help=f"Filter: {text}")
        for name, (flag, text) in _FILTERS.items()
    ),
    *(
        click.option(f"--{name.replace('_', '-')}", metavar="RANGE", help=f"Filter: {text}")
        for name, text in _RANGES.items()
    ),
    click.option("--from", "date_from", metavar="DATE", help="Filter: decided on or after, as 2021-03."),
    click.option("--to", "date_to", metavar="DATE", help="Filter: decided on or before."),
    click.option(
        "--metadata", metavar="KEY=VALUE", multiple=True, callback=_metadata, help="Filter: your own field."
    ),
    click.option("--depth", type=COUNT, default=100, help="How many candidates to compare with the query."),
    model_option,
    device_option,
]
_SEARCH_OPTIONS = [
    click.option("-k", type=COUNT, default=10, help="How many cases to find."),
    click.option("--court", "own_court", metavar="NAME", help="Your court, for grouping by authority."),
    click.option(
        "--ranker",
        type=click.Choice([*RANKERS, *OPTIONAL_RANKERS]),
        default="iot",
        help="hybrid, bm25 and dense skip reranking.",
    ),
    click.option("--field", help="Search a cluster index of your own, which has its text in this field."),
    query_dsl_option,
    map_option,
]


def question_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options for the query, the filters and the index."""
    for option in reversed(_QUESTION_OPTIONS):
        command = option(command)
    return command


def asking_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SEARCH_OPTIONS):
        command = option(command)
    return question_options(command)


def question_of(options: Options, may_list: bool = True) -> Question:
    options = {"own_court": None, "ranker": "iot", "field": None, "query_dsl": None} | options
    text, file, like = options["text"], options["file"], options["like"]
    filters = Filters(**{field.name: options[field.name] for field in fields(Filters)})
    queries = sum(query is not None for query in (text, file, like))
    if queries > 1 or not (queries or (may_list and filters != Filters())):
        raise click.UsageError("give one query: text in quotes, --file, --like, or - for standard input")
    if (options["query_dsl"] is not None or options.get("fields")) and options["field"] is None:
        raise click.UsageError("--query-dsl and --map need --field")
    if options["field"] is not None and options["ranker"] != "iot":
        raise click.UsageError("--ranker does not apply with --field: your own query finds the candidates")
    if file is not None:
        text = read_text(file, note)
    elif text == STANDARD_INPUT:
        text = read_standard_input()
    elif text is not None and looks_like_a_file(text):
        raise click.UsageError("the query looks like a file name; to search with a file's text, use --file")
    return Question(
        text,
        like=like,
        filters=filters,
        court=options["own_court"],
        **{name: options[name] for name in ("k", "depth", "ranker")},
    )


def open_index(options: Options) -> Index:
    where, model, device = options["where"], options["model"], options["device"]
    if options["field"] is None:
        return CaseIndex.open(where, model=model, device=device)
    field, names, query = options["field"], options["fields"], options["query_dsl"]
    return ExistingIndex.open(where, field=field, fields=names, query=query, model=model, device=device)
