import secrets
from contextlib import closing
from importlib.resources import files

import pytest

from legalretrieve_indexer import CaseIndex, read_cases
from legalretrieve_indexer.backends.cluster.connection import Connection

from .elastic import pose_as_elasticsearch
from .proxy import Proxy
from .toy import save_toy_model

SAMPLES = files("legalretrieve") / "samples"
BACKENDS = ["embedded", "cluster", "elasticsearch-dialect"]


def all_ids(results):
    """Every case that an answer names."""
    hits = [hit for head in results.hits for hit in (head, *head.series)]
    return {id for hit in hits for id in (hit.id, *hit.duplicates)}


@pytest.fixture(scope="session")
def samples():
    return {case.id: case for case in read_cases(SAMPLES / "chinese.jsonl", SAMPLES / "english.jsonl")}


@pytest.fixture(scope="session")
def small_models(samples, tmp_path_factory):
    """Two untrained bundles of different widths, for the tests of storage, which make many indexes."""
    return [save_toy_model(tmp_path_factory.mktemp("model"), samples.values(), width) for width in (16, 24)]


@pytest.fixture(scope="session")
def small_model(small_models):
    return small_models[0]


@pytest.fixture(scope="session")
def admin(cluster):
    with closing(Connection(cluster, with_index=False)) as connection:
        yield connection


@pytest.fixture(scope="module")
def new_name(admin):
    """Makes index names, and deletes what was made under them."""
    prefix = f"legalretrieve-test-{secrets.token_hex(4)}"
    yield lambda: f"{prefix}-{secrets.token_hex(3)}"
    names = list(admin.request("GET", f"{prefix}*", "_alias"))
    for start in range(0, len(names), 40):
        admin.request("DELETE", ",".join(names[start : start + 40]))


@pytest.fixture
def proxy(cluster):
    with Proxy(cluster) as running:
        yield running


@pytest.fixture(scope="module")
def elastic_proxy(cluster, specification):
    with Proxy(cluster) as running:
        pose_as_elasticsearch(running)
        yield running


@pytest.fixture
def elastic(elastic_proxy, specification):
    """A cluster that is spoken to as Elasticsearch, with every request checked against Elastic's file."""
    yield elastic_proxy
    while elastic_proxy.requests:
        specification.check(elastic_proxy.requests.pop())


@pytest.fixture(scope="module", params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def new_place(request, backend, tmp_path_factory):
    """Makes places where no index is yet."""
    if backend == "embedded":
        return lambda: tmp_path_factory.mktemp("place") / "案例 index#1"
    url = (
        request.getfixturevalue("cluster") if backend == "cluster" else request.getfixturevalue("elastic").url
    )
    new_name = request.getfixturevalue("new_name")
    return lambda: f"{url}/{new_name()}"


@pytest.fixture
def where(new_place):
    return new_place()


@pytest.fixture
def index(where, small_model):
    with CaseIndex.open(where, create=True, model=small_model) as opened:
        yield opened


@pytest.fixture(scope="session")
def filled_places():
    return {}


@pytest.fixture
def library(request, backend, new_place, samples, filled_places):
    """The sample cases under the shipped model. Shared, so tests leave it as it is."""
    key = request.module, backend
    if key not in filled_places:
        with CaseIndex.open(place := new_place(), create=True) as filling:
            filling.add(samples.values())
        filled_places[key] = place
    with CaseIndex.open(filled_places[key]) as opened:
        yield opened
