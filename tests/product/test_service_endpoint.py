"""`legalretrieve endpoint`.

The test cluster has neither Elasticsearch's inference API nor OpenSearch's ml-commons, so `--install` talks
to stand-ins. Requests to the first are checked against Elastic's OpenAPI file.
"""

import json
import re

import pytest
from click.testing import CliRunner

from legalretrieve.cli import main
from legalretrieve.service.callers.opensearch import PRIVATE_ADDRESSES, TRUSTED_URLS

from ..indexer.proxy import Proxy, failure

TOKEN = "a-token-for-these-tests"
SERVICE = "http://127.0.0.1:8000"
OPENSEARCH = ("--engine", "opensearch", "--field", "body")


def endpoint(*arguments, token=TOKEN):
    result = CliRunner().invoke(main, ["endpoint", *arguments], env={"LEGALRETRIEVE_TOKEN": token})
    assert token not in result.output
    return result


def definition(key, service=SERVICE):
    return {"service": "hugging_face", "service_settings": {"url": f"{service}/rerank", "api_key": key}}


@pytest.mark.parametrize("path", ["", "/", "/rerank", "/v1/rerank", "/v2/rerank"])
def test_it_prints_the_definition_without_the_token(path):
    result = endpoint(SERVICE + path, "--name", "cases")
    assert json.loads(result.stdout) == definition("<LEGALRETRIEVE_TOKEN>")
    assert "PUT _inference/rerank/cases" in result.stderr


@pytest.mark.parametrize(
    "url", ["host:8000", "ftp://host", "http://", "http://host:x", "http://a:hidden@host"]
)
def test_a_faulty_url_is_refused(url):
    result = endpoint(url)
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: the service's URL")
    assert "hidden" not in result.output


def test_the_definition_follows_elastics_specification(specification):
    schemas = specification.spec["components"]["schemas"]
    printed = json.loads(endpoint(SERVICE).stdout)
    settings = schemas["inference._types.HuggingFaceServiceSettings"]
    assert set(settings["required"]) <= set(printed["service_settings"]) <= set(settings["properties"])
    assert printed["service"] in schemas["inference._types.HuggingFaceServiceType"]["enum"]
    assert "rerank" in schemas["inference._types.HuggingFaceTaskType"]["enum"]


class InferenceApi:
    """As documented, it tries an endpoint before it stores one, and an update changes only the secret."""

    def __init__(self):
        self.endpoints, self.refusal = {}, None

    def __call__(self, request):
        name, *update = request.path.removeprefix("/_inference/rerank/").split("/")
        if request.method == "PUT" and not update:
            if self.refusal or name in self.endpoints:
                return self.refusal or failure(400, "resource_already_exists_exception")
            self.endpoints[name] = request.body
        elif name not in self.endpoints:
            return failure(404, "resource_not_found_exception")
        elif update:
            self.endpoints[name]["service_settings"]["api_key"] = request.body["service_settings"]["api_key"]
        elif request.method == "DELETE":
            del self.endpoints[name]
        return 200, {"endpoints": [self.endpoints.get(name)]}


class MlCommons:
    """It keeps what is made, and calls no URL that the settings forbid."""

    def __init__(self):
        self.settings, self.made, self.pipelines = {}, {}, {}

    def __call__(self, request):
        body = request.body
        match request.method, *request.path.removeprefix("/_plugins/_ml").split("/")[1:]:
            case "GET", "_cluster", "settings":
                defaults = {TRUSTED_URLS: ["^theirs$"]}
                return 200, {"defaults": defaults, "persistent": self.settings, "transient": {}}
            case "PUT", "_cluster", "settings":
                self.settings |= body["persistent"]
            case "POST", kind, "_create" | "_register":
                self.made[id := f"{kind}-{len(self.made)}"] = body
                return 200, {f"{kind[:-1]}_id": id}
            case "POST", "models", id, "_predict":
                [action] = self.made[self.made[id]["connector_id"]]["actions"]
                assert any(re.fullmatch(trusted, action["url"]) for trusted in self.settings[TRUSTED_URLS])
                if not self.settings.get(PRIVATE_ADDRESSES):
                    return failure(400, "illegal_argument_exception", "host name has private ip address")
            case "DELETE", _, id:
                del self.made[id]
            case "GET", "_search", "pipeline", name:
                return (200, {name: self.pipelines[name]}) if name in self.pipelines else (404, {})
            case "PUT", "_search", "pipeline", name:
                self.pipelines[name] = body
        return 200, {}

    def connector_of(self, pipeline):
        [processor] = self.pipelines[pipeline]["response_processors"]
        return self.made[self.made[processor["rerank"]["ml_opensearch"]["model_id"]]["connector_id"]]


@pytest.fixture
def server():
    with Proxy(None) as running:
        yield running


def test_elasticsearchs_endpoint_is_created_and_updated(server, specification):
    server.answer = api = InferenceApi()
    for service, token, word in (
        (SERVICE, TOKEN, "Created"),
        (SERVICE, "the-next-token", "Updated"),
        ("http://127.0.0.1:8001", TOKEN, "Updated"),
    ):
        assert endpoint(service, "--install", server.url, token=token).stderr.startswith(word)
        assert api.endpoints == {"legalretrieve": definition(token, service)}
    for request in server.requests:
        specification.check(request)


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        (failure(403, "security_exception", "current license is non-compliant for [inference]"), "licence"),
        (failure(403, "security_exception", "action [cluster:admin/put] is denied"), "cluster:admin/put"),
        (failure(400, "status_exception", f"bad key {TOKEN}"), "bad key ***"),
    ],
)
def test_a_refused_update_has_its_cause_and_changes_nothing(server, refusal, message):
    server.answer = api = InferenceApi()
    api.endpoints["legalretrieve"], api.refusal = definition("old"), refusal
    assert message in endpoint("http://127.0.0.1:8001", "--install", server.url).stderr
    assert api.endpoints == {"legalretrieve": definition("old")}


def test_what_others_made_is_not_replaced(server):
    server.answer = api = InferenceApi()
    api.endpoints["legalretrieve"] = {"service": "cohere"}
    assert "another --name" in endpoint(SERVICE, "--install", server.url).stderr
    server.answer = plugin = MlCommons()
    plugin.pipelines["legalretrieve"] = {"response_processors": []}
    assert "another --name" in endpoint(SERVICE, *OPENSEARCH, "--install", server.url).stderr
    assert {request.method for request in server.requests} == {"GET"}


def test_opensearchs_pipeline_is_created_and_updated(server):
    server.answer = plugin = MlCommons()
    install = (SERVICE, *OPENSEARCH, "--install", server.url)
    assert "add --allow-private" in endpoint(*install).stderr
    assert plugin.made == plugin.pipelines == {}
    assert endpoint(*install, "--allow-private").stderr.startswith("Created")
    assert "models-1" in endpoint(*install, token="the-next-token").stderr
    assert plugin.connector_of("legalretrieve")["credential"] == {"token": "the-next-token"}
    assert plugin.settings[TRUSTED_URLS] == ["^theirs$", r"^http://127\.0\.0\.1:8000/v1/rerank$"]


def test_what_is_printed_for_opensearch_is_what_is_installed(server):
    server.answer = MlCommons()
    endpoint(SERVICE, *OPENSEARCH, "--install", server.url, "--allow-private")
    sent = [(r.method, r.path[1:], r.body) for r in server.requests if r.method != "GET"]
    sent[0][2]["persistent"][TRUSTED_URLS].remove("^theirs$")
    printed = endpoint(SERVICE, *OPENSEARCH).stdout.replace("<LEGALRETRIEVE_TOKEN>", TOKEN)
    printed = printed.replace("<CONNECTOR_ID>", "connectors-0").replace("<MODEL_ID>", "models-1")
    steps = re.findall(r"(?ms)^(PUT|POST) (\S+)\n(\{.*?^\})?", printed)
    assert [(method, path, json.loads(body or "null")) for method, path, body in steps] == sent


def test_a_real_cluster_without_the_plugins_says_so(cluster):
    assert "--engine opensearch" in endpoint(SERVICE, "--install", cluster).stderr
    assert "no ml-commons plugin" in endpoint(SERVICE, *OPENSEARCH, "--install", cluster).stderr
