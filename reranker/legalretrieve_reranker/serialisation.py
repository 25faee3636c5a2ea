"""Records as JSON, for `--json` and for the service's responses."""

import json
from dataclasses import fields, make_dataclass
from functools import cache, cached_property
from inspect import getmembers
from typing import Any, TypeVar, get_type_hints

T = TypeVar("T")
NOT_IN_JSON = {"json": False}  # a field's metadata


class derived(cached_property[T]):  # noqa: N801
    """A field of a record that is worked out when it is first read. The record's JSON has it."""


class Derives:
    """The base of records with `derived` fields. It tells the service's schema what their JSON holds."""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> object:
        return handler.generate_schema(_as_plain_dataclass(source))


def to_json(record: object) -> str:
    """Write a result, or a list or dictionary of results, as one line of JSON.

    Raises `TypeError` for a value that is no record and that JSON cannot hold.
    """
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"), default=_fields_of)


def _fields_of(record: Any) -> dict[str, Any]:
    """Return a record's fields without the copies of `asdict`: an answer can quote thousands of sentences."""
    return {name: getattr(record, name) for name in _field_names(record.__class__)}


@cache
def _field_names(kind: Any) -> list[str]:
    return [one.name for one in fields(kind) if one.metadata != NOT_IN_JSON] + list(_derived_fields(kind))


def _derived_fields(kind: Any) -> dict[str, derived[Any]]:
    return dict(getmembers(kind, lambda member: isinstance(member, derived)))


@cache
def _as_plain_dataclass(kind: Any) -> type:
    types = get_type_hints(kind) | {
        name: get_type_hints(member.func)["return"] for name, member in _derived_fields(kind).items()
    }
    typed = [(name, types[name]) for name in _field_names(kind)]
    return make_dataclass(kind.__name__, typed, namespace={"__doc__": kind.__doc__})
