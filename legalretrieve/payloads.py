"""Answers with their quotations filled in: what `--json` prints, and what every other output is made of."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Self

from legalretrieve.findings import readings
from legalretrieve_indexer import (
    AuthorityGroup,
    Cause,
    Citing,
    Hit,
    Outcomes,
    Related,
    Results,
    Tally,
)
from legalretrieve_indexer.authority.citation import Citation
from legalretrieve_indexer.authority.location import locate
from legalretrieve_indexer.authority.standing import standing_notice
from legalretrieve_indexer.results import MatchedBy
from legalretrieve_reranker.details import Details, Flag, Location, Measure
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import (
    Alignment,
    Case,
    Comparison,
    Generated,
    Rationale,
    Sentence,
    SharedBasis,
    Verdict,
    Voice,
)
from legalretrieve_reranker.text.analysis import LANGUAGE_NAMES
from legalretrieve_reranker.text.language import Span
from legalretrieve_reranker.text.quantities import differing_quantities


def to_json(payload: object) -> str:
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":"), default=_fields_of)


def _fields_of(record: Any) -> dict[str, Any]:
    """Unlike `dataclasses.asdict`, copies nothing: an answer can quote thousands of sentences."""
    return {name: getattr(record, name) for name in _field_names(record.__class__)}


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(one.name for one in fields(kind))


@dataclass(frozen=True, slots=True)
class Quotation(Sentence):
    """With the paragraph and page on which it starts, if the source numbers them, and its pin cite."""

    paragraph: str | None = None
    page: str | None = None
    citation: str | None = None

    def cited(self, source: Citation | None) -> Self:
        return replace(self, citation=source.at(Location(self.paragraph, self.page))) if source else self

    @classmethod
    def of(cls, case: Case, span: Span, voice: Voice | None, rationale: Rationale | None = None) -> Self:
        start, end = span
        place = locate(case, start)
        return cls(start, end, case.text[start:end], rationale, voice, place.paragraph, place.page)

    @classmethod
    def at(cls, case: Case, sentence: Sentence) -> Self:
        return cls.of(case, (sentence.start, sentence.end), sentence.voice, sentence.rationale)


@dataclass(frozen=True, slots=True)
class Quantities:
    """Amounts of one kind, each of which only sentence `a`, or only sentence `b`, states."""

    kind: str
    a: tuple[str, ...]
    b: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Pair(Alignment):
    """With the amounts in which the two sentences differ."""

    quantities: list[Quantities] = field(default_factory=list)

    @classmethod
    def of(cls, found: Comparison, pair: Alignment) -> Self:
        differing = differing_quantities(found.language, found.a[pair.a].text, found.b[pair.b].text)
        quantities = [Quantities(*difference) for difference in differing]
        return cls(pair.a, pair.b, pair.weight, pair.agrees, pair.confidence, quantities)


@dataclass(frozen=True, slots=True)
class ComparisonPayload:
    """Why B is or is not like A. Pairs, `only_a` and `only_b` hold positions in `a` and `b`.

    `conflicts` possibly give opposite answers. `generated` is a model's reason, and no quotation.
    """

    language: str
    verdict: Verdict
    score: float
    parts: dict[str, float]
    summary: str
    shared_basis: list[SharedBasis]
    a: list[Sentence]
    b: list[Quotation]
    conflicts: list[Pair]
    alignments: list[Pair]
    only_a: list[int]
    only_b: list[int]
    passage: Quotation | None
    generated: Generated | None

    @classmethod
    def of(cls, found: Comparison, b: Case, source: Citation | None = None) -> Self:
        return cls(
            language=found.language,
            verdict=found.verdict,
            score=found.score,
            parts=found.parts,
            summary=found.summary,
            shared_basis=found.shared_basis,
            a=found.a,
            b=[Quotation.at(b, one).cited(source if one.rationale else None) for one in found.b],
            conflicts=[Pair.of(found, pair) for pair in found.conflicts],
            alignments=[Pair.of(found, pair) for pair in found.alignments],
            only_a=found.only_a,
            only_b=found.only_b,
            passage=Quotation.at(b, found.passage).cited(source) if found.passage else None,
            generated=found.generated,
        )


@dataclass(frozen=True, slots=True)
class Finding:
    """An outcome or a figure of a case's details, with the words that it was read from.

    `asked` is the query's own figure, for a measure. `value` is None if the case states none.
    """

    name: str
    value: str | float | None
    unit: str
    quotations: list[Quotation]
    defendant: str | None
    asked: Measure | None


@dataclass(frozen=True, slots=True)
class HitPayload:
    """A case that was found. In its explanation, A is the query and B the case.

    `passage` is the court's answer to the query. `holding`, `ruling` and `upheld` quote the spans that have
    those names in `details`.
    """

    id: str
    score: float
    matched_by: MatchedBy
    title: str
    citation: str | None
    cited_by: int | None
    metadata: dict[str, Any]
    details: Details | None
    passage: Quotation | None
    holding: Quotation | None
    ruling: Quotation | None
    upheld: Quotation | None
    flags: list[Flag]
    related: list[Related]
    duplicates: list[str]
    series: list["HitPayload"]
    explanation: ComparisonPayload | None
    findings: list[Finding]

    @classmethod
    def of(cls, hit: Hit, asked: Sequence[Measure] = ()) -> "HitPayload":
        def quoted(name: str, voice: Voice) -> Quotation | None:
            span = hit.details and getattr(hit.details, name)
            return Quotation.of(hit.case, span, voice).cited(source) if span else None

        found, source = hit.explanation, Citation.of(hit.case, hit.details)
        return cls(
            id=hit.id,
            score=hit.score,
            matched_by=hit.matched_by,
            title=hit.case.title,
            citation=source.at(Location()) if source else None,
            cited_by=hit.cited_by,
            metadata=dict(hit.case.metadata),
            details=hit.details,
            passage=Quotation.at(hit.case, hit.passage).cited(source) if hit.passage else None,
            holding=quoted("holding", "court"),
            ruling=quoted("ruling", "court"),
            upheld=quoted("upheld", "lower_court"),
            flags=hit.flags,
            related=hit.related,
            duplicates=hit.duplicates,
            series=[cls.of(member, asked=asked) for member in hit.series],
            findings=[
                Finding(
                    name, value, unit, [Quotation.of(hit.case, *at).cited(source) for at in places], who, own
                )
                for name, value, unit, places, who, own in (
                    readings(hit.details, asked) if hit.details else ()
                )
            ],
            explanation=None if found is None else ComparisonPayload.of(found, hit.case, source),
        )

    @property
    def is_judged(self) -> bool:
        """Whether to show its verdict. A case that has the very words asked for is not "not similar"."""
        found = self.explanation
        return found is not None and (self.matched_by == "similarity" or found.verdict != "mismatch")


@dataclass(frozen=True, slots=True)
class ResultsPayload:
    """Hits, best first; what the user should know about them; and the same hits by authority.

    `notice_codes` has a code for each notice. Each of `causes` has a name that the filter `cause` takes.
    """

    hits: list[HitPayload]
    notices: list[Notice]
    notice_codes: list[str]
    causes: list[Cause]
    groups: list[AuthorityGroup]
    standing_notice: dict[str, str]
    measures: tuple[Measure, ...] = ()

    @classmethod
    def of(cls, results: Results) -> Self:
        hits = [HitPayload.of(hit, results.measures) for hit in results.hits]
        codes = [notice.code for notice in results.notices]
        return cls(
            hits, results.notices, codes, results.causes, results.groups, standing_notice(), results.measures
        )

    @property
    def language(self) -> str:
        """That of the hits, in which they are best described."""
        return next((hit.details.language for hit in self.hits if hit.details), "en")


@dataclass(frozen=True, slots=True)
class OutcomesPayload:
    """What became of the similar `cases`, one for each dispute. `tally` is null if too few can be read.

    `unreadable` of the cases have no known outcome. `folded` further judgments were members of a series, or
    other instances. `measures` are the query's own quantities.
    """

    language: str
    tally: Tally | None
    cases: list[HitPayload]
    unreadable: int
    folded: int
    measures: tuple[Measure, ...]
    notices: list[Notice]
    notice_codes: list[str]
    caveat: dict[str, str]

    @classmethod
    def of(cls, found: Outcomes) -> Self:
        return cls(
            language=found.language,
            tally=found.tally,
            cases=[HitPayload.of(hit, asked=found.measures) for hit in found.cases],
            unreadable=found.unreadable,
            folded=found.folded,
            measures=found.measures,
            notices=found.notices,
            notice_codes=[notice.code for notice in found.notices],
            caveat={language: found.caveat.in_language(language) for language in LANGUAGE_NAMES},
        )


@dataclass(frozen=True, slots=True)
class CitingPayload:
    """The stored cases that cite one, newest first."""

    cases: list[Citing]
