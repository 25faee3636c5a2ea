"""URLs, TLS, credentials and the user's own clients, through a proxy on loopback."""

import base64
import hashlib
import socket
import ssl
import traceback
from contextlib import closing, contextmanager

import elastic_transport
import pytest
import trustme
from cryptography import x509
from elasticsearch import AsyncElasticsearch, Elasticsearch
from opensearchpy import OpenSearch, RequestsHttpConnection, Urllib3HttpConnection

from legalretrieve_indexer import CaseIndex
from legalretrieve_indexer.backends.cluster import failures
from legalretrieve_indexer.backends.cluster.address import parse_address
from legalretrieve_indexer.backends.cluster.connection import Connection
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.records import Case

from .proxy import Proxy, failure

SECRET = "s3cr/et#"
TLS_SETTINGS = ("CA_CERT", "CA_FINGERPRINT", "CLIENT_CERT", "CLIENT_KEY")


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.fixture
def environment(monkeypatch):
    """Clears our variables, and returns a function that sets some."""
    for name in ("API_KEY", "USERNAME", "PASSWORD", *TLS_SETTINGS, "CLOUD_ID"):
        monkeypatch.delenv(f"LEGALRETRIEVE_{name}", raising=False)
    monkeypatch.setattr(failures, "FIRST_PAUSE_SECONDS", 0.001)
    return lambda **values: [monkeypatch.setenv(f"LEGALRETRIEVE_{k}", str(v)) for k, v in values.items()]


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(path := tmp_path_factory.mktemp("tls") / "ca.pem")
    return authority, path


@pytest.fixture(scope="module")
def name(cluster, new_name, small_model):
    CaseIndex.open(f"{cluster}/{(name := new_name())}", create=True, model=small_model).close()
    return name


@pytest.fixture(scope="module")
def guarded(cluster, authority):
    accepted = {f"Basic {encoded(f'clerk:{SECRET}')}", f"ApiKey {encoded(f'id:{SECRET}')}"}
    with Proxy(cluster, authority[0].issue_cert("127.0.0.1")) as proxy:

        def answer(request):
            given = request.headers.get("authorization")
            return proxy.forward(request) if given in accepted else failure(401, "security_exception", given)

        proxy.answer = answer
        yield proxy


@pytest.fixture
def dead_host():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def refused(message, action, *arguments):
    with pytest.raises(Error, match=message) as raised:
        action(*arguments)
    shown = "".join(traceback.format_exception(raised.value))
    assert "s3cr" not in shown
    assert "Basic" not in shown
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("login", "variables"),
    [
        ("clerk:s3cr%2Fet%23@", {"API_KEY": "overridden"}),
        (f"clerk:{SECRET}@", {}),
        ("", {"USERNAME": "clerk", "PASSWORD": SECRET}),
        ("", {"API_KEY": f"id:{SECRET}"}),
        ("", {"API_KEY": encoded(f"id:{SECRET}") + "\n"}),
    ],
)
def test_credentials_are_sent_and_never_shown(
    guarded, authority, name, environment, small_models, login, variables
):
    environment(CA_CERT=authority[1], **variables)
    url = f"{guarded.url.replace('://', f'://{login}')}/{name}"
    with CaseIndex.open(url) as index:
        assert index.info().where == f"{guarded.url}/{name}"
        assert "s3cr" not in repr(index)
    refused("another model", lambda: CaseIndex.open(url, model=small_models[1]))


def test_wrong_credentials_are_named(guarded, authority, name, environment):
    environment(CA_CERT=authority[1], USERNAME="clerk", PASSWORD="s3cr-wrong")
    refused("did not accept the credentials", CaseIndex.open, f"{guarded.url}/{name}")


def test_tls_is_verified_before_anything_is_sent(guarded, cluster, authority, environment):
    guarded.requests.clear()
    refused("cannot verify the certificate .*local issuer", CaseIndex.open, f"{guarded.url}/cases")
    environment(CA_CERT=authority[1])
    with Proxy(cluster, authority[0].issue_cert("other.test")) as misnamed:
        refused("cannot verify the certificate .*mismatch", CaseIndex.open, f"{misnamed.url}/cases")
    assert guarded.requests == misnamed.requests == []


@contextmanager
def answering(certificate=None, clients=None):
    """A server that needs no cluster behind it."""
    with Proxy(None, certificate, clients=clients) as server:
        server.answer = lambda _: (200, {"reached": True})
        yield server


def reach(server, client=None):
    with closing(Connection(server.url, client, with_index=False)) as connection:
        assert connection.request("GET") == {"reached": True}


def fingerprint_of(authority):
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(authority.cert_pem.bytes().decode())).digest().hex(":")


def showing(shown, signer):
    """A certificate from `signer`, sent with that of the CA `shown`, as Elasticsearch sends its CA's."""
    certificate = signer.issue_cert("127.0.0.1")
    key, own = certificate.private_key_pem.bytes(), certificate.cert_chain_pems[0].bytes()
    return trustme.LeafCert(key, own, [shown.cert_pem.bytes()])


def test_a_ca_without_key_usage_is_trusted_under_strict_defaults(environment, monkeypatch, tmp_path):
    add, create = x509.CertificateBuilder.add_extension, ssl.create_default_context

    def add_but_key_usage(builder, extension, critical):
        return builder if isinstance(extension, x509.KeyUsage) else add(builder, extension, critical)

    def as_in_python_3_13(**options):
        context = create(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    with monkeypatch.context() as patch:
        patch.setattr(x509.CertificateBuilder, "add_extension", add_but_key_usage)
        old = trustme.CA()
    old.cert_pem.write_to_path(path := tmp_path / "ca.pem")
    with answering(old.issue_cert("127.0.0.1")) as server:
        with Elasticsearch(server.url, ssl_context=as_in_python_3_13(cafile=path)) as strict:
            refused("key usage.* TLS options of the client", reach, server, strict)
        monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
        environment(CA_CERT=path)
        reach(server)


def test_a_fingerprint_admits_only_what_that_ca_signed(authority, environment, monkeypatch):
    ours, other = authority[0], trustme.CA()
    environment(CA_FINGERPRINT=fingerprint_of(ours).upper())
    with answering(showing(ours, ours)) as server:
        reach(server)
    for certificate, message in (
        (showing(other, other), "has that fingerprint"),
        (showing(ours, other), "cannot verify"),
    ):
        with answering(certificate) as server:
            refused(message, reach, server)
        assert server.requests == []
    monkeypatch.setattr(elastic_transport, "__version__", "8.19.1")
    refused("needs elastic-transport 9.4.3", reach, server)


@pytest.mark.parametrize("pinned", [False, True])
def test_a_client_certificate_is_shown(authority, environment, tmp_path, pinned):
    environment(**{"CA_FINGERPRINT": fingerprint_of(authority[0])} if pinned else {"CA_CERT": authority[1]})
    clerk = (clerks := trustme.CA()).issue_cert("clerk.test")
    clerk.cert_chain_pems[0].write_to_path(tmp_path / "clerk.pem")
    clerk.private_key_pem.write_to_path(tmp_path / "clerk.key")
    with answering(showing(authority[0], authority[0]), clerks) as server:
        # The server may hang up before its reason is read.
        refused("client certificate|cannot connect", reach, server)
        environment(CLIENT_CERT=tmp_path / "clerk.pem", CLIENT_KEY=tmp_path / "clerk.key")
        reach(server)


@pytest.mark.parametrize("kind", [Urllib3HttpConnection, RequestsHttpConnection])
def test_opensearchs_own_client(guarded, authority, new_name, small_model, monkeypatch, kind):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(authority[1]))  # requests puts it before `ca_certs`
    case, name = Case("租金", "被告未支付租金。"), new_name()
    options = {"ca_certs": str(authority[1]), "verify_certs": True, "connection_class": kind, "timeout": 120}
    with closing(OpenSearch(guarded.url, http_auth=("clerk", SECRET), **options)) as client:
        refused("no index", lambda: CaseIndex.open(name, client=client))
        with CaseIndex.open(name, create=True, model=small_model, client=client) as index:
            index.add([case])
            assert index.search("租金").hits[0].case == case
        assert client.count(index=name)["count"] == 1


def test_the_failures_of_opensearchs_client_are_named(authority, dead_host, environment):
    with answering(authority[0].issue_cert("127.0.0.1")) as server:
        refused("cannot verify the certificate", reach, server, OpenSearch(server.url, verify_certs=True))
        refused("cannot connect", reach, server, OpenSearch(dead_host))
    with answering() as server, closing(OpenSearch(server.url)) as client:
        server.answer = lambda _: failure(401, "security_exception")
        refused("did not accept the credentials", reach, server, client)


def test_a_client_that_cannot_work_is_refused_in_words():
    with answering() as server, Elasticsearch(server.url) as client:
        refused("must be synchronous", reach, server, AsyncElasticsearch(server.url, node_class="httpxasync"))
        refused("or an opensearchpy.OpenSearch, not str", reach, server, server.url)
        refused("only works with Elasticsearch", reach, server, client)
        server.answer = lambda _: failure(400, "media_type_header_exception")
        refused("its own major version", reach, server, client)


def test_cloud_id(guarded, authority, name, environment):
    # A Cloud ID is `domain:port$host`, and this one spells the proxy's address.
    environment(CLOUD_ID=f"label:{encoded(f'0.0.1:{guarded.server_port}$127$kibana')}")
    environment(CA_CERT=authority[1], API_KEY=f"id:{SECRET}")
    with CaseIndex.open(f"cloud://{name}") as index:
        assert index.info().where == f"cloud://{name}"


def test_a_dead_node_is_passed_over(proxy, name, dead_host, environment):
    refused("cannot connect", CaseIndex.open, f"http://clerk:{SECRET}@{dead_host}/{name}")
    with CaseIndex.open(f"{proxy.url},{dead_host}/{name}") as index:
        assert [len(index) for _ in range(4)] == [0] * 4


def test_an_address_may_have_several_hosts_and_a_prefix(environment):
    address = parse_address("HTTPS://a.test,[::1]:9243/search/cases/", with_index=True)
    nodes = [(node.host, node.port, node.path_prefix) for node in address.nodes]
    assert (nodes, address.name) == ([("a.test", 443, "/search"), ("::1", 9243, "/search")], "cases")


@pytest.mark.parametrize(
    ("url", "variables", "message"),
    [
        ("http://clerk:s3cr@HOST", {}, "URL looks like"),
        ("clerk:s3cr@HOST/cases", {}, "URL looks like"),
        ("ftp://HOST/cases", {}, "URL looks like"),
        ("http://HOST/cases?key=s3cr", {}, "URL looks like"),
        ("http://clerk:s3cr/cases", {}, "URL looks like"),
        ("http://clerk:s3cr@HOST/Cases*", {}, "may only have"),
        ("cloud://cases", {}, "LEGALRETRIEVE_CLOUD_ID"),
        ("http://HOST/cases", {"PASSWORD": SECRET}, "set both"),
        ("http://HOST/cases", {"API_KEY": "s3cr\net"}, "no API key has"),
        ("https://HOST/cases", {"CA_CERT": __file__}, "not a readable PEM"),
        ("https://HOST/cases", {"CA_FINGERPRINT": "ab:cd"}, "64 hexadecimal digits"),
        ("https://HOST/cases", {"CA_FINGERPRINT": "a" * 64, "CA_CERT": __file__}, "not both"),
        ("https://HOST/cases", {"CLIENT_CERT": __file__}, "must name a PEM certificate"),
        ("https://HOST/cases", {"CLIENT_KEY": __file__}, "must name a PEM certificate"),
    ],
)
def test_a_bad_address_is_refused(environment, dead_host, url, variables, message):
    environment(**variables)
    refused(message, CaseIndex.open, url.replace("HOST", dead_host))
