"""A case as a document in a cluster."""

import base64
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, get_args

from legalretrieve_indexer.authority.ranks import authority_rank
from legalretrieve_indexer.backends.base import AnalysedCase, decoding, document_tokens
from legalretrieve_indexer.backends.cards import Card
from legalretrieve_indexer.backends.cluster.dialects import Dialect, Json
from legalretrieve_indexer.backends.cluster.mapping import (
    MAX_FILTER_CHARACTERS,
    MEASURED_TEXTS,
    NAMED_DETAILS,
    QUOTED_DETAILS,
)
from legalretrieve_indexer.filtering.phrases import phrase_form
from legalretrieve_indexer.ingest.origins import Origin, file_named_in, file_of
from legalretrieve_indexer.ingest.records import CaseRecord, record_of
from legalretrieve_reranker.details import Details
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.records import Case, Rationale

ORIGIN_FIELDS = ("digest", "file", "details.source")
CASE_FIELDS = ("id", "language", "text", "title", "metadata", "metadata_json", "digest", "fingerprint")


def document_of(entry: AnalysedCase, dialect: Dialect) -> Json:
    from legalretrieve_reranker.features.tagger import RATIONALES

    record, features, card = entry.record, entry.features, entry.card
    case = record.case
    rationales: dict[str, list[str]] = {}
    for (start, end), label in zip(features.spans.tolist(), features.labels.tolist(), strict=True):
        if kind := RATIONALES[label]:
            rationales.setdefault(kind, []).append(case.text[start:end])
    metadata = _filterable(case.metadata)
    return ({"metadata": metadata} if metadata else {}) | {
        "id": case.id,
        "title": case.title,
        "text": case.text,
        "metadata_json": record.metadata,
        "file": file_of(record),
        "digest": record.digest,
        "fingerprint": record.fingerprint,
        "language": features.language,
        "basis": [item.name for item in features.basis],
        "details": _shown(card.details, case.text),
        "rationales": rationales,
        "rationale_counts": {kind: len(rationales.get(kind, ())) for kind in get_args(Rationale)},
        "analysed_length": sum(len(getattr(case, name)) for name in MEASURED_TEXTS),
        "sentence_count": len(features.spans),
        "rationale_count": sum(map(len, rationales.values())),
        "profile": base64.b64encode(entry.packed.features).decode(),
        "card": base64.b64encode(entry.packed.card).decode(),
        "precedence": -authority_rank(card.details),
        "facets": entry.packed.facets,
        # The spaces let the last characters begin a gram too. No phrase ends in one.
        f"phrases_{features.language}": phrase_form(case.text)
        + " " * (LANGUAGES[features.language].gram_length - 1),
        f"terms_{features.language}": document_tokens(features),
        f"vector_{features.language}": dialect.value(features.vector),
    }


def record_from(id: str, source: Json) -> CaseRecord | None:
    """Read the case from `CASE_FIELDS`, with any edits. Return None if they no longer make a case."""
    with suppress(Error), decoding():
        if source["id"] == id and source["language"] and source["digest"]:
            metadata = _with_edits(json.loads(source["metadata_json"]), source.get("metadata") or {})
            return record_of(Case(id, source["text"], source["title"], metadata))
    return None


def is_as_analysed(record: CaseRecord | None, source: Json) -> bool:
    """Tell whether the case is as we wrote it, with no later edit on the cluster."""
    return record is not None and record.fingerprint == source.get("fingerprint")


def origin_from(id: str, digest: str, file: str | None, source: str | None) -> Origin:
    """Read `ORIGIN_FIELDS`. A document of format 1 has no `file`, and cannot be given one in place."""
    return Origin(id, file_named_in({"source": source}) if file is None else file, digest)


@decoding()
def features_from(hit: Json) -> CaseFeatures:
    return CaseFeatures.from_bytes(_binary(hit, "profile"))


@decoding()
def card_from(hit: Json) -> Card:
    return Card.from_bytes(_binary(hit, "card"))


def _binary(hit: Json, field: str) -> bytes:
    # Some servers leave the padding off.
    [value] = hit["fields"][field]
    return base64.b64decode(value + "=" * (-len(value) % 4), validate=True)


def _shown(details: Details, text: str) -> Json:
    shown: Json = {name: getattr(details, name) for name in (*NAMED_DETAILS, "date", "award")}
    shown["year"] = details.date and int(details.date[:4])
    shown |= {name: text[slice(*span)] for name in QUOTED_DETAILS if (span := getattr(details, name))}
    for name in "convicted", "penalty", "months", "probation_months", "fine":
        shown[name] = [value for one in details.defendants if (value := getattr(one, name)) is not None]
    for measure in details.measures:
        shown.setdefault(measure.name, []).append(measure.value)
    return {name: value for name, value in shown.items() if value not in (None, "", (), [])}


def _with_edits(exact: Json, flat: Json) -> Json:
    """Return the metadata as it was added, with the changes that were since made in the flat field."""
    written = _filterable(exact)
    edited = {key for key in flat.keys() | written.keys() if flat.get(key) != written.get(key)}
    kept = {key: value for key, value in exact.items() if _flat_key(key) not in edited}
    return kept | {key: value for key, value in flat.items() if key in edited and value is not None}


def _flat_key(key: str) -> str:
    return key.replace(".", "_")


def _filterable(metadata: Mapping[str, Any]) -> dict[str, list[str]]:
    """Keep the values that a flat field takes on every server. `metadata_json` has the exact whole."""
    flat = {}
    for key, value in metadata.items():
        items = [item for item in (value if isinstance(value, list) else [value]) if item is not None]
        texts = [item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items]
        texts = [text for text in texts if text and 2 * len(key) + len(text) <= MAX_FILTER_CHARACTERS]
        if texts and key.strip() and key.isprintable():
            flat[_flat_key(key)] = texts
    return flat
