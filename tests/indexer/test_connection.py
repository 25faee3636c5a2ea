"""URLs, TLS and credentials, through a proxy on loopback."""

import base64
import socket
import traceback

import pytest
import trustme

from legalretrieve_indexer import CaseIndex
from legalretrieve_indexer.backends.cluster import failures
from legalretrieve_indexer.backends.cluster.address import parse_address
from legalretrieve_reranker.errors import Error

from .proxy import Proxy, failure

SECRET = "s3cr/et#"


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.fixture
def environment(monkeypatch):
    """Clears our variables, and returns a function that sets some."""
    for name in ("API_KEY", "USERNAME", "PASSWORD", "CA_CERT", "CLOUD_ID"):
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
    refused("cannot verify the certificate", CaseIndex.open, f"{guarded.url}/cases")
    environment(CA_CERT=authority[1])
    with Proxy(cluster, authority[0].issue_cert("other.test")) as misnamed:
        refused("cannot verify the certificate", CaseIndex.open, f"{misnamed.url}/cases")
    assert guarded.requests == misnamed.requests == []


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
    ],
)
def test_a_bad_address_is_refused(environment, dead_host, url, variables, message):
    environment(**variables)
    refused(message, CaseIndex.open, url.replace("HOST", dead_host))
