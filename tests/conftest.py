import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs a CUDA device")


@pytest.fixture(scope="session")
def public_data():
    """The folder that holds the public data sets, one subfolder each."""
    folder = os.environ.get("LEGALRETRIEVE_DATA")
    if not folder:
        pytest.skip("LEGALRETRIEVE_DATA does not name a folder of public data sets")
    return Path(folder)


@pytest.fixture(scope="session")
def cluster():
    url = os.environ.get("LEGALRETRIEVE_TEST_CLUSTER", "").rstrip("/")
    if not url:
        pytest.skip("LEGALRETRIEVE_TEST_CLUSTER does not name a cluster; `.ci/opensearch start` runs one")
    return url


@pytest.fixture(scope="session")
def specification(public_data):
    from .indexer.elastic import Specification

    return Specification(public_data / "elasticsearch" / "elasticsearch-serverless-openapi.json")
