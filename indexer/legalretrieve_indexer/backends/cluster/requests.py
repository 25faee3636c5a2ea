"""The parts of search requests that recur, and the reading of their answers."""

from legalretrieve_indexer.backends.cluster.dialects import Json

MAX_VALUES = 20_000


def filtered(clauses: list[Json]) -> Json:
    return {"query": {"bool": {"filter": clauses}}}


def any_of(clauses: list[Json]) -> Json:
    return {"bool": {"should": clauses, "minimum_should_match": 1}}


def none_of(clause: Json) -> Json:
    return {"bool": {"must_not": [clause]}}


def aggregating(aggregation: Json) -> Json:
    return {"size": 0, "track_total_hits": False, "aggregations": {"summary": aggregation}}


def buckets_in(answer: Json) -> list[Json]:
    """Return the buckets in the answer to an `aggregating` search."""
    return list(answer.get("aggregations", {}).get("summary", {}).get("buckets", ()))


def counts_in(answer: Json) -> dict[str, int]:
    return {bucket["key"]: bucket["doc_count"] for bucket in buckets_in(answer)}


def hits_in(answer: Json) -> list[Json]:
    return list(answer.get("hits", {}).get("hits", ()))
