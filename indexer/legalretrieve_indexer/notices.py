"""The lines that tell a user what to know about an answer."""

from legalretrieve_reranker.text.analysis import LANGUAGE_NAMES

WEAK = "no case comes closer than unrelated texts do"
EMPTY = "the index is empty"
NO_CANDIDATE = "the cluster returned no candidate"
NO_OTHER = "there is no other case to compare with"
NOT_STORED = "The query looks like a case number or citation, but no stored case has it."
NAMED_BUT_FILTERED = "The query is the number or citation of a stored case, which the filters leave out."
FEDERAL_ONLY = "The jurisdiction United States has the federal courts only: name each state that you want."
OTHER_ANALYSER = "This index was made by another analyser version; `legalretrieve reindex` updates it."


def nothing_similar(reason: str) -> str:
    return f"Nothing similar was found: {reason}."


def none_in(language: str) -> str:
    return f"there is no {LANGUAGE_NAMES[language]} case to compare with"


def none_passes(language: str) -> str:
    return f"no {LANGUAGE_NAMES[language]} case passes the filters"


def no_known_word(language: str, filtered: bool) -> str:
    passing = " that passes the filters" if filtered else ""
    return f"no word of the query leads to any {LANGUAGE_NAMES[language]} case{passing}"


def named(count: int) -> str:
    return f"The query is the number or citation of {counted(count, 'stored case')}, listed first at score 1."


def verbatim(count: int) -> str:
    return f"The query stands word for word in {counted(count, 'hit')}, listed first whatever the score."


def unknown_field(count: int) -> str:
    return f"{counted(count, 'case')} left out only because a filtered field is unknown."


def unknown_name(field: str, value: str) -> str:
    return f"No case has the {field} {value!r}."


def partial_name(field: str, value: str) -> str:
    return f"The {field} {value!r} was read as every {field} whose name contains it."


def folded_away(depth: int) -> str:
    return f"There may be more hits: the first {depth:,} candidates are all listed, most as copies or series."


def left_out(count: int, other: str, language: str) -> str:
    return f"{counted(count, f'{LANGUAGE_NAMES[other]} case')} left out: {_query_is(language)}."


def scored_zero(count: int, language: str) -> str:
    return f"{counted(count, 'case')} in another language scored 0: {_query_is(language)}."


def without_text(count: int, field: str) -> str:
    return f"{counted(count, 'candidate')} left out: no text in the field {field!r}."


def not_comparable(count: int, language: str) -> str:
    return (
        f"{counted(count, 'candidate')} left out as too long or in another language: {_query_is(language)}."
    )


def literal_matches(count: int, language: str) -> str:
    return (
        f"No {LANGUAGE_NAMES[language]} case has a word of the query. Listed at score 0, without comparison: "
        f"{counted(count, 'case')} in another language with one."
    )


def long_query(chosen: int, total: int) -> str:
    return (
        f"The query is long: candidates were found with {chosen:,} of its {total:,} terms, chosen by weight."
    )


def read_in_part(count: int, total: int) -> str:
    return (
        f"IACN read {count:,} of {counted(total, 'candidate')} only in part: "
        "of a long case it reads the start of the facts, reasoning and ruling."
    )


def shortened(sent: int, total: int) -> str:
    return (
        f"The query is too long for your query DSL: candidates were found with {sent:,} of its "
        f"{total:,} characters, from its key sentences."
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _query_is(language: str) -> str:
    return f"the query is in {LANGUAGE_NAMES[language]}"
