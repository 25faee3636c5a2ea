"""An existing index's fields: their types, and the filter that each serves."""

from collections.abc import Mapping
from typing import Any, Literal

from legalretrieve_indexer.backends.cluster.dialects import Json
from legalretrieve_indexer.backends.existing.query import SourceFilter, paths_to
from legalretrieve_indexer.filtering.ranges import RANGE_FIELDS
from legalretrieve_indexer.filters import CHOICES, NAMED_FIELDS
from legalretrieve_reranker.errors import Error

Kind = Literal["text", "keyword", "number", "date", "boolean", "flat", "vector"]

METADATA = "metadata."
MIN_VECTOR_LENGTH = 32
_TYPES: dict[Kind, str] = {
    "text": "text match_only_text semantic_text search_as_you_type annotated_text pattern_text",
    "keyword": "keyword constant_keyword wildcard",
    "number": "long integer short byte unsigned_long double float half_float scaled_float",
    "date": "date date_nanos",
    "boolean": "boolean",
    "flat": "flattened flat_object",
    "vector": "dense_vector sparse_vector knn_vector rank_features rank_vectors binary",
}
_KINDS = {type: kind for kind, types in _TYPES.items() for type in types.split()}
_FILTERED: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys((*NAMED_FIELDS, *CHOICES), ("keyword",)),
    **dict.fromkeys((*RANGE_FIELDS, "year"), ("number",)),
    "date": ("date",),
}


class UserFields:
    """The fields that `_field_caps` reports. `names` gives the field for the title and for some filters."""

    def __init__(self, where: str, capabilities: Json, text: str, names: Mapping[str, str]) -> None:
        self._where, self._fields, self._names = where, capabilities["fields"], dict(names)
        self.indices: list[str] = capabilities["indices"]
        self.text, self.title = text, names.get("title")
        self.vectors = [field for field in self._fields if "vector" in self._kinds(field)]
        for field in (text, self.title):
            if field is not None and self.kind(field) not in ("text", "keyword"):
                raise Error(f"the index at {where} has no text field {field!r}")
        for name in names.keys() - {"title"}:
            if name not in _FILTERED and not name.startswith(METADATA):
                raise Error(f"cannot map {name!r}: choose from title, {', '.join(_FILTERED)}, {METADATA}KEY")
            self.filtered(name, SourceFilter())

    def kind(self, field: str) -> Kind | None:
        """Return the field's kind, or None if there is no such field or the indices disagree on it."""
        holders = paths_to(field)[:-1]
        if nested := [path for path in holders if "nested" in self._fields.get(path, {})]:
            raise Error(
                f"the field {field!r} cannot be used, since {nested[0]!r} is nested; "
                "copy it to a field outside with copy_to"
            )
        if any(self._kinds(path) == {"flat"} for path in holders):
            return "keyword"
        kind, *others = self._kinds(field) or {None}
        return None if others else kind

    def require_words(self) -> None:
        """Raise unless the text can be searched by its words."""
        if self.kind(self.text) != "text" or not self._is_indexed(self.text):
            raise Error(
                f"the field {self.text!r} of the index at {self._where} is not indexed as text, so it cannot "
                "be searched by words; name another, or give query DSL that finds the candidates"
            )

    def has(self, name: str) -> bool:
        return name in self._names or name in self._fields

    def filtered(self, name: str, source: SourceFilter) -> tuple[str, Kind | None]:
        """Return the field for a filter, with its kind: the one that is mapped, or else its namesake.

        A filter tells what a field holds, so one that `source` hides has to be mapped.
        """
        kinds = _FILTERED.get(name, ("keyword", "number", "boolean"))
        field = self._names.get(name, name.removeprefix(METADATA))
        if name in self._names or (source.shows(field) and not field.startswith("_")):
            # Among words, Virginia would match West Virginia. So a text field needs a keyword beside it.
            parts = [other for other in self._fields if other.rpartition(".")[0] == field]
            for exact in sorted(parts) if self.kind(field) == "text" else [field]:
                if (kind := self.kind(exact)) in kinds and self._is_indexed(exact):
                    return exact, kind
        raise Error(
            f"the filter {name} cannot be applied: the index has no {' or '.join(kinds)} field {field!r} "
            f"to filter by; name one with --map {name}=FIELD"
        )

    def _kinds(self, field: str) -> set[Kind | None]:
        return {_KINDS.get(type) for type in self._fields.get(field, {})}

    def _is_indexed(self, field: str) -> bool:
        return all(about["searchable"] for about in self._fields.get(field, {}).values())


def without_vectors(value: Any) -> Any:
    """Drop the vectors that a mapping knows only as numbers, or not at all."""
    if isinstance(value, dict):
        return {key: without_vectors(item) for key, item in value.items() if not _is_vector(item)}
    return list(map(without_vectors, value)) if isinstance(value, list) else value


def _is_vector(value: object) -> bool:
    if not isinstance(value, list):
        return False
    is_numbers = len(value) >= MIN_VECTOR_LENGTH and all(isinstance(item, int | float) for item in value)
    return is_numbers or any(map(_is_vector, value))
