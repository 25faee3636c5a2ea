"""A case as a document in a cluster, and the mapping of its fields."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, get_args

import pybase64

from legalretrieve_indexer.authority.ranks import authority_rank
from legalretrieve_indexer.backends.base import DamagedError, Entry, decoding, document_tokens
from legalretrieve_indexer.backends.cards import FACET_FIELDS, Card
from legalretrieve_indexer.backends.cluster.dialects import Dialect, Json
from legalretrieve_indexer.filtering.phrases import phrase_form
from legalretrieve_indexer.ingest.origins import Origin, file_named_in, file_of
from legalretrieve_indexer.ingest.records import is_intact
from legalretrieve_reranker.details import Details
from legalretrieve_reranker.features.case_features import CaseFeatures
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.records import Case, Rationale

MAX_FILTER_CHARACTERS = 2000  # key and value together stay within Lucene's longest term
GRAM_LENGTHS = {"zh": 2, "en": 3}
ANALYSIS = {
    "tokenizer": {
        f"grams_{length}": {"type": "ngram", "min_gram": length, "max_gram": length}
        for length in GRAM_LENGTHS.values()
    },
    "analyzer": {
        f"grams_{length}": {"type": "custom", "tokenizer": f"grams_{length}"}
        for length in GRAM_LENGTHS.values()
    },
}
ORIGIN_MAPPING: Json = {"file": {"type": "keyword"}}
ORIGIN_FIELDS = ("digest", "file", "details.source")
_NAMED_DETAILS = (
    *("number", "citations", "court", "level", "jurisdiction", "region", "case_type", "document_type"),
    *("procedure", "publication", "disposition", "causes", "statutes", "cited_cases", "source"),
)
_QUOTED_DETAILS = ("holding", "ruling")


def case_mapping(dialect: Dialect, bundle: Bundle) -> Json:
    derived: Json = {
        **{name: {"type": "binary", "doc_values": True} for name in ("profile", "card")},
        "precedence": {"type": "integer"},
        "facets": {"properties": {name: {"type": "keyword"} for name in FACET_FIELDS}},
    }
    for language in bundle.languages:
        # A field for each language gives it its own BM25 statistics.
        derived[f"terms_{language}"] = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
        derived[f"vector_{language}"] = dialect.mapping(bundle.dimensions)
        grams = {"type": "text", "analyzer": f"grams_{GRAM_LENGTHS[language]}", "norms": False}
        derived[f"phrases_{language}"] = grams
    keyword = {"type": "keyword", "ignore_above": MAX_FILTER_CHARACTERS}
    details = {
        **dict.fromkeys(_NAMED_DETAILS, keyword),
        **{field: {"type": "text"} for field in _QUOTED_DETAILS},
        "date": {"type": "date", "format": "strict_date_optional_time"},
    }
    kept = {"type": "text", "index": False}
    shown = {
        **{name: {"type": "keyword"} for name in ("id", "digest", "language")},
        **{name: {"type": "integer"} for name in ("sentence_count", "rationale_count")},
        **dict.fromkeys(("text", "metadata_json", "fingerprint"), kept),
        **ORIGIN_MAPPING,
        "title": {"type": "text"},
        # One flat field, since the keys and types of users' metadata are neither few nor consistent.
        "metadata": {"type": dialect.flat_type},
        "basis": keyword,
        "details": {"properties": details},
        "rationales": {"properties": {kind: {"type": "text"} for kind in get_args(Rationale)}},
    }
    return {"dynamic": "strict", "_source": {"excludes": list(derived)}, "properties": shown | derived}


def document_of(entry: Entry, dialect: Dialect) -> Json:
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
        "sentence_count": len(features.spans),
        "rationale_count": sum(map(len, rationales.values())),
        "profile": pybase64.b64encode_as_string(entry.packed.features),
        "card": pybase64.b64encode_as_string(entry.packed.card),
        "precedence": -authority_rank(card.details),
        "facets": entry.packed.facets,
        # The spaces let the last characters begin a gram too. No phrase ends in one.
        f"phrases_{features.language}": phrase_form(case.text) + " " * (GRAM_LENGTHS[features.language] - 1),
        f"terms_{features.language}": document_tokens(features),
        f"vector_{features.language}": dialect.value(features.vector),
    }


@decoding()
def case_from(source: Json) -> Case:
    return Case(source["id"], source["text"], source["title"], json.loads(source["metadata_json"]))


def origin_from(id: str, digest: str, file: str | None, source: str | None) -> Origin:
    """From `ORIGIN_FIELDS`. A document of format 1 has no `file`, and cannot be given one in place."""
    return Origin(id, file_named_in({"source": source}) if file is None else file, digest)


def intact_case(source: Json) -> Case | None:
    """None if the document was changed behind our back."""
    with suppress(DamagedError), decoding():
        case = case_from(source)
        return case if is_intact(case, source["fingerprint"]) else None
    return None


@decoding()
def features_from(hit: Json) -> CaseFeatures:
    return CaseFeatures.from_bytes(_binary(hit, "profile"))


@decoding()
def card_from(hit: Json) -> Card:
    return Card.from_bytes(_binary(hit, "card"))


def _binary(hit: Json, field: str) -> bytes:
    # Some servers leave the padding off. Validating is what selects the fast decoder.
    [value] = hit["fields"][field]
    return pybase64.b64decode(value + "=" * (-len(value) % 4), validate=True)


def _shown(details: Details, text: str) -> Json:
    named = {name: value for name in (*_NAMED_DETAILS, "date") if (value := getattr(details, name))}
    return named | {name: text[slice(*span)] for name in _QUOTED_DETAILS if (span := getattr(details, name))}


def _filterable(metadata: Mapping[str, Any]) -> dict[str, list[str]]:
    """The values that a flat field takes on every server. `metadata_json` keeps the exact whole."""
    flat = {}
    for key, value in metadata.items():
        items = [item for item in (value if isinstance(value, list) else [value]) if item is not None]
        texts = [item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items]
        texts = [text for text in texts if text and 2 * len(key) + len(text) <= MAX_FILTER_CHARACTERS]
        if texts and key.strip() and key.isprintable():
            flat[key.replace(".", "_")] = texts
    return flat
