"""The records that an index returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

from legalretrieve_indexer.authority.citation import CitedCase
from legalretrieve_indexer.authority.standing import standing_notice
from legalretrieve_indexer.findings import Finding, findings_in
from legalretrieve_reranker.details.records import Court, Details, Extent, Flag, Measure
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case, Comparison, Quotation, Voice
from legalretrieve_reranker.serialisation import NOT_IN_JSON, Derives, derived
from legalretrieve_reranker.text.location import Location

MatchedBy = Literal["number", "title", "phrase", "statute", "similarity", "filter", "id"]
Relation = Literal["earlier", "later"]
Treatment = Literal["cited", "followed", "distinguished", "criticised", "reported_overruled", "overruled"]


@dataclass(frozen=True, slots=True)
class Added:
    """The number of cases that were added, replaced, left unchanged and skipped."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    skipped: int = 0


@dataclass(frozen=True, slots=True)
class Change:
    """A case that would be written, and the id of the stored case that it would replace."""

    id: str
    file: str
    replaces: str | None


@dataclass(frozen=True, slots=True)
class Imported(Added):
    """The counts of `CaseIndex.add_files`.

    `gone` has, by file, the ids of stored cases that are no longer there. A dry run lists `changes`.
    """

    gone: dict[str, list[str]] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Received:
    """The id under which a case is stored, and its `place` in what was sent."""

    id: str
    place: str


@dataclass(frozen=True, slots=True)
class Uploaded(Added):
    """The counts of `CaseIndex.add_uploads`, and the `cases` that are now stored, in the order sent."""

    cases: list[Received] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Checked:
    """The result of `CaseIndex.check`, a line for each fault. The index is sound if `problems` is empty."""

    cases: int
    damaged: list[str]  # the ids of cases that must be removed and added again
    repaired: list[str]
    problems: list[str]


@dataclass(frozen=True, slots=True)
class Listing:
    """A stored case without its text, which `CaseIndex.get` gives."""

    id: str
    title: str
    details: Details


@dataclass(frozen=True, slots=True)
class Related(Listing):
    """Another instance of a hit's dispute. `set_aside` is what the later of the two does to the earlier.

    An `inferred` one was found by its parties, so an appeal may be from another ruling in the dispute.
    """

    relation: Relation
    set_aside: Extent | None
    inferred: bool = False


@dataclass(frozen=True, slots=True)
class Citing(Listing):
    """A case that cites another in `sentence`, to which `citation` pins. Only English has a `treatment`."""

    sentence: Quotation | None = None
    treatment: Treatment | None = None
    citation: str | None = None


@dataclass(frozen=True)
class Hit(Derives):
    """A case that was found. In its explanation, A is the query and B the case.

    `duplicates` names other copies of the judgment. `series` has near-identical ones, unexplained.
    `holding`, `ruling` and `upheld` quote the spans that have those names in `details`.
    Only a hit in an `ExistingIndex` that was not explained lacks `details`.
    One matched by number, title, statute, filter or id was not compared: it scores 1, with no explanation.
    """

    id: str
    score: float
    case: Case = field(metadata=NOT_IN_JSON)
    duplicates: list[str]
    explanation: Comparison | None
    details: Details | None = None
    flags: list[Flag] = field(default_factory=list)
    related: list[Related] = field(default_factory=list)
    series: list["Hit"] = field(default_factory=list)
    matched_by: MatchedBy = "similarity"
    cited_by: int | None = None  # stored cases; None if it has no citation by which they could be counted
    asked: tuple[Measure, ...] = field(default=(), repr=False, metadata=NOT_IN_JSON)  # the query's measures
    is_brief: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)

    @derived
    def title(self) -> str:
        return self.case.title

    @derived
    def metadata(self) -> dict[str, Any]:
        return {
            key: value for key, value in self.case.metadata.items() if not self.is_brief or key != "pages"
        }

    @derived
    def citation(self) -> str | None:
        """The citation, ready to copy. None if the case has neither a number nor a citation."""
        return self._source.cite(Location())

    @derived
    def passage(self) -> Quotation | None:
        """The deciding court's answer to the query. None if it gives none, or the hit is not explained."""
        return self.explanation.passage if self.explanation else None

    @derived
    def holding(self) -> Quotation | None:
        return self._quoted("holding", "court")

    @derived
    def ruling(self) -> Quotation | None:
        return self._quoted("ruling", "court")

    @derived
    def upheld(self) -> Quotation | None:
        return self._quoted("upheld", "lower_court")

    @derived
    def findings(self) -> list[Finding]:
        """The outcome and the figures, and the case's own figure for each of the query's."""
        if self.details is None or self.is_brief:
            return []
        return list(findings_in(self._source, self.details, self.asked))

    @property
    def is_judged(self) -> bool:
        """Whether to show its verdict. A case that has the very words asked for is not "not similar"."""
        found = self.explanation
        return found is not None and (self.matched_by == "similarity" or found.verdict != "mismatch")

    def brief(self) -> Self:
        """Return the hit with its flags, but no long list and no quotation other than passage and pairs."""
        return replace(
            self,
            explanation=self.explanation and self.explanation.brief(),
            details=self.details and _brief_details(self.details),
            related=[replace(other, details=_brief_details(other.details)) for other in self.related],
            series=[replace(member, details=None, related=[], is_brief=True) for member in self.series],
            is_brief=True,
        )

    @cached_property
    def _source(self) -> CitedCase:
        return CitedCase(self.case, self.details)

    def _quoted(self, name: str, voice: Voice) -> Quotation | None:
        span = self.details and getattr(self.details, name)
        return Quotation.of(self._source, span, voice) if span and not self.is_brief else None


def _brief_details(details: Details) -> Details:
    return replace(details, cited_cases=(), cited_keys=(), reasoning=())


@dataclass(frozen=True, slots=True)
class FullText:
    """A stored case as `CaseIndex.hits` gives it, and every sentence of it with its voice and its place."""

    hit: Hit
    sentences: list[Quotation]


def unfolded(hits: Iterable[Hit]) -> dict[str, float]:
    """Return the score of every case that the hits name, by id: copies and members of a series too."""
    return {
        id: hit.score for head in hits for hit in (head, *head.series) for id in (hit.id, *hit.duplicates)
    }


@dataclass(frozen=True, slots=True)
class AuthorityGroup:
    """Hits of one authority. `label` is by language code; `hits` are positions in `Results.hits`."""

    name: str
    label: Mapping[str, str]
    hits: list[int]


@dataclass(frozen=True, slots=True)
class Cause:
    """A likely cause of action or charge, with its `share` of the vote. `Filters(cause=name)` selects it."""

    name: str
    kind: Literal["cause", "charge"]
    share: float


@dataclass(frozen=True)
class Results(Derives):
    """A search's answer: hits, best first; notices to show the user; and the hits grouped by authority.

    `measures` are the query's quantities that matter. A hit's own are in its details, under the same names.
    `notice_codes` has a code for each notice. Each of `causes` has a name that the filter `cause` takes.
    `offset` hits come before these, and `next_offset` is that of the next page, if there is one.
    `court` is the user's own, as its name was understood.
    """

    hits: list[Hit]
    notices: list[Notice]
    groups: list[AuthorityGroup] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    measures: tuple[Measure, ...] = ()
    offset: int = 0
    next_offset: int | None = None
    court: Court | None = None

    @derived
    def notice_codes(self) -> list[str]:
        return [notice.code for notice in self.notices]

    @derived
    def standing_notice(self) -> dict[str, str]:
        """The caveat to show wherever flags are shown, by language code."""
        return standing_notice()

    @property
    def language(self) -> str:
        """The language of the hits, in which they are best described."""
        return next((hit.details.language for hit in self.hits if hit.details), "en")

    def brief(self) -> Self:
        """Return the same answer, small enough for a list of results: see `Hit.brief`."""
        return replace(self, hits=[hit.brief() for hit in self.hits])


@dataclass(frozen=True, slots=True)
class Coverage:
    """The cases by field: `counts[field][value]` have a value, and `unknown[field]` have none."""

    cases: int
    earliest: str | None
    latest: str | None
    counts: dict[str, dict[str, int]]
    unknown: dict[str, int]


@dataclass(frozen=True, slots=True)
class Value:
    """A filter's value, and the `cases` that it keeps. It falls under the last one of lesser `depth`."""

    name: str
    cases: int
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Values:
    """Values for a filter, and how many `more` fit what was typed."""

    values: list[Value]
    more: int


@dataclass(frozen=True, slots=True)
class Info:
    """An index's description. `languages` counts cases by language code; `model` is the model's digest."""

    where: str
    backend: str
    format: int
    cases: int
    languages: dict[str, int]
    sentences: int
    rationales: int
    model: str
    analyser: int
