"""Awards, sentences and other figures in a reader's words."""

from typing import TYPE_CHECKING

from legalretrieve_indexer import Finding, Hit
from legalretrieve_indexer.filtering.ranges import Bounds
from legalretrieve_reranker.details import Defendant, label

if TYPE_CHECKING:
    from legalretrieve.presentation.wording import Wording


def number(value: float) -> str:
    return f"{value:,.4f}".rstrip("0").rstrip(".")


def figure(words: "Wording", value: float, unit: str) -> str:
    """`unit` is a currency's code, another key of the table `unit`, or empty for a grade."""
    if unit.isupper() and unit != "CNY":
        return f"{unit} {number(value)}"
    return words(f"unit.{'month' if (unit, value) == ('months', 1) else unit or 'grade'}", number(value))


def bounds(words: "Wording", ends: Bounds) -> str:
    low, high = ends
    key = "from" if high is None else "up_to" if low is None else "exactly" if low == high else "between"
    return words(f"range.{key}", *(number(end) for end in ends if end is not None))


def sentence(words: "Wording", one: Defendant) -> list[str]:
    """The penalty, probation and fine, as far as they are known."""
    parts = []
    if one.penalty and one.penalty != "fine":
        kind = label("penalty", one.penalty, words.language)
        parts.append(words("details.term", kind, figure(words, one.months, "months")) if one.months else kind)
    if one.probation_months:
        parts.append(words("details.probation", figure(words, one.probation_months, "months")))
    return parts + ([words("details.fine", figure(words, one.fine, "CNY"))] if one.fine else [])


def finding(words: "Wording", found: Finding) -> str:
    if found.value is None:
        return words("details.not_stated")
    if isinstance(found.value, str):
        return label("penalty" if found.name == "penalty" else "outcome", found.value, words.language)
    return figure(words, found.value, found.unit)


def beside_the_query(words: "Wording", hit: Hit) -> list[tuple[str, str]]:
    """For each quantity of the query that matters, the hit's own, with its words and their speaker."""
    rows = []
    for found in hit.findings:
        if found.asked:
            own = finding(words, found)
            for quoted in found.quotations:
                own = words("remark", own, f"[{words.attribution(quoted)}] {quoted.text}")
            asked = figure(words, found.asked.value, found.asked.unit)
            rows.append((words(f"field.{found.name}"), words("details.beside", asked, own)))
    return rows
