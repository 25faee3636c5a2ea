"""A selection in the query DSL."""

from legalretrieve_indexer.backends.cards import UNKNOWN
from legalretrieve_indexer.backends.cluster.dialects import Json
from legalretrieve_indexer.backends.cluster.requests import any_of, none_of
from legalretrieve_indexer.filtering.phrases import Phrase
from legalretrieve_indexer.filtering.selection import Condition, Selection
from legalretrieve_reranker.languages import LANGUAGES


def clauses_of(selection: Selection) -> list[Json]:
    return [*map(_meeting, selection.conditions), *_phrases(selection)]


def unknown_clauses(selection: Selection) -> list[Json]:
    """Match the cases that fail some conditions, and only those whose field they lack."""
    conditions = selection.conditions
    possible = [any_of([_meeting(condition), _lacking(condition)]) for condition in conditions]
    return [*possible, any_of([_lacking(condition) for condition in conditions]), *_phrases(selection)]


def _meeting(condition: Condition) -> Json:
    field = f"facets.{condition.field}"
    listed = {"terms": {field: condition.values}}
    if condition.span is None:
        return listed
    return any_of([listed, {"range": {field: {"gte": condition.span[0], "lte": condition.span[1]}}}])


def _lacking(condition: Condition) -> Json:
    if condition.forced:
        return {"match_none": {}}
    if condition.known:
        return none_of(_meeting(Condition(condition.field, [condition.known])))
    return _meeting(Condition(condition.field, [UNKNOWN]))


def _phrases(selection: Selection) -> list[Json]:
    """Match the phrases anywhere in the text. `PhraseChecker` checks where they stand."""
    wanted = (group for clause in selection.required for group in clause.groups)
    barred = (clause.groups[0] for clause in selection.excluded if not clause.is_placed)
    return [*map(_having, wanted), *(none_of(_having(group)) for group in barred)]


def _having(phrases: tuple[Phrase, ...]) -> Json:
    """Match any phrase. Grams at consecutive positions spell it exactly, and a shorter one begins a gram."""
    return any_of(
        [
            {"match_phrase": {f"phrases_{language}": {"query": text}}}
            if len(text) >= settings.gram_length
            else {"prefix": {f"phrases_{language}": {"value": text}}}
            for language, settings in LANGUAGES.items()
            for phrase in phrases
            for text in phrase.forms
        ]
    )
