"""The records that cross the public interface."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, cast

from legalretrieve_reranker.serialisation import Derives, derived
from legalretrieve_reranker.text.location import Location, QuotedText

Rationale = Literal["circumstance", "element", "dispute"]
Verdict = Literal["match", "partial", "mismatch"]
Voice = Literal["court", "party", "evidence", "lower_court", "separate_opinion"]
BasisKind = Literal["charge", "cause", "statute", "case"]
_NO_SOURCE = QuotedText("")
BRIEF_PAIRS = 5  # of each kind


@dataclass(frozen=True, slots=True)
class Case:
    """A judgment as the user supplied it. `metadata` holds anything that JSON can."""

    id: str
    text: str = field(repr=False)
    title: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Basis:
    """A charge, cause of action, statute or cited case, under one name however the text spells it."""

    kind: BasisKind
    name: str


@dataclass(frozen=True)  # with slots, a pickled `Quotation` would lose its source
class Sentence:
    """An exact quotation: `original[start:end] == text`."""

    start: int
    end: int
    text: str
    rationale: Rationale | None
    voice: Voice | None = None  # who says it; None if the text does not tell


@dataclass(frozen=True)
class Quotation(Sentence, Derives):
    """Words of a case, with the paragraph and page on which they start, if the source numbers them.

    `citation` is the case's, with that pin cite. It is None if the case has no number or citation.
    """

    _source: InitVar[QuotedText] = _NO_SOURCE

    def __post_init__(self, _source: QuotedText) -> None:
        # As a field, the whole case would be copied and compared with each of its sentences.
        vars(self)["_source"] = _source

    @classmethod
    def of(cls, source: QuotedText, span: tuple[int, int], voice: Voice | None) -> Self:
        return cls(*span, source.text[slice(*span)], None, voice, source)

    @property
    def source(self) -> QuotedText:
        return cast(QuotedText, vars(self)["_source"])

    @derived
    def paragraph(self) -> str | None:
        return self._place.paragraph

    @derived
    def page(self) -> str | None:
        return self._place.page

    @derived
    def citation(self) -> str | None:
        return self.source.cite(self._place)

    @cached_property
    def _place(self) -> Location:
        return self.source.locate(self.start)


def starts_in(sentence: Sentence, passage: Sentence | None) -> bool:
    return passage is not None and passage.start <= sentence.start < passage.end


@dataclass(frozen=True, slots=True)
class Quantities:
    """Amounts of one kind, each of which only sentence `a`, or only sentence `b`, states."""

    kind: str  # money, weight, length, area, duration, age, percentage, concentration or count
    a: tuple[str, ...]
    b: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Alignment:
    """Positions of two sentences on the same point, and what they add to the score's logit.

    `agrees` is None if we cannot tell which way they go, or one only asks. It is False in a conflict.
    """

    a: int
    b: int
    weight: float
    agrees: bool | None = None
    confidence: float = 1.0  # that they are on one point
    quantities: list[Quantities] = field(default_factory=list, hash=False)  # those in which they differ


@dataclass(frozen=True, slots=True)
class SharedBasis:
    """A legal basis that case B states and that text A states too or, if `predicted`, only suggests."""

    kind: BasisKind
    name: str
    predicted: bool


@dataclass(frozen=True, slots=True)
class Statement:
    """A charge or a point, and the sentences that find it. A case with none lacks it."""

    text: str
    a: list[int]
    b: list[int]


@dataclass(frozen=True, slots=True)
class Generated:
    """A reason for `verdict` that a model composed of `statements`. It is no quotation, and may be wrong.

    `probabilities` are the matcher's own estimate, which sets neither the score nor the verdict.
    """

    verdict: Verdict
    probabilities: dict[Verdict, float]
    text: str
    statements: list[Statement]


@dataclass(frozen=True, slots=True)
class Comparison:
    """An explanation of why text B is or is not like text A.

    `parts` holds `baseline`, `words`, `passages`, `related_words`, `legal_basis`, `whole_case`, `alignments`,
    `conflicts`, `loose_matches` and, with a transformer, `encoder`; `score == sigmoid(sum(parts.values()))`.
    The weights of `alignments` and `conflicts` add up to the parts of those names; `loose_matches` comes from
    sentences that are related, but not closely enough to be quoted as one point.
    """

    language: str
    verdict: Verdict
    score: float
    parts: dict[str, float]
    summary: str
    shared_basis: list[SharedBasis]
    a: list[Sentence]
    b: list[Quotation]
    alignments: list[Alignment]
    conflicts: list[Alignment] = field(default_factory=list)  # one point, opposite answers
    # Positions of the rationales for which a search of the whole other text found no counterpart.
    only_a: list[int] = field(default_factory=list)
    only_b: list[int] = field(default_factory=list)
    passage: Quotation | None = None  # the sentence or few of B in which its court answers A
    generated: Generated | None = None  # only `compare` gives it

    def brief(self) -> Self:
        """Return a copy with the verdict, the passage and the surest pairs.

        `a` and `b` keep only those pairs' sentences.
        """
        alignments, conflicts = self.alignments[:BRIEF_PAIRS], self.conflicts[:BRIEF_PAIRS]
        a = sorted({pair.a for pair in alignments + conflicts})
        b = sorted({pair.b for pair in alignments + conflicts})

        def renumbered(pairs: list[Alignment]) -> list[Alignment]:
            return [replace(pair, a=a.index(pair.a), b=b.index(pair.b)) for pair in pairs]

        return replace(
            self,
            a=[self.a[at] for at in a],
            b=[self.b[at] for at in b],
            alignments=renumbered(alignments),
            conflicts=renumbered(conflicts),
            only_a=[],
            only_b=[],
            generated=None,
        )


@dataclass(frozen=True, slots=True)
class Plan:
    """The transport plan: `mass[i][j]` goes from sentence `a[i]` of A to sentence `b[j]` of B, 1 in all."""

    a: list[int]
    b: list[int]
    mass: list[list[float]]


@dataclass(frozen=True, slots=True)
class Ranked:
    """A document's position in the input, and its score."""

    index: int
    score: float
