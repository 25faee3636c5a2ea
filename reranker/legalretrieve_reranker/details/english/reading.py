"""The details that an English judgment gives of itself."""

import re
from collections.abc import Mapping
from typing import Any

from legalretrieve_reranker.details.courts import find_court
from legalretrieve_reranker.details.english import caption, cues
from legalretrieve_reranker.details.english.claim import claim
from legalretrieve_reranker.details.english.courts import is_neutral, listed_court
from legalretrieve_reranker.details.english.heading import heading
from legalretrieve_reranker.details.english.opinion import Opinion
from legalretrieve_reranker.details.english.outcome import outcome
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.records import EXTENTS, Review
from legalretrieve_reranker.details.references import reference_keys


def read(judgment: FoldedJudgment, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return values for fields of `Details`. `given` holds those that the metadata supplies."""
    lines = heading(judgment.text)
    lower = "\n".join(line.text for line in lines.own).lower()
    citations = given.get("citations") or caption.own_citations(lines)
    name = given.get("court") or caption.court(lines, citations)
    court = find_court(name or "")
    if not court.jurisdiction:
        court = next(filter(None, map(listed_court, citations)), court)
    holding, disposition, ruling = outcome(judgment, court)
    extent = EXTENTS.get(disposition)
    is_appeal = bool(disposition) or "appellant" in lower
    return {
        **claim(Opinion(judgment, ruling, disposition, is_appeal), court),
        "number": caption.docket(lines),
        "citations": citations,
        "court": name,
        "level": court.level,
        "jurisdiction": court.jurisdiction,
        "region": court.region,
        "date": caption.date(lines, court),
        "case_type": _case_type(judgment, lower),
        "document_type": "judgment" if ruling and name else None,
        "procedure": "appeal" if is_appeal else "first_instance" if court.level == "trial" else None,
        "publication": _publication(lower, citations),
        "holding": holding,
        "ruling": ruling,
        "disposition": disposition,
        "reviews": tuple(
            Review(below, key, extent)
            for below in dict.fromkeys(caption.citations_below(lines))
            for key in reference_keys(below)
        ),
    }


def _case_type(judgment: FoldedJudgment, lower: str) -> str | None:
    for case_type, sign in cues.CASE_TYPES.items():
        if re.search(sign, lower, re.MULTILINE):
            return case_type
    kinds = {item.kind for item in judgment.analysis.basis} & {"charge", "cause"}
    return {"charge": "criminal", "cause": "civil"}[kinds.pop()] if len(kinds) == 1 else None


def _publication(lower: str, citations: tuple[str, ...]) -> str | None:
    if re.search(cues.UNPUBLISHED, lower, re.MULTILINE) or re.search(cues.UNREPORTED, " ".join(citations)):
        return "unpublished"
    is_reported = any(not (re.search(cues.UNOFFICIAL, one) or is_neutral(one)) for one in citations)
    return "published" if is_reported or re.search(cues.PUBLISHED, lower, re.MULTILINE) else None
