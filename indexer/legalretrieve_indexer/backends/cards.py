"""A case's card, which is all that is stored of it but text and features, and its facets for filters."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, Literal, NamedTuple, Self

from legalretrieve_indexer.authority.overruling import Overruling
from legalretrieve_indexer.filtering import spelling
from legalretrieve_indexer.filtering.clauses import parts_of
from legalretrieve_indexer.filtering.ranges import figure_keys
from legalretrieve_indexer.ingest.records import CaseRecord, digest_of
from legalretrieve_reranker.details import Details, number_keys
from legalretrieve_reranker.details.supplied import cause_paths

CLOSED_FIELDS = ("level", "case_type", "document_type", "procedure", "publication")
FACET_FIELDS = (
    *CLOSED_FIELDS,
    *("language", "year", "jurisdiction_name", "court_name", "cause_name"),  # as they are shown
    *("date", "jurisdiction", "court", "cause", "statute", "metadata", "link"),
    *("outcome", "penalty", "disposition", "figure", "part"),
)
UNKNOWN = ""
_SUFFIX = re.compile("之[一二三四五六七八九十]+")

Facets = dict[str, list[str]]
LinkKind = Literal["is", "cites", "reviews", "text", "number", "parties", "overrules"]


class Card(NamedTuple):
    """A case's summary. `marks` are the links that a copy may share; the first is that of its text."""

    id: str
    digest: str
    title: str
    marks: list[str]
    details: Details
    parties: tuple[str, ...] = ()
    overrulings: tuple[Overruling, ...] = ()

    def links(self) -> list[str]:
        details = self.details
        return [
            *self.marks,
            *links("is", details.keys),
            *links("cites", details.cited_keys),
            *links("reviews", details.reviewed_keys),
            *links("parties", self.parties),
            *links("overrules", [one.key for one in self.overrulings]),
        ]

    def to_bytes(self) -> bytes:
        return json.dumps([*self[:4], self.details.to_dict(), *self[5:]], ensure_ascii=False).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        id, digest, title, marks, details, *rest = json.loads(data)
        parties, overrulings = rest or ((), ())  # format 1 has neither
        said = tuple(Overruling(*one) for one in overrulings)
        return cls(id, digest, title, marks, Details.from_dict(details), tuple(parties), said)


def links(kind: LinkKind, keys: tuple[str, ...] | list[str]) -> list[str]:
    return [f"{kind}:{key}" for key in keys]


def card_of(record: CaseRecord, details: Details) -> Card:
    case = record.case
    marks = links("text", [digest_of("".join(case.text.split()))[:20]]) + links("number", _numbers(details))
    return Card(case.id, record.digest, case.title, marks, details)


def facets_of(card: Card, metadata: Mapping[str, Any]) -> Facets:
    """Return a case's values by field. Each field has at least one, if only `UNKNOWN`."""
    details = card.details
    places = details.jurisdiction, details.region if details.jurisdiction == "China" else None
    values: dict[str, list[Any]] = {
        **{name: [getattr(details, name)] for name in (*CLOSED_FIELDS, "language", "date")},
        "year": [details.date and details.date[:4]],
        "jurisdiction_name": [details.jurisdiction],
        "court_name": [details.court],
        "cause_name": list(details.causes),
        "jurisdiction": [spelling.jurisdiction_key(place) for place in places if place],
        "court": spelling.court_keys(details),
        "cause": [
            key for name in chain(details.causes, *cause_paths(metadata)) for key in spelling.cause_keys(name)
        ],
        "statute": [key for name in details.statutes for key in spelling.statute_keys(name)],
        "metadata": list(metadata_keys(metadata)),
        "link": card.links(),
        "outcome": [
            details.outcome,
            *("convicted" if one.convicted else "acquitted" for one in details.defendants),
            *("probation" for one in details.defendants if one.probation_months),
        ],
        "penalty": [one.penalty for one in details.defendants],
        "disposition": [details.disposition],
        "figure": list(figure_keys(details)),
        "part": [part for part, spans in parts_of(details).items() if spans],
    }
    return {field: list(dict.fromkeys(filter(None, found))) or [UNKNOWN] for field, found in values.items()}


def _numbers(details: Details) -> list[str]:
    """Return keys for a number with its court, or for a guiding case. Anonymised numbers have none."""
    found = [] if details.guiding_number is None else [f"guiding {details.guiding_number}"]
    if (number := details.number) and details.court:
        place = spelling.court_keys(details)[-1] + "".join(_SUFFIX.findall(number))
        found += [f"{key} {place}" for key in number_keys(number)]
    return [digest_of(name)[:20] for name in found]


def metadata_keys(metadata: Mapping[str, Any]) -> Iterator[str]:
    for name, value in metadata.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str | int | float) and str(item).strip():
                yield spelling.metadata_key(name)
                yield spelling.metadata_key(name, item)
