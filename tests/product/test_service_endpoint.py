"""`legalretrieve endpoint`."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from legalretrieve.cli import main

TOKEN = "a-token-for-these-tests"
SERVICE = "http://127.0.0.1:8000"


def endpoint(*arguments):
    return CliRunner().invoke(main, ["endpoint", *arguments], env={"LEGALRETRIEVE_TOKEN": TOKEN})


def definition(key):
    return {"service": "hugging_face", "service_settings": {"url": f"{SERVICE}/rerank", "api_key": key}}


@pytest.mark.parametrize("path", ["", "/", "/rerank", "/v1/rerank"])
def test_it_prints_the_definition_without_the_token(path):
    result = endpoint(SERVICE + path, "--name", "cases")
    assert json.loads(result.stdout) == definition("<LEGALRETRIEVE_TOKEN>")
    assert "PUT _inference/rerank/cases" in result.stderr
    assert TOKEN not in result.output


@pytest.mark.parametrize(
    "url", ["host:8000", "ftp://host", "http://", "http://host:x", "http://a:hidden@host"]
)
def test_a_faulty_url_is_refused(url):
    result = endpoint(url)
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: the service's URL")
    assert "hidden" not in result.output


def test_the_definition_follows_elastics_specification(public_data):
    file = public_data / "elasticsearch" / "elasticsearch-serverless-openapi.json"
    schemas = json.loads(file.read_bytes())["components"]["schemas"]
    printed = json.loads(endpoint(SERVICE).stdout)
    settings = schemas["inference._types.HuggingFaceServiceSettings"]
    assert set(settings["required"]) <= set(printed["service_settings"]) <= set(settings["properties"])
    assert printed["service"] in schemas["inference._types.HuggingFaceServiceType"]["enum"]
    assert "rerank" in schemas["inference._types.HuggingFaceTaskType"]["enum"]


def test_install_sends_the_token_to_the_cluster_and_nowhere_else():
    received = {}

    class InferenceApi(BaseHTTPRequestHandler):
        """Stands in for Elasticsearch's inference API, which OpenSearch lacks."""

        def do_PUT(self):
            received[self.path] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b"{}")

    with HTTPServer(("127.0.0.1", 0), InferenceApi) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        result = endpoint(SERVICE, "--install", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
    assert result.exit_code == 0
    assert received == {"/_inference/rerank/legalretrieve": definition(TOKEN)}
    assert TOKEN not in result.output
