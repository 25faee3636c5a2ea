"""The few things that differ between servers: chiefly how a vector is mapped, written and searched."""

import base64
from typing import Any, ClassVar

from legalretrieve_reranker.features.terms import Floats

Json = dict[str, Any]

MAX_NEIGHBOURS = 10_000

_INNER_PRODUCT = """
BytesRef stored = doc[params.field].value;
byte[] bytes = stored.bytes;
List query = params.query;
int at = stored.offset;
double sum = 1;
for (int i = 0; i < query.size(); i++) {
  int bits = (bytes[at] & 255) | (bytes[at + 1] & 255) << 8
    | (bytes[at + 2] & 255) << 16 | bytes[at + 3] << 24;
  sum += Float.intBitsToFloat(bits) * (double) query.get(i);
  at += 4;
}
return Math.max(sum, 0);
"""


class Dialect:
    """A server's vector search. A positive inner product scores 1 more than itself, a negative under 1."""

    name: str
    approximate = True
    flat_type = "flat_object"
    point_in_time: tuple[tuple[str, ...], str] = ("_search", "point_in_time"), "pit_id"  # its path and key
    settings: ClassVar[Json] = {}

    def mapping(self, dimensions: int) -> Json:
        raise NotImplementedError

    def value(self, vector: Floats) -> object:
        return vector.tolist()

    def search(self, field: str, vector: Floats, neighbours: int, filters: list[Json]) -> Json:
        """Return a vector search with the filters inside it, where they apply before its cut."""
        raise NotImplementedError


class Elasticsearch(Dialect):
    name = "elasticsearch"
    flat_type = "flattened"
    point_in_time = ("_pit",), "id"

    def mapping(self, dimensions: int) -> Json:
        # The default index type changes with the version, and the later ones keep one bit a dimension.
        options = {"index": True, "similarity": "max_inner_product", "index_options": {"type": "hnsw"}}
        return {"type": "dense_vector", "dims": dimensions} | options

    def search(self, field: str, vector: Floats, neighbours: int, filters: list[Json]) -> Json:
        sizes = {"k": neighbours, "num_candidates": min(2 * neighbours, MAX_NEIGHBOURS)}
        return {"knn": {"field": field, "query_vector": vector.tolist()} | sizes | _filter(filters)}


class OpenSearchKnn(Dialect):
    name = "opensearch-knn"
    settings: ClassVar[Json] = {"index.knn": True}

    def mapping(self, dimensions: int) -> Json:
        method = {"name": "hnsw", "engine": "faiss", "space_type": "innerproduct"}
        return {"type": "knn_vector", "dimension": dimensions, "method": method}

    def search(self, field: str, vector: Floats, neighbours: int, filters: list[Json]) -> Json:
        return {"query": {"knn": {field: {"vector": vector.tolist(), "k": neighbours} | _filter(filters)}}}


class OpenSearchScript(Dialect):
    """Exact search, for a server without the k-NN plugin. Its cost grows with the collection."""

    name = "opensearch-script"
    approximate = False

    def mapping(self, dimensions: int) -> Json:
        return {"type": "binary", "doc_values": True}

    def value(self, vector: Floats) -> object:
        return base64.b64encode(vector.astype("<f4").tobytes()).decode()

    def search(self, field: str, vector: Floats, neighbours: int, filters: list[Json]) -> Json:
        script = {"source": _INNER_PRODUCT, "params": {"field": field, "query": vector.tolist()}}
        cases = {"bool": {"filter": [{"exists": {"field": field}}, *filters]}}
        return {"query": {"script_score": {"query": cases, "script": script}}}


DIALECTS = {dialect.name: dialect for dialect in (Elasticsearch(), OpenSearchKnn(), OpenSearchScript())}


def _filter(clauses: list[Json]) -> Json:
    return {"filter": {"bool": {"filter": clauses}}} if clauses else {}


def dialects_for(server: Json) -> list[Dialect]:
    """Return the dialects to try, best first, given the answer to `GET /`."""
    if server.get("version", {}).get("distribution") == "opensearch":
        return [OpenSearchKnn(), OpenSearchScript()]
    return [Elasticsearch()]
