"""The connector, remote model and search pipeline through which OpenSearch calls the service."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from legalretrieve.service.callers.target import Target
from legalretrieve_indexer.backends.cluster.connection import Connection, Json
from legalretrieve_indexer.backends.cluster.failures import RefusedError
from legalretrieve_reranker.errors import Error

TRUSTED_URLS = "plugins.ml_commons.trusted_connector_endpoints_regex"
PRIVATE_ADDRESSES = "plugins.ml_commons.connector.private_ip_enabled"
DESCRIPTION = "Reranking by legalretrieve"
_ML = ("_plugins", "_ml")


class Step(NamedTuple):
    method: str
    path: tuple[str, ...]
    body: Json | None = None

    def send(self, connection: Connection) -> Any:
        return connection.request(self.method, *self.path, body=self.body)


def console_lines(target: Target, field: str) -> Iterator[str]:
    """Yield every request, with comments, as Dev Tools takes them."""
    model = "<MODEL_ID>"
    steps = [
        (
            "The first setting replaces the list of trusted URLs, so add those that you use. The second\n"
            "# lets all connectors call private addresses: leave it out if the service's is public.",
            _settings(target, (), allow_private=True),
        ),
        ("The answer has <CONNECTOR_ID>.", _connector(target)),
        (f"The answer has {model}.", _model(target, "<CONNECTOR_ID>")),
        ("Load the model.", _deployment(model)),
        ("Have it call the service.", _trial(model)),
        ("Make the search pipeline.", _pipeline(target, model, field)),
    ]
    for comment, (method, path, body) in steps:
        lines = [
            f"# {comment}",
            f"{method} {'/'.join(path)}",
            *([json.dumps(body, indent=2)] if body else []),
        ]
        yield from (*"\n".join(lines).splitlines(), "")


def install(cluster: str, target: Target, field: str, allow_private: bool) -> str | None:
    """Make the pipeline on the cluster at that URL, and return the id of the model that it used before.

    The pipeline reranks by the text in `field`. It changes only once a new model has called the service.
    `allow_private` lets all of the cluster's connectors call private addresses. A failure raises `Error`.
    """
    with target.connected(cluster) as connection, ExitStack() as undo:
        trusted, earlier = _trusted_urls(connection), _earlier_model(connection, target.name)
        _settings(target, trusted, allow_private).send(connection)
        connector = _connector(target).send(connection)["connector_id"]
        undo.callback(_tidy, connection, Step("DELETE", (*_ML, "connectors", connector)))
        model = _model(target, connector).send(connection)["model_id"]
        undo.callback(_tidy, connection, Step("DELETE", (*_ML, "models", model)))
        undo.callback(_tidy, connection, Step("POST", (*_ML, "models", model, "_undeploy")))
        try:
            _deployment(model).send(connection)
            _trial(model).send(connection)
        except RefusedError as error:
            if "private ip" in str(error).lower():
                raise Error("OpenSearch calls no private address by default: add --allow-private") from None
            raise
        _pipeline(target, model, field).send(connection)
        undo.pop_all()
        return earlier


def _trusted_urls(connection: Connection) -> list[str]:
    found = connection.request("GET", "_cluster", "settings", include_defaults="true", flat_settings="true")
    settings = found["defaults"] | found["persistent"] | found["transient"]
    if TRUSTED_URLS not in settings:
        raise Error(f"{connection.where} has no ml-commons plugin, which OpenSearch needs to call a reranker")
    return list(settings[TRUSTED_URLS])


def _earlier_model(connection: Connection, name: str) -> str | None:
    if not (found := connection.get_if_there("_search", "pipeline", name)):
        return None
    # A pipeline with further processors has been edited, and replacing it would lose them.
    match found[name]:
        case {"response_processors": [{"rerank": {"ml_opensearch": {"model_id": str(model)}}}], **rest}:
            if rest == {"description": DESCRIPTION}:
                return model
    raise Error(f"the search pipeline {name} is not as this command makes it; choose another --name")


def _tidy(connection: Connection, step: Step) -> None:
    """Undo a step and ignore its failure, since the one that made it necessary is the one to report."""
    with suppress(Error):
        step.send(connection)


def _route(target: Target) -> str:
    return f"{target.url}/v1/rerank"


def _settings(target: Target, trusted: Sequence[str], allow_private: bool) -> Step:
    urls = list(dict.fromkeys([*trusted, f"^{re.escape(_route(target))}$"]))
    private = {PRIVATE_ADDRESSES: True} if allow_private else {}
    return Step("PUT", ("_cluster", "settings"), {"persistent": {TRUSTED_URLS: urls, **private}})


def _connector(target: Target) -> Step:
    action = {
        "action_type": "predict",
        "method": "POST",
        "url": _route(target),
        "headers": {"Authorization": "Bearer ${credential.token}", "Content-Type": "application/json"},
        "request_body": '{"query": "${parameters.query}", "documents": ${parameters.documents}}',
        "pre_process_function": "connector.pre_process.cohere.rerank",
        "post_process_function": "connector.post_process.cohere.rerank",
    }
    body = {
        "name": target.name,
        "description": DESCRIPTION,
        "version": 1,
        "protocol": "http",
        "parameters": {},
        "credential": {"token": target.token},
        "actions": [action],
    }
    return Step("POST", (*_ML, "connectors", "_create"), body)


def _model(target: Target, connector: str) -> Step:
    # A model makes a group of its own name, which no other may have.
    body = {"name": f"{target.name}-{connector}", "function_name": "remote", "connector_id": connector}
    return Step("POST", (*_ML, "models", "_register"), body)


def _deployment(model: str) -> Step:
    return Step("POST", (*_ML, "models", model, "_deploy"))


def _trial(model: str) -> Step:
    parameters = {"query": "The tenant paid no rent.", "documents": '["The lease ended for unpaid rent."]'}
    return Step("POST", (*_ML, "models", model, "_predict"), {"parameters": parameters})


def _pipeline(target: Target, model: str, field: str) -> Step:
    rerank = {"ml_opensearch": {"model_id": model}, "context": {"document_fields": [field]}}
    body = {"description": DESCRIPTION, "response_processors": [{"rerank": rerank}]}
    return Step("PUT", ("_search", "pipeline", target.name), body)
