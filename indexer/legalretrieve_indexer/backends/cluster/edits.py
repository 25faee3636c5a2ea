"""One search of the whole index that detects documents edited on the cluster itself."""

from legalretrieve_indexer.backends.cluster.dialects import Json
from legalretrieve_indexer.backends.cluster.mapping import MEASURED_TEXTS

# In format 1 an update drops all that was derived, since `_source` lacks it.
ANALYSED: Json = {"exists": {"field": "precedence"}}

_LENGTHS = [f"{name}.length" for name in MEASURED_TEXTS]
EDITS_SEARCH: Json = {
    "size": 0,
    "track_total_hits": False,
    "aggregations": {
        "unanalysed": {"missing": ANALYSED["exists"]},
        **{field: {"sum": {"field": field}} for field in (*_LENGTHS, "analysed_length")},
    },
}


def shows_edits(answer: Json) -> bool:
    """Read the answer to `EDITS_SEARCH`. An edit that keeps the lengths shows only when its case is read."""
    found = answer["aggregations"]
    present = sum(found[field]["value"] for field in _LENGTHS)
    return bool(found["unanalysed"]["doc_count"] or present != found["analysed_length"]["value"])
