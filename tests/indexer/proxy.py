"""A loopback proxy in front of the test cluster, for TLS, authentication and faults."""

import json
import ssl
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, unquote, urlsplit

from elastic_transport import HttpHeaders, Urllib3HttpNode

from legalretrieve_indexer.backends.cluster.address import parse_address


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    body: dict | list | None  # a list for NDJSON

    @property
    def path(self):
        return unquote(urlsplit(self.target).path)

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.target).query))


class Proxy(ThreadingHTTPServer):
    """Answers with `self.answer(request)`, a status and a body. By default it forwards to `cluster`.

    With `clients`, an authority, it admits only those who show a certificate from it.
    """

    def __init__(self, cluster, certificate=None, port=0, clients=None):
        super().__init__(("127.0.0.1", port), _Handler)
        self.upstream = cluster and Urllib3HttpNode(parse_address(cluster, with_index=False).nodes[0])
        self.requests = []
        self.answer = self.forward
        self.extra_headers = {}
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            certificate.configure_cert(context)
            if clients:
                clients.configure_trust(context)
                context.verify_mode = ssl.CERT_REQUIRED
            self.socket = context.wrap_socket(self.socket, server_side=True)
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def forward(self, request):
        body, kind = request.body, "json"
        if isinstance(body, list):
            body, kind = "".join(json.dumps(line) + "\n" for line in body).encode(), "x-ndjson"
        elif body is not None:
            body = json.dumps(body).encode()
        headers = HttpHeaders({"content-type": f"application/{kind}"})
        meta, answer = self.upstream.perform_request(request.method, request.target, body, headers, 120)
        return meta.status, json.loads(answer)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        if self.upstream:
            self.upstream.close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        if "ndjson" in self.headers.get("content-type", ""):
            assert data.endswith(b"\n")
            body = [json.loads(line) for line in data.splitlines()]
        else:
            body = json.loads(data) if data else None
        request = Request(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.requests.append(request)
        status, answer = self.server.answer(request)
        data = json.dumps(answer).encode()
        self.send_response(status)
        headers = {"content-type": "application/json", "content-length": len(data)}
        for name, value in (headers | self.server.extra_headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_PUT = do_POST = do_DELETE = relay  # noqa: N815

    def log_message(self, *_):
        pass


def failure(status, kind, reason="it failed"):
    return status, {"error": {"type": kind, "reason": reason}, "status": status}
