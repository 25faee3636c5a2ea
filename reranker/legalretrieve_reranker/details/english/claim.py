"""How the claim stands after an opinion: by its own order, or by the judgment below that it affirms."""

import re
from itertools import islice
from typing import Any

from legalretrieve_reranker.details.english.conviction import conviction
from legalretrieve_reranker.details.english.parties import OTHER, Sides
from legalretrieve_reranker.details.english.winners import Win, plain, wins
from legalretrieve_reranker.details.judgment import FoldedJudgment
from legalretrieve_reranker.details.records import Court, Disposition
from legalretrieve_reranker.text.english.amounts import quantities
from legalretrieve_reranker.text.language import Section, Span
from legalretrieve_reranker.text.measures import plain_number

_OPENING, _LONGEST_HISTORY, _CLOSE, _LONGEST_ORDER = 14, 120, 4, 40  # sentences
_SHORTEST_SENTENCE = 16  # characters; less is a heading or a footnote's number

_PROSECUTION = re.compile(r"convict|indict|sentenc(?:ed|ing)|(?:his|her) sentence|guilty|suppress|prosecut")
_COLLATERAL = re.compile(r"habeas|post.?conviction|\b2255\b|coram nobis")
_UNFINISHED = re.compile(
    r"(?:grant|allow|sustain).*\bin part\b|\bpartial(?:(?!denied)[^.;])*$|\bas to (?!all)|\bexcept\b"
    r"|(?<!all )(?<!all the )\b(?:counts?|claim|causes? of action)\b|other respects|to the extent"
    r"|leave to (?:amend|replead|file)|may (?:file an )?amend|shall (?:file|answer)"
    r"|remain(?:s|ing) (?:for|pending)"
    r"|further proceedings|new trial|(?:status|pretrial|scheduling) conference|(?<!to )remand|recommend",
    re.IGNORECASE,
)
_INTERLOCUTORY = re.compile(
    r"interlocutory|(?:preliminary|temporary) injunction|preliminarily|class certif|compel arbitration"
    r"|change of venue|contempt|grant\w* [^.;]{0,30}new trial|divorce|dissolution of"
    r"|(?:Court of (?:Civil )?Appeals?|Appellate (?:Division|Court)|Superior Court) "
    r"(?:\w+ )?(?:reversed|vacated)",
    re.IGNORECASE,
)
_MOTION_FAILS = re.compile(
    r"partial summary|(?:den(?:y|ie|ial)\w*|overrul\w+)(?:(?!grant)[^.;]){0,50}"
    r"(?:motion (?:to dismiss|for summary)|demurrer|immunity)(?![^.]*\bgrant)"
)
_DIRECTION = re.compile(
    r"\b(?:(?:directions|instructions|directed|remand\w*) (?:to|for)|and|we|here(?:by)?)\s+"
    r"(?:judgment\s+)?(?:is\s+)?"
    r"(?:enter|(?:(?:order|direct) the )?entry of|render|dismiss|reinstat)",
    re.IGNORECASE,
)
_BELOW = re.compile("[Cc]ourt|jury|judge|[Jj]udgment was")
_FINAL = re.compile("judgment|decree|verdict|dismiss|award", re.IGNORECASE)
_AWARDED = re.compile(r"\b(?:judgment|verdict|award(?:ed|ing|s)?|recover(?:ed)?)\b", re.IGNORECASE)
_NO_AWARD = re.compile(
    r"\b(?:fees?|costs|sought|seek\w*|per|remittitur|reduc\w+|each|limit|sanction\w*|counterclaim)\b",
    re.IGNORECASE,
)


def claim(
    judgment: FoldedJudgment,
    court: Court,
    ruling: Span | None,
    disposition: Disposition | None,
    is_appeal: bool,
) -> dict[str, Any]:
    """Values for fields of `Details`. A remand or a ruling on part of the case leaves the claim open."""
    text, parties = judgment.text, Sides(judgment.text, is_appeal)
    own = _own_sentences(judgment, ruling)
    opening = own[:_OPENING]
    if _is_prosecution(text, own, parties):
        return (
            conviction(judgment, parties, opening, own[:_LONGEST_HISTORY])
            if disposition == "affirmed"
            else {}
        )
    order = [span for span in own if ruling and ruling[0] <= span[0] < ruling[1]][-_LONGEST_ORDER:]
    if disposition == "affirmed":
        # Elsewhere, the decision that is affirmed is often itself that of an appeal court.
        is_american = court.country in ("United States", None)
        found = list(wins(text, order, parties)) or (
            _affirmed(text, own, order, parties) if is_american else []
        )
    elif disposition == "reversed":
        # The judgment that is reversed is named in the same words as the one that takes its place.
        directions = ((cue.start(), span[1]) for span in order if (cue := _DIRECTION.search(text, *span)))
        found = list(wins(text, islice(directions, 1), parties))
    elif disposition is None:
        order = order or ([] if is_appeal else own[-_CLOSE:])
        is_open = any(_UNFINISHED.search(plain(text, span)) for span in order)
        found = [] if is_open else list(wins(text, order, parties))
    else:
        found = []
    if len({win.side for win in found}) != 1:
        return {}
    affirmance = [
        span for span in order if disposition == "affirmed" and "affirm" in plain(text, span).lower()
    ]
    spans = tuple(dict.fromkeys((found[0].sentence, *affirmance[:1])))
    if found[0].side == "respondent":
        return {"outcome": "denied", "outcome_spans": spans}
    told = [win.sentence for win in found] + (opening if disposition == "affirmed" else order)
    return {"outcome": "granted", "outcome_spans": spans, **_award(text, told)}


def _own_sentences(judgment: FoldedJudgment, ruling: Span | None) -> list[Span]:
    analysis = judgment.analysis
    return [
        (start, end)
        for (start, end), section, voice in zip(
            analysis.spans, analysis.sections, analysis.voices, strict=True
        )
        if section != Section.PARTIES and voice != "separate_opinion"
        if end - start >= _SHORTEST_SENTENCE
        or (ruling and start >= ruling[0] and judgment.text[start].isalpha())
    ]


def _is_prosecution(text: str, own: list[Span], parties: Sides) -> bool:
    """A government also sues, and is sued by those whom it has convicted."""
    if parties.prosecutor is None or not own:
        return False
    opening, history = (text[own[0][0] : own[:count][-1][1]] for count in (_OPENING, 3 * _OPENING))
    if _COLLATERAL.search(opening):
        return False
    if parties.prosecutor == 1:
        return bool(_PROSECUTION.search(opening))
    return "plaintiff" not in parties.halves[0].lower() or bool(_PROSECUTION.search(history))


def _affirmed(text: str, own: list[Span], order: list[Span], parties: Sides) -> list[Win]:
    """Who won below: by the opening words, which must not contradict the fact that the loser appeals."""
    opening = own[:_OPENING]
    words = [plain(text, span) for span in opening]
    is_sent_back = any(
        re.search("remand.*further proceedings", plain(text, span).lower()) for span in order[:2]
    )
    if is_sent_back or any(map(_INTERLOCUTORY.search, words)):
        return []
    appeals = (re.match(r"(.{3,80}?) (?:has |now )?appeal(?:s|ed)\b", sentence) for sentence in words)
    loser = next((parties.side(one[1]) for one in appeals if one), None) or parties.sides.get("appellant")
    loser = None if parties.is_crossed else loser
    found = list(wins(text, opening, parties))
    if loser and not found:
        # Further on, only the first account is of this case for sure.
        history = (span for span in own[_OPENING:_LONGEST_HISTORY] if _BELOW.search(text, *span))
        found = list(islice(wins(text, history, parties), 1))
    if loser and not found:
        appeal = [span for span in opening if re.search("appeal|review", text[slice(*span)])][:1]
        if loser == "claimant" or any(_FINAL.search(text, *span) for span in appeal + order):
            found = [Win(OTHER[loser], span) for span in appeal or order[:1]]
    # A motion that fails leaves the claim where it was.
    is_open = any(map(_MOTION_FAILS.search, words)) and loser != "claimant"
    return [] if is_open or any(win.side == loser for win in found) else found


def _award(text: str, sentences: list[Span]) -> dict[str, Any]:
    """The one sum that the sentences tell of as awarded."""
    sums = [
        one._replace(span=(start + one.span[0], start + one.span[1]))
        for start, end in sentences
        if _AWARDED.search(text, start, end) and not _NO_AWARD.search(text, start, end)
        for one in quantities(text[start:end])
        if one.kind == "money"
    ]
    if len({(one.value, one.unit) for one in sums}) != 1:
        return {}
    return {"award": plain_number(sums[0].value), "currency": sums[0].unit, "award_spans": (sums[0].span,)}
