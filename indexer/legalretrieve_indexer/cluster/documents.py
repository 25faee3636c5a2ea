"""A case as a document in a cluster, and the mapping of its fields."""

import json
from collections.abc import Mapping
from typing import Any, get_args

import pybase64

from legalretrieve_indexer.backend import Entry, document_tokens
from legalretrieve_indexer.cluster.dialects import Dialect, Json
from legalretrieve_reranker.bundle import Bundle
from legalretrieve_reranker.profile import Profile
from legalretrieve_reranker.records import Case, Rationale

MAX_FILTER_CHARACTERS = 2000  # key and value together stay within Lucene's longest term


def case_mapping(dialect: Dialect, bundle: Bundle) -> Json:
    derived: Json = {"profile": {"type": "binary", "doc_values": True}}
    for language in bundle.languages:
        # A field for each language gives it its own BM25 statistics.
        derived[f"terms_{language}"] = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
        derived[f"vector_{language}"] = dialect.mapping(bundle.dimensions)
    kept = {"type": "text", "index": False}
    shown = {
        **{name: {"type": "keyword"} for name in ("id", "digest", "language")},
        **{name: {"type": "integer"} for name in ("sentence_count", "rationale_count")},
        **dict.fromkeys(("text", "metadata_json", "fingerprint"), kept),
        "title": {"type": "text"},
        # One flat field, since the keys and types of users' metadata are neither few nor consistent.
        "metadata": {"type": dialect.flat_type},
        "basis": {"type": "keyword", "ignore_above": MAX_FILTER_CHARACTERS},
        "rationales": {"properties": {kind: {"type": "text"} for kind in get_args(Rationale)}},
    }
    return {"dynamic": "strict", "_source": {"excludes": list(derived)}, "properties": shown | derived}


def document_of(entry: Entry, dialect: Dialect) -> Json:
    from legalretrieve_reranker.tagger import RATIONALES

    record, profile = entry
    case = record.case
    rationales: dict[str, list[str]] = {}
    for (start, end), label in zip(profile.spans.tolist(), profile.labels.tolist(), strict=True):
        if kind := RATIONALES[label]:
            rationales.setdefault(kind, []).append(case.text[start:end])
    metadata = _filterable(case.metadata)
    return ({"metadata": metadata} if metadata else {}) | {
        "id": case.id,
        "title": case.title,
        "text": case.text,
        "metadata_json": record.metadata,
        "digest": record.digest,
        "fingerprint": record.fingerprint,
        "language": profile.language,
        "basis": [item.name for item in profile.basis],
        "rationales": rationales,
        "sentence_count": len(profile.spans),
        "rationale_count": sum(map(len, rationales.values())),
        "profile": pybase64.b64encode_as_string(profile.to_bytes()),
        f"terms_{profile.language}": document_tokens(profile),
        f"vector_{profile.language}": dialect.value(profile.vector),
    }


def case_from(source: Json) -> Case:
    return Case(source["id"], source["text"], source["title"], json.loads(source["metadata_json"]))


def profile_from(value: str) -> Profile:
    # Some servers leave the padding off. Validating is what selects the fast decoder.
    return Profile.from_bytes(pybase64.b64decode(value + "=" * (-len(value) % 4), validate=True))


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
