import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    """The folder that holds the public data sets, one subfolder each."""
    folder = os.environ.get("LEGALRETRIEVE_DATA")
    if not folder:
        pytest.skip("LEGALRETRIEVE_DATA does not name a folder of public data sets")
    return Path(folder)
