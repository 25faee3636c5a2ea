"""A filter that is forced on a caller, and what it asks of the cases that the caller adds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from legalretrieve_indexer.backends.base import View
from legalretrieve_indexer.backends.cards import Facets, metadata_keys
from legalretrieve_indexer.filtering import spelling
from legalretrieve_indexer.filtering.resolve import selection_of
from legalretrieve_indexer.filtering.selection import Condition, Selection
from legalretrieve_indexer.filters import Filters, Scalar
from legalretrieve_indexer.ingest.records import digest_of
from legalretrieve_reranker.errors import Error


def check_forced(filters: Filters | None) -> None:
    """Raise `Error` unless an index can be confined by these filters."""
    if filters is None or filters == Filters():
        raise Error("the filter is blank, and would let every case through")
    # Only reading every text could count the cases that have a phrase.
    if filters.required or filters.excluded:
        raise Error("an index cannot be confined by phrases; give its cases metadata to filter by")


@dataclass(frozen=True, slots=True)
class Confinement:
    """The `conditions` that a case inside must meet. Each depends on that case alone.

    `stamps` is the metadata that every case inside has. The ids of new cases start with `prefix`.
    """

    conditions: tuple[Condition, ...]
    stamps: Mapping[str, Scalar]
    prefix: str

    @classmethod
    def of(cls, filters: Filters, view: View) -> Self:
        selection, _ = selection_of(filters, view, whole_names=True)
        check_forced(filters)
        stamps = {
            name: values[0]
            for name, values in filters.metadata.items()
            if isinstance(values, tuple) and len(values) == 1
        }
        spelled = sorted(repr((one.field, sorted(one.values), one.span)) for one in selection.conditions)
        forced = tuple(one._replace(forced=True) for one in selection.conditions)
        return cls(forced, stamps, f"{digest_of(''.join(spelled))[:8]}/")

    def narrow(self, selection: Selection) -> Selection:
        return replace(selection, conditions=(*selection.conditions, *self.conditions))

    def stamped(self, metadata: Mapping[str, Any]) -> dict[str, Any]:
        """Add the stamps that the metadata has no value for. A DOCX file, say, cannot name its client."""
        own = set(metadata_keys(metadata))
        lacking = {
            name: value for name, value in self.stamps.items() if spelling.metadata_key(name) not in own
        }
        return {**metadata, **lacking}

    def takes(self, facets: Facets, metadata: Mapping[str, Any]) -> bool:
        """Tell whether a new case is inside, and cannot also show up for another client or office."""
        entries = [set(metadata_keys({name: value})) for name, value in metadata.items()]
        return all(
            condition.holds(facets[condition.field])
            and all(
                keys <= {condition.known, *condition.values} for keys in entries if condition.known in keys
            )
            for condition in self.conditions
        )
