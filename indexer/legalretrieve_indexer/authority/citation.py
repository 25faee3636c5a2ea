"""A case's citation, ready to copy, in the usual form of its jurisdiction."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from legalretrieve_indexer.authority.case_names import short_name
from legalretrieve_reranker.details import Details, label
from legalretrieve_reranker.details.english.courts import court_abbreviation, is_neutral
from legalretrieve_reranker.jurisdictions import UNITED_STATES, country_of
from legalretrieve_reranker.records import Case
from legalretrieve_reranker.text.location import Location, QuotedText

HEAD_PAGES = 20  # that a report's headnotes may take before the first page mark of the text
_MONTHS = ("Jan.", "Feb.", "Mar.", "Apr.", "May", "June", "July", "Aug.", "Sept.", "Oct.", "Nov.", "Dec.")
_DATED = re.compile(r"(?:AIR )?\W?(?:1[89]|20)\d\d\b")
_WEST = re.compile(r"^\d+ (?:[FAP]|[NS]\.[EW]|So)\.(?: Supp\.)?(?: ?\d(?:d|th))? \d")
_DATABASE = re.compile(r" (?:WL|LEXIS) ")
# A path starts at a root, or ends in a suffix. A caption's "d/b/a" and a docket's "12/2031" do neither.
_FOLDER = re.compile(
    r"(?s)(?:(?:file:|[a-zA-Z]:|~|\.\.?)?[\\/]"
    r"|(?!https?:)(?=.*[\\/][^\\/]*\w\.[a-z]{2,7}(?:@\w+|, [^\\/]*)?$))(?:.*[\\/])?"
)
_KINDS = {
    "judgment": "判决书",
    "order": "裁定书",
    "mediation": "调解书",
    "decision": "决定书",
    "notice": "通知书",
}


@dataclass(frozen=True, slots=True)
class Citation:
    """A citation with room for a pin between `head` and `tail`.

    A pin's form is empty if the source's numbers are not the report's.
    """

    head: str
    tail: str = ""
    paragraph: str = ""
    page: str = ""

    @classmethod
    def of(cls, case: Case, details: Details, first_page: int | None) -> Self | None:
        """Cite a case, or return None if it has neither a number nor a citation."""
        case = replace(case, title=without_folder(case.title))
        if details.language == "zh":
            head = _chinese(case, details)
            return cls(head, page="，第{}页" * (first_page == 1)) if head else None
        form = _form_of(details)
        name = short_name(case, form["versus"])
        paged = _paged(first_page, details.citations)
        neutral = next(filter(is_neutral, details.citations), None)
        # US paragraph numbers are official only under a neutral citation.
        paragraph = "" if form is UNITED_STATES["citation"] else form["paragraph"]
        if cited := neutral or paged or _usual(details.citations):
            head = form["reported"].format(name=name, citation=cited).lstrip(", ")
            page = form["page"] if cited == paged and not neutral else ""
            if _DATED.match(cited) and not _DATABASE.search(cited):
                return cls(head, "", form["paragraph"], page)
            return cls(head, _court_and_year(details, form, cited), paragraph, page)
        if details.number:
            head = ", ".join(filter(None, [name, details.number]))
            page = form["slip_page"] if first_page in (1, 2) else ""
            return cls(head, _court_and_day(details, form), paragraph, page)
        return None

    def at(self, place: Location) -> str:
        pins = (self.paragraph, place.paragraph), (self.page, place.page)
        return (
            self.head
            + next((form.format(number) for form, number in pins if form and number), "")
            + self.tail
        )


class CitedCase(QuotedText):
    """A case as the source of quotations, each of which it gives a pin cite."""

    def __init__(self, case: Case, details: Details | None) -> None:
        super().__init__(case.text, case.metadata.get("pages"))
        self._case, self._details = case, details

    def cite(self, place: Location) -> str | None:
        return self._citation.at(place) if self._citation else None

    @cached_property
    def _citation(self) -> Citation | None:
        return Citation.of(self._case, self._details, self.first_page) if self._details else None


def without_folder(name: str) -> str:
    """Drop the folder from a name that is a path, since it tells of the user's machine and clients."""
    found = _FOLDER.match(name[:4096])
    return name[found.end() :] if found else name


def _chinese(case: Case, details: Details) -> str:
    name = re.sub(r"^指导性?案例第?\w{1,6}?号[:： ]*", "", case.title.strip())
    name = name if name.endswith("案") else ""
    if details.guiding_number:
        source = f"最高人民法院指导性案例{details.guiding_number}号"
    elif number := details.number:
        kind = _KINDS.get(details.document_type or "", "")
        field = label("case_type", details.case_type, "zh") if kind and details.case_type else ""
        source = f"{details.court or ''}{number.replace('(', '（').replace(')', '）')}{field}{kind}"
    else:
        return ""
    return "，".join(filter(None, [name, source]))


def _form_of(details: Details) -> Mapping[str, str]:
    """Return the forms of the case's country, or else the American ones."""
    form: Mapping[str, str] = country_of(details.jurisdiction).get("citation", UNITED_STATES["citation"])
    return form


def _usual(citations: tuple[str, ...]) -> str | None:
    """Choose among parallel citations as American lawyers do: the US Reports, or else West's."""
    return min(
        citations, key=lambda one: (not re.search(r" U\.S\. \d", one), not _WEST.search(one)), default=None
    )


def _paged(first: int | None, citations: tuple[str, ...]) -> str | None:
    """Choose the parallel citation whose pages the text marks."""
    starts = {one: int(page[0]) for one in citations if (page := re.search(r"\d+$", one))}
    fitting = [one for one, start in starts.items() if first and 0 <= first - start <= HEAD_PAGES]
    return max(fitting, key=starts.__getitem__, default=None)


def _court_and_year(details: Details, form: Mapping[str, str], cited: str) -> str:
    """Bracket the year, with the court unless the reporter is its own: 347 U.S. 483 (1954)."""
    if _DATABASE.search(cited):
        return _court_and_day(details, form)
    court = court_abbreviation(details.court or "") if form is UNITED_STATES["citation"] else ""
    reporter = re.sub(r"^\d+ | ?(?:\d(?:d|th) )?\d+$", "", cited)
    if court == "U.S." or re.sub(r"\W", "", court) == re.sub(r"\W", "", reporter):
        court = ""
    return _bracketed(court, (details.date or "")[:4])


def _court_and_day(details: Details, form: Mapping[str, str]) -> str:
    year, *rest = (details.date or "").split("-")
    if len(rest) == 2:
        year = form["date"].format(year=year, month=_MONTHS[int(rest[0]) - 1], day=int(rest[1]))
    return _bracketed(court_abbreviation(details.court or ""), year)


def _bracketed(*parts: str) -> str:
    return f" ({' '.join(filter(None, parts))})" if any(parts) else ""
