"""From a case and its analysis to its details."""

from collections.abc import Iterable
from typing import Any

from legalretrieve_reranker.details.courts import find_court
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.measures import measures
from legalretrieve_reranker.details.records import Details
from legalretrieve_reranker.details.references import cited_key, guiding_key, number_keys, reference_keys
from legalretrieve_reranker.details.supplied import supplied
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.analysis import Analysis
from legalretrieve_reranker.text.language import Section
from legalretrieve_reranker.text.normalise import fold

_LONGEST_TITLE = 300


def describe(case: Case, analysis: Analysis) -> Details:
    """Return a case's details, from its metadata first and then from its text.

    `analysis` is of `case.text`.
    """
    # Their patterns take a tenth of a second to compile, and a search needs none of them.
    from legalretrieve_reranker.details.chinese import reading as chinese
    from legalretrieve_reranker.details.english import reading as english

    judgment = FoldedJudgment(case.text, analysis.folded, fold(str(case.title)[:_LONGEST_TITLE]), analysis)
    given = supplied(case.metadata)
    read = chinese.read if analysis.language == "zh" else english.read
    found: dict[str, Any] = {
        "causes": _basis(analysis, "charge", "cause"),
        "statutes": _basis(analysis, "statute"),
        "reasoning": tuple(map(judgment.span, judgment.runs(Section.REASONING))),
        "measures": measures(analysis),
        **read(judgment, given),
        **given,
    }
    court = find_court(found.get("court") or "", found.get("number") if analysis.language == "zh" else None)
    if court.jurisdiction:
        found |= {"level": court.level, "region": court.region}
        found["jurisdiction"] = given.get("jurisdiction") or court.jurisdiction
    own_keys = number_keys if analysis.language == "en" else reference_keys
    keys = _keys(own_keys(found.get("number") or ""), *map(reference_keys, found.get("citations", ())))
    if number := found.get("guiding_number"):
        keys = (guiding_key(number), *keys)
    found["reviews"] = tuple(review for review in found.get("reviews", ()) if review.key not in keys)
    history = {*keys, *(review.key for review in found["reviews"])}
    cited = {name: key for name in _basis(analysis, "case") if (key := cited_key(name)) not in history}
    return Details(
        analysis.language,
        **found,
        keys=keys,
        cited_cases=tuple(cited),
        cited_keys=tuple(dict.fromkeys(cited.values())),
    )


def _basis(analysis: Analysis, *kinds: str) -> tuple[str, ...]:
    return tuple(item.name for item in analysis.basis if item.kind in kinds)


def _keys(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for keys in groups for key in keys))
