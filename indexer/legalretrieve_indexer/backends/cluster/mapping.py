"""The settings and mapping of the index that holds the cases.

Every field stays in `_source`. So the cluster's own `_update` and `_reindex` lose nothing, and Elastic Cloud
Serverless, which allows no `_source.excludes`, takes the mapping.
"""

from typing import get_args

from legalretrieve_indexer.backends.cards import FACET_FIELDS
from legalretrieve_indexer.backends.cluster.dialects import Dialect, Json
from legalretrieve_indexer.filtering.ranges import RANGE_FIELDS
from legalretrieve_reranker.languages import LANGUAGES
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.records import Rationale

MAX_FILTER_CHARACTERS = 2000  # key and value together stay within Lucene's longest term
MAX_CHARTED_CHARACTERS = 200
NAMED_DETAILS = (
    *("number", "citations", "court", "level", "jurisdiction", "region", "case_type", "document_type"),
    *("procedure", "publication", "disposition", "outcome", "currency"),
    *("causes", "statutes", "cited_cases", "source"),
)
QUOTED_DETAILS = ("holding", "ruling")
MEASURED_TEXTS = ("text", "title")

_LENGTHS = (1, *(language.gram_length for language in LANGUAGES.values()))
_FOLDING = ["cjk_width", "lowercase"]
# Kibana's search bar asks for any token of what is typed, and any one Chinese character is in most cases.
# But a word that the search analyser keeps beside its parts becomes a phrase of those parts.
_ANALYSIS = {
    "char_filter": {
        "characters_apart": {"type": "pattern_replace", "pattern": r"\p{IsHan}", "replacement": "-$0-"}
    },
    "tokenizer": {
        "words": {"type": "pattern", "pattern": r"\p{IsHan}|[\p{L}\p{N}\p{M}&&\P{IsHan}]+", "group": 0},
        **{f"grams_{n}": {"type": "ngram", "min_gram": n, "max_gram": n} for n in _LENGTHS},
    },
    "filter": {
        "parts": {"type": "word_delimiter_graph", "preserve_original": True, "adjust_offsets": False}
        | dict.fromkeys(("split_on_case_change", "split_on_numerics", "stem_english_possessive"), False)
    },
    "analyzer": {
        "words": {"type": "custom", "tokenizer": "words", "filter": _FOLDING},
        "typed_words": {
            "type": "custom",
            "char_filter": ["characters_apart"],
            "tokenizer": "whitespace",
            "filter": [*_FOLDING, "parts"],
        },
        **{f"grams_{n}": {"type": "custom", "tokenizer": f"grams_{n}"} for n in _LENGTHS},
    },
}
_SEARCHED = [
    *MEASURED_TEXTS,
    "id",
    *(f"details.{name}" for name in ("number", "citations", "court", "causes")),
]
SETTINGS: Json = {"analysis": _ANALYSIS, "query.default_field": _SEARCHED}

_KEYWORD = {"type": "keyword", "ignore_above": MAX_FILTER_CHARACTERS}
_INTEGER = {"type": "integer"}
_WORDS = {
    "type": "text",
    "analyzer": "words",
    "search_analyzer": "typed_words",
    "search_quote_analyzer": "words",
}


def case_mapping(dialect: Dialect, bundle: Bundle) -> Json:
    return {"dynamic": "strict", "properties": _shown(dialect) | _internal(dialect, bundle)}


def _shown(dialect: Dialect) -> Json:
    details = {
        **dict.fromkeys((*NAMED_DETAILS, "penalty"), _KEYWORD),
        **dict.fromkeys(QUOTED_DETAILS, _WORDS),
        **{name: {"type": "double"} for name in (*RANGE_FIELDS, "probation_months")},
        "year": _INTEGER,
        "convicted": {"type": "boolean"},
        "date": {"type": "date", "format": "strict_date_optional_time"},
    }
    # The server counts the characters again at each update, which is how an edit comes to light.
    measured = _WORDS | {"fields": {"length": {"type": "token_count", "analyzer": "grams_1"}}}
    charted = _WORDS | {"fields": {"keyword": _KEYWORD | {"ignore_above": MAX_CHARTED_CHARACTERS}}}
    return {
        **{name: {"type": "keyword"} for name in ("id", "language", "file")},
        **dict.fromkeys(MEASURED_TEXTS, measured),
        **dict.fromkeys(("sentence_count", "rationale_count"), _INTEGER),
        # One flat field, since the keys and types of users' metadata are neither few nor consistent.
        "metadata": {"type": dialect.flat_type},
        "basis": _KEYWORD,
        "details": {"properties": details},
        "rationales": {"properties": dict.fromkeys(get_args(Rationale), charted)},
        "rationale_counts": {"properties": dict.fromkeys(get_args(Rationale), _INTEGER)},
    }


def _internal(dialect: Dialect, bundle: Bundle) -> Json:
    fields: Json = {
        **{name: {"type": "binary", "doc_values": True} for name in ("profile", "card")},
        **{name: {"type": "text", "index": False} for name in ("metadata_json", "fingerprint")},
        **dict.fromkeys(("precedence", "analysed_length"), _INTEGER),
        "digest": {"type": "keyword"},
        "facets": {"properties": {name: {"type": "keyword"} for name in FACET_FIELDS}},
    }
    for language in bundle.languages:
        # A field for each language gives it its own BM25 statistics.
        fields[f"terms_{language}"] = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
        fields[f"vector_{language}"] = dialect.mapping(bundle.dimensions)
        grams = {"type": "text", "analyzer": f"grams_{LANGUAGES[language].gram_length}", "norms": False}
        fields[f"phrases_{language}"] = grams
    return fields
