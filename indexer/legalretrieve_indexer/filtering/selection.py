"""Filters in the terms of stored facets, which is all that a backend sees of them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from legalretrieve_indexer.filtering.clauses import Clause
from legalretrieve_indexer.filtering.phrases import Phrase
from legalretrieve_reranker.details import Details


class Condition(NamedTuple):
    """A test that `field` has one of `values`, or a value in the inclusive `span`.

    The field is unknown if its value is `UNKNOWN` or, where `known` is given, if it lacks that value.
    A case that fails a `forced` condition is never counted as unknown.
    """

    field: str
    values: list[str]
    span: tuple[str, str] | None = None
    known: str | None = None
    forced: bool = False

    def holds(self, own: Iterable[str]) -> bool:
        """Test a case that has these values of the field."""
        return any(
            value in self.values or (self.span and self.span[0] <= value <= self.span[1]) for value in own
        )


@dataclass(frozen=True, slots=True)
class Selection:
    conditions: tuple[Condition, ...] = ()
    required: tuple[Clause, ...] = ()
    excluded: tuple[Clause, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.conditions or self.required or self.excluded)

    @property
    def is_placed(self) -> bool:
        return any(clause.is_placed for clause in (*self.required, *self.excluded))

    @property
    def phrases_key(self) -> Hashable:
        return tuple(tuple(clause.key for clause in own) for own in (self.required, self.excluded))

    def linked(self, links: Iterable[str]) -> Self:
        """Keep only the cases that have one of these links."""
        return replace(self, conditions=(Condition("link", list(links)), *self.conditions))

    def having(self, phrases: Iterable[Phrase]) -> Self:
        return replace(self, required=(*(Clause(((phrase,),)) for phrase in phrases), *self.required))

    def admits(self, text: bytes, details: Details | None) -> bool:
        """Test a text, in UTF-8, by the phrase filters. They need its details if `is_placed`."""
        return all(clause.holds(text, details) for clause in self.required) and not any(
            clause.holds(text, details) for clause in self.excluded
        )


EVERYTHING = Selection()
