"""Each way in which a cluster fails has its own message, and the same open index works again afterwards."""

from threading import Event

import pytest

from legalretrieve import CaseIndex, Error
from legalretrieve_indexer.backends.cluster import connection, failures

from .format_1 import CASES
from .proxy import Proxy, failure

RESTARTING = "blocked by: [SERVICE_UNAVAILABLE/1/state not recovered / initialized];"
DISK_FULL = "index [cases] blocked by: [TOO_MANY_REQUESTS/12/disk usage exceeded flood-stage watermark];"


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(failures, "FIRST_PAUSE_SECONDS", 0.001)


@pytest.fixture
def where(proxy, new_name):
    return f"{proxy.url}/{new_name()}"


def uses(index):
    return (
        lambda: index.search("tenant"),
        lambda: index.add(CASES),
        lambda: index.remove(["rent"]),
        index.check,
    )


def fails(index, message):
    for use in uses(index):
        with pytest.raises(Error, match=message):
            use()


def works(index):
    index.add(CASES)
    assert index.search("tenant", ranker="bm25").hits[0].id == "rent"


def test_a_cluster_that_refuses(index, proxy):
    works(index)
    for answer, message in (
        (failure(503, "cluster_block_exception", RESTARTING), "is restarting"),
        (failure(429, "circuit_breaking_exception"), "is overloaded"),
        (failure(429, "cluster_block_exception", DISK_FULL), "until its disk has room"),
        (failure(401, "security_exception"), "did not accept the credentials"),
        (failure(403, "security_exception"), "does not allow these credentials"),
    ):
        proxy.answer = lambda _, answer=answer: answer
        fails(index, message)
        proxy.answer = proxy.forward
        works(index)


def test_a_cluster_that_is_slow(index, proxy, monkeypatch):
    works(index)
    over = Event()
    proxy.answer = lambda request: over.wait() and proxy.forward(request)
    with monkeypatch.context() as patch:
        patch.setattr(connection, "READ_TIMEOUT_SECONDS", 0.05)
        try:
            fails(index, "did not answer in time")
        finally:
            over.set()
    works(index)


def test_a_cluster_that_is_down(cluster, new_name, small_model):
    with Proxy(cluster) as first:
        first.extra_headers = {"connection": "close"}
        index = CaseIndex.open(f"{first.url}/{new_name()}", create=True, model=small_model)
        works(index)
    with index:
        fails(index, "cannot connect")
        with Proxy(cluster, port=first.server_port):
            works(index)


def test_a_switch_that_takes_effect_after_it_was_given_up_loses_nothing(index, proxy, small_model):
    works(index)
    queued = []

    def slow_master(request):
        """It fails the switch, and yet carries it out just before the next change."""
        if request.path == "/_aliases" and not queued:
            queued.append(request)
            return failure(500, "timeout_exception")
        if queued and request.method != "GET":
            proxy.answer = proxy.forward
            assert proxy.forward(queued[0])[0] == 200
        return proxy.forward(request)

    proxy.answer = slow_master
    with pytest.raises(Error, match="timeout_exception"):
        index.reindex(small_model)
    assert list(index.cases()) == CASES
    assert index.remove(["rent"]) == 1
