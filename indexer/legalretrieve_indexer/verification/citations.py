"""Check that a citation is a stored case's, and is given with that case's name, court and year."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from legalretrieve_indexer.backends.cards import links
from legalretrieve_indexer.results import Hit
from legalretrieve_indexer.search.dedupe import DuplicateGroup
from legalretrieve_indexer.search.lookup import by_number, by_words
from legalretrieve_indexer.search.pipeline import hits_of
from legalretrieve_indexer.search.query import Query, Scope
from legalretrieve_indexer.search.references import Reference, plain_form, references_in
from legalretrieve_indexer.search.titles import caption_sides
from legalretrieve_indexer.search.window import Window
from legalretrieve_indexer.verification.names import is_its_court, is_its_name
from legalretrieve_reranker.details import reference_keys
from legalretrieve_reranker.errors import Error, TextError, TooLongError
from legalretrieve_reranker.notices import Notice

MAX_CHARACTERS = 500
CASES_SHOWN = 5
CASES_COMPARED = 100  # docket numbers repeat from court to court
_SIGNAL = re.compile(r"(?:(?:but|see|also|generally|cf\.|accord|e\.g\.|citing|quoting)[ ,]+)+", re.IGNORECASE)
_COURT_AND_YEAR = re.compile(r"\(([^()]*?) ?(?:[A-Z][a-z]{2,8}\.? \d{1,2}, )?((?:1[6-9]|20)\d\d)\)")
_CHINESE_COURT = re.compile(r"[^\W案]{1,30}?(?:法院|[中高]院)")
_CHINESE_FORMULA = re.compile(
    r"^参?见|第\d+页|[一二再终]审|(?:民事|刑事|行政|执行|赔偿)?(?:判决|裁定|调解|决定|通知)书?|案号"
    r"|于?\d{4}年\d{1,2}月\d{1,2}日|作出的?"
)
# 12 F.3d at 34 lacks the first page.
_SHORT_FORM = re.compile(r"\b\d+ [A-Z][A-Za-z. ]*(?:\d(?:d|th))?,? at \d")
_ABBREVIATION = re.compile(r"\b(?!vs\.)[A-Za-z]{2,}(?:'[a-z]+|\.)")
_HAN = re.compile("[\u3400-\u9fff]")


@dataclass(frozen=True, slots=True)
class CitationCheck:
    """The result of `CaseIndex.check_citation`. `notices` say what was compared, and what differs.

    `hits` has the cases with that number or citation. If there is none, or no citation could be read, it has
    those of that name instead, which do not confirm the citation.
    """

    status: Literal["found", "found_in_part", "differs", "not_in_collection", "unread"]
    hits: list[Hit]
    notices: list[Notice]


class _ParsedCitation(NamedTuple):
    """A citation in its parts. One that is not given is empty."""

    references: list[list[str]]  # the keys of each number or parallel citation
    name: str
    court: str = ""
    year: str = ""


def check_citation(scope: Scope, citation: str) -> CitationCheck:
    given = _parsed(citation)
    keys = [key for own in given.references for key in own]
    groups = by_number(scope, Reference(keys, given.name, True), CASES_COMPARED)[0] if keys else []
    compared = [(group, _agreement(given, group)) for group in groups]
    compared = [item for item in compared if not _only_shares_a_docket_number(keys, *item)]
    if not compared:
        return _absent(scope, given, keys)
    compared.sort(key=lambda item: [agrees is False for agrees in item[1].values()])
    best, agreement = compared[0]
    hits = hits_of(scope, [group for group, own in compared if own == agreement][:CASES_SHOWN])

    differing = [Notice(f"citation_other_{part}") for part, agrees in agreement.items() if agrees is False]
    notices = differing or [Notice("citation_found")]
    if agreement["name"] is not False:
        notices.append(Notice("citation_name_agrees" if agreement["name"] else "citation_name_unchecked"))
    if len(hits) > 1:
        notices.append(Notice("citation_shared"))
    own = {key for card in (best.shown.card, *best.copies) for key in card.details.keys}
    if unknown := sum(own.isdisjoint(reference) for reference in given.references):
        notices.append(Notice("citation_in_part", count=unknown))
    return CitationCheck("differs" if differing else "found_in_part" if unknown else "found", hits, notices)


def _parsed(citation: str) -> _ParsedCitation:
    if not isinstance(citation, str) or not citation.strip():
        raise Error("give a citation or a case number, as text")
    if len(citation) > MAX_CHARACTERS:
        raise TooLongError(f"a citation has at most {MAX_CHARACTERS} characters: check one at a time")
    plain = plain_form(citation)
    if _SHORT_FORM.search(plain):
        return _ParsedCitation([], "")
    found = _cited_in(plain)
    references = [keys for _, keys in found]
    if not found and (keys := reference_keys(plain)):  # a form that is known only when it stands alone
        return _ParsedCitation([keys], "")
    before, after = (plain[: found[0][0].start()], plain[found[-1][0].end() :]) if found else (plain, "")
    if _HAN.search(plain):
        rest = _CHINESE_FORMULA.sub(" ", f"{before} {after}")
        courts, name = _CHINESE_COURT.findall(rest), _CHINESE_COURT.sub(" ", rest)
        # A guiding case is issued by the Supreme People's Court, whichever court decided it.
        court = courts[-1] if courts and "指导" not in plain else ""
        return _ParsedCitation(references, " ".join(re.findall(r"\w+", name)), court)
    if found and found[0][0][0].lower().startswith("no") and not caption_sides(before.rpartition(",")[2], ""):
        before = before.rpartition(",")[0]  # what follows labels the docket, as Civil Action does
    name = _SIGNAL.sub("", before, 1) if _SIGNAL.match(before) else before
    if not name.strip() and caption_sides(trailing := after.strip(" ,;:()"), ""):
        name = trailing
    dated = _COURT_AND_YEAR.search(plain)
    return _ParsedCitation(
        references, _COURT_AND_YEAR.sub("", name).strip(" ,;:"), *(dated.groups() if dated else ())
    )


def _cited_in(plain: str) -> list[tuple[re.Match[str], list[str]]]:
    """Return the references, but for a number in a party's name: "Local No. 12 v. Ash, 951 F.3d 100"."""
    found = references_in(plain)
    named = [bool(caption_sides(plain[: match.start()], "")) for match, _ in found]
    return [
        (match, keys)
        for (match, keys), after_name in zip(found, named, strict=True)
        if after_name or not (any(named) and Reference(keys, "", False).is_mere_figure)
    ]


def _agreement(given: _ParsedCitation, group: DuplicateGroup) -> dict[str, bool | None]:
    """Compare each part, the gravest first. None stands for one that is not given, or not known."""
    case, details = group.shown.case, group.shown.card.details
    return {
        "name": is_its_name(given.name, case, details) if given.name else None,
        "court": is_its_court(given.court, details) if given.court else None,
        "year": details.date.startswith(given.year) if given.year and details.date else None,
    }


def _only_shares_a_docket_number(
    keys: list[str], group: DuplicateGroup, agreement: dict[str, bool | None]
) -> bool:
    # Another court's case between other parties shows nothing about the citation.
    shared = set(keys).intersection(group.shown.card.details.keys)
    return agreement["name"] is False and agreement["court"] is False and all(map(_is_docket, shared))


def _is_docket(key: str) -> bool:
    return key.startswith("no ")


def _absent(scope: Scope, given: _ParsedCitation, keys: list[str]) -> CitationCheck:
    notices = [Notice("citation_absent" if keys else "citation_unread")]
    citable = [key for key in keys if not _is_docket(key)]  # many courts have each docket number
    if citable and (count := scope.view.linked_counts([links("cites", citable)])[0]):
        notices.append(Notice("citation_cited", count=count))
    if named := _by_name(scope, given.name):
        notices.append(Notice("citation_namesakes"))
    return CitationCheck("not_in_collection" if keys else "unread", hits_of(scope, named), notices)


def _by_name(scope: Scope, name: str) -> list[DuplicateGroup]:
    """Find cases by name, without its abbreviated words, since a title has them in full."""
    spelt = _ABBREVIATION.sub("", name)
    spelt = spelt if caption_sides(spelt, "") else name
    try:
        query = Query.of(scope.model, spelt)
    except TextError:  # no name was given, or one with no word of any language
        return []
    found = by_words(scope, query, spelt, Window.checked(CASES_SHOWN, CASES_COMPARED)).groups
    return [
        group
        for group in found
        if group.matched_by == "title" and is_its_name(name, group.shown.case, group.shown.card.details)
    ][:CASES_SHOWN]
