"""The container files, as far as they can be checked without a Docker engine."""

import base64
import json
import os
import shutil
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SECRETS = {
    name: f"secret-of-{name.lower()}"
    for name in ("ELASTIC_PASSWORD", "KIBANA_PASSWORD", "KIBANA_ENCRYPTION_KEY", "LEGALRETRIEVE_TOKEN")
}


def compose_config(*options, secrets=SECRETS):
    program = shutil.which("docker-compose") or pytest.skip("docker-compose is not installed")
    return subprocess.run(
        [program, "--env-file", ".env.example", *options, "config", "--format", "json"],
        cwd=ROOT,
        env={"PATH": os.environ["PATH"], **secrets},
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def services():
    done = compose_config("--profile", "gpu")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    done = compose_config(secrets={name: value for name, value in SECRETS.items() if name != missing})
    assert done.returncode != 0
    assert missing in done.stderr


def test_only_the_gpu_profile_asks_for_a_gpu(services):
    assert set(services) - set(json.loads(compose_config().stdout)["services"]) == {"legalretrieve-gpu"}
    assert [name for name, service in services.items() if "nvidia" in str(service)] == ["legalretrieve-gpu"]


def test_ports_are_distinct_and_on_loopback(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert sorted(port["published"] for port in ports) == ["5601", "8000", "8001", "9200"]


def test_each_secret_reaches_only_the_containers_that_need_it(services):
    def holders(secret):
        return {name for name, service in services.items() if secret in json.dumps(service)}

    ours = {"legalretrieve", "legalretrieve-gpu"}
    assert holders(SECRETS["ELASTIC_PASSWORD"]) == {"elasticsearch", "accounts", "dashboard"}
    assert holders(SECRETS["KIBANA_PASSWORD"]) == {"kibana", "accounts"}
    assert holders(SECRETS["LEGALRETRIEVE_TOKEN"]) == ours
    assert holders('"api-key"') == {"accounts", *ours}
    assert holders('"elasticsearch-tls"') == {"certificates", "elasticsearch"}


def test_our_commands_use_options_that_exist(services):
    from legalretrieve.cli.serve import serve

    for name in ("legalretrieve", "legalretrieve-gpu"):
        command, *arguments = services[name]["command"]
        assert command == "serve"
        assert serve.make_context(command, arguments).params["host"] == "0.0.0.0"


class ImportApi(BaseHTTPRequestHandler):
    """Stands in for Kibana."""

    def do_POST(self):
        self.server.sent = self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()


def test_the_dashboard_is_sent_to_kibana(services):
    service = services["dashboard"]
    command = [part.replace("$$", "$") for part in service["command"]]
    with HTTPServer(("127.0.0.1", 0), ImportApi) as kibana:
        threading.Thread(target=kibana.handle_request, daemon=True).start()
        own = {"KIBANA_URL": f"http://127.0.0.1:{kibana.server_port}", "PATH": os.environ["PATH"]}
        subprocess.run(command, cwd=ROOT / "deploy", env=service["environment"] | own, check=True)
    path, headers, body = kibana.sent
    assert (path, headers["kbn-xsrf"]) == ("/api/saved_objects/_import", "true")
    assert base64.b64decode(headers["Authorization"][6:]).decode() == f"elastic:{SECRETS['ELASTIC_PASSWORD']}"
    assert (saved := (ROOT / "deploy" / "kibana.ndjson").read_bytes()) in body
    index = services["legalretrieve"]["environment"]["LEGALRETRIEVE_INDEX"].rpartition("/")[2]
    assert json.loads(saved.splitlines()[0])["attributes"]["title"] == index


def make_certificates(folder):
    script = ROOT / "deploy" / "certificates.sh"
    subprocess.run(["sh", script, folder, folder, str(os.getuid())], check=True, capture_output=True)


@pytest.fixture
def certificates(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    make_certificates(tmp_path)
    return tmp_path


def test_certificates_are_made_once_and_the_ca_key_is_not_kept(certificates):
    first = {path.name: path.read_bytes() for path in certificates.iterdir()}
    assert set(first) == {"ca.crt", "node.crt", "node.key"}
    assert (certificates / "node.key").stat().st_mode & 0o777 == 0o400
    make_certificates(certificates)
    assert {path.name: path.read_bytes() for path in certificates.iterdir()} == first


class SecurityApi(BaseHTTPRequestHandler):
    """Stands in for Elasticsearch's security API, which OpenSearch lacks."""

    def do_GET(self):
        known = self.headers["Authorization"].removeprefix("ApiKey ") in self.server.keys
        self.answer(200 if known else 401, {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        login = base64.b64decode(self.headers["Authorization"].removeprefix("Basic ")).decode()
        if login != "elastic:" + SECRETS["ELASTIC_PASSWORD"]:
            return self.answer(401, {})
        self.server.posted[self.path] = body
        if self.path != "/_security/api_key":
            return self.answer(200, {})
        self.server.keys.append(os.urandom(8).hex())
        return self.answer(200, {"encoded": self.server.keys[-1]})

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def security_api(certificates):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "node.crt", certificates / "node.key")
    with HTTPServer(("127.0.0.1", 0), SecurityApi) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.keys, server.posted = [], {}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_accounts_keeps_one_working_key(certificates, security_api):
    key = certificates / "key"

    def set_up(**secrets):
        url = f"https://127.0.0.1:{security_api.server_port}"
        command = [sys.executable, ROOT / "deploy" / "accounts.py", url, certificates / "ca.crt", key]
        return subprocess.run(
            [*command, str(os.getuid())], env=SECRETS | secrets, capture_output=True, text=True
        )

    refused = set_up(ELASTIC_PASSWORD="wrong")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "401" in refused.stderr

    assert set_up().returncode == set_up().returncode == 0
    assert security_api.keys == [key.read_text()]
    assert key.stat().st_mode & 0o777 == 0o600
    password = security_api.posted["/_security/user/kibana_system/_password"]
    assert password == {"password": SECRETS["KIBANA_PASSWORD"]}
    [role] = security_api.posted["/_security/api_key"]["role_descriptors"].values()
    assert role["cluster"] == ["monitor"]
    assert [grant["names"] for grant in role["indices"]] == [["legalretrieve*"]]

    security_api.keys.clear()
    assert set_up().returncode == 0
    assert security_api.keys == [key.read_text()]
