"""Awards, sentences and other figures in a reader's words."""

from legalretrieve.presentation.vocabulary import Vocabulary
from legalretrieve_indexer import Finding
from legalretrieve_indexer.filtering.ranges import Bounds
from legalretrieve_reranker.details import Defendant, label


def number(value: float) -> str:
    return f"{value:,.4f}".rstrip("0").rstrip(".")


def figure(words: Vocabulary, value: float, unit: str) -> str:
    """Word a value whose `unit` is a currency's code, a key of the table `unit`, or empty for a grade."""
    if unit.isupper() and unit != "CNY":
        return f"{unit} {number(value)}"
    return words(f"unit.{'month' if (unit, value) == ('months', 1) else unit or 'grade'}", number(value))


def bounds(words: Vocabulary, ends: Bounds) -> str:
    low, high = ends
    key = "from" if high is None else "up_to" if low is None else "exactly" if low == high else "between"
    return words(f"range.{key}", *(number(end) for end in ends if end is not None))


def sentence(words: Vocabulary, one: Defendant) -> list[str]:
    """Word the penalty, probation and fine, as far as they are known."""
    parts = []
    if one.penalty and one.penalty != "fine":
        kind = label("penalty", one.penalty, words.language)
        parts.append(words("details.term", kind, figure(words, one.months, "months")) if one.months else kind)
    if one.probation_months:
        parts.append(words("details.probation", figure(words, one.probation_months, "months")))
    return parts + ([words("details.fine", figure(words, one.fine, "CNY"))] if one.fine else [])


def finding(words: Vocabulary, found: Finding) -> str:
    if found.value is None:
        return words("details.not_stated")
    if isinstance(found.value, str):
        return label("penalty" if found.name == "penalty" else "outcome", found.value, words.language)
    return figure(words, found.value, found.unit)
