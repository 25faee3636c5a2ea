"""Details from a case's metadata. A value that cannot be understood counts as absent."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from legalretrieve_reranker.details.dates import iso_date
from legalretrieve_reranker.details.vocabulary import term

_LONGEST_VALUE = 1000
# Not the sign in "Theft > $500".
_STEP = re.compile(r"(?:-?[>＞]+|[→»])(?!\s*[\d$£€=])|(?<=纠纷)/|(?<=^[民刑]事)/")
_COUNTRIES = {
    "China": "china|cn|prc|中国|中华人民共和国",
    "United States": r"united states(?: of america)?|u\.?s\.?a?\.?|federal|美国",
    "United Kingdom": r"united kingdom|u\.?k\.?|gb(?:-\w+)?|英国",
    "India": "india|印度",
}


def supplied(metadata: object) -> dict[str, Any]:
    """Return values for fields of `Details`, without the unknown ones."""
    if not isinstance(metadata, Mapping):
        return {}
    given = {name: _text(metadata.get(name)) for name in ("source", "number", "court", "jurisdiction")}
    fields: dict[str, Any] = given | {
        "jurisdiction": _country(given["jurisdiction"]),
        "date": iso_date(_text(metadata.get("date"))),
        "citations": _texts(metadata.get("citations")),
        "causes": tuple(dict.fromkeys(path[-1] for path in cause_paths(metadata))),
        # Exports write 民事一审 for the procedure.
        "case_type": term("case_type", _text(metadata.get("case_type")) or _text(metadata.get("procedure"))),
    }
    for name in "procedure", "document_type", "publication":
        fields[name] = term(name, _text(metadata.get(name)))
    return {name: value for name, value in fields.items() if value}


def cause_paths(metadata: Mapping[str, Any]) -> list[list[str]]:
    """Return each cause, after the classes that an export puts before it: 民事>合同纠纷>买卖合同纠纷."""
    return [path for cause in _texts(metadata.get("cause")) if (path := cause_path(cause))]


def cause_path(cause: str) -> list[str]:
    return [step.strip() for step in _STEP.split(cause) if step.strip()]


def _country(jurisdiction: str) -> str:
    known = (name for name, spellings in _COUNTRIES.items() if re.fullmatch(spellings, jurisdiction.lower()))
    return next(known, jurisdiction)


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | date):
        return ""
    return " ".join(str(value)[:_LONGEST_VALUE].split())


def _texts(value: object) -> tuple[str, ...]:
    values = value if isinstance(value, list | tuple) else _text(value).replace("；", ";").split(";")
    return tuple(dict.fromkeys(filter(None, map(_text, values))))
