"""The details of one case. `None` or an empty tuple means unknown."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from legalretrieve_reranker.text.language import Span, Voice

# China has the first four; elsewhere a court is "supreme", "appellate" or "trial".
Level = Literal["supreme", "high", "intermediate", "basic", "appellate", "trial"]
CaseType = Literal["civil", "criminal", "administrative", "enforcement", "compensation"]
DocumentType = Literal["judgment", "order", "mediation", "decision", "notice"]
Procedure = Literal["first_instance", "appeal", "retrial", "sentence_review", "enforcement"]
Publication = Literal["guiding", "gazette", "typical", "reference", "published", "unpublished"]
# What became of the decision under review. "varied" is any outcome between the first two, and
# "dismissed" an appeal turned away where that need not mean affirmed.
Disposition = Literal["affirmed", "reversed", "varied", "dismissed", "withdrawn"]
Extent = Literal["wholly", "partly"]
Side = Literal["claimant", "respondent"]
Outcome = Literal["granted", "partly", "denied"]
# Heaviest first. A "reprieve" is a suspended death sentence, and "surveillance" (管制) is served at home.
Penalty = Literal["death", "reprieve", "life", "imprisonment", "detention", "surveillance", "fine", "exempt"]
MeasureName = Literal["blood_alcohol", "amount", "principal", "drug_weight", "disability_grade"]
EXTENTS: dict[Disposition | None, Extent] = {"reversed": "wholly", "varied": "partly"}


@dataclass(frozen=True, slots=True)
class Court:
    """A court's place in its hierarchy. `region` is a Chinese province or a US federal circuit."""

    name: str
    level: Level | None = None
    jurisdiction: str | None = None
    region: str | None = None
    country: str | None = None


@dataclass(frozen=True, slots=True)
class Defendant:
    """A person whom this ruling convicts or acquits. `sentence` spans their own order, and no one else's.

    `months` is the term to be served for all the charges together, and `fine` is in yuan.
    """

    name: str
    charges: tuple[str, ...]
    sentence: Span
    convicted: bool
    penalty: Penalty | None = None
    months: float | None = None
    probation_months: float | None = None
    fine: float | None = None
    penalty_span: Span | None = None  # also of `months`
    probation_span: Span | None = None
    fine_span: Span | None = None


@dataclass(frozen=True, slots=True)
class Measure:
    """A quantity on which cases of its kind turn. `unit` is mg/100ml, g, a currency, or empty for a grade."""

    name: MeasureName
    value: float
    unit: str
    span: Span
    voice: Voice | None = None


@dataclass(frozen=True, slots=True)
class Review:
    """An earlier instance of the same dispute. `set_aside` is None unless the ruling plainly does so.

    `court` is the court that gave it, where the text names one beside the number.
    """

    number: str
    key: str
    set_aside: Extent | None = None
    court: str | None = None


@dataclass(frozen=True, slots=True)
class Details:
    """The details of a case.

    Spans are offsets into the case's text. `date` is ISO and may lack the day or the month. `keys` find
    this case, and `cited_keys` the cases it cites; compare them with `reference_keys`. `upheld` spans the
    order below when the ruling affirms it without repeating it. `outcome` is how the original claim stands
    after this ruling, and `award` the total of the fixed sums due to the claimant.
    """

    language: str
    number: str | None = None
    guiding_number: int | None = None
    citations: tuple[str, ...] = ()
    court: str | None = None
    level: Level | None = None
    jurisdiction: str | None = None
    region: str | None = None
    date: str | None = None
    case_type: CaseType | None = None
    document_type: DocumentType | None = None
    procedure: Procedure | None = None
    causes: tuple[str, ...] = ()
    statutes: tuple[str, ...] = ()
    cited_cases: tuple[str, ...] = ()
    publication: Publication | None = None
    source: str | None = None
    holding: Span | None = None
    ruling: Span | None = None
    disposition: Disposition | None = None
    upheld: Span | None = None
    defendants: tuple[Defendant, ...] = ()
    reviews: tuple[Review, ...] = ()
    keys: tuple[str, ...] = ()
    cited_keys: tuple[str, ...] = ()
    reasoning: tuple[Span, ...] = ()
    outcome: Outcome | None = None
    outcome_spans: tuple[Span, ...] = ()
    demand_span: Span | None = None  # an item of the prayer, if only that shows the claim partly granted
    award: float | None = None
    currency: str | None = None
    award_spans: tuple[Span, ...] = ()
    measures: tuple[Measure, ...] = ()

    @property
    def reviewed_keys(self) -> tuple[str, ...]:
        return tuple(review.key for review in self.reviews)

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as values that JSON can hold."""
        # `asdict` would copy every string and number, which takes ten times as long.
        values = {name: getattr(self, name) for name in self.__slots__}
        return values | {
            name: tuple(map(asdict, values[name])) for name in ("defendants", "reviews", "measures")
        }

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Rebuild details from `to_dict`, also after a passage through JSON."""
        fields = _with_tuples(values)
        # Format 1 marks an acquittal only by the lack of charges.
        people = ({"convicted": bool(one["charges"]), **one} for one in values["defendants"])
        fields["defendants"] = tuple(Defendant(**_with_tuples(one)) for one in people)
        fields["reviews"] = tuple(Review(**one) for one in values["reviews"])
        fields["measures"] = tuple(Measure(**_with_tuples(one)) for one in values.get("measures", ()))
        for name in "reasoning", "outcome_spans", "award_spans":
            fields[name] = tuple(map(tuple, values.get(name, ())))
        return cls(**fields)


def _with_tuples(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}


@dataclass(frozen=True, slots=True, order=True)
class Group:
    """A heading under which hits are listed, lowest `order` first. `label` is by language code."""

    order: int
    name: str
    label: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Flag:
    """A reason to doubt that a case still stands. `message` is by language code."""

    kind: Literal["withdrawn", "replaced_statute", "set_aside", "overruled"]
    message: Mapping[str, str]

    @property
    def is_note(self) -> bool:
        """Whether the flag is a note and no warning: a case on a replaced statute mostly still stands."""
        return self.kind == "replaced_statute"
