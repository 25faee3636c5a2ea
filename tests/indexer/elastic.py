"""Elasticsearch's dialect without its server: Elastic's OpenAPI file, and a translation for OpenSearch."""

import json
import re
from copy import deepcopy
from dataclasses import replace

import numpy as np
from jsonschema import Draft4Validator

from legalretrieve_indexer.backends.cluster.dialects import OpenSearchScript

from .proxy import Request

SCRIPT = OpenSearchScript()


class Specification:
    def __init__(self, path):
        self.spec = json.loads(path.read_bytes())
        # The file drops the one key of a `terms` query that names the field.
        self.resolve(self.named("_types.query_dsl.TermsQuery"))["additionalProperties"] = {"type": "array"}
        # And that of a sort by a field, with its order.
        self.resolve(self.named("_types.SortOptions"))["additionalProperties"] = self.named(
            "_types.SortOrder"
        )
        # It names this setting only in its descriptions.
        settings = self.resolve(self.named("indices._types.IndexSettings"))["properties"]
        settings["query.default_field"] = {"type": "array"}
        # Its limit of one kind of aggregation also counts the key that holds the sub-aggregations.
        for part in self.resolve(self.named("_types.aggregations.AggregationContainer"))["allOf"]:
            part.pop("maxProperties", None)

    def check(self, request):
        """Raise unless the path, parameters and body are all in the specification."""
        operation = self.operation(request)
        known = {self.resolve(item)["name"] for item in operation.get("parameters", ())}
        # The file leaves out the parameters that all endpoints share.
        assert request.params.keys() <= known | {"filter_path"}, request.target
        if request.body is None:
            return
        schema = next(iter(self.resolve(operation["requestBody"])["content"].values()))["schema"]
        if request.path.endswith("/_bulk"):
            lines = iter(request.body)
            for action in lines:
                self.validate(action, self.named("_global.bulk.OperationContainer"))
                if "index" in action:
                    next(lines)
        elif request.path.endswith("/_msearch"):
            header, body = self.resolve(schema["items"])["oneOf"]
            for at, line in enumerate(request.body):
                self.validate(line, body if at % 2 else header)
        else:
            self.validate(request.body, schema)

    def privileges(self, request):
        """Those of which the request needs one. The file names none for some writes."""
        self.check(request)
        named = re.search("privileges: (.*)", self.operation(request).get("description", ""))
        unnamed = {"_bulk": "write", "_pit": "read"}.get(request.path.rpartition("/")[2], "manage")
        return set(re.findall(r"`(\w+)`", named[1])) if named else {unnamed}

    def operation(self, request):
        fitting = [
            path
            for path, methods in self.spec["paths"].items()
            if request.method.lower() in methods
            and re.fullmatch(re.sub("{.*?}", "[^/_][^/]*", path), request.path)
        ]
        assert fitting, f"no endpoint for {request.method} {request.path}"
        return self.spec["paths"][min(fitting, key=lambda path: path.count("{"))][request.method.lower()]

    def named(self, name):
        return {"$ref": f"#/components/schemas/{name}"}

    def resolve(self, item):
        while "$ref" in item:
            _, _, group, name = item["$ref"].split("/")
            item = self.spec["components"][group][name]
        return item

    def validate(self, value, schema):
        assert (problem := self.problem(value, schema, "body")) is None, problem

    def problem(self, value, schema, place):
        """As JSON Schema, but `oneOf` is read as `anyOf`, and keys must be among the merged `properties`."""
        return min((self.problem_in(value, merged, place) for merged in self.choices(schema)), key=_badness)

    def choices(self, schema):
        """The schema's alternatives, each with its `allOf` merged."""
        schema = self.resolve(schema)
        merged = [{key: item for key, item in schema.items() if key not in ("allOf", "oneOf", "anyOf")}]
        groups = [self.choices(part) for part in schema.get("allOf", ())]
        if options := schema.get("oneOf") or schema.get("anyOf"):
            groups.append([choice for option in options for choice in self.choices(option)])
        for group in groups:
            merged = [_merge(one, other) for one in merged for other in group]
        return merged

    def problem_in(self, value, schema, place):
        own = ("type", "enum", "required", "minProperties", "maxProperties")
        for error in Draft4Validator({key: schema[key] for key in own if key in schema}).iter_errors(value):
            return f"{place}: {error.message[-200:]}"
        children = []
        if isinstance(value, list) and "items" in schema:
            # One number or string of a list stands for the rest.
            items = [item for at, item in enumerate(value) if not at or isinstance(item, dict | list)]
            children = [(item, schema["items"], f"{place}[]") for item in items]
        elif isinstance(value, dict) and schema.keys() & {"properties", "additionalProperties"}:
            for key, item in value.items():
                child = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
                if child is None:
                    return f"{place}: unknown key {key!r}"
                # The file writes "any value" as a bare object.
                if child is not True and child != {"type": "object"}:
                    children.append((item, child, f"{place}.{key}"))
        return next(filter(None, (self.problem(*child) for child in children)), None)


def _merge(one, other):
    merged = one | other | {"required": one.get("required", []) + other.get("required", [])}
    if "properties" in merged:
        merged["properties"] = one.get("properties", {}) | other.get("properties", {})
    return merged


def _badness(problem):
    """No problem first, then the one found deepest, which is the likeliest to be meant."""
    return (0, 0) if problem is None else (1, -problem.index(":"))


def pose_as_elasticsearch(proxy):
    """Make an OpenSearch behind the proxy take the things that only Elasticsearch has."""
    proxy.extra_headers["x-elastic-product"] = "Elasticsearch"
    if proxy.forward(Request("GET", "/", {}, None))[1]["version"].get("distribution") != "opensearch":
        return

    def answer(request):
        if request.path == "/":
            return 200, {"version": {"number": "9.1.0"}}
        if request.path.endswith("/_pit"):
            target = request.target.replace("/_pit", "/_search/point_in_time")
            body = request.body and {"pit_id": request.body["id"]}
            status, found = proxy.forward(replace(request, target=target, body=body))
            return status, found | {"id": found.get("pit_id")}
        body = deepcopy(request.body)
        for line in body if isinstance(body, list) else [body or {}]:
            _translate(line)
        return proxy.forward(replace(request, body=body))

    proxy.answer = answer


def _translate(line):
    # The file has the key, but Serverless refuses it.
    assert "_source" not in line.get("mappings", {})
    for field in line.get("mappings", {}).get("properties", {}).values():
        if field.get("type") == "flattened":
            field["type"] = SCRIPT.flat_type
        elif field.get("type") == "dense_vector":
            field.clear()
            field.update(SCRIPT.mapping(0))
    for key in line:
        if key.startswith("vector_"):
            line[key] = SCRIPT.value(np.array(line[key]))
    if knn := line.pop("knn", None):
        searches = [_nearest(one) for one in (knn if isinstance(knn, list) else [knn])]
        line["query"] = {"bool": {"should": searches + [line.get("query")] * ("query" in line)}}
    if retriever := line.pop("retriever", None):
        line["query"] = _retrieved(retriever)


def _nearest(knn):
    assert knn["k"] <= knn["num_candidates"] <= 10_000
    among = [knn["filter"]] if "filter" in knn else []
    return SCRIPT.search(knn["field"], np.array(knn["query_vector"]), knn["k"], among)["query"]


def _retrieved(retriever):
    """A query for the same documents, though not in the same order."""
    [(kind, options)] = retriever.items()
    if kind == "knn":
        return _nearest(options)
    inner = [options["retriever"]] if kind == "pinned" else options.get("retrievers", ())
    found = {"should": [*map(_retrieved, inner)] or [options["query"]], "minimum_should_match": 1}
    query = {"bool": found | {"filter": options.get("filter", [])}}
    return {"bool": {"should": [query, {"ids": {"values": options["ids"]}}]}} if kind == "pinned" else query
