"""The parts of the web page, from the same records and words as the terminal and the report."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from legalretrieve import matter
from legalretrieve.presentation import summary, wording
from legalretrieve.presentation.markup import render
from legalretrieve.presentation.outline import grouped, outline
from legalretrieve.presentation.side_by_side import heat_map, marked_text, marked_texts
from legalretrieve.presentation.wording import Wording, excerpt
from legalretrieve.question import Question
from legalretrieve.service.engine import AbsentError, Engine
from legalretrieve.service.requests import MAX_UPLOAD_BYTES
from legalretrieve_indexer import CaseIndex, Citing, Hit, Listing, Results
from legalretrieve_indexer.authority.standing import standing_notice
from legalretrieve_indexer.filtering.ranges import RANGE_FIELDS
from legalretrieve_indexer.filters import CHOICES
from legalretrieve_indexer.results import MatchedBy
from legalretrieve_reranker.errors import TextError, TooLongError
from legalretrieve_reranker.notices import translated

CITING_CASES = 100  # each is read for its treatment
NAMES_IN_A_LIST, NAMES_IN_A_BREAKDOWN = 3, 8
SUGGESTIONS = 20
# A case's number or title, or a filter, is no text to compare it with.
UNCOMPARED = ("number", "title", "statute", "filter", "id")
OVERRULING = ("overruled", "reported_overruled")
ADVERSE = ("criticised", *OVERRULING)
LIMITS = {
    "upload": MAX_UPLOAD_BYTES,
    "cases": matter.MAX_CASES,
    "searches": matter.MAX_SEARCHES,
    "hits": matter.MAX_HITS,
    "issues": matter.MAX_ISSUES,
    "name": matter.MAX_NAME,
    "issue": matter.MAX_ISSUE,
    "note": matter.MAX_NOTE,
}


def shell(language: str, *, has_index: bool, has_details: bool) -> str:
    """Render the empty page, which holds nothing of the collection."""
    return _part(
        "shell", Wording(language), has_index=has_index, has_details=has_details, ranges=RANGE_FIELDS
    )


def collection(engine: Engine, language: str, *, may_write: bool, has_token: bool) -> str:
    if not isinstance(engine.index, CaseIndex):
        return ""
    with engine.own_index() as index:
        values = {"coverage": index.coverage(), "choices": {one: index.values(one).values for one in CHOICES}}
    words = Wording(language, NAMES_IN_A_BREAKDOWN)
    return _part("collection", words, may_write=may_write, has_token=has_token, **values)


def suggestions(engine: Engine, language: str, name: str, field: str, typed: str) -> str:
    """Render the values of a filter's `field`, for the input called `name`."""
    with engine.own_index() as index:
        found = index.values(field, typed, SUGGESTIONS)
    return _part("suggestions", Wording(language), found=found, name=name, field=field)


def results(engine: Engine, language: str, question: Question, *, explain: bool, by_authority: bool) -> str:
    """Render the hits. The script asks first without explanations, which are slow, and then with them."""
    has_details = isinstance(engine.index, CaseIndex)
    # Only explaining gives details to the hits in a cluster index of the user's own.
    explain = explain or not has_details
    found, like = engine.search(question, explain), None
    if question.like is not None:
        with engine.own_index(question.like) as index:
            [like] = index.hits([question.like]).hits
    overruling = {}
    if overruled := list(filter(_is_overruled, found.hits)):
        with engine.own_index() as index:
            overruling = {hit.id: _overruling(index, hit) for hit in overruled if hit.id in index}
    return hit_list(found, language, question, like, explain, by_authority, has_details, overruling)


def hit_list(
    found: Results,
    language: str,
    question: Question,
    like: Hit | None = None,
    is_explained: bool = True,
    by_authority: bool = False,
    has_details: bool = True,
    overruling: Mapping[str, list[Citing]] = {},
) -> str:
    compared = {hit.id for hit in found.hits if hit.matched_by not in UNCOMPARED}
    return _part(
        "results",
        Wording(language, NAMES_IN_A_LIST),
        question=question,
        results=found,
        groups=grouped(found, language, by_authority, looked_up_first=True),
        by_authority=by_authority,
        like=like,
        overruling=overruling,
        compared=compared,
        unexplained=bool(compared) and not is_explained,
        has_details=has_details,
    )


def outcomes(engine: Engine, language: str, question: Question) -> str:
    return _part("outcomes", Wording(language), found=engine.outcomes(question), summary=summary)


def case(
    engine: Engine, language: str, id: str, question: Question | None, matched_by: MatchedBy, may_write: bool
) -> str:
    """Render one case, set against the question's text if there is one to compare it with."""
    query, hit, uncompared = "", None, ""
    if question and not question.is_listing and matched_by not in UNCOMPARED:
        try:
            query, hit = _compared(engine, question, id)
        except TextError as cause:
            uncompared = translated(cause.message, language)
    values: dict[str, Any] = {"citing": [], "cited": [], "overruling": [], "heat": None}
    found, sentences = hit.explanation if hit else None, []
    if has_details := isinstance(engine.index, CaseIndex):
        with engine.own_index(id) as index:
            [stored] = index.hits([id]).hits
            hit = (
                replace(hit, duplicates=stored.duplicates, matched_by=matched_by) if hit and found else stored
            )
            # Newest first, but a case that doubts this one must not be folded away.
            citing = sorted(index.citing(id, CITING_CASES), key=lambda one: one.treatment not in ADVERSE)
            # A hit has its text, from which an untitled case is named.
            cited = index.hits([one.id for one in index.cited(id)]).hits
            values |= {"citing": citing, "cited": cited, "overruling": _overruling(index, hit)}
            sentences = [] if found else index.sentences(id)
    if hit is None:
        raise AbsentError("a cluster index of your own gives a case only beside a text")
    values["texts"] = [], marked_text(hit.case.text, sentences)
    if found:
        values["texts"] = marked_texts(found, query, hit.case.text)
        with suppress(TooLongError):
            values["heat"] = heat_map(found, engine.present_reranker().plan(query, hit.case.text))
    values |= {"has_details": has_details, "may_write": may_write and has_details, "uncompared": uncompared}
    return _part("case", Wording(language), hit=hit, standing_notice=standing_notice()[language], **values)


def _is_overruled(hit: Hit) -> bool:
    return any(flag.kind == "overruled" for flag in hit.flags)


def _overruling(index: CaseIndex, hit: Hit) -> list[Citing]:
    """Find the cases that overrule a hit, or else the first that tells of it, as its flag does."""
    citing = index.citing(hit.id) if _is_overruled(hit) else []
    own, reporting = ([one for one in citing if one.treatment == treatment] for treatment in OVERRULING)
    return own or reporting[-1:]


def _compared(engine: Engine, question: Question, id: str) -> tuple[str, Hit | None]:
    with engine.asking(question) as index:
        text = question.text_in(index)
        if isinstance(index, CaseIndex) and id not in index:
            return text, None
        return text, next(iter(index.rerank(text, [id]).hits), None)


def _part(name: str, words: Wording, /, **values: Any) -> str:
    helpers = {"outline": outline, "excerpt": excerpt, "wording": wording, "listing": Listing}
    return render(f"page/{name}.html", w=words, limits=LIMITS, **helpers, **values)
